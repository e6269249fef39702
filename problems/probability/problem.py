"""Probability: each family of positions needs one more idea than the one before."""

from collections.abc import Callable, Iterator
from typing import Any

from judge import InputError, Random, hookimpl
from mines.generation import positions, shrinking, validation
from mines.rules.field import Field
from mines.solver.analysis import Analysis

Case = dict[str, Any]
_BACKTRACKABLE = 24  # cells in a region, outside the groups that test speed


def _case(field: Field, density: float | None = None) -> Case:
    return {"board": field.rows(), "total_mines": None if density else field.total, "density": density}


def _varying(analysis: Analysis) -> int:
    """How many regions do not always hold the same number of mines."""
    return sum(len(region.counts) > 1 for region in analysis.odds.regions)


def lone(random: Random) -> Case:
    return _case(positions.lone(random))


def region(random: Random, cells: int) -> Case:
    """An endgame with one region, in which every arrangement has the same number of mines."""

    def wanted(analysis: Analysis) -> bool:
        odds = analysis.odds
        return len(odds.regions) == 1 and sum(odds.regions[0].counts) > 2 and not (_varying(analysis) or odds.outside)

    return _case(positions.search(positions.played(random, cells, few=True, density=0.25), True, wanted))


def regions(random: Random) -> Case:
    """Regions that share the total between them, in more than one way."""

    def wanted(analysis: Analysis) -> bool:
        return not analysis.odds.outside and sum(sum(map(bool, own)) > 1 for own in analysis.odds.weighing.weights) > 1

    return _case(positions.search(positions.pockets(random), True, wanted))


def midgame(random: Random, cells: int) -> Case:
    """From play, with cells off the frontier. Up to expert size, plain backtracking can count each region."""

    def wanted(analysis: Analysis) -> bool:
        easy = cells > 480 or all(region.size <= _BACKTRACKABLE for region in analysis.odds.regions)
        return easy and _varying(analysis) > 0 and analysis.odds.outside > 0

    return _case(positions.search(positions.played(random, cells), False, wanted))


def no_total(random: Random, cells: int) -> Case:
    field = positions.search(positions.played(random, cells, few=True), True, lambda analysis: _varying(analysis) > 0)
    return _case(field, density=random.randint(5, 45) / 100)


def strip(random: Random, cells: int, step: int = 2, density: float = 0) -> Case:
    return _case(positions.strip(random, cells, step), density or None)


@hookimpl
def judge_generators() -> dict[str, Callable[..., Case]]:
    return {family.__name__: family for family in (lone, region, regions, midgame, no_total, strip)}


@hookimpl
def judge_validate(arguments: Case) -> None:
    if (arguments["total_mines"] is None) == (arguments["density"] is None):
        raise InputError("exactly one of total_mines and density must be given", path=("density",))
    validation.validate(arguments["board"], arguments["total_mines"], arguments["density"])


@hookimpl
def judge_shrink(arguments: Case) -> Iterator[Case]:
    return shrinking.smaller_cases(arguments)
