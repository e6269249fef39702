"""A case, or a move of a game, as its problem draws it."""

from msgspec import Struct


class Drawing(Struct, frozen=True, forbid_unknown_fields=True):
    """A case as a grid. `marks` has a character for each cell: a key of `legend`, or a space."""

    cells: list[list[str] | str]
    marks: list[str]
    legend: dict[str, str]
    chances: list[list[float | None]] = []  # shown in place of the cells that have one; `%` is their key in `legend`
    caption: str = ""
