"""How far a win rate can be trusted."""

import math
from typing import NamedTuple

Z95 = 1.959963984540054


class Interval(NamedTuple):
    low: float
    high: float


def wilson(wins: float, games: int) -> Interval:
    """The Wilson score interval at 95%."""
    rate = wins / games
    pull = Z95**2 / games  # toward one half
    half_width = Z95 * math.sqrt((rate * (1 - rate) + pull / 4) / games)
    low = (rate + pull / 2 - half_width) / (1 + pull)
    high = (rate + pull / 2 + half_width) / (1 + pull)
    return Interval(0.0 if wins == 0 else low, 1.0 if wins == games else high)


def paired_interval(gained: int, lost: int, games: int) -> Interval:
    """A 95% interval for the difference of two win rates on the same games, after Agresti and Min.

    `gained` games were won only by the one, and `lost` only by the other.
    """
    ahead = gained + 0.5
    behind = lost + 0.5
    size = games + 2
    half_width = Z95 * math.sqrt(ahead + behind - (ahead - behind) ** 2 / size)
    return Interval(max(-1.0, (ahead - behind - half_width) / size), min(1.0, (ahead - behind + half_width) / size))


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided chance that equal players would split the games that only one wins this unevenly."""
    split = gained + lost
    log_scale = math.lgamma(split + 1) - split * math.log(2)

    def chance_of(wins: int) -> float:
        return math.exp(log_scale - math.lgamma(wins + 1) - math.lgamma(split - wins + 1))

    tail = sum(chance_of(wins) for wins in range(min(gained, lost) + 1))
    return min(1.0, 2 * tail)
