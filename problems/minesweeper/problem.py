"""Minesweeper: what needs the solver, which is to count a bot's guesses and to say why it lost."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from judge import Random, hookimpl
from mines.play.review import Review
from mines.rules.game import Game

from . import kit, moves

_MIN_DENSITY = 0.1
_DENSITY_RANGE = 0.23


class Reviewer(kit.Observer):
    def __init__(self, game: Any, state: Game, total: int | None) -> None:
        self.game = game
        self.state = state
        self.review = Review(state, total)

    def before_reveal(self, cell: int) -> None:
        safe_cell = self.review.before_reveal(cell)
        if safe_cell is not None:
            name = self.state.name
            self.game.blunder(f"it revealed {name(cell)}, which is not sure to be safe, while {name(safe_cell)} is")
        self.game.stats["guesses"] = self.review.guesses

    def after_reveal(self, cell: int, opened: list[int]) -> None:
        if not self.state.over:
            self.review.after_reveal(opened)
        elif not self.state.won:
            self.game.loss = self.review.cause_of_loss(cell)


@hookimpl
def judge_play(game: Any) -> float:
    return kit.play(game, Reviewer)


@hookimpl
def judge_draw_game(options: dict[str, str], record: dict[str, Any], grids: bool) -> Iterator[Any]:
    if not grids:
        return kit.judge_draw_game(options, record)
    rules = kit.rules_of(options)
    return moves.pictures(rules, kit.visible_total(options, rules), record)


def boards(random: Random, cells: int) -> dict[str, str]:
    """For `judge stress`: any shape, with from a tenth to a third of the cells mined."""
    short_side = random.randint(1, math.isqrt(cells))
    rows, cols = random.sample([short_side, cells // short_side], 2)
    density = _MIN_DENSITY + _DENSITY_RANGE * random.random()
    mines = max(1, round(rows * cols * density))
    mines = min(mines, rows * cols - 1)  # the first click needs a safe cell
    return {"board": f"{rows}x{cols}x{mines}"}


@hookimpl
def judge_generators() -> dict[str, Callable[..., dict[str, str]]]:
    return {"boards": boards}
