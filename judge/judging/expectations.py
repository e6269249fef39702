"""A solution's scorecard, held to the verdict that is expected of it."""

from dataclasses import dataclass

from judge.judging.scoring import Scorecard
from judge.model.results import FAILURES, CaseResult
from judge.specs.problem import Expectation, Problem, Requirement, Solution


def tolerated_by(expect: Expectation) -> frozenset[str]:
    """The failures after which it is still open whether the expectation is met."""
    return expect.permitted - expect.required if isinstance(expect, Requirement) else frozenset()


@dataclass(frozen=True)
class SolutionResult(Scorecard):
    problem: Problem
    solution: Solution
    expect: Expectation
    partial: bool = False  # only some of the cases were chosen
    shrunk: CaseResult | None = None  # a smaller input than `failure`'s that fails alike

    @property
    def surprises(self) -> list[str]:
        """How the result differs from what was expected."""
        if isinstance(self.expect, Requirement):
            return self._unmet(self.expect)
        if isinstance(self.expect, str):
            # The cases that were left out may be the very ones that a wrong solution fails.
            is_excused = self.partial and self.expect != "AC" and self.verdict != "JE"
            return [] if is_excused or self.verdict == self.expect else [f"expected {self.expect}, got {self.verdict}"]
        surprises = []
        for result in self.groups:
            expected = self.expect.get(result.group.name, "AC")
            is_excused = self.partial and result.verdict == "AC"
            if result.verdict != expected and not is_excused:
                surprises.append(f"expected {expected} on {result.group.name}, got {result.verdict}")
        return surprises

    def _unmet(self, requirement: Requirement) -> list[str]:
        seen = {case.verdict for case in self.cases} - {"SKIP"}
        allowed = (requirement.permitted or FAILURES - {"CE", "JE"}) | {"AC"}
        unmet = [f"no case may get {verdict}" for verdict in sorted(seen - allowed)]
        if self.partial:
            return unmet
        if requirement.required and not seen & requirement.required:
            unmet.append(f"expected {requirement}, got {self.verdict}")
        if requirement.score:
            least, most = requirement.score
            if not least <= (self.score or 0) <= most:
                unmet.append(f"expected a score from {least:.6g} to {most:.6g}, got {self.score}")
        return unmet
