"""The text form, checker and drawing of a case that holds a board. Students get this, so it uses no solver."""

import math
import re
from collections.abc import Callable
from typing import Any

from judge import InputError

from ..rules.board import BoardError
from ..rules.notation import read_rows

_ABSENT = ("-1", "none", "null", "?")


def write(board: list[str], *numbers: float | None) -> str:
    return "\n".join([" ".join("-1" if number is None else str(number) for number in numbers), *board, ""])


def read(text: str, **numbers: Callable[[str], float]) -> dict[str, Any]:
    """The named numbers, each -1 if absent, and then the board."""
    arguments: dict[str, Any] = {}
    for name, kind in numbers.items():
        word = re.match(r"[\s,;]*([^\s,;]*)", text)
        assert word
        try:
            arguments[name] = None if word[1].lower() in _ABSENT else kind(word[1])
        except ValueError:
            hint = f"Start with {' and '.join(numbers)} (-1 if not known), and then give the rows."
            line = text.count("\n", 0, word.end()) + 1
            raise InputError(f"{name} cannot be {word[1][:20]!r}", hint=hint, place=str(line)) from None
        text = "\n" * word[0].count("\n") + text[word.end() :]
    # What follows the last number is no cell: a spreadsheet's padding of that line, or else one separator.
    text = re.sub(r"\A(?:[ \t,;]*(?=\n)| *[\t,;])", "", text)
    try:
        return {"board": read_rows(text)[0], **arguments}
    except BoardError as error:
        raise InputError(str(error), hint=error.hint, place=str(error.row)) from None


def compare(expected: list[Any], actual: list[Any], tolerance: float = 0) -> str | None:
    """Names the first cell that differs, and counts the rest."""
    if len(actual) != len(expected):
        return f"expected {len(expected)} rows, got {len(actual)}"
    wrong = []
    for row, (wanted, given) in enumerate(zip(expected, actual, strict=True)):
        if len(given) != len(wanted):
            return f"row {row}: expected {len(wanted)} cells, got {len(given)}"
        if given != wanted:
            pairs = enumerate(zip(wanted, given, strict=True))
            wrong += [(row, col) for col, pair in pairs if _differ(*pair, tolerance)]
    if not wrong:
        return None
    row, col = wrong[0]
    others = f", and {len(wrong) - 1:,} more differ" if len(wrong) > 2 else ", and 1 more differs" * (len(wrong) - 1)
    return f"cell ({row},{col}): expected {_show(expected[row][col])}, got {_show(actual[row][col])}{others}"


def draw(board: list[str], expected: Any, actual: Any, tolerance: float = 0) -> dict[str, Any]:
    """The board, marked where the answers differ. An answer of another shape marks nothing."""
    marks = [" " * len(row) for row in board]
    if expected and actual and list(map(len, actual)) == list(map(len, expected)):
        rows = (zip(wanted, given, strict=True) for wanted, given in zip(expected, actual, strict=True))
        marks = ["".join("x" if _differ(*pair, tolerance) else " " for pair in row) for row in rows]
    return {"cells": board, "marks": marks, "legend": {"x": "wrong"}}


def _differ(one: Any, other: Any, tolerance: float) -> bool:
    return bool(one != other and not (tolerance and math.fabs(one - other) <= tolerance))


def _show(value: str | float) -> str:
    meanings = {"M": "M (a mine)", "S": "S (safe)", "#": "# (not certain)"}
    return meanings.get(value, repr(value)) if isinstance(value, str) else f"{value:.12g}"
