"""`run(Job) -> results`: the only way in which a solution is ever run."""

import zlib
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from judge.execution.system import System
from judge.extensions import Extensions
from judge.judging import cases, outcomes
from judge.judging.attempt import Attempt, generated_text
from judge.judging.trial import Trial
from judge.judging.warm import WarmRunners
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.model.results import CaseResult, Details
from judge.model.signature import Arguments, allow_long_integers
from judge.model.store import Store
from judge.specs.hooks import Hooks


class Worker:
    """Keeps the current problem's code and the latest solutions warm from job to job."""

    def __init__(self, store: Store, system: System, extensions: Extensions) -> None:
        self.store, self.system, self.extensions = store, system, extensions
        self.problem, self.brief = "", cases.Brief()
        allow_long_integers()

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
            self.runners = WarmRunners(self.store, self.system, self.extensions, self.hooks.definition)
            self.problem = problem
        return self.hooks

    def close(self) -> None:
        if self.problem:
            self.runners.close()

    def arguments(self, case: Case) -> Arguments:
        return cases.arguments_of(case, self.hooks, self.store)

    def answer(self, case: Case, arguments: Arguments, probe: bool = False) -> Any:
        def run(solution: str, limits: Limits) -> Attempt:
            return Trial(self.runners, self.hooks, solution, case, arguments, UNSET, limits).run()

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
                with self.runners.helper(program, "generator") as runner:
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
        tried = Trial(self.runners, hooks, job.solution, case, arguments, expected, job.limits, job.sanitize).run()
        if job.sanitize:
            from judge.judging import sanitizers

            finding = sanitizers.summarise(tried.outcome.stderr, tried.sources) if tried.outcome else ""
            return outcomes.result(job, case, tried, Details(traceback=finding))
        if tried.fault or not (job.check or job.probe):
            return outcomes.result(job, case, tried, outcomes.details(hooks, case, arguments, expected, tried))
        result = outcomes.result(job, case, tried, None)
        return replace(result, input_hash=zlib.crc32(cases.dumps(arguments))) if job.probe else result
