"""The checker, the drawing and the text form. Students get this file."""

from collections.abc import Callable
from typing import Any

from judge import hookimpl
from mines.generation import cases

Case = dict[str, Any]


def check_cells(arguments: Case, expected: list[str], actual: list[str]) -> str | None:
    return cases.compare(expected, actual)


@hookimpl
def judge_checkers() -> dict[str, Callable[..., str | None]]:
    return {"cells": check_cells}


@hookimpl
def judge_draw_case(arguments: Case, expected: Any, actual: Any) -> Case:
    return cases.draw(arguments["board"], expected, actual)


@hookimpl
def judge_read_input(text: str) -> Case:
    return cases.read(text, total_mines=int)


@hookimpl
def judge_write_input(arguments: Case) -> str:
    return cases.write(arguments["board"], arguments["total_mines"])
