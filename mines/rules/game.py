"""The rules of a game."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from judge import Random

from .board import MAX_CELLS, BoardError, Grid
from .field import MINE, Field

_BLOCK_SIDE = 3  # of the block of cells that must be safe for the first click to be a zero
_TYPED_SIZE = re.compile(r"(\d{1,9})[x\xd7*](\d{1,9})[x\xd7*/](\d{1,9})")


class BoardSize(NamedTuple):
    height: int
    width: int
    mines: int


BOARDS = {
    "beginner": BoardSize(9, 9, 10),
    "intermediate": BoardSize(16, 16, 40),
    "expert": BoardSize(16, 30, 99),
}


def _parse_size(board: str) -> BoardSize:
    name = board.lower()
    if name in BOARDS:
        return BOARDS[name]
    without_spaces = "".join(name.split())
    if match := _TYPED_SIZE.fullmatch(without_spaces):
        return BoardSize(*map(int, match.groups()))
    raise BoardError(f"unknown board {board[:40]!r}", f"Use {', '.join(BOARDS)}, or ROWSxCOLSxMINES.")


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
        height, width, mines = _parse_size(board)
        cells = height * width
        if not 1 <= cells <= MAX_CELLS:
            raise BoardError(f"the board has {cells:,} cells", f"Keep it from 1 to {MAX_CELLS:,}.")
        kept_safe = min(height, _BLOCK_SIDE) * min(width, _BLOCK_SIDE) if first_click == "zero" else 1
        max_mines = cells - kept_safe
        if mines > max_mines:
            raise BoardError(f"{mines:,} mines leave no room for the first click", f"Use at most {max_mines:,}.")
        return cls(height, width, mines, first_click, open_zeros)

    def lay_mines(self, random: Random, click: int) -> list[int]:
        """Uniform among the layouts that the first click allows.

        They are the first allowed cells of one random order, so bots that open differently meet nearly the same board.
        """
        grid = Grid(self.height, self.width)
        safe_offsets = {"unsafe": (), "safe": (0,), "zero": (0, *grid.neighbour_offsets)}[self.first_click]
        order = random.sample(grid.cells(), min(self.mines + _BLOCK_SIDE**2, self.height * self.width))
        allowed = [cell for cell in order if cell - click not in safe_offsets]
        return allowed[: self.mines]


class Game(Grid):
    """`mines` is a layout, or the random source from which to draw one at the first reveal."""

    def __init__(self, rules: Rules, mines: Random | list[int]) -> None:
        super().__init__(rules.height, rules.width)
        self.rules = rules
        self.mine_source = mines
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
        symbol = self.field.seen[cell]
        if symbol not in "#F":
            raise IllegalMove(f"({row},{col}) is revealed already")
        if symbol == "F" and action == "flag":
            raise IllegalMove(f"({row},{col}) is flagged already")
        return cell

    def play(self, action: str, cell: int) -> list[int]:
        """Make a legal move. Returns the cells whose symbol it changes."""
        if action == "flag":
            self.field.seen[cell] = "F"
            return [cell]
        if self.mines is None:
            self._lay_mines(cell)
        if self.field.truth[cell] == MINE:
            self.exploded = cell
            return []
        return self.field.reveal(cell, self.rules.open_zeros)

    def _lay_mines(self, first_click: int) -> None:
        if isinstance(self.mine_source, list):
            self.mines = self.mine_source
        else:
            self.mines = self.rules.lay_mines(self.mine_source, first_click)
        seen = self.field.seen  # which may have flags already
        self.field = Field(self.height, self.width, self.mines)
        self.field.seen = seen
