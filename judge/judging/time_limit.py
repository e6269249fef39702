"""A time limit that a spec leaves to be derived from its own solutions."""

import contextlib
import math
from dataclasses import replace

import judge
from judge.judging.context import Context
from judge.judging.group_judging import judge_groups
from judge.judging.stored_solutions import StoredSolution, put_runnable_in_store, toolchain_of
from judge.model.errors import InputError, JudgeError
from judge.model.results import FAILURES
from judge.model.store import cache_key
from judge.specs.problem import NO_OVERRIDES, Group, LimitOverrides, Problem

# A wrong answer or a crash takes time too, so it does not end a group.
_TOLERATED = FAILURES - {"TLE", "CE"}


def with_time_limit(context: Context, problem: Problem, overrides: LimitOverrides = NO_OVERRIDES) -> Problem:
    """Derives the limit, if the spec asks for that and the user gave none. The measurement is cached."""
    rule = problem.derived_time
    if rule is None or overrides.seconds:
        return problem
    slowest = _slowest_seconds(context, problem)
    steps = max(1, math.ceil(slowest * rule.factor / rule.step))
    limit = round(steps * rule.step, 6)
    context.notify(
        f"the time limit is {limit:g} s: the slowest case that must not time out takes {slowest:.3f} s,"
        f" times {rule.factor:g}, rounded up"
    )
    return replace(problem, derived_seconds=limit)


def _slowest_seconds(context: Context, problem: Problem) -> float:
    timed = []
    for solution in problem.solutions:
        if solution.sets_time:
            with contextlib.suppress(InputError, JudgeError):  # it cannot run here
                timed.append(put_runnable_in_store(context, solution))
    cases = [(case.arguments, case.generator, case.seed, case.args) for case in problem.cases]
    programs = [(stored.digest, toolchain_of(context, stored.language), stored.solution.sets_time) for stored in timed]
    key = cache_key("slowest", judge.__version__, problem.digest, programs, cases)
    if cached := context.store.recall(key):
        return float(cached)
    seconds = _measure(context, problem, timed)
    context.store.remember(key, str(seconds).encode())
    return seconds


def _measure(context: Context, problem: Problem, timed: list[StoredSolution]) -> float:
    scorecards = context.run_side_by_side(
        judge_groups(problem, stored.digest, problem.limits(), _timed_groups(problem, stored), tolerated=_TOLERATED)
        for stored in timed
    )
    results = [result for scorecard in scorecards for result in scorecard.cases]
    for result in results:
        if result.verdict == "JE":
            raise JudgeError(f"the time limit cannot be derived: {result.message}")
    if not any(result.verdict == "AC" for result in results):
        raise JudgeError("no accepted solution passes here, so there is no time limit. Give --time-limit")
    return max(result.cpu_ms for result in results if result.verdict != "TLE") / 1000


def _timed_groups(problem: Problem, stored: StoredSolution) -> list[Group]:
    names = stored.solution.sets_time
    if isinstance(names, bool):
        return problem.groups
    return [replace(group, cases=[case for case in group.cases if case.name in names]) for group in problem.groups]
