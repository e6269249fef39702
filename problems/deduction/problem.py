"""Deduction: each family of positions needs one more kind of reasoning than the one before."""

from collections.abc import Callable, Iterator
from typing import Any

from judge import Random, hookimpl
from mines.generation import positions, shrinking, validation
from mines.rules.field import Field
from mines.solver.analysis import Analysis, analyse
from mines.solver.constraints import extract_constraints
from mines.solver.logic import Logic

Case = dict[str, Any]


def hardest_step(analysis: Analysis) -> str:
    """The last kind of reasoning that still finds a certain cell."""
    certain_after = {"nothing": 0}
    logic = Logic(extract_constraints(analysis.board, rounds=0).constraints)
    logic.apply_singles()
    certain_after["singles"] = len(logic.mines) + len(logic.safe)
    logic.apply_all()
    certain_after["pairs"] = len(logic.mines) + len(logic.safe)
    without_total = analyse(analysis.board.rows)
    certain_after["chains"] = _count_certain(without_total)
    certain_after["total"] = _count_certain(analysis)
    return max(certain_after, key=certain_after.__getitem__)  # of equals, the first


def _count_certain(analysis: Analysis) -> int:
    return sum(row.count("M") + row.count("S") for row in analysis.deductions())


def _needs(step: str) -> Callable[[Analysis], bool]:
    return lambda analysis: hardest_step(analysis) == step


def _case(field: Field, with_total: bool) -> Case:
    return {"board": field.rows(), "total_mines": field.total if with_total else None}


def _family_needing(step: str) -> Callable[..., Case]:
    def family(random: Random, cells: int, few: bool = False) -> Case:
        """From play. With `few`, an endgame."""
        field = positions.search(positions.from_play(random, cells, few), _needs(step), few=few)
        return _case(field, with_total=step == "total" or random.random() < 0.5)

    return family


def pockets(random: Random) -> Case:
    """Two pockets that only the total connects."""
    field = positions.search(positions.pockets(random), _needs("total"), few=True)
    return _case(field, with_total=True)


def strip(random: Random, cells: int) -> Case:
    return _case(positions.strip(random, cells, step=1), with_total=True)


@hookimpl
def judge_generators() -> dict[str, Callable[..., Case]]:
    return {
        "singles": _family_needing("singles"),
        "pairs": _family_needing("pairs"),
        "chains": _family_needing("chains"),
        "total": _family_needing("total"),
        "pockets": pockets,
        "strip": strip,
    }


@hookimpl
def judge_validate(arguments: Case) -> None:
    validation.validate(arguments["board"], arguments["total_mines"])


@hookimpl
def judge_shrink(arguments: Case) -> Iterator[Case]:
    return shrinking.smaller_cases(arguments)
