"""Minesweeper: what needs the solver, which is to count a bot's guesses and to say why it lost."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from judge import Random, hookimpl
from mines.play.review import Review
from mines.rules.game import Game

from . import kit, moves


class Critic(kit.Onlooker):
    def __init__(self, game: Any, state: Game, total: int | None) -> None:
        self.game, self.state, self.review = game, state, Review(state, total)

    def before(self, cell: int) -> None:
        if (safe := self.review.before(cell)) is not None:
            name = self.state.name
            self.game.blunder(f"it revealed {name(cell)}, which is not sure to be safe, while {name(safe)} is")
        self.game.stats["guesses"] = self.review.guesses

    def after(self, cell: int, opened: list[int]) -> None:
        if not self.state.over:
            self.review.after(opened)
        elif not self.state.won:
            self.game.loss = self.review.loss(cell)


@hookimpl
def judge_play(game: Any) -> float:
    return kit.play(game, Critic)


@hookimpl
def judge_draw_game(options: dict[str, str], record: dict[str, Any], grids: bool) -> Iterator[Any]:
    if not grids:
        return kit.judge_draw_game(options, record)
    rules = kit.rules_of(options)
    return moves.pictures(rules, rules.mines if options["total"] == "shown" else None, record)


def boards(random: Random, cells: int) -> dict[str, str]:
    """For `judge stress`: any shape, with from a tenth to a third of the cells mined."""
    rows = random.randint(1, math.isqrt(cells))
    rows, cols = random.sample([rows, cells // rows], 2)
    mines = min(rows * cols - 1, max(1, round(rows * cols * (0.1 + 0.23 * random.random()))))
    return {"board": f"{rows}x{cols}x{mines}"}


@hookimpl
def judge_generators() -> dict[str, Callable[..., dict[str, str]]]:
    return {"boards": boards}
