"""From case results to a group's and a solution's verdict and score."""

from dataclasses import dataclass, replace

from msgspec import structs

from judge.judging.outcomes import smallest
from judge.judging.statistics import wilson
from judge.model.limits import Limits
from judge.model.results import FAILURES, CaseResult, Verdict
from judge.specs.problem import Expectation, Group, Problem, Requirement, Solution


def verdict_of(cases: list[CaseResult]) -> Verdict:
    """JE if any case is; otherwise the first failure."""
    verdicts = [case.verdict for case in cases if case.verdict not in ("AC", "SKIP")]
    return "JE" if "JE" in verdicts else next(iter(verdicts), "AC")


def share_of_limit(result: CaseResult, limits: Limits) -> float:
    move = result.played.slowest_move_ms / limits.move if result.played and limits.move else 0
    return max(result.cpu_ms / limits.time, move) / 1000


def held_to(limits: Limits, result: CaseResult) -> CaseResult:
    """What a case that ran with more time would have got under these limits."""
    if result.verdict in ("JE", "CE", "MLE", "OLE", "SKIP") or share_of_limit(result, limits) <= 1:
        return result
    late = f"{limits.time:g} s of CPU time" if result.cpu_ms > 1000 * limits.time else f"{limits.move:g} s on one move"
    details = result.details if result.verdict == "TLE" else None
    return structs.replace(
        result, verdict="TLE", score=0, message=f"it used more than {late}", details=details, cause=""
    )


@dataclass(frozen=True)
class GroupResult:
    group: Group
    cases: list[CaseResult]
    barred: bool = False  # a group that it needs has failed

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.cases)

    @property
    def score(self) -> float | None:
        if self.verdict == "JE":
            return None
        scores = [case.score for case in self.cases]
        return self.points_at(min(scores) if self.group.scoring == "all" else sum(scores) / len(scores))

    def points_at(self, rate: float) -> float:
        ladder = self.group.ladder
        share = max([0, *(share for rung, share in ladder.items() if rate >= rung)]) if ladder else rate
        return 0 if self.barred else self.group.points * share

    @property
    def wins(self) -> float:
        return sum(case.score for case in self.cases)

    @property
    def interval(self) -> tuple[float, float]:
        """For games: where the bot's true win rate lies, at 95%."""
        return wilson(self.wins, len(self.cases))


def with_needs(groups: list[GroupResult]) -> list[GroupResult]:
    """A group earns nothing unless those that it needs are accepted."""
    failed = {result.group.name for result in groups if result.verdict != "AC"}
    while barred := {result.group.name for result in groups if failed.intersection(result.group.needs)} - failed:
        failed |= barred
    return [replace(result, barred=bool(failed.intersection(result.group.needs))) for result in groups]


@dataclass(frozen=True)
class SolutionResult:
    problem: Problem
    solution: Solution
    groups: list[GroupResult]
    expect: Expectation
    partial: bool  # only some of the cases were chosen
    shrunk: CaseResult | None = None  # a smaller input than `failure`'s that fails alike

    @property
    def cases(self) -> list[CaseResult]:
        return [case for group in self.groups for case in group.cases]

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.cases)

    @property
    def score(self) -> float | None:
        return None if self.verdict == "JE" else round(sum(group.score or 0 for group in self.groups), 9)

    @property
    def max_score(self) -> float:
        return round(sum(result.group.points for result in self.groups), 9)

    @property
    def score_range(self) -> tuple[float, float]:
        """For games: the scores at the two ends of every group's interval."""
        low, high = (sum(group.points_at(group.interval[end]) for group in self.groups) for end in (0, 1))
        return round(low, 9), round(high, 9)

    @property
    def surprises(self) -> list[str]:
        """How the result differs from what was expected."""
        if isinstance(self.expect, Requirement):
            return self._unmet(self.expect)
        if isinstance(self.expect, str):
            checks = [("", self.expect, self.verdict)]
        else:
            checks = [(f" on {g.group.name}", self.expect.get(g.group.name, "AC"), g.verdict) for g in self.groups]
        # The cases that were left out may be the very ones that a wrong solution fails.
        excused = self.partial and isinstance(self.expect, str) and self.expect != "AC" and self.verdict != "JE"
        return [
            f"expected {wanted}{where}, got {verdict}"
            for where, wanted, verdict in checks
            if verdict != wanted and not (excused or (self.partial and verdict == "AC"))
        ]

    def _unmet(self, wanted: Requirement) -> list[str]:
        seen = {case.verdict for case in self.cases} - {"SKIP"}
        allowed = (wanted.permitted or FAILURES - {"CE", "JE"}) | {"AC"}
        unmet = [f"no case may get {verdict}" for verdict in sorted(seen - allowed)]
        if wanted.required and not (seen & wanted.required or self.partial):
            unmet.append(f"expected {wanted}, got {self.verdict}")
        if wanted.score and not (self.partial or wanted.score[0] <= (self.score or 0) <= wanted.score[1]):
            unmet.append(f"expected a score from {wanted.score[0]:.6g} to {wanted.score[1]:.6g}, got {self.score}")
        return unmet

    @property
    def failure(self) -> CaseResult | None:
        """The case to show: a JE, or else the smallest that failed."""
        return next((case for case in self.cases if case.verdict == "JE"), None) or smallest(self.cases)
