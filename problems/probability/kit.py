"""The checker, the drawing and the text form. Students get this file."""

from collections.abc import Callable
from typing import Any

from judge import hookimpl
from mines.generation import cases

Case = dict[str, Any]
Chances = list[list[float]]

_DRAWING_TOLERANCE = 1e-9  # the checker's, in problem.yaml


def check_cells(arguments: Case, expected: Chances, actual: Chances, tolerance: float) -> str | None:
    return cases.compare(expected, actual, tolerance)


@hookimpl
def judge_checkers() -> dict[str, Callable[..., str | None]]:
    return {"cells": check_cells}


@hookimpl
def judge_draw_case(arguments: Case, expected: Any, actual: Any) -> Case:
    return cases.draw(arguments["board"], expected, actual, _DRAWING_TOLERANCE)


@hookimpl
def judge_read_input(text: str) -> Case:
    return cases.read(text, total_mines=int, density=float)


@hookimpl
def judge_write_input(arguments: Case) -> str:
    return cases.write(arguments["board"], arguments["total_mines"], arguments["density"])
