"""The findings as a page: a heat map, with the reasons beside it."""

from pathlib import Path

import click

from judge.model.drawing import Drawing
from judge.reports.html.page import render
from judge.reports.html.scenes import of_case

from . import render as text
from .render import Findings


def as_page(found: Findings) -> bytes:
    return render(
        Path(__file__).with_name("explain.html"),
        found=found,
        scene=of_case(_heat_map(found)),
        premises=click.unstyle(text.premises(found)),
        answers=list(map(text.answer, found["cells"])),
        move=click.unstyle(text.best_move(found)),
        steps=text.steps(found),
        fractions=text.cells_by_fraction(found),
        regions=click.unstyle("\n\n".join(text.regions(found))),
    )


def _heat_map(found: Findings) -> Drawing:
    rows = found["deductions"]
    legend = {"%": "the chance of a mine", "o": "S: certainly safe", "x": "M: a certain mine"}
    marks = [[{"S": "o", "M": "x"}.get(state, " ") for state in row] for row in rows]
    if found["best_move"]:
        _, row, col = found["best_move"]
        marks[row][col] = text.BEST_MARK
        legend[text.BEST_MARK] = "the best move, which is safe" if rows[row][col] == "S" else "the best move"
    if safer := text.safer_cell(found):
        row, col = safer
        marks[row][col] = text.SAFEST_MARK
        legend[text.SAFEST_MARK] = "the safest cell"
    chances = [
        [chance if state == "#" else None for state, chance in zip(states, row_chances, strict=True)]
        for states, row_chances in zip(rows, found["probabilities"], strict=True)
    ]
    return Drawing([row.replace("0", ".") for row in rows], ["".join(row) for row in marks], legend, chances)
