"""What a valid grid is, and how people type one. Students get this file."""

from typing import Any

from judge import InputError, hookimpl

from .notation import read_layout

MAX_CELLS = 50_000


def check_size(cells: int) -> None:
    if not 1 <= cells <= MAX_CELLS:
        cause = f"the grid has {cells:,} cells"
        raise InputError(cause, hint=f"Keep it from 1 to {MAX_CELLS:,}.", path=("layout",))


@hookimpl
def judge_read_input(text: str) -> dict[str, list[str]]:
    return {"layout": read_layout(text)}


@hookimpl
def judge_validate(arguments: dict[str, Any]) -> None:
    layout = arguments["layout"]
    if not layout or not layout[0]:
        raise InputError("the grid is empty", hint="Give rows such as --M.", path=("layout",))
    check_size(sum(map(len, layout)))
    for index, row in enumerate(layout):
        if rest := row.lstrip("-M"):
            cause = f"row {index} has {rest[0]!r} in column {len(row) - len(rest)}"
            raise InputError(cause, hint="Use - for a safe cell and M for a mine.", path=("layout", index))
        if len(row) != len(layout[0]):
            cause = f"row {index} has length {len(row)}, but row 0 has length {len(layout[0])}"
            raise InputError(cause, hint="Make every row the same length.", path=("layout", index))
    if layout[0][0] == "M":
        raise InputError("there is a mine at (0,0), the start", hint="Make that cell -.", path=("layout", 0))
