"""Deduction: each family of positions needs one more kind of reasoning than the one before."""

from collections.abc import Callable, Iterator
from typing import Any

from judge import Random, hookimpl
from mines.generation import positions, shrinking, validation
from mines.rules.field import Field
from mines.solver.analysis import Analysis, analyse
from mines.solver.constraints import extract
from mines.solver.logic import Logic

Case = dict[str, Any]


def hardest_step(analysis: Analysis) -> str:
    """The last kind of reasoning that still finds a certain cell."""
    logic = Logic(extract(analysis.board, rounds=0).constraints)
    found = {"nothing": 0}
    for step, apply in ("singles", logic.apply_singles), ("pairs", logic.apply_all):
        apply()
        found[step] = len(logic.mines) + len(logic.safe)
    for step, counted in ("chains", analyse(analysis.board.rows)), ("total", analysis):
        found[step] = sum(row.count("M") + row.count("S") for row in counted.deductions())
    return max(found, key=found.__getitem__)


def _case(field: Field, with_total: bool) -> Case:
    return {"board": field.rows(), "total_mines": field.total if with_total else None}


def _needing(step: str) -> Callable[..., Case]:
    def family(random: Random, cells: int, few: bool = False) -> Case:
        """From play. With `few`, an endgame."""
        field = positions.search(positions.played(random, cells, few), few, lambda a: hardest_step(a) == step)
        return _case(field, with_total=step == "total" or random.random() < 0.5)

    return family


def pockets(random: Random) -> Case:
    """Two pockets that only the total connects."""
    found = positions.search(positions.pockets(random), True, lambda a: hardest_step(a) == "total")
    return _case(found, with_total=True)


def strip(random: Random, cells: int) -> Case:
    return _case(positions.strip(random, cells, step=1), with_total=True)


@hookimpl
def judge_generators() -> dict[str, Callable[..., Case]]:
    return {step: _needing(step) for step in ("singles", "pairs", "chains", "total")} | {
        "pockets": pockets,
        "strip": strip,
    }


@hookimpl
def judge_validate(arguments: Case) -> None:
    validation.validate(arguments["board"], arguments["total_mines"])


@hookimpl
def judge_shrink(arguments: Case) -> Iterator[Case]:
    return shrinking.smaller_cases(arguments)
