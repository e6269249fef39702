"""Compares ways of guessing on the same games, with far less noise than wins and losses have.

A player here never dies. Each guess multiplies the game's worth by the exact chance that the cell is safe, and a mine
that was there is moved. The mean worth is the win rate. The layout changes as little as it can, so two players that
part ways at one guess still meet much the same board.
"""

import bisect
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from operator import mul

from direct_play import Random

from mines.play import strategy
from mines.play.knowledge import Knowledge
from mines.play.strategy import Guess, Technique
from mines.rules.field import Field
from mines.rules.game import Rules
from mines.solver import weights
from mines.solver.regions import Region
from mines.solver.sweep import FIRST_STATE

Player = Sequence[Technique]
"""The first technique that applies makes the guess. If none does, the player takes the safest cell."""


class DeathlessGame:
    def __init__(self, rules: Rules, seed: int) -> None:
        self.seed = seed
        self.knowledge = Knowledge(rules.height, rules.width, rules.mines)
        first_click = strategy.opening(self.knowledge, rules.first_click)
        self.mines = set(rules.lay_mines(Random(seed), first_click))
        self.field = Field(rules.height, rules.width, self.mines)
        self.worth = 1.0
        self._reveal_all_that_follows(first_click)

    @property
    def is_over(self) -> bool:
        return not self.knowledge.unsettled.count(1)

    def guess(self, cell: int) -> None:
        self.worth *= 1 - self.knowledge.odds().risk_of(cell)
        if cell in self.mines:
            self.mines = move_mine(self.knowledge, self.mines, cell, Random(self.seed * self.field.size + cell))
            seen = self.field.seen
            self.field = Field(self.field.height, self.field.width, self.mines)
            self.field.seen = seen
        self._reveal_all_that_follows(cell)

    def _reveal_all_that_follows(self, first: int) -> None:
        seen = self.field.seen
        cells = [first]
        while cells:
            opened = [opened for cell in cells if seen[cell] == "#" for opened in self.field.reveal(cell)]
            self.knowledge.learn([(cell, int(seen[cell])) for cell in opened])
            cells = list(self.knowledge.safe) if self.knowledge.deduce() else []


def move_mine(knowledge: Knowledge, mines: set[int], guess: int, random: Random) -> set[int]:
    """From a random layout with a mine on `guess`, a random one without.

    Once the number of mines in a region is given, its arrangement is independent of all else. So a region that has
    the same number in a fresh layout may keep its old arrangement, and the cells outside may keep most of their mines.
    """
    regions = knowledge.odds().regions
    outside = knowledge.off_frontier()
    fresh = next(layout for layout in _random_layouts(knowledge, random) if guess not in layout)
    moved = {cell for cell in mines if not knowledge.unsettled[cell]}
    for region in regions:
        cells = set(region.cells())
        can_stay = guess not in cells and len(cells & mines) == len(cells & fresh)
        moved |= cells & (mines if can_stay else fresh)
    others = random.sample([cell for cell in outside if cell != guess], len(outside) - (guess in outside))
    others.sort(key=mines.__contains__, reverse=True)
    return moved.union(others[: len(mines) - len(moved)])


def _random_layouts(knowledge: Knowledge, random: Random) -> Iterator[set[int]]:
    """Of the unsettled cells."""
    regions = knowledge.odds().regions
    outside = knowledge.off_frontier()
    while True:
        layout: set[int] = set()
        for index, region in enumerate(regions):
            weighing = weights.by_total(regions[index:], len(outside), knowledge.mines_left - len(layout), exact=True)
            mines = region.fewest + _weighted_index(list(map(mul, region.counts, weighing.weights[0])), random)
            layout.update(_random_arrangement(region, mines, random))
        yield layout.union(random.sample(outside, knowledge.mines_left - len(layout)))


def _random_arrangement(region: Region, mines: int, random: Random) -> list[int]:
    @functools.cache
    def ways(depth: int, state: int, mines_left: int) -> int:
        if depth == len(region.boxes):
            return int(mines_left == 0)
        return sum(ways_by_move(depth, state, mines_left))

    def ways_by_move(depth: int, state: int, mines_left: int) -> list[int]:
        size = len(region.boxes[depth])
        moves = region.layers[depth][state]
        return [math.comb(size, used) * ways(depth + 1, after, mines_left - used) for used, after in moves]

    arrangement: list[int] = []
    state = FIRST_STATE
    for depth, box in enumerate(region.boxes):
        move = _weighted_index(ways_by_move(depth, state, mines - len(arrangement)), random)
        used, state = region.layers[depth][state][move]
        arrangement += random.sample(box, used)
    return arrangement


def _weighted_index(whole_weights: list[int], random: Random) -> int:
    ends = list(itertools.accumulate(whole_weights))
    return bisect.bisect_right(ends, random.randint(0, ends[-1] - 1))


def worths(players: Sequence[Player], rules: Rules, seed: int) -> list[float]:
    """Of one game, to each player. Those that make the same guesses share one pass through it."""
    remembering = {technique: _remembering(technique) for player in players for technique in player}
    waiting = {index: [remembering[technique] for technique in player] for index, player in enumerate(players)}
    found: dict[int, float] = {}
    while waiting:
        found |= _play_together(waiting, DeathlessGame(rules, seed))
        waiting = {index: player for index, player in waiting.items() if index not in found}
    return [found[index] for index in range(len(players))]


def _remembering(technique: Technique) -> Technique:
    """Players that part ways often come to the same position again."""
    guesses: dict[tuple[bytes, bytes], Guess | None] = {}

    def guess(knowledge: Knowledge) -> Guess | None:
        needs = bytes(need for _, need in sorted(knowledge.logic.need.items()))
        key = (bytes(knowledge.unsettled + knowledge.numberless), needs)
        if key not in guesses:
            guesses[key] = technique(knowledge)
        return guesses[key]

    return guess


def _play_together(players: dict[int, Player], game: DeathlessGame) -> dict[int, float]:
    """The game's worth to the first player, and to each other that keeps making its guesses."""
    found = {}
    while players and not game.is_over:
        guesses = {index: strategy.guess(game.knowledge, player) for index, player in players.items()}
        for index, guess in guesses.items():
            if guess.wins:  # the rest of the game is known exactly
                found[index] = game.worth * guess.wins.layouts_won / guess.wins.layouts
        cells = {index: guess.cell for index, guess in guesses.items() if index not in found}
        first_cell = next(iter(cells.values()), None)
        players = {index: players[index] for index, cell in cells.items() if cell == first_cell}
        if players:
            game.guess(first_cell)
    return found | dict.fromkeys(players, game.worth)
