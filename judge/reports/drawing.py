"""A failing case drawn for a terminal: the grid with its marks, beside the answers if they are grids too."""

import itertools
from typing import Any

import click

from judge.model.drawing import Drawing
from judge.model.results import Evidence
from judge.model.text import printable

_MAX_ROWS = 20
_MAX_COLUMNS = 24
_MAX_WIDTH = 110
_GAP = "    "  # between panes


def answer_grid(answer: Any, drawing: Drawing) -> list[list[str]] | None:
    """An answer's cells as short texts, if it has the drawing's shape."""
    if not (isinstance(answer, list) and all(isinstance(row, (list, str)) for row in answer)):
        return None
    if list(map(len, answer)) != list(map(len, drawing.cells)):
        return None
    return [[f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row] for row in answer]


def panes(drawing: Drawing, evidence: Evidence) -> dict[str, list[list[str]]]:
    grids = {"input": [list(row) for row in drawing.cells]}
    for title, answer in ("expected", evidence.expected), ("actual", evidence.actual):
        if grid := answer_grid(answer, drawing):
            grids[title] = grid
    return grids


def draw(drawing: Drawing, evidence: Evidence) -> list[str]:
    """Nothing for a grid that is too large to take in."""
    if not drawing.cells or len(drawing.cells) > _MAX_ROWS or max(map(len, drawing.cells)) > _MAX_COLUMNS:
        return []
    blocks = [_pane(title, grid, drawing.marks) for title, grid in panes(drawing, evidence).items()]
    lines = _arrange(blocks)
    meanings = [meaning for mark, meaning in drawing.legend.items() if any(mark in row for row in drawing.marks)]
    if meanings:
        lines.append(f"In brackets: {printable('; '.join(meanings))}.")
    return [f"  {line}".rstrip() for line in lines]


def _arrange(blocks: list[list[str]]) -> list[str]:
    """Side by side if they fit, and otherwise one below another."""
    widths = [max(map(_visible_width, block)) for block in blocks]
    if sum(widths) + len(_GAP) * len(blocks) > _MAX_WIDTH:
        return list(itertools.chain(*blocks))
    padded_blocks = []
    for block, width in zip(blocks, widths, strict=True):
        padded_blocks.append([line + " " * (width - _visible_width(line)) for line in block])
    return [_GAP.join(parts) for parts in zip(*padded_blocks, strict=True)]


def _visible_width(line: str) -> int:
    return len(click.unstyle(line))


def _pane(title: str, grid: list[list[str]], marks: list[str]) -> list[str]:
    width = max((len(printable(cell)) for row in grid for cell in row), default=0)

    def draw_cell(cell: str, mark: str) -> str:
        text = printable(cell).replace("\n", " ").rjust(width)
        if mark == " ":
            return f" {text} "
        return click.style(f"[{text}]", bold=True)

    lines = [f" {title}"]
    for row, row_marks in zip(grid, marks, strict=True):
        lines.append("".join(map(draw_cell, row, row_marks)))
    return lines
