"""Ranks of players who played the same games, with how far each rank can be trusted."""

import bisect
import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from judge.judging.statistics import mcnemar

_LEVEL = 0.05


class Rank(NamedTuple):
    """With 95% confidence, endless games would put the player somewhere from `best` to `worst`."""

    place: int  # by wins. Those with equal wins share the better place
    best: int
    worst: int


def ranks_of(results: Sequence[bytes | bytearray]) -> list[Rank]:
    """Each of `results` is one player's, with 1 or 0 for each game.

    A player's range leaves out only the places of those who are surely better or worse, by McNemar's exact test.
    The level is shared among the player's rivals, since any one of those tests could mislead.
    """
    players = len(results)
    level = _LEVEL / max(1, players - 1)
    games_won = [int.from_bytes(result, "big") for result in results]  # with one bit set for each
    wins = [won.bit_count() for won in games_won]
    surely_ahead = [0] * players
    surely_behind = [0] * players
    best_first = sorted(range(players), key=lambda player: -wins[player])
    for better, worse in itertools.combinations(best_first, 2):
        split_games = (games_won[better] ^ games_won[worse]).bit_count()
        won_by_worse = (games_won[worse] & ~games_won[better]).bit_count()
        if won_by_worse < _fewest_wins_by_chance(split_games, level):
            surely_ahead[worse] += 1
            surely_behind[better] += 1
    return [
        Rank(
            place=1 + sum(other > wins[player] for other in wins),
            best=1 + surely_ahead[player],
            worst=players - surely_behind[player],
        )
        for player in range(players)
    ]


@functools.lru_cache(maxsize=100_000)
def _fewest_wins_by_chance(split_games: int, level: float) -> int:
    """Of the games that just one of two equal players wins, the fewest that chance may well leave to either."""
    possible_wins = range(split_games // 2 + 1)
    return bisect.bisect_left(possible_wins, level, key=lambda wins: mcnemar(wins, split_games - wins))
