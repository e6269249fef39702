"""LandMines: the hooks that would give too much away to go in kit.py."""

from collections.abc import Callable
from typing import Any

from judge import hookimpl

from . import drawing, families


@hookimpl
def judge_generators() -> dict[str, Callable[..., families.Case]]:
    return {family.__name__: family for family in families.ALL}


@hookimpl
def judge_draw_case(arguments: dict[str, Any]) -> dict[str, Any]:
    layout = arguments["layout"]
    return {"cells": layout, "marks": drawing.reachable(layout), "legend": {"o": "can be reached"}}
