"""`run(Job) -> results`: the only way in which a solution is ever run."""

import contextlib
import json
import sys
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

import judge
from judge.execution.supervisor import Supervisor
from judge.execution.system import System
from judge.extensions import Extensions
from judge.judging import feedback
from judge.judging.attempt import Attempt, Fault, attempt, compile_error
from judge.judging.game import play
from judge.model.errors import InputError, JudgeError
from judge.model.files import MB
from judge.model.jobs import Case, CaseResult, Definition, Details, Job, Limits, Played, Source
from judge.model.signature import Arguments
from judge.model.store import Store, digest, key
from judge.model.text import clip, excerpt, printable
from judge.specs import textform
from judge.specs.hooks import Hooks

_WARM_SUPERVISORS = 3
_REFERENCE_FACTOR = 10


class Worker:
    """Keeps the current problem's code and the latest supervisors warm from job to job."""

    def __init__(self, store: Store, system: System, extensions: Extensions) -> None:
        self.store, self.system, self.extensions = store, system, extensions
        self.problem = ""
        self.supervisors: dict[str, Supervisor] = {}
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(100_000)  # room for big answers, though not enough to stall on

    def run(self, job: Job) -> list[CaseResult]:
        """Results in case order. Of the failures, only the smallest keeps its details."""
        results: list[CaseResult] = []
        for case in job.cases:
            try:
                results.append(self._run_case(job, case))
            except (JudgeError, OSError) as error:
                results.append(judge_error(case, str(error)))
            if job.stop_at_failure and results[-1].verdict != "AC":
                break
        kept = smallest(results)
        return [
            replace(result, details=None) if result.details and result is not kept else result for result in results
        ]

    def open(self, problem: str) -> Hooks:
        """The problem's code, loaded in this process."""
        if problem != self.problem:
            self.close()
            self.problem = ""
            self.hooks = Hooks(self.store.get(problem, Definition), self.store, self.extensions)
            self.problem = problem
        return self.hooks

    def close(self) -> None:
        while self.supervisors:
            self.supervisors.popitem()[1].close()

    def arguments(self, case: Case) -> Arguments:
        if case.generator is None:
            assert case.arguments is not None
            return case.arguments
        definition = self.hooks.definition
        made_by = definition.code, definition.libraries, definition.signature.arguments
        name = key("input", judge.__version__, made_by, case.generator, case.seed)
        if cached := self.store.recall(name):
            return dict(json.loads(cached))
        try:
            arguments = self.hooks.generate(case.generator, case.seed)
            self.hooks.validate(arguments)
        except InputError as error:
            cause = f"{case.generator} makes an invalid case: {error.cause}"
            raise InputError(cause, hint=error.hint, place=case.place) from None
        self.store.remember(name, _dumps(arguments))
        return arguments

    def answer(self, case: Case, arguments: Arguments) -> Any:
        if case.answer is not UNSET:
            return case.answer
        definition = self.hooks.definition
        assert definition.reference
        made_by = definition.reference, definition.signature, definition.code
        name = key("answer", judge.__version__, made_by, digest(_dumps(arguments)))
        if cached := self.store.recall(name):
            return json.loads(cached)
        own = definition.limits
        generous = Limits(max(10, _REFERENCE_FACTOR * own.time), max(1024 * MB, 4 * own.memory), 4 * own.output)
        result = self._attempt(definition.reference, arguments, generous)
        if result.fault:
            raise JudgeError(f"the reference gets {result.fault.verdict}: {result.fault.message}")
        self.store.remember(name, _dumps(result.answer))
        return result.answer

    def _run_case(self, job: Job, case: Case) -> CaseResult:
        hooks = self.open(job.problem)
        arguments, expected, played = self.arguments(case), UNSET, None
        if hooks.definition.move:
            tried, played = self._play(job, case.seed, arguments)
        else:
            expected = self.answer(case, arguments) if job.check else UNSET
            tried = self._attempt(job.solution, arguments, job.limits)
        answered = tried.fault is None
        if answered and expected is not UNSET and (difference := hooks.check(arguments, expected, tried.answer)):
            tried.fault = Fault("WA", difference)
        outcome, fault = tried.outcome, tried.fault
        details = None
        if fault or not job.check:
            text = "" if hooks.definition.move else hooks.write_input(arguments)
            details = Details(
                size=len(text),
                input=excerpt(text),
                expected="" if expected is UNSET else excerpt(textform.write_answer(expected)),
                actual=excerpt(textform.write_answer(tried.answer) if answered else tried.output),
                traceback=fault.traceback if fault else "",
                printed=feedback.printed(tried.printed),
                hint=printable(f"{fault.hint} {tried.note}".strip()) if fault else "",
            )
        return CaseResult(
            case.name,
            case.group,
            verdict=fault.verdict if fault else "AC",
            score=0.0 if fault else tried.answer if played else 1.0,
            cpu_ms=round(outcome.cpu * 1000, 2) if outcome else 0.0,
            wall_ms=round(outcome.wall * 1000, 2) if outcome else 0.0,
            memory_kb=outcome.memory_kb if outcome else 0,
            message=_one_line(fault.message) if fault else "",
            details=details,
            answer=None if job.check else tried.answer,
            played=played,
        )

    def _attempt(self, solution: str, arguments: Arguments, limits: Limits) -> Attempt:
        with self._supervisor(solution) as supervisor:
            return attempt(supervisor, self.hooks, arguments, limits)

    def _play(self, job: Job, seed: int, options: Arguments) -> tuple[Attempt, Played | None]:
        with self._supervisor(job.solution) as supervisor:
            if fault := compile_error(supervisor, self.hooks):
                return Attempt(fault=fault), None
            tried, played = play(supervisor, self.hooks, dict(options), seed, job.limits)
        return tried, played if job.keep_records else replace(played, record={})

    @contextlib.contextmanager
    def _supervisor(self, solution: str) -> Iterator[Supervisor]:
        supervisor = self.supervisors.pop(solution, None) or self._start(solution)
        try:
            yield supervisor
        except BaseException:
            supervisor.close()  # it may be in the middle of a case
            raise
        self.supervisors[solution] = supervisor

    def _start(self, solution: str) -> Supervisor:
        if len(self.supervisors) >= _WARM_SUPERVISORS:
            self.supervisors.pop(next(iter(self.supervisors))).close()
        definition, source = self.hooks.definition, self.store.get(solution, Source)
        return Supervisor(self.system, self.store, source, definition)


def judge_error(case: Case, message: str) -> CaseResult:
    return CaseResult(case.name, case.group, "JE", message=_one_line(message))


def smallest(results: list[CaseResult]) -> CaseResult | None:
    """The first of the results with the smallest input, among those that have details."""
    detailed = [(result.details.size, index) for index, result in enumerate(results) if result.details]
    return results[min(detailed)[1]] if detailed else None


def _one_line(message: str) -> str:
    return printable(clip(message, 500).replace("\n", " "))


# Not msgspec's formats, which have no infinity or no big integers.
def _dumps(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
