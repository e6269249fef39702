"""Drawings as the data from which page.js builds a grid."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from judge.model.drawing import Drawing
from judge.model.results import CaseResult, Evidence
from judge.model.text import clip, printable
from judge.reports.drawing import panes

Scene = dict[str, Any]
_USUAL = -1  # stands for a frame's most common chance, which would otherwise change in most cells on every move


def of_failure(drawings: list[Drawing], result: CaseResult) -> Scene | None:
    """A game opens at its end."""
    if not drawings:
        return None
    return of_game(drawings) | {"start": len(drawings) - 1} if result.played else of_case(drawings[0], result.evidence)


def of_case(drawing: Drawing, evidence: Evidence | None = None) -> Scene | None:
    if not any(drawing.cells):
        return None
    grids = panes(drawing, evidence) if evidence else {"": [list(row) for row in drawing.cells]}
    return _scene(drawing, grids) | {"frames": [_frame(drawing, None)]}


def of_game(drawings: Sequence[Drawing]) -> Scene:
    """The first picture whole, and then only what changes."""
    rows = max(len(drawing.cells) for drawing in drawings)
    cols = max((len(row) for drawing in drawings for row in drawing.cells), default=0)
    drawings = [_padded(drawing, rows, cols) for drawing in drawings]
    frames = [_frame(drawing, before) for before, drawing in zip([None, *drawings], drawings, strict=False)]
    legend = {mark: meaning for drawing in drawings for mark, meaning in _legend(drawing).items()}
    return _scene(drawings[0], {"": [list(row) for row in drawings[0].cells]}) | {"frames": frames, "legend": legend}


def _padded(drawing: Drawing, rows: int, cols: int) -> Drawing:
    """A game's pictures may differ in size, but a cell must keep its place from one to the next."""
    if len(drawing.cells) == rows and all(len(row) == cols for row in drawing.cells):
        return drawing

    def pad(grid: Sequence[Sequence[Any]], filler: Any) -> list[Any]:
        missing_rows: list[Sequence[Any]] = [[]] * (rows - len(grid))
        return [_flat([row], cols, filler) for row in (*grid, *missing_rows)]

    marks = ["".join(row) for row in pad(drawing.marks, " ")]
    return Drawing(pad(drawing.cells, ""), marks, drawing.legend, pad(drawing.chances, None), drawing.caption)


def _legend(drawing: Drawing) -> dict[str, str]:
    """Only the marks that are in the picture."""
    used = set("".join(drawing.marks))
    if any(chance is not None for row in drawing.chances for chance in row):
        used.add("%")
    return {mark: meaning for mark, meaning in drawing.legend.items() if mark in used}


def _scene(drawing: Drawing, grids: dict[str, list[list[str]]]) -> Scene:
    width = max(map(len, drawing.cells), default=0)
    return {
        "rows": len(drawing.cells),
        "cols": width,
        "legend": _legend(drawing),
        "panes": [{"title": title, "text": _texts(_flat(grid, width, ""))} for title, grid in grids.items()],
    }


def _texts(cells: list[str]) -> list[str] | str:
    shown = {cell: printable(clip(cell, 12)) for cell in set(cells)}
    texts = [shown[cell] for cell in cells]
    return "".join(texts) if all(len(text) == 1 and text.isascii() for text in shown.values()) else texts


def _flat(rows: Sequence[Sequence[Any]], width: int, padding: Any) -> list[Any]:
    return [cell for row in rows for cell in (*row, *[padding] * (width - len(row)))]


def _cells(drawing: Drawing) -> tuple[list[tuple[str, str, int | None]], int | None]:
    """Each cell's text, mark and chance in percent; and the usual chance."""
    width = max(map(len, drawing.cells), default=0)
    texts, marks = _flat(drawing.cells, width, ""), _flat(drawing.marks, width, " ")
    chances = [_percent(chance) for chance in _flat(drawing.chances, width, None)] or [None] * len(texts)
    usual = next((chance for chance, _ in Counter(chances).most_common(2) if chance is not None), None)
    kept = (_USUAL if chance == usual is not None else chance for chance in chances)
    return list(zip(texts, marks, kept, strict=False)), usual


def _percent(chance: float | None) -> int | None:
    """Only certainty rounds to 0 or 100."""
    return None if chance is None else round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)


def _frame(drawing: Drawing, before: Drawing | None) -> Scene:
    cells, usual = _cells(drawing)
    frame: Scene = {"caption": printable(drawing.caption), "usual": usual}
    if before is None:
        chances = [chance for _, _, chance in cells] if drawing.chances else []
        return frame | {"marks": "".join(mark for _, mark, _ in cells), "chances": chances}
    changed = (index for index, pair in enumerate(zip(cells, _cells(before)[0], strict=False)) if pair[0] != pair[1])
    return frame | {"changes": [[index, *cells[index]] for index in changed]}
