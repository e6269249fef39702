"""The rules of a game."""

import re
from dataclasses import dataclass

from judge import Random

from .board import MAX_CELLS, BoardError, Grid
from .field import MINE, Field

BOARDS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}


class IllegalMove(Exception):
    pass


@dataclass(frozen=True)
class Rules:
    height: int
    width: int
    mines: int
    first_click: str = "safe"
    open_zeros: bool = True

    @classmethod
    def parse(cls, board: str, first_click: str = "safe", open_zeros: bool = True) -> "Rules":
        written = re.fullmatch(r"(\d{1,9})[x\xd7*](\d{1,9})[x\xd7*/](\d{1,9})", "".join(board.lower().split()))
        size = tuple(map(int, written.groups())) if written else BOARDS.get(board.lower())
        if size is None:
            raise BoardError(f"unknown board {board[:40]!r}", f"Use {', '.join(BOARDS)}, or ROWSxCOLSxMINES.")
        height, width, mines = size
        if not 1 <= height * width <= MAX_CELLS:
            raise BoardError(f"the board has {height * width:,} cells", f"Keep it from 1 to {MAX_CELLS:,}.")
        most = height * width - (min(height, 3) * min(width, 3) if first_click == "zero" else 1)
        if mines > most:
            raise BoardError(f"{mines:,} mines leave no room for the first click", f"Use at most {most:,}.")
        return cls(height, width, mines, first_click, open_zeros)

    def lay_mines(self, random: Random, click: int) -> list[int]:
        """Uniform among the layouts that the first click allows.

        They are the first allowed cells of one random order, so bots that open differently meet nearly the same board.
        """
        grid = Grid(self.height, self.width)
        spared = {"unsafe": (), "safe": (0,), "zero": (0, *grid.around)}[self.first_click]
        order = random.sample(grid.cells(), min(self.mines + 9, self.height * self.width))
        return [cell for cell in order if cell - click not in spared][: self.mines]


class Game(Grid):
    """`mines` is a layout, or the random source from which to draw one at the first reveal."""

    def __init__(self, rules: Rules, mines: Random | list[int]) -> None:
        super().__init__(rules.height, rules.width)
        self.rules, self.source = rules, mines
        self.mines: list[int] | None = None
        self.field = Field(rules.height, rules.width, ())
        self.exploded: int | None = None

    @property
    def won(self) -> bool:
        return not self.field.safe_left

    @property
    def over(self) -> bool:
        return self.exploded is not None or self.won

    def check(self, action: str, row: int, col: int) -> int:
        """The cell of a legal move."""
        if action not in ("reveal", "flag"):
            raise IllegalMove(f"the action must be 'reveal' or 'flag', not {action[:20]!r}")
        if not (0 <= row < self.height and 0 <= col < self.width):
            raise IllegalMove(f"({row},{col}) is off the {self.height}x{self.width} board")
        cell = self.cell(row, col)
        if (seen := self.field.seen[cell]) != "#" and (seen != "F" or action == "flag"):
            raise IllegalMove(f"({row},{col}) is {'flagged' if seen == 'F' else 'revealed'} already")
        return cell

    def play(self, action: str, cell: int) -> list[int]:
        """Make a legal move. Returns the cells whose symbol it changes."""
        if action == "flag":
            self.field.seen[cell] = "F"
            return [cell]
        if self.mines is None:
            self.mines = self.source if isinstance(self.source, list) else self.rules.lay_mines(self.source, cell)
            flagged, self.field = self.field.seen, Field(self.height, self.width, self.mines)
            self.field.seen = flagged
        if self.field.truth[cell] == MINE:
            self.exploded = cell
            return []
        return self.field.reveal(cell, self.rules.open_zeros)
