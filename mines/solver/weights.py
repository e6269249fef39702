"""How the mine total, or a density, weighs each region's mine counts against one another.

spare   the mines that are left when every region has its fewest
extra   how many more than the fewest are on the frontier, so that `spare - extra` are outside
spread  the largest extra that the regions allow
"""

import functools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from .regions import Region

EVEN_DENSITY = Fraction(1, 2)  # at which all layouts weigh the same

# Past this spread in the frontier's mine count, whole numbers grow so long that floats take over.
EXACT_SPREAD = 100
_UNDERFLOW = 1e-200
_FLOAT_SCALE = 2**64  # turns a chance back into a whole number
_MAX_TILT = 60.0
_TILT_BISECTIONS = 24

Array = Any  # numpy is slow to import, and most boards never need it
Polynomial = Any  # its coefficients, in a list or an Array


class WrongTotal(Exception):
    """No layout has this many mines. Those that exist have from `fewest` to `most`."""

    def __init__(self, fewest: int, most: int) -> None:
        self.fewest = fewest
        self.most = most


class Weighing(NamedTuple):
    """`weights` lines up with each region's `counts`. A weight is 0 exactly when no layout has that count."""

    weights: list[Sequence[int]]
    # The chance of a mine off the frontier, as a fraction. To reduce it would be slow.
    outside_numerator: int
    outside_denominator: int
    count_layouts: Callable[[], int] | None = None


def rounded_density(share: float, denominator: int = 1000) -> Fraction:
    """Never 0 or 1. A small denominator keeps the weights short."""
    numerator = round(denominator * share)
    return Fraction(min(max(numerator, 1), denominator - 1), denominator)


def by_density(regions: Sequence[Region], density: Fraction) -> Weighing:
    mine_weight = density.numerator
    safe_weight = density.denominator - density.numerator
    weights: list[Sequence[int]] = []
    for region in regions:
        spread = len(region.counts) - 1
        weights.append([mine_weight**extra * safe_weight ** (spread - extra) for extra in range(spread + 1)])
    return Weighing(weights, density.numerator, density.denominator)


def by_total(regions: Sequence[Region], outside: int, mines: int, exact: bool = False) -> Weighing:
    """`mines` lie in the regions and in `outside` cells off the frontier."""
    varying_counts = [region.counts for region in regions if len(region.counts) > 1]
    fewest = sum([region.fewest for region in regions])
    spread = sum(map(len, varying_counts)) - len(varying_counts)
    spare = mines - fewest
    extras = range(max(0, spare - outside), min(spread, spare) + 1)
    varying = None
    if extras and spread > EXACT_SPREAD and not exact:
        varying = _weigh_in_floats(varying_counts, outside, spare, extras, spread)
    if extras and varying is None:
        varying = _weigh_exactly(varying_counts, outside, spare, extras, spread)
    if varying is None or not varying.outside_denominator:
        raise WrongTotal(fewest, fewest + spread + outside)

    def count_layouts() -> int:
        assert varying.count_layouts
        fixed_counts = [region.counts[0] for region in regions if len(region.counts) == 1]
        return varying.count_layouts() * math.prod(fixed_counts)

    varying_weights = iter(varying.weights)
    weights = [next(varying_weights) if len(region.counts) > 1 else (1,) for region in regions]
    return Weighing(
        weights,
        varying.outside_numerator,
        varying.outside_denominator,
        count_layouts if varying.count_layouts else None,
    )


def _weigh_exactly(counts: list[list[int]], outside: int, spare: int, extras: range, spread: int) -> Weighing:
    ways_outside = _ways_outside(outside, spare, extras, spread)
    tree = _ProductTree(counts, _multiply)
    weight_by_extra = list(map(mul, tree.product, ways_outside))
    total_weight = sum(weight_by_extra)
    outside_tally = spare * total_weight - sum(map(mul, weight_by_extra, range(spread + 1)))

    def count_layouts() -> int:
        # `ways_outside` is only in proportion, so one true count sets its scale.
        extra = extras[0]
        return total_weight * _choose(outside, spare - extra) // ways_outside[extra]

    weights = tree.factor_weights(ways_outside, _correlate) if counts else []
    return Weighing(weights, outside_tally, total_weight * max(outside, 1), count_layouts)


_choose = functools.lru_cache(maxsize=512)(math.comb)


@functools.lru_cache(maxsize=64)
def _ways_outside(outside: int, spare: int, extras: range, spread: int) -> list[int]:
    """In proportion to C(outside, spare - extra), which itself can have thousands of digits."""
    ways = [0] * (spread + 1)
    ways[extras[0]] = math.perm(outside - spare + extras[-1], len(extras) - 1)
    for extra in extras[1:]:
        ways[extra] = ways[extra - 1] * (spare - extra + 1) // (outside - spare + extra)
    return ways


