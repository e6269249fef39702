"""Fresh cases from every family, growing in size, until one fails."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from judge.judging.errands import Errand
from judge.model.cases import Case
from judge.model.jobs import Job
from judge.model.results import FAILURES, CaseResult
from judge.model.store import seed_from
from judge.specs.families import Family

_SMALLEST = 2
_JOB_CASES, _JOB_SIZE = 25, 20_000
_JOBS_PER_WORKER = 4
_CASES_PER_GROWTH, _MOST_GROWTH = 300, 8
_HOPELESS = 30  # unusable cases, with none usable yet


@dataclass(frozen=True)
class Effort:
    """The search ends at whichever comes first. Sizes reach their maximum just before."""

    cases: int | None
    seconds: float | None
    seed: int = 0


@dataclass(frozen=True)
class Found:
    family: Family
    size: int
    case: Case
    result: CaseResult

    @property
    def digits(self) -> int:
        return _digits(self.size)


@dataclass
class Range:
    """The sizes at which a family has proved usable."""

    family: Family
    least: int
    most: int
    tried: int = 0
    largest: int = 0
    by_digits: Counter[int] = field(default_factory=Counter)  # cases tried, by the length of their size
    lost: int = 0  # unusable cases, apart from those below the least size
    trouble: str = ""  # why the first of them was so, or else the first unusable case of all

    def size_at(self, progress: float) -> int:
        return max(self.least, min(self.most, round(_SMALLEST * (self.family.most / _SMALLEST) ** progress)))

    def learn(self, size: int, result: CaseResult) -> None:
        if not result.unusable:
            self.tried, self.largest = self.tried + 1, max(self.largest, size)
            self.by_digits[_digits(size)] += 1
            return
        too_small = result.unusable == "invalid" and size and (not self.tried or size < self.least)
        self.trouble = result.message if not self.trouble or not (self.lost or too_small) else self.trouble
        self.lost += not too_small
        if result.unusable == "too large":
            self.most = min(self.most, size // 2 if size else -1)
        elif too_small:
            self.least = max(self.least, min(size + 1 + size // 2, self.most + (size == self.most)))


@dataclass
class Hunt:
    ranges: list[Range]
    found: Found | None = None
    unusable: int = 0
    inputs: set[int] = field(default_factory=set)

    @property
    def tried(self) -> int:
        return sum(each.tried for each in self.ranges)


def hunt(
    job: Job, families: list[Family], effort: Effort, workers: int, advance: Callable[[int], object] = lambda done: None
) -> Errand[Hunt]:
    """`job` names the solution and its limits."""
    state = Hunt([Range(family, min(1, family.most), family.most) for family in families])
    job, plan = replace(job, probe=True, stop_at=FAILURES), _plan(state, effort)
    for round_number in itertools.count():
        # Short at first, since most faults show at once. Long in a long search, where each job costs a cluster time.
        growth = min(_MOST_GROWTH, 1 + state.tried // (_CASES_PER_GROWTH * workers))
        length = min(5 if effort.seconds else _JOB_CASES, 2 << min(round_number, 8)) * growth
        chunks = [
            chunk for _ in range(_JOBS_PER_WORKER * workers) if (chunk := _chunk(plan, length, _JOB_SIZE * growth))
        ]
        if not chunks or (state.unusable >= _HOPELESS * len(families) and not state.tried):
            break
        replies = yield [replace(job, cases=[case for _, _, case in chunk]) for chunk in chunks]
        for chunk, results in zip(chunks, replies, strict=True):
            advance(len(results))
            for (sizes, size, case), result in zip(chunk, results, strict=False):
                sizes.learn(size, result)
                state.unusable += bool(result.unusable)
                if result.verdict in FAILURES:
                    state.found = Found(sizes.family, size, case, result)
                    return state
                if not result.unusable:
                    state.inputs.add(result.input_hash)
    return state


def _digits(size: int) -> int:
    return len(str(size)) if size else 0


def _chunk(plan: Iterator[tuple[Range, int, Case]], length: int, size: int) -> list[tuple[Range, int, Case]]:
    chunk, total = [], 0
    for item in itertools.islice(plan, length):
        chunk.append(item)
        if (total := total + item[1]) >= size:
            break
    return chunk


def _plan(state: Hunt, effort: Effort) -> Iterator[tuple[Range, int, Case]]:
    """Generators take turns, and so do the families of each. At the end every family has one case at its largest."""
    started, ranges = time.monotonic(), state.ranges
    by_generator: dict[str, list[Range]] = {}
    for each in ranges:
        by_generator.setdefault(each.family.call.name, []).append(each)
    turns = (next(own) for own in itertools.cycle([itertools.cycle(own) for own in by_generator.values()]))
    closing = ranges[: (effort.cases + 1) // 2] if effort.cases else ranges
    growing = (effort.cases or 0) - len(closing)

    def case(sizes: Range, number: int, progress: float) -> Iterator[tuple[Range, int, Case]]:
        if sizes.least <= sizes.most:
            size = sizes.size_at(progress)
            seed = seed_from("stress", effort.seed, number)
            yield (
                sizes,
                size,
                Case(f"stress/{number + 1}", "stress", generator=sizes.family.at(size), seed=seed, strict=True),
            )

    for number, sizes in enumerate(turns):
        by_count = (number / growing if growing else 1) if effort.cases else 0
        by_time = (time.monotonic() - started) / effort.seconds if effort.seconds else 0
        if max(by_count, by_time) >= 1 or all(each.least > each.most for each in ranges):
            break
        yield from case(sizes, number, max(by_count, by_time))
    for last, sizes in enumerate(closing, number):
        yield from case(sizes, last, 1)
