"""Boards as people type them."""

import re

from .board import BoardError, check_rows

_SEPARATORS = re.compile(r"""[\s,;|"'`\[\]{}]+""")
# Column labels, code fences and ruled lines.
_DECORATION = re.compile(r"col(?:umn)? {0,3}\d+:?|```[a-z]*|^[-+=|: ]+$", re.IGNORECASE)
# A slash, the end of a bracketed row, or a row label.
_NEXT_ROW = re.compile(r"[/\]]|row {0,3}\d+ ?:?|^ {0,9}\d{1,5} ?:", re.IGNORECASE)


def read_rows(text: str) -> tuple[list[str], list[int]]:
    """A board's rows, and the line on which each stands. A BoardError's `row` is here a line number."""
    found: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        for part in _NEXT_ROW.split(_DECORATION.sub(" ", line)):
            if tokens := _SEPARATORS.sub(" ", part).upper().split():
                found.append((number, tokens))
    if len(found) == 1 and min(map(len, found[0][1])) > 1:  # whole rows, side by side
        found = [(found[0][0], [row]) for row in found[0][1]]
    elif _is_numbered(found):
        found = [(number, tokens[1:]) for number, tokens in found[1:]]
    rows, lines = ["".join(tokens) for _, tokens in found], [number for number, _ in found]
    try:
        check_rows(rows)
    except BoardError as error:
        raise BoardError(str(error), error.hint, lines[error.row or 0]) from None
    return rows, lines


def _is_numbered(found: list[tuple[int, list[str]]]) -> bool:
    """Whether a line of column numbers tops rows that each start with their own number."""
    if len(found) < 2:
        return False
    (_, top), *rest = found
    return any(
        top == [str(col) for col in range(first, first + len(top))]
        and all(
            tokens[0] == str(row) and len("".join(tokens[1:])) == len(top)
            for row, (_, tokens) in enumerate(rest, first)
        )
        for first in (0, 1)
    )
