"""What a player sees: `#` hidden, `F` flagged, `0` to `8` revealed."""

from collections.abc import Sequence
from typing import NamedTuple

MAX_CELLS = 50_000
MAX_NEIGHBOURS = 8
SYMBOLS = "#F012345678"
KNOWN_SAFE = "S"  # supposed to be safe, with its number unknown
EDGE = "|"
_ALLOWED_BYTES = (SYMBOLS + KNOWN_SAFE + EDGE).encode()


class BoardError(ValueError):
    """A board that is malformed, or that no layout fits. `row` is the row at fault, if there is one."""

    def __init__(self, cause: str, hint: str = "", row: int | None = None) -> None:
        super().__init__(cause)
        self.hint = hint
        self.row = row


class Grid:
    """Numbers cells row by row, with a border, so that every cell's neighbours are at the same offsets."""

    def __init__(self, height: int, width: int) -> None:
        stride = width + 1
        self.height = height
        self.width = width
        self.stride = stride  # from a cell to the one below it
        self.size = (height + 2) * stride + 1
        self.neighbour_offsets = (-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1)

    def cell(self, row: int, col: int) -> int:
        return (row + 1) * self.stride + col + 1

    def position(self, cell: int) -> tuple[int, int]:
        row, col = divmod(cell, self.stride)
        return row - 1, col - 1

    def name(self, cell: int) -> str:
        row, col = self.position(cell)
        return f"({row},{col})"

    def row_starts(self) -> range:
        return range(self.stride + 1, (self.height + 1) * self.stride, self.stride)

    def cells(self) -> list[int]:
        return [cell for start in self.row_starts() for cell in range(start, start + self.width)]

    def block_sums(self, cells: int) -> int:
        """With a byte for each cell in one long integer: every cell's sum over the 3x3 block on it, at once."""
        row_sums = cells + (cells << 8) + (cells >> 8)
        bits_per_row = 8 * self.stride
        return row_sums + (row_sums << bits_per_row) + (row_sums >> bits_per_row)

    def flatten(self, rows: Sequence[str]) -> str:
        """A symbol for each cell, and EDGE for the border."""
        border = EDGE * (self.stride + 1)
        return border + EDGE.join(rows) + border

    def unflatten(self, text: str) -> list[str]:
        return [text[start : start + self.width] for start in self.row_starts()]


class Window(NamedTuple):
    """A part of a board."""

    rows: range
    cols: range

    def has_cell(self, row: int, col: int) -> bool:
        return row in self.rows and col in self.cols


def window(shape: tuple[int, int], centre: tuple[int, int], size: tuple[int, int]) -> Window:
    """A part of at most `size`, as nearly centred on a cell as the edges allow."""
    height, width = shape
    row, col = centre
    max_rows, max_cols = size
    return Window(_centred_range(height, row, max_rows), _centred_range(width, col, max_cols))


def _centred_range(length: int, middle: int, span: int) -> range:
    start = max(0, min(middle - span // 2, length - span))
    return range(start, min(start + span, length))


class Board(Grid):
    def __init__(self, rows: Sequence[str]) -> None:
        if not rows or not rows[0]:
            raise BoardError("the board is empty", "Give rows such as #1F.")
        super().__init__(len(rows), len(rows[0]))
        self.rows = rows
        self.text = self.flatten(rows)
        cell_count = self.height * self.width
        # These tests are quick. Only a board that fails one is searched for the place at fault.
        strange_symbols = self.text.encode(errors="replace").translate(None, _ALLOWED_BYTES)
        is_ragged = set(map(len, rows)) != {self.width}
        has_edge_inside = self.text.count(EDGE) != self.size - cell_count
        if strange_symbols or is_ragged or has_edge_inside:
            check_rows(rows, SYMBOLS + KNOWN_SAFE)
        if cell_count > MAX_CELLS:
            raise BoardError(f"the board has {cell_count:,} cells", f"Keep it to {MAX_CELLS:,}.")

    def describe(self, number: int) -> str:
        return f"the {self.text[number]} at {self.name(number)}"


def check_rows(rows: Sequence[str], symbols: str = SYMBOLS) -> None:
    for index, row in enumerate(rows):
        if rest := row.lstrip(symbols):
            hint = "Use # for a hidden cell, F for a flag, and 0 to 8."
            raise BoardError(f"cell ({index},{len(row) - len(rest)}) is {rest[0]!r}", hint, index)
        if len(row) != len(rows[0]):
            cause = f"row {index} has length {len(row)}, but row 0 has length {len(rows[0])}"
            raise BoardError(cause, "Make every row the same length.", index)