def _weigh_in_floats(counts: list[list[int]], outside: int, spare: int, extras: range, spread: int) -> Weighing | None:
    """None if floats cannot hold it. Which counts are possible is still decided on whole numbers."""
    import numpy as np

    log_counts = [np.array([math.log(count) if count else -np.inf for count in region]) for region in counts]
    log_ways_outside = _log_ways_outside(outside, spare, extras, spread)
    *region_chances, outside_chances = _tilted_chances(log_counts, log_ways_outside)
    tree = _ProductTree(region_chances, np.convolve)
    weight_by_extra = tree.product * outside_chances
    total_weight = weight_by_extra.sum()
    if not total_weight > _UNDERFLOW:
        return None

    possible_by_region, possible_extras = _possible_counts(log_counts, log_ways_outside)
    weights_of_others = tree.factor_weights(outside_chances, np.correlate)
    weights: list[Sequence[int]] = []
    for index, region_counts in enumerate(counts):
        shares = region_chances[index] * weights_of_others[index] * (_FLOAT_SCALE / total_weight)
        weights.append(_whole_weights(region_counts, shares.tolist(), possible_by_region[index]))

    mines_outside = spare - np.arange(spread + 1)
    if mines_outside[possible_extras].max() == 0:
        return Weighing(weights, outside_numerator=0, outside_denominator=1)
    if mines_outside[possible_extras].min() == outside:
        return Weighing(weights, outside_numerator=1, outside_denominator=1)
    outside_risk = (weight_by_extra * mines_outside).sum() / total_weight / outside
    numerator = min(max(int(outside_risk * _FLOAT_SCALE), 1), _FLOAT_SCALE - 1)
    return Weighing(weights, numerator, _FLOAT_SCALE)


def _log_ways_outside(outside: int, spare: int, extras: range, spread: int) -> Array:
    import numpy as np

    log_ways = np.full(spread + 1, -np.inf)
    log_ways[extras[0]] = 0
    later_extras = np.arange(extras[0] + 1, extras[-1] + 1)
    ratios = (spare - later_extras + 1) / (outside - spare + later_extras)
    log_ways[later_extras] = np.cumsum(np.log(ratios))
    return log_ways


def _tilted_chances(log_counts: list[Array], log_ways_outside: Array) -> list[Array]:
    """The chance of each extra, for each region and then for the outside.

    Each extra mine is made e^tilt times as likely on the frontier, and as much less so off it. That
    changes no layout's weight, but brings the counts that matter into the range of a float.
    """
    import numpy as np

    parts = [*log_counts, log_ways_outside]
    logs = np.concatenate(parts)
    region_extras = [np.arange(len(region)) for region in log_counts]
    signed_extras = np.concatenate([*region_extras, -np.arange(len(log_ways_outside))])
    sizes = np.array([len(part) for part in parts])
    starts = np.cumsum(sizes) - sizes
    # Search for the tilt at which the regions expect as many extra mines as the outside expects them to have.
    low = -_MAX_TILT
    high = _MAX_TILT
    for _ in range(_TILT_BISECTIONS):
        tilt = (low + high) / 2
        tilted = logs + tilt * signed_extras
        chances = np.exp(tilted - np.repeat(np.maximum.reduceat(tilted, starts), sizes))
        chances /= np.repeat(np.add.reduceat(chances, starts), sizes)
        if (chances * signed_extras).sum() < 0:
            low = tilt
        else:
            high = tilt
    return np.split(chances, starts[1:])


def _possible_counts(log_counts: list[Array], log_ways_outside: Array) -> tuple[list[Array], Array]:
    """Which extras some layout has: in each region, and on the whole frontier."""
    import numpy as np

    def multiply(one: Array, other: Array) -> Array:
        return np.sign(np.convolve(one, other))

    def correlate(one: Array, other: Array) -> Array:
        return np.sign(np.correlate(one, other))

    fits_outside = np.isfinite(log_ways_outside)
    tree = _ProductTree([np.isfinite(region).astype(float) for region in log_counts], multiply)
    by_region = tree.factor_weights(fits_outside.astype(float), correlate)
    return by_region, (tree.product > 0) & fits_outside


def _whole_weights(counts: list[int], shares: list[float], possible: Array) -> list[int]:
    """The weight of one arrangement, from the share that all with its mine count have between them."""
    scale_bits = max(counts).bit_length()
    weights = []
    for count, share, is_possible in zip(counts, shares, possible, strict=True):
        if count and is_possible:
            weights.append(max(1, (int(share) << scale_bits) // count))
        else:
            weights.append(0)
    return weights


Operation = Callable[[Polynomial, Polynomial], Polynomial]


class _ProductTree:
    """A product of polynomials, kept in halves so that each can be told what all the others weigh."""

    product: Polynomial

    def __init__(self, factors: Sequence[Polynomial], multiply: Operation) -> None:
        self.halves = None
        if len(factors) > 1:
            middle = len(factors) // 2
            left = _ProductTree(factors[:middle], multiply)
            right = _ProductTree(factors[middle:], multiply)
            self.halves = (left, right)
            self.product = multiply(left.product, right.product)
        else:
            self.product = factors[0] if factors else [1]

    def factor_weights(self, weights: Polynomial, correlate: Operation) -> list[Polynomial]:
        """From a weight for each term of the product, one for each term of each factor."""
        if not self.halves:
            return [weights]
        left, right = self.halves
        left_weights = correlate(weights, right.product)
        right_weights = correlate(weights, left.product)
        return left.factor_weights(left_weights, correlate) + right.factor_weights(right_weights, correlate)


def _multiply(one: list[int], other: list[int]) -> list[int]:
    product = [0] * (len(one) + len(other) - 1)
    for i, a in enumerate(one):
        for j, b in enumerate(other, i):
            product[j] += a * b
    return product


def _correlate(weights: list[int], other: list[int]) -> list[int]:
    starts = range(len(weights) - len(other) + 1)
    return [sum(map(mul, weights[start : start + len(other)], other)) for start in starts]
