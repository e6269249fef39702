"""What each of the champion's techniques is worth on expert boards, in points of win rate.

`techniques.py paired` plays the champion beside itself with one technique left out. `techniques.py exact` finds what
its guesses lose against perfect play, where a position is small enough to solve. Either may be given a number of games.
"""

import functools
import math
import statistics
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from harness import Row, report
from paired_games import DeathlessGame, Player, worths

from mines.play import endgame, strategy
from mines.play.knowledge import Knowledge
from mines.play.strategy import Technique
from mines.rules.game import Rules

EXPERT = Rules.parse("expert")
FIRST_SEED = 50_000_000  # these games guide the design, so champion.py reports on others
PAIRED_GAMES = 18_000
EXACT_GAMES = 3_500
WANTED_MARGIN = 0.15  # points
SOLVED_LAYOUTS = 5_000
SEARCH_BUDGET = 1_500_000


class Trial(NamedTuple):
    """The champion plays until the position is small enough, and then this player takes over."""

    player: Player
    least_layouts: int
    most_layouts: int


def without(*left_out: Technique) -> Player:
    return [technique for technique in strategy.TECHNIQUES if technique not in left_out]


VARIANTS = {technique.__name__: without(technique) for technique in strategy.TECHNIQUES}
TRIALS = {
    "the safest cell": Trial([], 1, strategy.ENDGAME_LAYOUTS),
    "the champion without its search": Trial(without(strategy.endgame_search), 1, strategy.ENDGAME_LAYOUTS),
    "the champion": Trial(strategy.TECHNIQUES, strategy.ENDGAME_LAYOUTS + 1, SOLVED_LAYOUTS),
}


def play_all(play: Callable[[int], list], games: int) -> list[list]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(play, range(FIRST_SEED, FIRST_SEED + games), chunksize=50))


def describe_mean(measure: str, chances: Sequence[float]) -> Row:
    """In points, with the margin of its 95% interval. A margin of 0 means that the games never told the two apart."""
    mean = 100 * statistics.fmean(chances)
    margin = 100 * 1.96 * statistics.stdev(chances) / math.sqrt(len(chances))
    return Row(measure, f"{mean:.3f} +- {margin:.3f}", f"to within {WANTED_MARGIN}", 0 < margin <= WANTED_MARGIN)


def differences(seed: int) -> list[float]:
    champion, *variants = worths([strategy.TECHNIQUES, *VARIANTS.values()], EXPERT, seed)
    return [champion - variant for variant in variants]


def paired(games: int = PAIRED_GAMES) -> list[Row]:
    by_variant = zip(*play_all(differences, games), strict=True)
    return [describe_mean(f"lost without {name}", lost) for name, lost in zip(VARIANTS, by_variant, strict=True)]


def exact_loss(knowledge: Knowledge, cell: int) -> float:
    """The chance of winning that a guess gives away, if play is perfect from then on."""
    search = endgame.search_whole_board(knowledge, SEARCH_BUDGET)
    return (search.best_play().wins - search.wins_with(cell)) / knowledge.odds().count_layouts()


class Losses(NamedTuple):
    """In one game. The exact losses of a player's guesses add up to all that it gives away."""

    lost: float
    solved: int  # positions
    unsolved: int  # the search ran out of work, so these count as no loss, and `lost` is a lower bound


def losses_in_game(trial: Trial, seed: int) -> Losses:
    game = DeathlessGame(EXPERT, seed)
    lost = 0.0
    solved = 0
    unsolved = 0
    while not game.is_over:
        layouts = game.knowledge.odds().count_layouts() or math.inf
        if layouts < trial.least_layouts:
            break
        if layouts > trial.most_layouts:
            game.guess(strategy.guess(game.knowledge).cell)
            continue
        cell = strategy.guess(game.knowledge, trial.player).cell
        try:
            lost += game.worth * exact_loss(game.knowledge, cell)
            solved += 1
        except endgame.OutOfWork:
            unsolved += 1
        game.guess(cell)
    return Losses(lost, solved, unsolved)


def exact(games: int = EXACT_GAMES) -> list[Row]:
    rows = []
    for name, trial in TRIALS.items():
        lost, solved, unsolved = zip(*play_all(functools.partial(losses_in_game, trial), games), strict=True)
        sizes = f"{trial.least_layouts:,} to {trial.most_layouts:,} layouts"
        measure = f"lost by {name} at {sizes} ({sum(solved):,} positions, and {sum(unsolved)} unsolved)"
        rows.append(describe_mean(measure, lost))
    return rows


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["paired", *games]:
            report(paired(*map(int, games)))
        case ["exact", *games]:
            report(exact(*map(int, games)))
        case _:
            report([*exact(), *paired()])
