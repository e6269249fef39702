"""Drawings as the data from which page.js builds a grid."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from judge.model.drawing import Drawing
from judge.model.results import CaseResult, Evidence
from judge.model.text import clip, printable
from judge.reports.drawing import panes

Scene = dict[str, Any]
_USUAL = -1  # stands for a frame's most common chance, which would otherwise change in most cells on every move
_MAX_CELL_TEXT = 12


class _Layers(NamedTuple):
    """A drawing as flat lists, with an item for each cell."""

    texts: list[str]
    marks: list[str]
    percents: list[int | None]
    usual_percent: int | None

    def cells(self) -> list[tuple[str, str, int | None]]:
        return list(zip(self.texts, self.marks, self.percents, strict=False))


def of_failure(drawings: Sequence[Drawing], result: CaseResult) -> Scene | None:
    """A game opens at its end."""
    if not drawings:
        return None
    if result.played:
        return of_game(drawings) | {"start": len(drawings) - 1}
    return of_case(drawings[0], result.evidence)


def of_case(drawing: Drawing, evidence: Evidence | None = None) -> Scene | None:
    if not any(drawing.cells):
        return None
    grids = panes(drawing, evidence) if evidence else _single_pane(drawing)
    return _scene(drawing, grids) | {"frames": [_first_frame(drawing)]}


def of_game(drawings: Sequence[Drawing]) -> Scene:
    """The first picture whole, and then only what changes."""
    rows = max(len(drawing.cells) for drawing in drawings)
    cols = max(map(_width, drawings))
    drawings = [_padded(drawing, rows, cols) for drawing in drawings]
    first = drawings[0]
    frames = [_first_frame(first)]
    frames += [_next_frame(previous, drawing) for previous, drawing in pairwise(drawings)]
    legend = {mark: meaning for drawing in drawings for mark, meaning in _legend(drawing).items()}
    return _scene(first, _single_pane(first)) | {"frames": frames, "legend": legend}


def _single_pane(drawing: Drawing) -> dict[str, list[list[str]]]:
    return {"": [list(row) for row in drawing.cells]}


def _width(drawing: Drawing) -> int:
    return max(map(len, drawing.cells), default=0)


def _padded(drawing: Drawing, rows: int, cols: int) -> Drawing:
    """A game's pictures may differ in size, but a cell must keep its place from one to the next."""
    if len(drawing.cells) == rows and all(len(row) == cols for row in drawing.cells):
        return drawing

    def pad(grid: Sequence[Sequence[Any]], filler: Any) -> list[Any]:
        missing_rows: list[Sequence[Any]] = [[]] * (rows - len(grid))
        return [_padded_row(row, cols, filler) for row in (*grid, *missing_rows)]

    marks = ["".join(row) for row in pad(drawing.marks, " ")]
    return Drawing(pad(drawing.cells, ""), marks, drawing.legend, pad(drawing.chances, None), drawing.caption)


def _legend(drawing: Drawing) -> dict[str, str]:
    """Only the marks that are in the picture."""
    used = set("".join(drawing.marks))
    if any(chance is not None for row in drawing.chances for chance in row):
        used.add("%")
    return {mark: meaning for mark, meaning in drawing.legend.items() if mark in used}


def _scene(drawing: Drawing, grids: dict[str, list[list[str]]]) -> Scene:
    width = _width(drawing)
    return {
        "rows": len(drawing.cells),
        "cols": width,
        "legend": _legend(drawing),
        "panes": [{"title": title, "text": _cell_texts(_flatten(grid, width, ""))} for title, grid in grids.items()],
    }


def _cell_texts(cells: list[str]) -> list[str] | str:
    """One string if every cell is one plain character, which keeps the page small."""
    text_of = {cell: printable(clip(cell, _MAX_CELL_TEXT)) for cell in set(cells)}
    texts = [text_of[cell] for cell in cells]
    if all(len(text) == 1 and text.isascii() for text in text_of.values()):
        return "".join(texts)
    return texts


def _padded_row(row: Sequence[Any], width: int, filler: Any) -> list[Any]:
    return list(row) + [filler] * (width - len(row))


def _flatten(rows: Sequence[Sequence[Any]], width: int, filler: Any) -> list[Any]:
    return [cell for row in rows for cell in _padded_row(row, width, filler)]


def _layers(drawing: Drawing) -> _Layers:
    width = _width(drawing)
    texts = _flatten(drawing.cells, width, "")
    marks = _flatten(drawing.marks, width, " ")
    percents = [_percent(chance) for chance in _flatten(drawing.chances, width, None)]
    if not percents:
        percents = [None] * len(texts)
    counts = Counter(percent for percent in percents if percent is not None)
    usual = max(counts, key=counts.__getitem__, default=None)
    if usual is not None:
        percents = [_USUAL if percent == usual else percent for percent in percents]
    return _Layers(texts, marks, percents, usual)


def _percent(chance: float | None) -> int | None:
    """Only certainty rounds to 0 or 100."""
    if chance is None:
        return None
    percent = round(100 * chance)
    if chance in (0, 1):
        return percent
    return min(max(percent, 1), 99)


def _first_frame(drawing: Drawing) -> Scene:
    layers = _layers(drawing)
    cells = layers.cells()
    return {
        "caption": printable(drawing.caption),
        "usual": layers.usual_percent,
        "marks": "".join(mark for _, mark, _ in cells),
        "chances": [percent for _, _, percent in cells] if drawing.chances else [],
    }


def _next_frame(previous: Drawing, drawing: Drawing) -> Scene:
    layers = _layers(drawing)
    pairs = zip(_layers(previous).cells(), layers.cells(), strict=False)
    changes = [[index, *new] for index, (old, new) in enumerate(pairs) if new != old]
    return {"caption": printable(drawing.caption), "usual": layers.usual_percent, "changes": changes}
