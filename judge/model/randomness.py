"""The random source that generators get."""

from collections.abc import MutableSequence, Sequence
from typing import TypeVar

T = TypeVar("T")
_VALUES_PER_DRAW = 2**53  # a float has 53 random bits


class Random:
    """Random numbers that are the same for a seed on every Python version.

    Python promises that only of `random.Random.random`, so all else is built on it here.
    """

    def __init__(self, seed: int) -> None:
        # Imported late: `random` reseeds itself in every forked child, which costs each case time.
        import random

        self._next_float = random.Random(seed).random

    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
        return self._next_float()

    def randint(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included, each equally likely."""
        span = high - low + 1
        if span < 1:
            raise ValueError(f"randint({low}, {high}) has nothing to choose from")
        while True:
            value = int(self._next_float() * _VALUES_PER_DRAW)
            possible_values = _VALUES_PER_DRAW
            while possible_values < span:
                value = value * _VALUES_PER_DRAW + int(self._next_float() * _VALUES_PER_DRAW)
                possible_values *= _VALUES_PER_DRAW
            # A value past the last whole multiple of the span would favour low results, so it is drawn again.
            if value < possible_values - possible_values % span:
                return low + value % span

    def choice(self, items: Sequence[T]) -> T:
        return items[self.randint(0, len(items) - 1)]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """`count` of the items, from distinct positions, in random order."""
        pool = list(items)
        for position in range(count):
            chosen = self.randint(position, len(pool) - 1)
            pool[position], pool[chosen] = pool[chosen], pool[position]
        return pool[:count]

    def shuffle(self, items: MutableSequence[T]) -> None:
        items[:] = self.sample(items, len(items))
