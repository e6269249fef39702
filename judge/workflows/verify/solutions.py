"""Runs the problem's own solutions, and checks their verdicts."""

import math
from dataclasses import dataclass

from msgspec import UNSET, structs

from judge.judging.context import Advance, Context
from judge.judging.expectations import SolutionResult, tolerated_by
from judge.judging.group_judging import judge_groups
from judge.judging.job_steps import Steps
from judge.judging.kinds import kind_of
from judge.judging.scoring import Scorecard
from judge.judging.stored_solutions import StoredSolution
from judge.model.limits import Limits
from judge.model.results import FAILURES, CaseResult
from judge.model.text import count_of
from judge.specs.problem import Expectation, LimitOverrides, Problem, Requirement
from judge.workflows.verify.findings import Check, check_from_faults

ROOM_ABOVE = 1.5
"""A solution that is meant to be too slow must take this many times the limit."""


@dataclass(frozen=True)
class TimedSolution:
    stored: StoredSolution
    limits: Limits
    result: SolutionResult
    slow_seconds: float | None  # of one that is meant to be too slow; infinite if it was stopped


def try_solutions(
    context: Context, problem: Problem, solutions: list[StoredSolution], overrides: LimitOverrides
) -> list[TimedSolution]:
    with context.progress(len(solutions) * len(problem.cases)) as advance:
        return context.run_side_by_side(_try(problem, stored, overrides, advance) for stored in solutions)


def _try(problem: Problem, stored: StoredSolution, overrides: LimitOverrides, advance: Advance) -> Steps[TimedSolution]:
    """One that is to be too slow gets more time, so that one run gives both its verdict and its margin."""
    limits = problem.limits(stored.language, overrides)
    expect = stored.solution.expect
    tolerated = tolerated_by(expect)
    is_too_slow = _is_meant_to_be_slow(expect)
    allowed = structs.replace(limits, time=limits.time * ROOM_ABOVE) if is_too_slow else limits
    scorecard = yield from judge_groups(problem, stored.digest, allowed, tolerated=tolerated, advance=advance)
    result = SolutionResult(scorecard.held_to(limits, tolerated).groups, problem, stored.solution, expect)
    return TimedSolution(stored, limits, result, _slow_seconds(scorecard, expect) if is_too_slow else None)


def _is_meant_to_be_slow(expect: Expectation) -> bool:
    if isinstance(expect, Requirement):
        return expect.required == {"TLE"}
    return "TLE" in expect.values() if isinstance(expect, dict) else expect == "TLE"


def _slow_seconds(scorecard: Scorecard, expect: Expectation) -> float:
    """The highest limit under which it would still get TLE wherever it should."""
    slowest = {
        result.group.name: max(math.inf if case.verdict == "TLE" else case.cpu_ms / 1000 for case in result.cases)
        for result in scorecard.groups
    }
    if isinstance(expect, dict):
        return min(slowest[group] for group, verdict in expect.items() if verdict == "TLE")
    return max(slowest.values())


def check_verdicts(problem: Problem, results: list[SolutionResult]) -> list[Check]:
    right = [result for result in results if result.expect == "AC"]
    wrong = [result for result in results if result.expect != "AC"]
    return [*_check_listed_answers(problem, right), _check_right(right), *_check_wrong(problem, wrong)]


def _check_listed_answers(problem: Problem, right: list[SolutionResult]) -> list[Check]:
    listed = {case.name for case in problem.cases if case.answer is not UNSET or case.some_answers}
    reference = next((result for result in right if result.solution.reference), None)
    if not (listed and reference):
        return []
    faults = [
        _failure_line(reference, case) for case in reference.cases if case.name in listed and case.verdict in FAILURES
    ]
    good = f"the reference gives all {count_of(len(listed), 'listed answer')}"
    return [check_from_faults("examples", faults, good, "the reference differs from a listed answer")]


def _check_right(right: list[SolutionResult]) -> Check:
    if not right:
        return Check("accepted", "failed", "no solution shows that the problem can be solved")
    good = f"{count_of(len(right), 'solution')} passed: {_names(right)}"
    return check_from_faults("accepted", _surprises(right), good, "a solution that should pass does not")


def _check_wrong(problem: Problem, wrong: list[SolutionResult]) -> list[Check]:
    if wrong:
        good = f"{count_of(len(wrong), 'solution')} failed as expected: {_names(wrong)}"
        bad = "a wrong solution does not fail where it should"
        return [check_from_faults("known-wrong", _surprises(wrong), good, bad)]
    if kind_of(problem).has_answers or problem.definition.module:
        return [Check("known-wrong", "warning", "no wrong solution proves that the cases catch mistakes")]
    return []


def _names(results: list[SolutionResult]) -> str:
    return ", ".join(result.solution.name for result in results)


def _failure_line(result: SolutionResult, case: CaseResult) -> str:
    return f"{result.solution.name}: {case.verdict} on {case.name}: {case.message}"


def _surprises(results: list[SolutionResult]) -> list[str]:
    lines = []
    for result in results:
        if not result.surprises:
            continue
        if result.failure and (result.expect == "AC" or result.verdict == "JE"):
            lines.append(_failure_line(result, result.failure))
        else:
            lines.append(f"{result.solution.name}: {'; '.join(result.surprises)}")
    return lines
