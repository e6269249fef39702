"""The random source that generators get."""

from collections.abc import MutableSequence, Sequence
from typing import TypeVar

T = TypeVar("T")
_DRAW = 2**53


class Random:
    """Random numbers that are the same for a seed on every Python version.

    Python promises that only of `random.Random.random`, so all else is built on it here.
    """

    def __init__(self, seed: int) -> None:
        # Imported late: `random` reseeds itself in every forked child, which costs each case time.
        import random

        self._next = random.Random(seed).random

    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
        return self._next()

    def randint(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included, each equally likely."""
        span = high - low + 1
        if span < 1:
            raise ValueError(f"randint({low}, {high}) has nothing to choose from")
        while True:
            value, size = int(self._next() * _DRAW), _DRAW
            while size < span:
                value, size = value * _DRAW + int(self._next() * _DRAW), size * _DRAW
            if value < size - size % span:
                return low + value % span

    def choice(self, items: Sequence[T]) -> T:
        return items[self.randint(0, len(items) - 1)]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """`count` of the items, from distinct positions, in random order."""
        pool = list(items)
        for i in range(count):
            j = self.randint(i, len(pool) - 1)
            pool[i], pool[j] = pool[j], pool[i]
        return pool[:count]

    def shuffle(self, items: MutableSequence[T]) -> None:
        items[:] = self.sample(items, len(items))
