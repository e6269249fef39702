"""How far a win rate can be trusted."""

import math

Z95 = 1.959963984540054


def wilson(wins: float, games: int) -> tuple[float, float]:
    """The Wilson score interval at 95%."""
    rate, pull = wins / games, Z95**2 / games
    half = Z95 * math.sqrt((rate * (1 - rate) + pull / 4) / games)
    low, high = ((rate + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    return 0.0 if wins == 0 else low, 1.0 if wins == games else high


def paired_interval(gained: int, lost: int, games: int) -> tuple[float, float]:
    """A 95% interval for the difference of two win rates on the same games, after Agresti and Min.

    `gained` games were won only by the one, and `lost` only by the other.
    """
    ahead, behind, size = gained + 0.5, lost + 0.5, games + 2
    half = Z95 * math.sqrt(ahead + behind - (ahead - behind) ** 2 / size)
    return max(-1.0, (ahead - behind - half) / size), min(1.0, (ahead - behind + half) / size)


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided chance that equal players would split the games that only one wins this unevenly."""
    split = gained + lost
    scale = math.lgamma(split + 1) - split * math.log(2)
    tail = sum(math.exp(scale - math.lgamma(k + 1) - math.lgamma(split - k + 1)) for k in range(min(gained, lost) + 1))
    return min(1.0, 2 * tail)
