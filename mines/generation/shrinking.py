"""Smaller boards whose numbers still fit. Cutting a row out blindly nearly always spoils one."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..solver.analysis import analyse

_MAX_CELLS_FOR_SINGLE_MINES = 200  # on a larger board, removing mines one by one would take too long
_CUT_DIVISORS = (2, 4, 8, 16, 64)  # a half of a side is cut, then a quarter, and so on
_MAX_CUTS_PER_SIDE = 16  # with more places to cut than this, only the two ends are tried
_WHOLE_TOLERANCE = 1e-6

Arguments = dict[str, Any]
Chances = list[list[float]]


class _Part(NamedTuple):
    """The rows and the columns to keep."""

    rows: Sequence[int]
    cols: Sequence[int]


def smaller_cases(arguments: Arguments) -> Iterator[Arguments]:
    """What is cut off takes its expected mines with it, from the numbers beside it and from the total."""
    board = arguments["board"]
    total = arguments["total_mines"]
    height = len(board)
    width = len(board[0])
    chances = analyse(board, total, arguments.get("density")).probabilities()
    for part in _parts(height, width):
        totals = [None] if total is None else _likely_totals(chances, part)
        for smaller_board in _boards_cut_to(board, chances, part):
            for smaller_total in totals:
                yield arguments | {"board": list(smaller_board), "total_mines": smaller_total}
    if height * width <= _MAX_CELLS_FOR_SINGLE_MINES:
        total_less_one = total - 1 if total else total
        for smaller_board in _boards_with_a_mine_less(board, chances):
            yield arguments | {"board": smaller_board, "total_mines": total_less_one}


def _parts(height: int, width: int) -> Iterator[_Part]:
    """Most of a side goes first, and at last single lines from anywhere."""
    for divisor in (*_CUT_DIVISORS, max(height, width)):
        for rows in _lines_left_by_cuts(height, divisor):
            yield _Part(rows, range(width))
        for cols in _lines_left_by_cuts(width, divisor):
            yield _Part(range(height), cols)


def _lines_left_by_cuts(length: int, divisor: int) -> Iterator[list[int]]:
    cut_length = max(1, length // divisor)
    starts: Sequence[int] = range(0, length, cut_length)
    if length // cut_length > _MAX_CUTS_PER_SIDE:
        starts = (0, length - cut_length)
    for start in starts:
        if kept := [*range(start), *range(start + cut_length, length)]:
            yield kept


def _likely_totals(chances: Chances, part: _Part) -> list[int]:
    mines = sum(chances[row][col] for row in part.rows for col in part.cols)
    return list(dict.fromkeys([round(mines), math.floor(mines), math.ceil(mines)]))


def _boards_cut_to(board: list[str], chances: Chances, part: _Part) -> list[list[str]]:
    """A number that no longer comes out whole is rounded in one board, and covered up in another."""
    kept_chances = [[chances[row][col] for col in part.cols] for row in part.rows]
    rounded = [[board[row][col] for col in part.cols] for row in part.rows]
    covered = [list(symbols) for symbols in rounded]
    for row, symbols in enumerate(rounded):
        for col, symbol in enumerate(symbols):
            if symbol.isdigit():
                mines = _expected_mines_around(kept_chances, row, col)
                is_whole = abs(mines - round(mines)) <= _WHOLE_TOLERANCE
                rounded[row][col] = str(round(mines))
                covered[row][col] = str(round(mines)) if is_whole else "#"
    if covered == rounded:
        return [_joined(rounded)]
    return [_joined(rounded), _joined(covered)]


def _boards_with_a_mine_less(board: list[str], chances: Chances) -> Iterator[list[str]]:
    for row, row_chances in enumerate(chances):
        for col, chance in enumerate(row_chances):
            if chance == 1:
                yield _without_mine(board, row, col)


def _without_mine(board: list[str], row: int, col: int) -> list[str]:
    """A certain mine becomes a plain hidden cell, and the numbers around it go down."""
    cells = [list(line) for line in board]
    cells[row][col] = "#"
    for line in cells[_near(row)]:
        line[_near(col)] = [str(int(symbol) - 1) if symbol.isdigit() else symbol for symbol in line[_near(col)]]
    return _joined(cells)


def _expected_mines_around(chances: Chances, row: int, col: int) -> float:
    cols = _near(col)
    return sum(sum(line[cols]) for line in chances[_near(row)])


def _near(index: int) -> slice:
    return slice(max(index - 1, 0), index + 2)


def _joined(cells: list[list[str]]) -> list[str]:
    return ["".join(line) for line in cells]
