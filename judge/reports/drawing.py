"""A failing case drawn for a terminal: the grid with its marks, beside the answers if they are grids too."""

import itertools
from typing import Any

import click

from judge.model.drawing import Drawing
from judge.model.results import Evidence
from judge.model.text import printable

_ROWS, _COLUMNS, _WIDTH = 20, 24, 110


def answer_grid(answer: Any, drawing: Drawing) -> list[list[str]] | None:
    """An answer's cells as short texts, if it has the drawing's shape."""
    if not (isinstance(answer, list) and all(isinstance(row, (list, str)) for row in answer)):
        return None
    if list(map(len, answer)) != list(map(len, drawing.cells)):
        return None
    return [[f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row] for row in answer]


def panes(drawing: Drawing, evidence: Evidence) -> dict[str, list[list[str]]]:
    grids = {"expected": answer_grid(evidence.expected, drawing), "actual": answer_grid(evidence.actual, drawing)}
    return {"input": [list(row) for row in drawing.cells]} | {name: grid for name, grid in grids.items() if grid}


def draw(drawing: Drawing, evidence: Evidence) -> list[str]:
    """Nothing for a grid that is too large to take in."""
    if not drawing.cells or len(drawing.cells) > _ROWS or max(map(len, drawing.cells)) > _COLUMNS:
        return []
    blocks = [_pane(title, grid, drawing.marks) for title, grid in panes(drawing, evidence).items()]
    widths = [max(len(click.unstyle(line)) for line in block) for block in blocks]
    if sum(widths) + 4 * len(blocks) > _WIDTH:
        lines = list(itertools.chain(*blocks))
    else:
        padded = [
            [line + " " * (w - len(click.unstyle(line))) for line in b] for b, w in zip(blocks, widths, strict=True)
        ]
        lines = ["    ".join(row) for row in zip(*padded, strict=True)]
    used = [meaning for mark, meaning in drawing.legend.items() if any(mark in row for row in drawing.marks)]
    legend = [f"In brackets: {printable('; '.join(used))}."] if used else []
    return [f"  {line}".rstrip() for line in (*lines, *legend)]


def _pane(title: str, grid: list[list[str]], marks: list[str]) -> list[str]:
    width = max((len(printable(cell)) for row in grid for cell in row), default=0)

    def cell(text: str, mark: str) -> str:
        shown = printable(text).replace("\n", " ").rjust(width)
        return f" {shown} " if mark == " " else click.style(f"[{shown}]", bold=True)

    return [f" {title}", *("".join(map(cell, row, own)) for row, own in zip(grid, marks, strict=True))]
