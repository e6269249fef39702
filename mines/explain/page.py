"""The findings as a page: a heat map, with the reasons beside it."""

from pathlib import Path

import click

from judge.model.drawing import Drawing
from judge.reports.html.page import render
from judge.reports.html.scenes import of_case

from . import render as text
from .findings import Findings

_CERTAIN_MARKS = {"S": "o", "M": "x"}


def as_page(findings: Findings) -> bytes:
    return render(
        Path(__file__).with_name("explain.html"),
        findings=findings,
        scene=of_case(_heat_map(findings)),
        premises=click.unstyle(text.premises(findings)),
        answers=[text.answer(cell) for cell in findings["cells"]],
        move=click.unstyle(text.best_move(findings)),
        steps=text.steps(findings),
        fractions=text.cells_by_fraction(findings),
        regions=click.unstyle("\n\n".join(text.regions(findings))),
    )


def _heat_map(findings: Findings) -> Drawing:
    rows = findings["deductions"]
    legend = {"%": "the chance of a mine", "o": "S: certainly safe", "x": "M: a certain mine"}
    marks = [[_CERTAIN_MARKS.get(state, " ") for state in row] for row in rows]
    if best := text.best_cell(findings):
        row, col = best
        marks[row][col] = text.BEST_MARK
        legend[text.BEST_MARK] = "the best move, which is safe" if rows[row][col] == "S" else "the best move"
    if safer := text.safer_cell(findings):
        row, col = safer
        marks[row][col] = text.SAFEST_MARK
        legend[text.SAFEST_MARK] = "the safest cell"
    chances = [
        [chance if state == "#" else None for state, chance in zip(states, row_chances, strict=True)]
        for states, row_chances in zip(rows, findings["probabilities"], strict=True)
    ]
    cells = [row.replace("0", ".") for row in rows]
    return Drawing(cells, ["".join(row) for row in marks], legend, chances)
