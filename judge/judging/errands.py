"""Work whose next Jobs depend on earlier results, written as generators and run side by side on one pool."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from judge.judging.pool import Pool
from judge.model.jobs import Job
from judge.model.results import CaseResult

T = TypeVar("T")
Errand = Generator[list[Job], list[list[CaseResult]], T]
"""Yields Jobs that may run at once, is sent the results of each, and in the end returns a T."""


def run_one(pool: Pool, errand: Errand[T]) -> T:
    return run_all(pool, [errand])[0]


def run_all(pool: Pool, errands: Iterable[Errand[T]]) -> list[T]:
    """What each errand returns. One is begun only when a worker would otherwise be idle."""
    queue = _Queue(errands)
    for (waiting, index), results in pool.map(queue):
        waiting.results[index] = results
        if len(waiting.results) == waiting.expected:
            queue.advance(waiting, [results for _, results in sorted(waiting.results.items())])
    return [value for _, value in sorted(queue.returned.items())]


@dataclass
class _Waiting:
    number: int
    errand: Errand[Any]
    expected: int = 0
    results: dict[int, list[CaseResult]] = field(default_factory=dict)


class _Queue(Generic[T]):
    """An iterator that may run dry for a time, and then have more."""

    def __init__(self, errands: Iterable[Errand[T]]) -> None:
        self.fresh = enumerate(errands)
        self.ready: deque[tuple[tuple[_Waiting, int], Job]] = deque()
        self.returned: dict[int, T] = {}

    def __iter__(self) -> Iterator[tuple[tuple[_Waiting, int], Job]]:
        return self

    def __next__(self) -> tuple[tuple[_Waiting, int], Job]:
        while not self.ready:
            self.advance(_Waiting(*next(self.fresh)), None)
        return self.ready.popleft()

    def advance(self, waiting: _Waiting, results: Any) -> None:
        try:
            while not (jobs := waiting.errand.send(results)):
                results = []
        except StopIteration as ended:
            self.returned[waiting.number] = ended.value
            return
        waiting.expected, waiting.results = len(jobs), {}
        # At the front, for the worker that has just come free and still has this solution warm.
        self.ready.extendleft(((waiting, index), job) for index, job in reversed(list(enumerate(jobs))))
