"""How the mine total, or a density, weighs each region's mine counts against one another."""

import functools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from .regions import Region

# Past this spread in the frontier's mine count, whole numbers grow so long that floats take over.
EXACT_SPREAD = 100
_UNDERFLOW = 1e-200


class WrongTotal(Exception):
    """No layout has this many mines. Those that exist have from `fewest` to `most`."""

    def __init__(self, fewest: int, most: int) -> None:
        self.fewest, self.most = fewest, most


class Weighing(NamedTuple):
    """`weights` lines up with each region's `counts`. A weight is 0 exactly when no layout has that count."""

    weights: list[Sequence[int]]
    off_frontier: tuple[int, int]  # the chance of a mine there, as a fraction
    layouts: Callable[[], int] | None = None


def by_density(regions: Sequence[Region], density: Fraction) -> Weighing:
    mine, clear = density.numerator, density.denominator - density.numerator
    weights: list[Sequence[int]] = [
        [mine**extra * clear ** (len(region.counts) - 1 - extra) for extra in range(len(region.counts))]
        for region in regions
    ]
    return Weighing(weights, (mine, density.denominator))


def by_total(regions: Sequence[Region], outside: int, mines: int, exact: bool = False) -> Weighing:
    """`mines` lie in the regions and in `outside` cells off the frontier."""
    varying = [region.counts for region in regions if len(region.counts) > 1]
    fewest, spread = sum([region.fewest for region in regions]), sum(map(len, varying)) - len(varying)
    # With `extra` mines more than the fewest on the frontier, `spare - extra` are off it.
    spare = mines - fewest
    extras = range(max(0, spare - outside), min(spread, spare) + 1)
    joined = None
    if extras and spread > EXACT_SPREAD and not exact:
        joined = _join_in_floats(varying, outside, spare, extras, spread)
    if extras and joined is None:
        joined = _join_exactly(varying, outside, spare, extras, spread)
    if joined is None or not joined.off_frontier[1]:
        raise WrongTotal(fewest, fewest + spread + outside)

    def layouts() -> int:
        assert joined.layouts
        return joined.layouts() * math.prod([region.counts[0] for region in regions if len(region.counts) == 1])

    found = iter(joined.weights)
    weights = [next(found) if len(region.counts) > 1 else (1,) for region in regions]
    return Weighing(weights, joined.off_frontier, layouts if joined.layouts else None)


def _join_exactly(counts: list[list[int]], outside: int, spare: int, extras: range, spread: int) -> Weighing:
    ways = _ways_outside(outside, spare, extras, spread)
    tree = _Tree(counts, _multiply)
    by_extra = list(map(mul, tree.product, ways))
    total = sum(by_extra)
    off_mines = spare * total - sum(map(mul, by_extra, range(spread + 1)))
    return Weighing(
        tree.share(ways, _correlate) if counts else [],
        (off_mines, total * max(outside, 1)),
        lambda: total * _choose(outside, spare - extras[0]) // ways[extras[0]],
    )


_choose = functools.lru_cache(maxsize=512)(math.comb)


@functools.lru_cache(maxsize=64)
def _ways_outside(outside: int, spare: int, extras: range, spread: int) -> list[int]:
    """In proportion to C(outside, spare - extra), which itself can have thousands of digits."""
    ways = [0] * (spread + 1)
    ways[extras[0]] = math.perm(outside - spare + extras[-1], len(extras) - 1)
    for extra in extras[1:]:
        ways[extra] = ways[extra - 1] * (spare - extra + 1) // (outside - spare + extra)
    return ways


def _join_in_floats(counts: list[list[int]], outside: int, spare: int, extras: range, spread: int) -> Weighing | None:
    """None if floats cannot hold it. Which counts are possible is still decided on whole numbers."""
    import numpy as np

    logs = [np.array([math.log(count) if count else -np.inf for count in own]) for own in counts]
    log_ways = np.full(spread + 1, -np.inf)
    later = np.arange(extras[0] + 1, extras[-1] + 1)
    log_ways[extras[0]] = 0
    log_ways[later] = np.cumsum(np.log((spare - later + 1) / (outside - spare + later)))

    # Each extra mine is made e^tilt times as likely on the frontier, and as much less so off it. That
    # changes no layout's weight, but brings the counts that matter into the range of a float.
    stacked, steps = (
        np.concatenate([*logs, log_ways]),
        np.concatenate([*map(np.arange, map(len, logs)), -np.arange(spread + 1)]),
    )
    sizes = np.array([*map(len, logs), spread + 1])
    starts = np.cumsum(sizes) - sizes
    low, high = -60.0, 60.0
    for _ in range(24):
        tilt = (low + high) / 2
        chances = stacked + tilt * steps
        chances = np.exp(chances - np.repeat(np.maximum.reduceat(chances, starts), sizes))
        chances /= np.repeat(np.add.reduceat(chances, starts), sizes)
        low, high = (tilt, high) if (chances * steps).sum() < 0 else (low, tilt)
    *tilted, ways = np.split(chances, starts[1:])

    tree = _Tree(tilted, np.convolve)
    by_extra = tree.product * ways
    if not (total := by_extra.sum()) > _UNDERFLOW:
        return None
    exists = _Tree([np.isfinite(own) * 1.0 for own in logs], lambda a, b: np.sign(np.convolve(a, b)))
    possible = exists.share(np.isfinite(log_ways) * 1.0, lambda a, b: np.sign(np.correlate(a, b)))
    weights: list[Sequence[int]] = []
    for own, chance, rest, can in zip(counts, tilted, tree.share(ways, np.correlate), possible, strict=True):
        scale, shares = max(own).bit_length(), (chance * rest * (2.0**64 / total)).tolist()
        weights.append(
            [max(1, (int(s) << scale) // n) if n and ok else 0 for s, n, ok in zip(shares, own, can, strict=True)]
        )
    off_counts = spare - np.arange(spread + 1)
    occurring = off_counts[(exists.product > 0) & np.isfinite(log_ways)]
    if occurring.max() == 0 or occurring.min() == outside:
        return Weighing(weights, (int(occurring.max() > 0), 1))
    return Weighing(
        weights, (min(max(int((by_extra * off_counts).sum() / total / outside * 2**64), 1), 2**64 - 1), 2**64)
    )


class _Tree:
    """A product of polynomials, kept in halves so that each can be told what all the others weigh."""

    product: Any

    def __init__(self, factors: Sequence[Any], multiply: Callable[[Any, Any], Any]) -> None:
        self.halves = None
        if len(factors) > 1:
            middle = len(factors) // 2
            self.halves = _Tree(factors[:middle], multiply), _Tree(factors[middle:], multiply)
            self.product = multiply(self.halves[0].product, self.halves[1].product)
        else:
            self.product = factors[0] if factors else [1]

    def share(self, weights: Any, correlate: Callable[[Any, Any], Any]) -> list[Any]:
        """From a weight for each term of the product, one for each term of each factor."""
        if not self.halves:
            return [weights]
        left, right = self.halves
        on_left, on_right = correlate(weights, right.product), correlate(weights, left.product)
        return left.share(on_left, correlate) + right.share(on_right, correlate)


def _multiply(one: list[int], other: list[int]) -> list[int]:
    product = [0] * (len(one) + len(other) - 1)
    for i, a in enumerate(one):
        for j, b in enumerate(other, i):
            product[j] += a * b
    return product


def _correlate(weights: list[int], other: list[int]) -> list[int]:
    return [sum(map(mul, weights[i : i + len(other)], other)) for i in range(len(weights) - len(other) + 1)]
