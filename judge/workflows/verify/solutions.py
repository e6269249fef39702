"""The checks that run the problem's own solutions: their verdicts, and their distance from the time limit."""

import math
from dataclasses import dataclass, replace

from msgspec import UNSET, structs

from judge.judging.pool import Pool
from judge.judging.schedule import run_tasks, tasks_for
from judge.judging.scoring import GroupResult, SolutionResult, held_to, with_needs
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.model.results import CaseResult
from judge.model.text import count_of
from judge.specs.problem import Expectation, Problem, Requirement
from judge.workflows.context import Progress
from judge.workflows.entrants import Entrant
from judge.workflows.verify.findings import Check, judged

ROOM_BELOW, ROOM_ABOVE = 2, 1.5
"""The limit must be this many times the slowest accepted time, and a too-slow time this many times the limit."""

_REMEASURED = 3


@dataclass(frozen=True)
class Trial:
    entrant: Entrant
    limits: Limits
    result: SolutionResult
    slow_seconds: float | None  # of a too-slow solution; infinite if it was stopped


def try_solutions(
    problem: Problem, entrants: list[Entrant], seconds: float | None, pool: Pool, progress: Progress
) -> list[Trial]:
    """Those that are to be too slow get more time, so that one run gives both their verdict and their margin."""
    plans = []
    for entrant in entrants:
        limits, expect = problem.limits(seconds, language=entrant.language), entrant.solution.expect
        given = structs.replace(limits, time=limits.time * ROOM_ABOVE) if _is_slow(expect) else limits
        plans.append((entrant, limits, tasks_for(problem.digest, entrant.digest, given, problem.groups, expect)))
    with progress(len(plans) * len(problem.cases)) as advance:
        run_tasks([task for _, _, tasks in plans for task in tasks], pool, advance)
    trials = []
    for entrant, limits, tasks in plans:
        groups, expect = [task.result() for task in tasks], entrant.solution.expect
        held = [replace(group, cases=[held_to(limits, case) for case in group.cases]) for group in groups]
        result = SolutionResult(problem, entrant.solution, with_needs(held), expect, False)
        trials.append(Trial(entrant, limits, result, _slow_seconds(groups, expect) if _is_slow(expect) else None))
    return trials


def _is_slow(expect: Expectation) -> bool:
    if isinstance(expect, Requirement):
        return expect.required == {"TLE"}
    return "TLE" in (expect.values() if isinstance(expect, dict) else [expect])


def _slow_seconds(groups: list[GroupResult], expect: Expectation) -> float:
    """The highest limit under which it would still get TLE wherever it should."""
    slowest = {
        result.group.name: max(math.inf if case.verdict == "TLE" else case.cpu_ms / 1000 for case in result.cases)
        for result in groups
    }
    if isinstance(expect, dict):
        return min(slowest[name] for name, verdict in expect.items() if verdict == "TLE")
    return max(slowest.values())


def check_verdicts(problem: Problem, trials: list[Trial]) -> list[Check]:
    accepted = [trial.result for trial in trials if trial.result.expect == "AC"]
    wrong = [trial.result for trial in trials if trial.result.expect != "AC"]
    checks = []
    listed = {case.name for case in problem.cases if case.answer is not UNSET}
    if listed and (reference := next((result for result in accepted if result.solution.reference), None)):
        faults = [_told(reference, c) for c in reference.cases if c.name in listed and c.verdict not in ("AC", "SKIP")]
        good = f"the reference gives all {count_of(len(listed), 'listed answer')}"
        checks.append(judged("examples", faults, good, "the reference differs from a listed answer"))
    good = f"{count_of(len(accepted), 'solution')} passed: {_names(accepted)}"
    checks.append(judged("accepted", _surprises(accepted), good, "a solution that should pass does not"))
    if not accepted:
        checks[-1] = Check("accepted", "failed", "no solution shows that the problem can be solved")
    if wrong:
        good = f"{count_of(len(wrong), 'solution')} failed as expected: {_names(wrong)}"
        checks.append(judged("known-wrong", _surprises(wrong), good, "a wrong solution does not fail where it should"))
    elif not problem.definition.move:
        checks.append(Check("known-wrong", "warning", "no wrong solution proves that the cases catch mistakes"))
    return checks


def _names(results: list[SolutionResult]) -> str:
    return ", ".join(result.solution.name for result in results)


def _told(result: SolutionResult, case: CaseResult) -> str:
    return f"{result.solution.name}: {case.verdict} on {case.name}: {case.message}"


def _surprises(results: list[SolutionResult]) -> list[str]:
    return [
        _told(result, result.failure)
        if result.failure and (result.expect == "AC" or result.verdict == "JE")
        else f"{result.solution.name}: {'; '.join(result.surprises)}"
        for result in results
        if result.surprises
    ]


def check_time_limits(problem: Problem, trials: list[Trial], pool: Pool) -> tuple[list[Check], dict[str, float]]:
    """A check for each limit that languages share, and the limit suggested for each language."""
    checks, suggested = [], dict[str, float]()
    for limit in sorted({trial.limits.time for trial in trials}, reverse=True):
        own = [trial for trial in trials if trial.limits.time == limit]
        passing = [trial for trial in own if trial.result.expect == "AC" and trial.result.verdict == "AC"]
        if not passing:
            continue
        fast, name = max((_slowest(problem, trial, pool), trial.result.solution.name) for trial in passing)
        slow, slow_name = min(
            ((t.slow_seconds, t.result.solution.name) for t in own if t.slow_seconds is not None),
            default=(math.inf, ""),
        )
        languages = sorted({trial.entrant.language for trial in own})
        notes = [f"slowest accepted: {name}, {fast:.3f} s"]
        if slow_name:
            took = f"over {limit * ROOM_ABOVE:.3g}" if math.isinf(slow) else f"{slow:.3f}"
            notes.append(f"fastest too slow: {slow_name}, {took} s")
        low, high = fast * ROOM_BELOW, slow / ROOM_ABOVE
        if low <= high:
            best = _round(min(max(2 * low, 0.1), math.sqrt(low * high)), low, high)
            suggested |= dict.fromkeys(languages, best)
            notes.append(f"suggested: {best:g} s")
        else:
            notes.append("no limit parts them: make the cases larger, or the accepted solutions faster")
        clear = low <= limit <= high
        summary = f"{limit:g} s for {', '.join(languages)} " + (
            "is well clear" if clear else "is too close to a solution"
        )
        checks.append(Check("time limit", "ok" if clear else "failed", summary, notes))
    return checks, suggested


def _slowest(problem: Problem, trial: Trial, pool: Pool) -> float:
    """A time that would fail the check is measured again with nothing else running."""
    cases = {case.name: case for case in problem.cases}
    slowest = 0.0
    for result in sorted(trial.result.cases, key=lambda result: -result.cpu_ms):
        seconds = result.cpu_ms / 1000
        job = Job(problem.digest, trial.entrant.digest, [cases[result.name]], trial.limits)
        for _ in range(_REMEASURED):
            if seconds * ROOM_BELOW > trial.limits.time >= slowest * ROOM_BELOW:
                seconds = min(seconds, next(pool.map([(None, job)]))[1][0].cpu_ms / 1000 or seconds)
        slowest = max(slowest, seconds)
    return slowest


def _round(seconds: float, low: float, high: float) -> float:
    """To as few digits as keep it in range."""
    return next(
        (near for digits in (1, 2) if low <= (near := float(f"{seconds:.{digits}g}")) <= high), round(seconds, 4)
    )
