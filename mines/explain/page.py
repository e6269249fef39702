"""The findings as a page: a heat map, with the reasons beside it."""

from pathlib import Path

import click

from judge.model.jobs import Drawing
from judge.reports.html.page import render
from judge.reports.html.scenes import of_case

from . import render as text
from .render import Findings

_LEGEND = {"%": "the chance of a mine", "o": "S: certainly safe", "x": "M: a certain mine", "*": "the best move"}


def as_page(found: Findings) -> bytes:
    rows, best = found["deductions"], found["best_move"]
    marks = ["".join({"S": "o", "M": "x"}.get(state, " ") for state in row) for row in rows]
    if best:
        marks[best[1]] = marks[best[1]][: best[2]] + "*" + marks[best[1]][best[2] + 1 :]
    legend = _LEGEND | ({"*": "the best move, which is safe"} if best and rows[best[1]][best[2]] == "S" else {})
    chances = [
        [chance if state == "#" else None for state, chance in zip(*pair, strict=True)]
        for pair in zip(rows, found["probabilities"], strict=True)
    ]
    drawing = Drawing([row.replace("0", ".") for row in rows], marks, legend, chances)
    told = {
        "premises": text.premises(found),
        "move": text.best_move(found),
        "regions": "\n\n".join(text.regions(found)),
    }
    return render(
        Path(__file__).with_name("explain.html"),
        found=found,
        scene=of_case(drawing),
        steps=text.steps(found),
        answers=list(map(text.answer, found["cells"])),
        **{name: click.unstyle(words) for name, words in told.items()},
    )
