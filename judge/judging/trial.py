"""One solution on one case, from the first run to a checked answer or a fault with its cause."""

import contextlib
import re
import signal
from typing import Any

from msgspec import UNSET, Struct, structs

from judge.execution.runners import Mode, Runner
from judge.judging import causes, outcomes
from judge.judging.attempt import Attempt, attempt, read_printed
from judge.judging.faults import Fault, compile_error, has_overflowed
from judge.judging.warm import WarmRunners
from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.model.signature import Arguments
from judge.specs.hooks import Hooks

_OVERFLOWING_KB = 24 * 1024  # the least that a program holds by the time that its stack is full
_CATCHES_ALL = re.compile(
    r"\bexcept\s*(:|.*\b(Exception|BaseException|RuntimeError|RecursionError)\b)|\bcatch\s*\(\s*Throwable"
)


class Trial(Struct, frozen=True):
    runners: WarmRunners
    hooks: Hooks
    solution: str
    case: Case
    arguments: Arguments
    expected: Any  # UNSET leaves the answer unchecked
    limits: Limits
    sanitized: bool = False

    def run(self) -> Attempt:
        if forms := self.runners.forms_of(self.solution):
            return forms.try_both(self._in_one_form, self.expected is not UNSET or bool(self.hooks.definition.move))
        return self._in_one_form(driven=False)

    def _in_one_form(self, driven: bool) -> Attempt:
        mode = Mode(driven=driven, sanitized=self.sanitized)
        tried = self._once(mode, self.limits)
        if not (self.limits.deep or self.sanitized) and self._may_need_more_stack(tried):
            tried = self._with_deep_stack(mode, tried)
        if tried.fault and tried.outcome and not self.sanitized:
            self._name_the_cause(tried, tried.fault, mode)
        return tried

    def _may_need_more_stack(self, tried: Attempt) -> bool:
        if tried.verdict not in ("RTE", "WA", "CE") or tried.outcome is None:
            return False
        if has_overflowed(tried.outcome):
            return True
        # It may have caught its own overflow, as by `except: break` at the end of its input.
        is_large = tried.verdict == "WA" and tried.outcome.memory_kb > _OVERFLOWING_KB
        return is_large and bool(_CATCHES_ALL.search(self.runners.text_of(self.solution)))

    def _with_deep_stack(self, mode: Mode, first: Attempt) -> Attempt:
        """The stack is small at first, so that endless recursion is a quick crash and not a slow TLE or MLE."""
        again = self._once(mode, structs.replace(self.limits, deep=True))
        if first.fault and again.verdict in ("TLE", "MLE"):
            lacking = "time" if again.verdict == "TLE" else "memory"
            if first.outcome and has_overflowed(first.outcome):
                first.fault.hint = f"Its recursion is too deep for the stack. With more, it runs out of {lacking}."
            return first
        return again

    def _once(self, mode: Mode, limits: Limits) -> Attempt:
        with self.runners.solution(self.solution, mode) as runner:
            fault = compile_error(runner, self.hooks.definition)
            tried = Attempt(fault=fault) if fault else self._run(runner, limits)
        tried.sources = runner.sources
        tried.is_compiled = bool(runner.language and runner.language.main)
        if not (tried.fault or self.expected is UNSET or self.hooks.definition.is_interactive):
            difference, tried.score = self._check(tried.answer)
            if difference:
                tried.fault = Fault("WA", difference)
                tried.output = outcomes.as_text(tried.answer)
        return tried

    def _run(self, runner: Runner, limits: Limits) -> Attempt:
        hooks, problem, case = self.hooks, self.hooks.definition, self.case
        if problem.move:
            from judge.judging.game import play

            return play(runner, hooks, dict(self.arguments), case.seed, limits, case.strict)
        if problem.checker_program and problem.is_interactive and self.expected is not UNSET:
            from judge.judging.validators import interact

            with self.runners.helper(problem.checker_program.source, "checker") as validator:
                given = hooks.write_input(self.arguments)
                return interact(runner, validator, problem, case, given, self.expected, limits)
        return attempt(runner, hooks, case, self.arguments, limits)

    def _check(self, answer: Any) -> tuple[str | None, float]:
        """What is wrong, or None; and the share of the case's points."""
        program = self.hooks.definition.checker_program
        if not program:
            return self.hooks.check(self.arguments, self.expected, answer, self.case.checker_args), 1
        from judge.judging.validators import by_kattis, by_testlib

        texts = self.hooks.write_input(self.arguments), outcomes.as_text(self.expected), outcomes.as_text(answer)
        with self.runners.helper(program.source, "checker") as checker:
            return (by_testlib if program.protocol == "testlib" else by_kattis)(checker, self.case, *texts)

    def _name_the_cause(self, tried: Attempt, fault: Fault, mode: Mode) -> None:
        source = self.runners.text_of(self.solution)
        causes.name(tried, fault, source, self._is_right)
        if not fault.cause and fault.verdict in ("WA", "RTE") and (call := causes.deniable_call(source)):
            # A program seldom says that a call has failed. So it runs once more, and is ended if it makes one.
            outcome = self._once(structs.replace(mode, fatal=True), self.limits).outcome
            if outcome and outcome.status == -signal.SIGSYS:
                causes.name_denied_call(fault, call)

    def _is_right(self, printed: longtext.Text) -> bool:
        """Whether a program that printed this would be accepted."""
        problem = self.hooks.definition
        if self.expected is UNSET or problem.is_interactive:
            return False
        read = Attempt()
        read_printed(read, printed, problem)
        with contextlib.suppress(JudgeError):  # a checker need not cope with what no accepted run printed
            return not read.fault and self._check(read.answer) == (None, 1)
        return False
