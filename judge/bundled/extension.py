"""Registers the bundled problems and solutions."""

from pathlib import Path
from typing import Any

from judge import hookimpl

HERE = Path(__file__).parent


@hookimpl
def judge_problems() -> list[Path]:
    return sorted(spec.parent for spec in (HERE / "problems").glob("*/problem.yaml"))


@hookimpl
def judge_solution_folders() -> list[Path]:
    return [HERE / "solutions"]


@hookimpl
def judge_commands() -> list[Any]:
    from judge.bundled.mines.explain.command import explain

    return [explain]
