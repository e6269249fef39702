"""The text form, checker and drawing of a case that holds a board. Students get this, so it uses no solver."""

import math
import re
from collections.abc import Callable
from typing import Any

from judge import InputError

from ..rules.board import BoardError
from ..rules.notation import read_rows

_ABSENT = ("-1", "none", "null", "?")
_NEXT_WORD = re.compile(r"[\s,;]*([^\s,;]*)")
# What follows the last number is no cell: a spreadsheet's padding of that line, or else one separator.
_AFTER_NUMBERS = re.compile(r"\A(?:[ \t,;]*(?=\n)| *[\t,;])")
_MEANINGS = {"M": "M (a mine)", "S": "S (safe)", "#": "# (not certain)"}


def write(board: list[str], *numbers: float | None) -> str:
    header = " ".join("-1" if number is None else str(number) for number in numbers)
    return "\n".join([header, *board, ""])


def read(text: str, **number_types: Callable[[str], float]) -> dict[str, Any]:
    """The named numbers, each -1 if absent, and then the board."""
    numbers: dict[str, Any] = {}
    for name, number_type in number_types.items():
        match = _NEXT_WORD.match(text)
        assert match
        word = match[1]
        line_ends = match[0].count("\n")
        try:
            numbers[name] = None if word.lower() in _ABSENT else number_type(word)
        except ValueError:
            hint = f"Start with {' and '.join(number_types)} (-1 if not known), and then give the rows."
            raise InputError(f"{name} cannot be {word[:20]!r}", hint=hint, place=str(line_ends + 1)) from None
        text = "\n" * line_ends + text[match.end() :]  # so that later lines keep their numbers
    try:
        board = read_rows(_AFTER_NUMBERS.sub("", text))
    except BoardError as error:
        raise InputError(str(error), hint=error.hint, place=str(error.row)) from None
    return {"board": board.rows, **numbers}


def compare(expected: list[Any], actual: list[Any], tolerance: float = 0) -> str | None:
    """Names the first cell that differs, and counts the rest."""
    if len(actual) != len(expected):
        return f"expected {len(expected)} rows, got {len(actual)}"
    wrong_cells = []
    for row, (expected_row, actual_row) in enumerate(zip(expected, actual, strict=True)):
        if len(actual_row) != len(expected_row):
            return f"row {row}: expected {len(expected_row)} cells, got {len(actual_row)}"
        if actual_row != expected_row:
            wrong_cells += [(row, col) for col in _wrong_columns(expected_row, actual_row, tolerance)]
    if not wrong_cells:
        return None
    row, col = wrong_cells[0]
    message = f"cell ({row},{col}): expected {_describe(expected[row][col])}, got {_describe(actual[row][col])}"
    others = len(wrong_cells) - 1
    if others == 1:
        message += ", and 1 more differs"
    elif others > 1:
        message += f", and {others:,} more differ"
    return message


def draw(board: list[str], expected: Any, actual: Any, tolerance: float = 0) -> dict[str, Any]:
    """The board, marked where the answers differ. An answer of another shape marks nothing."""
    if expected and actual and list(map(len, actual)) == list(map(len, expected)):
        marks = []
        for expected_row, actual_row in zip(expected, actual, strict=True):
            wrong = set(_wrong_columns(expected_row, actual_row, tolerance))
            marks.append("".join("x" if col in wrong else " " for col in range(len(expected_row))))
    else:
        marks = [" " * len(row) for row in board]
    return {"cells": board, "marks": marks, "legend": {"x": "wrong"}}


def _wrong_columns(expected_row: Any, actual_row: Any, tolerance: float) -> list[int]:
    columns = []
    for col, (expected, actual) in enumerate(zip(expected_row, actual_row, strict=True)):
        is_right = expected == actual or (tolerance and math.fabs(expected - actual) <= tolerance)
        if not is_right:
            columns.append(col)
    return columns


def _describe(value: str | float) -> str:
    if isinstance(value, str):
        return _MEANINGS.get(value, repr(value))
    return f"{value:.12g}"
