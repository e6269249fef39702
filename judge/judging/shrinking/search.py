"""Runs the passes until none helps, or the budget is spent."""

import itertools
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from msgspec import UNSET
from msgspec.structs import replace

from judge.judging.errands import Errand
from judge.judging.shrinking.order import Rank, rank
from judge.judging.shrinking.passes import Pass, every_smaller_grid, typed_passes
from judge.judging.shrinking.text_passes import text_passes, text_rank
from judge.model.cases import Case
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Job
from judge.model.results import CaseResult, Evidence
from judge.model.signature import Arguments
from judge.specs.hooks import Hooks

_PER_JOB = 4
Barred = Callable[[Arguments], bool]
"""Whether an input must not be shown."""


@dataclass(frozen=True)
class Budget:
    runs: int
    seconds: float


@dataclass(frozen=True)
class Shrunk:
    result: CaseResult
    runs: int
    finished: bool  # no pass helps any more
    minimal: bool  # every smaller grid of its symbols was tried
    trouble: str  # with the problem's own pass, which was then done without


def can_shrink(result: CaseResult) -> bool:
    """A limit's edge would be slow to find, and would teach nothing."""
    return result.verdict in ("WA", "RTE") and bool(result.evidence)


def evidence_of(result: CaseResult) -> Evidence:
    assert result.evidence
    return result.evidence


def kind(result: CaseResult) -> str:
    """Failures are alike if they are both a wrong value, both no value, or the same crash at the same line."""
    if result.verdict == "WA":
        return "WA" + " without an answer" * (evidence_of(result).actual is UNSET)
    where = re.search(r"\([^()]*, line \d+\)$", result.message)
    return f"{result.verdict} {result.message.partition(':')[0].partition(' (')[0]} {where[0] if where else ''}"


def shrink(
    hooks: Hooks,
    job: Job,
    failure: CaseResult,
    budget: Budget,
    workers: int = 1,
    barred: Barred = lambda arguments: False,
) -> Errand[Shrunk]:
    """`job` names the solution and its limits. Within the budget, the outcome does not depend on `workers`."""
    search = _Search(hooks, job, failure, budget, workers, barred)
    removing, simplifying = typed_passes(hooks.signature) if hooks.signature.function else text_passes(search.best)
    passes: list[Pass] = [search.problems_own, *removing]
    while True:
        yield from search.repeat(passes)
        before = search.rank
        for each in simplifying:
            yield from search.apply(each)
        if search.rank == before:
            grids, complete = every_smaller_grid(search.best)
            if (yield from search.first_failing(grids)) is None:
                return Shrunk(
                    search.result, search.runs, not search.spent, complete and not search.spent, search.trouble
                )


class _Search:
    def __init__(
        self, hooks: Hooks, job: Job, failure: CaseResult, budget: Budget, workers: int, barred: Barred
    ) -> None:
        self.hooks, self.workers, self.budget, self.barred = hooks, workers, budget, barred
        self.job = replace(job, probe=True, stop_at=frozenset({failure.verdict}))
        self.kind, self.deadline = kind(failure), time.monotonic() + budget.seconds
        self.tried: set[int] = set()
        self.runs, self.trouble = 0, ""
        self.rank_of = rank if hooks.signature.function else text_rank
        self._adopt(failure)

    def _adopt(self, result: CaseResult) -> None:
        self.result, self.best = result, evidence_of(result).arguments
        self.rank: Rank = self.rank_of(self.best)

    @property
    def spent(self) -> bool:
        return self.runs >= self.budget.runs or time.monotonic() > self.deadline

    def problems_own(self, arguments: Arguments) -> Iterator[Arguments]:
        try:
            yield from self.hooks.shrink(arguments) if not self.trouble else ()
        except JudgeError as error:
            self.trouble = str(error)

    def repeat(self, passes: list[Pass]) -> Errand[None]:
        before = None
        while before != self.rank:
            before = self.rank
            for each in passes:
                yield from self.apply(each)

    def apply(self, each: Pass) -> Errand[None]:
        """After a success the pass goes on from the same position, since what came before has just failed."""
        position = 0
        while not self.spent:
            found = yield from self.first_failing(itertools.islice(each(self.best), position, None))
            if found is None:
                return
            position += found

    def first_failing(self, candidates: Iterable[Arguments]) -> Errand[int | None]:
        """Adopt the first candidate that fails alike, and return its position."""
        worthwhile, batch = self._worthwhile(candidates), list[tuple[int, int, Arguments]]()
        while not self.spent:
            batch += itertools.islice(worthwhile, self.workers * _PER_JOB - len(batch))
            if not batch:
                break
            cases = [Case("shrunk", "", arguments) for _, _, arguments in batch]
            jobs = [replace(self.job, cases=cases[at : at + _PER_JOB]) for at in range(0, len(cases), _PER_JOB)]
            for job, results in zip(jobs, (yield jobs), strict=True):
                for result in results:
                    position, identity, _ = batch.pop(0)
                    self.tried.add(identity)
                    self.runs += 1
                    if result.verdict in job.stop_at and can_shrink(result) and kind(result) == self.kind:
                        self._adopt(result)
                        return position
                if len(results) < len(job.cases):
                    break  # it stopped at another kind of failure, and the rest go round again
        return None

    def _worthwhile(self, candidates: Iterable[Arguments]) -> Iterator[tuple[int, int, Arguments]]:
        offered = set()
        for position, candidate in enumerate(candidates):
            if self.spent:
                return
            identity = hash(repr(candidate))
            if identity in self.tried or identity in offered:
                continue
            offered.add(identity)
            try:
                self.hooks.validate(candidate)
            except (InputError, JudgeError):  # a validator need not expect what no generator makes
                self.tried.add(identity)
                continue
            if self.rank_of(candidate) < self.rank and not self.barred(candidate):
                yield position, identity, candidate
