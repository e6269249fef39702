"""`run(Job) -> results`: the only way in which a solution is ever run."""

import contextlib
import sys
import zlib
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from judge.execution.runners import CommandRunner, PythonRunner, Runner
from judge.execution.system import System
from judge.extensions import Extensions
from judge.judging import cases, outcomes
from judge.judging.attempt import Attempt, attempt, generated_text
from judge.judging.faults import Fault, compile_error
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Case, CaseResult, Definition, Details, Job, LanguageSetup, Limits, Source
from judge.model.signature import RAW_TEXT, Arguments
from judge.model.store import Store
from judge.specs.hooks import Hooks

_WARM_RUNNERS = 4


class Worker:
    """Keeps the current problem's code and the latest solutions warm from job to job."""

    def __init__(self, store: Store, system: System, extensions: Extensions) -> None:
        self.store, self.system, self.extensions = store, system, extensions
        self.problem, self.brief = "", cases.Brief()
        self.runners: dict[tuple[str, str], Runner] = {}
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(100_000)  # room for big answers, though not enough to stall on

    def run(self, job: Job) -> list[CaseResult]:
        """Results in case order. Of the failures, only the smallest keeps its details and its record."""
        results: list[CaseResult] = []
        for case in job.cases:
            results.append(self._run_guarded(job, case))
            if results[-1].verdict in job.stop_at:
                break
        kept = outcomes.smallest(results)
        return [result if result is kept else outcomes.brief(result, job.keep_records) for result in results]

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

    def answer(self, case: Case, arguments: Arguments, probe: bool = False) -> Any:
        def run(solution: str, limits: Limits) -> Attempt:
            with self._runner(solution) as runner:
                fault = compile_error(runner, self.hooks.definition)
                return Attempt(fault=fault) if fault else attempt(runner, self.hooks, case, arguments, limits)

        return cases.answer_to(case, arguments, self.hooks, self.brief if probe else self.store, run)

    def _run_guarded(self, job: Job, case: Case) -> CaseResult:
        arguments = None
        try:
            self.open(job.problem)
            arguments = self._fresh_arguments(case) if job.probe and case.generator else self.arguments(case)
            return self._run_case(job, case, arguments)
        except (JudgeError, OSError) as error:
            result = outcomes.judge_error(case, str(error))
            if job.probe and isinstance(error, cases.Unusable):
                return replace(result, verdict="SKIP", unusable=error.why)
            return replace(result, details=Details(evidence=outcomes.evidence(arguments))) if job.probe else result

    def _fresh_arguments(self, case: Case) -> Arguments:
        """A probe asks for sizes that the setter never tried, so a generator that fails at one is forgiven."""
        hooks = self.hooks
        assert case.generator
        try:
            if program := hooks.definition.generator_program:
                with self._runner(program, "generator") as runner:
                    arguments = hooks.read_input(generated_text(runner, hooks.definition, case))
            else:
                arguments = hooks.generate(case.generator, case.seed)
            hooks.validate(arguments)
        except (InputError, JudgeError) as error:
            raise cases.Unusable(getattr(error, "cause", str(error)), "invalid") from None
        return arguments

    def _run_case(self, job: Job, case: Case, arguments: Arguments) -> CaseResult:
        hooks = self.hooks
        expected = self.answer(case, arguments, job.probe) if job.check and not hooks.definition.move else UNSET
        with self._runner(job.solution, "sanitized" if job.sanitize else "solution") as runner:
            tried = self._try(runner, job, case, arguments, expected)
        if job.sanitize:
            from judge.judging import sanitizers

            details = Details(
                traceback=sanitizers.summarise(tried.outcome.stderr, runner.sources) if tried.outcome else ""
            )
            return outcomes.result(job, case, tried, details)
        if tried.fault or not (job.check or job.probe):
            return outcomes.result(job, case, tried, outcomes.details(hooks, case, arguments, expected, tried))
        result = outcomes.result(job, case, tried, None)
        return replace(result, input_hash=zlib.crc32(cases.dumps(arguments))) if job.probe else result

    def _try(self, runner: Runner, job: Job, case: Case, arguments: Arguments, expected: Any) -> Attempt:
        hooks, problem = self.hooks, self.hooks.definition
        if fault := compile_error(runner, problem):
            return Attempt(fault=fault)
        if problem.move:
            from judge.judging.game import play

            return play(runner, hooks, dict(arguments), case.seed, job.limits, case.strict)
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

            texts = hooks.write_input(arguments), outcomes.as_text(expected), outcomes.as_text(tried.answer)
            with self._runner(program.source, "checker") as checker:
                difference, tried.score = (by_testlib if program.protocol == "testlib" else by_kattis)(
                    checker, case, *texts
                )
        else:
            difference = hooks.check(arguments, expected, tried.answer, case.checker_args)
        if difference:
            tried.fault, tried.output = Fault("WA", difference), outcomes.as_text(tried.answer)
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
        helps = role in ("checker", "generator")
        if helps:
            problem = replace(problem, signature=RAW_TEXT, languages={})
        runner: Runner
        if source.language == "python":
            runner = PythonRunner(self.system, self.store, source, problem, seeded=role == "generator")
        elif language := self.extensions.languages.get(source.language):
            setup = problem.languages.get(language.name, LanguageSetup())
            runner = CommandRunner(self.system, self.store, source, language, setup, role == "sanitized")
        else:
            raise JudgeError(f"no extension adds the language {source.language}")
        if helps and runner.survey.error:
            runner.close()
            raise JudgeError(f"the {role} does not compile: {runner.survey.error[0]}")
        return runner
