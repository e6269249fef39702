"""The check that each time limit stands well clear of the solutions on both sides of it."""

import math
from typing import NamedTuple

from judge.judging.context import Context
from judge.judging.job_steps import run_job
from judge.model.jobs import JudgeJob
from judge.specs.problem import Problem
from judge.workflows.verify.findings import Check
from judge.workflows.verify.solutions import ROOM_ABOVE, TimedSolution

ROOM_BELOW = 2
"""The limit must be this many times the slowest accepted time."""

_REMEASUREMENTS = 3


class Timing(NamedTuple):
    seconds: float
    solution: str


class LimitCheck(NamedTuple):
    check: Check
    suggested: dict[str, float]  # a limit for each of its languages, if one parts the fast from the slow


def check_time_limits(context: Context, problem: Problem, solutions: list[TimedSolution]) -> list[LimitCheck]:
    """One check for each limit that languages share, if a solution passes under it."""
    checks = []
    for limit in sorted({timed.limits.time for timed in solutions}, reverse=True):
        under_limit = [timed for timed in solutions if timed.limits.time == limit]
        passing = [timed for timed in under_limit if timed.result.expect == "AC" and timed.result.verdict == "AC"]
        if passing:
            slowest = max(Timing(_slowest_seconds(context, problem, timed), timed.stored.name) for timed in passing)
            checks.append(_check_limit(limit, slowest, under_limit))
    return checks


def _check_limit(limit: float, slowest_accepted: Timing, solutions: list[TimedSolution]) -> LimitCheck:
    languages = sorted({timed.stored.language for timed in solutions})
    too_slow = [Timing(timed.slow_seconds, timed.stored.name) for timed in solutions if timed.slow_seconds is not None]
    notes = [f"slowest accepted: {slowest_accepted.solution}, {slowest_accepted.seconds:.3f} s"]
    low = slowest_accepted.seconds * ROOM_BELOW
    high = math.inf
    if too_slow:
        fastest = min(too_slow)
        took = f"over {limit * ROOM_ABOVE:.3g}" if math.isinf(fastest.seconds) else f"{fastest.seconds:.3f}"
        notes.append(f"fastest too slow: {fastest.solution}, {took} s")
        high = fastest.seconds / ROOM_ABOVE
    suggested = {}
    if low <= high:
        best = _rounded_within(min(max(2 * low, 0.1), math.sqrt(low * high)), low, high)
        suggested = dict.fromkeys(languages, best)
        notes.append(f"suggested: {best:g} s")
    else:
        notes.append("no limit parts them: make the cases larger, or the accepted solutions faster")
    subject = f"{limit:g} s for {', '.join(languages)}"
    if low <= limit <= high:
        return LimitCheck(Check("time limit", "ok", f"{subject} is well clear", notes), suggested)
    return LimitCheck(Check("time limit", "failed", f"{subject} is too close to a solution", notes), suggested)


def _slowest_seconds(context: Context, problem: Problem, timed: TimedSolution) -> float:
    """A time that would fail the check is measured again with nothing else running."""
    cases = {case.name: case for case in problem.cases}
    allowed = timed.limits.time / ROOM_BELOW
    slowest = 0.0
    for result in sorted(timed.result.cases, key=lambda result: -result.cpu_ms):
        seconds = result.cpu_ms / 1000
        for _ in range(_REMEASUREMENTS):
            if seconds > allowed >= slowest:
                target = problem.target(timed.stored.digest, timed.limits, result.group)
                [again] = context.run(run_job(JudgeJob(target, [cases[result.name]])))
                seconds = min(seconds, again.cpu_ms / 1000 or seconds)
        slowest = max(slowest, seconds)
    return slowest


def _rounded_within(seconds: float, low: float, high: float) -> float:
    """To as few digits as keep it in range."""
    for digits in 1, 2:
        rounded = float(f"{seconds:.{digits}g}")
        if low <= rounded <= high:
            return rounded
    return round(seconds, 4)
