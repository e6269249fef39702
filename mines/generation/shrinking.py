"""Smaller boards whose numbers still fit. Cutting a row out blindly nearly always spoils one."""

import math
from collections.abc import Iterator
from typing import Any

from ..solver.analysis import analyse

_CELL_BY_CELL = 200
Chances = list[list[float]]


def smaller_cases(arguments: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """What is cut off takes its expected mines with it, from the numbers beside it and from the total."""
    board, total = arguments["board"], arguments["total_mines"]
    chances = analyse(board, total, arguments.get("density")).probabilities()
    for rows, cols in _parts(len(board), len(board[0])):
        mines = sum(chances[row][col] for row in rows for col in cols)
        totals = [None] if total is None else dict.fromkeys([round(mines), math.floor(mines), math.ceil(mines)])
        for part in dict.fromkeys(tuple(_cut(board, chances, rows, cols, hide)) for hide in (False, True)):
            yield from (arguments | {"board": list(part), "total_mines": left} for left in totals)
    if len(board) * len(board[0]) <= _CELL_BY_CELL:
        yield from (arguments | changes for changes in _without_a_mine(board, chances, total))


def _parts(height: int, width: int) -> Iterator[tuple[list[int], list[int]]]:
    """The rows and columns to keep: most of a side goes first, and at last single lines from anywhere."""
    for share in (2, 4, 8, 16, 64, max(height, width)):
        for length, is_height in (height, True), (width, False):
            step = max(1, length // share)
            for start in range(0, length, step) if length > 1 and length // step <= 16 else (0, length - step):
                if kept := [*range(start), *range(start + step, length)]:
                    yield (kept, list(range(width))) if is_height else (list(range(height)), kept)


def _around(chances: Chances, row: int, col: int) -> float:
    return sum(sum(line[max(col - 1, 0) : col + 2]) for line in chances[max(row - 1, 0) : row + 2])


def _cut(board: list[str], chances: Chances, rows: list[int], cols: list[int], hide: bool) -> Iterator[str]:
    """A number that no longer comes out whole is rounded, or with `hide` is covered up."""
    kept = [[chances[row][col] for col in cols] for row in rows]
    for new_row, row in enumerate(rows):
        symbols = [board[row][col] for col in cols]
        for new_col, symbol in enumerate(symbols):
            if symbol.isdigit():
                mines = _around(kept, new_row, new_col)
                symbols[new_col] = "#" if hide and abs(mines - round(mines)) > 1e-6 else str(round(mines))
        yield "".join(symbols)


def _without_a_mine(board: list[str], chances: Chances, total: int | None) -> Iterator[dict[str, Any]]:
    """A certain mine becomes a plain hidden cell, and the numbers around it go down."""
    for row, col in ((r, c) for r, line in enumerate(chances) for c, chance in enumerate(line) if chance == 1):
        cells = [list(line) for line in board]
        cells[row][col] = "#"
        for line in cells[max(row - 1, 0) : row + 2]:
            near = slice(max(col - 1, 0), col + 2)
            line[near] = [str(int(symbol) - 1) if symbol.isdigit() else symbol for symbol in line[near]]
        yield {"board": ["".join(line) for line in cells], "total_mines": total and total - 1}
