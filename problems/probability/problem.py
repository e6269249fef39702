"""Probability: each family of positions needs one more idea than the one before."""

from collections.abc import Callable, Iterator
from typing import Any

from judge import InputError, Random, hookimpl
from mines.generation import positions, shrinking, validation
from mines.rules.field import Field
from mines.solver.analysis import Analysis

Case = dict[str, Any]

_EXPERT_CELLS = 16 * 30
_MAX_BACKTRACKABLE_CELLS = 24  # in a region, outside the groups that test speed


def _case(field: Field, density: float | None = None) -> Case:
    return {"board": field.rows(), "total_mines": None if density else field.total, "density": density}


def _has_varying_region(analysis: Analysis) -> bool:
    """Whether some region does not always hold the same number of mines."""
    return any(len(region.counts) > 1 for region in analysis.odds.regions)


def lone(random: Random) -> Case:
    return _case(positions.lone_number(random))


def region(random: Random, cells: int) -> Case:
    """An endgame with one region, in which every arrangement has the same number of mines."""

    def is_wanted(analysis: Analysis) -> bool:
        odds = analysis.odds
        if len(odds.regions) != 1 or odds.outside or _has_varying_region(analysis):
            return False
        arrangements = sum(odds.regions[0].counts)
        return arrangements > 2

    endgames = positions.from_play(random, cells, few=True, density=0.25)
    return _case(positions.search(endgames, is_wanted, few=True))


def regions(random: Random) -> Case:
    """Regions that share the total between them, in more than one way."""

    def is_wanted(analysis: Analysis) -> bool:
        undecided_regions = 0
        for weights in analysis.odds.weighing.weights:
            possible_mine_counts = sum(weight > 0 for weight in weights)
            if possible_mine_counts > 1:
                undecided_regions += 1
        return undecided_regions > 1 and not analysis.odds.outside

    return _case(positions.search(positions.pockets(random), is_wanted, few=True))


def midgame(random: Random, cells: int) -> Case:
    """From play, with cells off the frontier. Up to expert size, plain backtracking can count each region."""

    def is_wanted(analysis: Analysis) -> bool:
        odds = analysis.odds
        if cells <= _EXPERT_CELLS and any(region.size > _MAX_BACKTRACKABLE_CELLS for region in odds.regions):
            return False
        return _has_varying_region(analysis) and odds.outside > 0

    return _case(positions.search(positions.from_play(random, cells), is_wanted, few=False))


def no_total(random: Random, cells: int) -> Case:
    endgames = positions.from_play(random, cells, few=True)
    field = positions.search(endgames, _has_varying_region, few=True)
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
