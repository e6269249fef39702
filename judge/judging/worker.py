"""`run(Job) -> results`: the only way in which a solution is ever run."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from judge.execution.runners import CommandRunner, PythonRunner, Runner
from judge.execution.system import System
from judge.extensions import Extensions
from judge.judging import cases, feedback
from judge.judging.attempt import Attempt, attempt
from judge.judging.faults import Fault, compile_error
from judge.model import longtext
from judge.model.errors import JudgeError
from judge.model.jobs import Case, CaseResult, Definition, Details, Job, LanguageSetup, Limits, Source
from judge.model.longtext import Text
from judge.model.signature import RAW_TEXT, Arguments
from judge.model.store import Store
from judge.model.text import clip, printable
from judge.specs import textform
from judge.specs.hooks import Hooks

_WARM_RUNNERS = 4


class Worker:
    """Keeps the current problem's code and the latest solutions warm from job to job."""

    def __init__(self, store: Store, system: System, extensions: Extensions) -> None:
        self.store, self.system, self.extensions = store, system, extensions
        self.problem = ""
        self.runners: dict[tuple[str, str], Runner] = {}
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
            if results[-1].verdict in job.stop_at:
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
        while self.runners:
            self.runners.popitem()[1].close()

    def arguments(self, case: Case) -> Arguments:
        return cases.arguments_of(case, self.hooks, self.store)

    def answer(self, case: Case, arguments: Arguments) -> Any:
        def run(solution: str, limits: Limits) -> Attempt:
            with self._runner(solution) as runner:
                fault = compile_error(runner, self.hooks.definition)
                return Attempt(fault=fault) if fault else attempt(runner, self.hooks, case, arguments, limits)

        return cases.answer_to(case, arguments, self.hooks, self.store, run)

    def _run_case(self, job: Job, case: Case) -> CaseResult:
        hooks = self.open(job.problem)
        arguments = self.arguments(case)
        expected = self.answer(case, arguments) if job.check and not hooks.definition.move else UNSET
        with self._runner(job.solution, "sanitized" if job.sanitize else "solution") as runner:
            tried = self._try(runner, job, case, arguments, expected)
        outcome, fault, details = tried.outcome, tried.fault, None
        if job.sanitize:
            from judge.judging import sanitizers

            details = Details(traceback=sanitizers.summarise(outcome.stderr, runner.sources) if outcome else "")
        elif fault or not job.check:
            text = "" if hooks.definition.move else hooks.write_input(arguments)
            details = Details(
                size=longtext.size(text),
                arguments=printable(clip(" ".join(case.args), 200)),
                input=longtext.preview(text),
                expected="" if expected is UNSET else longtext.preview(_as_text(expected)),
                actual=longtext.preview(tried.output),
                traceback=fault.traceback if fault else "",
                printed=feedback.printed(tried.printed),
                hint=printable(f"{fault.hint} {tried.note}".strip()) if fault else "",
            )
        return CaseResult(
            case.name,
            case.group,
            verdict=fault.verdict if fault else "AC",
            score=0.0 if fault else float(tried.score),
            cpu_ms=round(outcome.cpu * 1000, 2) if outcome else 0.0,
            wall_ms=round(outcome.wall * 1000, 2) if outcome else 0.0,
            memory_kb=outcome.memory_kb if outcome else 0,
            message=_one_line(fault.message) if fault else "",
            details=details,
            answer=None
            if job.check
            else longtext.whole(tried.answer)
            if isinstance(tried.answer, Path)
            else tried.answer,
            played=tried.played if job.keep_records else tried.played and replace(tried.played, record={}),
        )

    def _try(self, runner: Runner, job: Job, case: Case, arguments: Arguments, expected: Any) -> Attempt:
        hooks, problem = self.hooks, self.hooks.definition
        if fault := compile_error(runner, problem):
            return Attempt(fault=fault)
        if problem.move:
            from judge.judging.game import play

            return play(runner, hooks, dict(arguments), case.seed, job.limits)
        program = problem.checker_program
        if program and program.protocol == "interactive":
            from judge.judging.validators import interact

            with self._runner(program.source, "checker") as validator:
                return interact(runner, validator, problem, case, hooks.write_input(arguments), expected, job.limits)
        tried = attempt(runner, hooks, case, arguments, job.limits)
        if tried.fault or expected is UNSET:
            return tried
        if program:
            from judge.judging.validators import by_kattis, by_testlib

            texts = hooks.write_input(arguments), _as_text(expected), _as_text(tried.answer)
            with self._runner(program.source, "checker") as checker:
                difference, tried.score = (by_testlib if program.protocol == "testlib" else by_kattis)(
                    checker, case, *texts
                )
        else:
            difference = hooks.check(arguments, expected, tried.answer, case.checker_args)
        if difference:
            tried.fault, tried.output = Fault("WA", difference), _as_text(tried.answer)
        return tried

    @contextlib.contextmanager
    def _runner(self, source: str, role: str = "solution") -> Iterator[Runner]:
        runner = self.runners.pop((source, role), None) or self._start(self.store.get(source, Source), role)
        try:
            yield runner
        except BaseException:
            runner.close()  # it may be in the middle of a case
            raise
        self.runners[source, role] = runner

    def _start(self, source: Source, role: str) -> Runner:
        if len(self.runners) >= _WARM_RUNNERS:
            self.runners.pop(next(iter(self.runners))).close()
        problem = self.hooks.definition
        if role == "checker":
            problem = replace(problem, signature=RAW_TEXT, languages={})
        runner: Runner
        if source.language == "python":
            runner = PythonRunner(self.system, self.store, source, problem)
        elif language := self.extensions.languages.get(source.language):
            setup = problem.languages.get(language.name, LanguageSetup())
            runner = CommandRunner(self.system, self.store, source, language, setup, role == "sanitized")
        else:
            raise JudgeError(f"no extension adds the language {source.language}")
        if role == "checker" and runner.survey.error:
            runner.close()
            raise JudgeError(f"the checker does not compile: {runner.survey.error[0]}")
        return runner


def judge_error(case: Case, message: str) -> CaseResult:
    return CaseResult(case.name, case.group, "JE", message=_one_line(message))


def smallest(results: list[CaseResult]) -> CaseResult | None:
    """The first of the results with the smallest input, among those that have details."""
    detailed = [(result.details.size, index) for index, result in enumerate(results) if result.details]
    return results[min(detailed)[1]] if detailed else None


def _as_text(answer: Any) -> Text:
    return answer if isinstance(answer, Path) else textform.write_answer(answer)


def _one_line(message: str) -> str:
    return printable(clip(message, 500).replace("\n", " "))
