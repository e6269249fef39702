"""What would follow if certain cells held, or showed, certain things. Only the regions touched are recounted."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from operator import attrgetter, mul
from typing import NamedTuple

from ..solver import weights
from ..solver.constraints import Constraint, Contradiction
from ..solver.counting import Odds, count_region
from ..solver.regions import Region
from ..solver.sweep import Plan, Tangled, plan_regions
from .knowledge import Knowledge

# With more cells than this, the total hardly ties regions together, and a density does as well.
_MAX_CELLS_FOR_TOTAL = 1200
_SPREAD_MARGIN = 10  # a supposition can widen the frontier's spread


class World(NamedTuple):
    """The board under a supposition, and the chance that the supposition holds."""

    chance: float
    regions: list[Region]
    weighing: weights.Weighing
    outside: int


class Lookahead:
    """Raises Tangled once it has spent its `budget` of sweep states.

    It weighs by the total, among `layouts` layouts. Where that is None, it weighs by `density`.
    """

    def __init__(self, knowledge: Knowledge, budget: int) -> None:
        self.knowledge = knowledge
        self.odds = knowledge.odds()
        self.budget = budget
        self.region_of = {cell: region for region in self.odds.regions for cell in region.cells()}
        self.layouts = self.odds.count_layouts() if _is_worth_weighing_by_total(self.odds) else None
        if self.layouts is None:
            self.density = _typical_density(self.odds)

    def chance(self, mines: Sequence[int], safe: Sequence[int]) -> float:
        """That all of `mines` are mines and all of `safe` are not."""
        cells = [*mines, *safe]
        touched = self._regions_touched(cells)
        try:
            plans = plan_regions(_constraints_supposing(touched, mines, safe))
            regions = [self._count(plan)[0] for plan in plans]
        except Contradiction:
            return 0.0
        world = self._world(touched, regions, self._outside_without(cells), len(mines), len(safe))
        return world.chance if world else 0.0

    def outcomes(self, cell: int) -> list[World]:
        """A world for each number that a cell may show, likeliest first."""
        neighbours = self.knowledge.neighbours(cell)
        if not neighbours:
            return []
        block = [cell, *neighbours]
        touched = self._regions_touched(block)
        outside = self._outside_without(block)
        # The cell's own number comes first, so one sweep serves all of its values.
        constraints = [(cell, 0, tuple(neighbours)), *_constraints_supposing(touched, (), (cell,))]
        cell_plan, *other_plans = plan_regions(constraints)
        other_regions = [self._count(plan)[0] for plan in other_plans]
        worlds = []
        for region in self._count(cell_plan, range(len(neighbours) + 1)).values():
            if world := self._world(touched, [region, *other_regions], outside, mines=0, safe=1):
                worlds.append(world)
        return sorted(worlds, key=attrgetter("chance"), reverse=True)

    def _regions_touched(self, cells: Iterable[int]) -> list[Region]:
        regions = []
        for cell in cells:
            if cell in self.region_of:
                regions.append(self.region_of[cell])
            elif cell in self.odds.risk:  # on the frontier, but in no region that was counted
                raise Tangled
        return list(dict.fromkeys(regions))

    def _outside_without(self, cells: Iterable[int]) -> int:
        """How many cells are off the frontier, other than these."""
        return self.odds.outside - sum([cell not in self.region_of for cell in cells])

    def _count(self, plan: Plan, needs: Sequence[int] = (0,)) -> dict[int, Region]:
        regions, work = count_region(plan, self.budget, needs)
        self.budget -= work * len(regions)
        return regions

    def _world(self, old: list[Region], new: list[Region], outside: int, mines: int, safe: int) -> World | None:
        """With `old` replaced by `new`, and so many cells supposed to be mines and safe. None if no layout fits."""
        mines_left = self.knowledge.mines_left
        if self.layouts is None or mines_left is None:
            return self._world_by_density(old, new, outside, mines, safe)
        regions = new + [region for region in self.odds.regions if region not in old]
        try:
            weighing = weights.by_total(regions, outside, mines_left - mines, exact=True)
        except weights.WrongTotal:
            return None
        assert weighing.count_layouts
        return World(weighing.count_layouts() / self.layouts, regions, weighing, outside)

    def _world_by_density(self, old: list[Region], new: list[Region], outside: int, mines: int, safe: int) -> World:
        """The other regions do not change, and are left out."""
        log_new = sum(_log_chance_of_fit(region, self.density) for region in new)
        log_old = sum(_log_chance_of_fit(region, self.density) for region in old)
        risk = float(self.density)
        chance = math.exp(log_new - log_old) * risk**mines * (1 - risk) ** safe
        return World(chance, new, weights.by_density(new, self.density), outside)


def _is_worth_weighing_by_total(odds: Odds) -> bool:
    cells = odds.outside + len(odds.risk)
    spread = sum([len(region.counts) - 1 for region in odds.regions])
    return cells <= _MAX_CELLS_FOR_TOTAL and spread <= weights.EXACT_SPREAD - _SPREAD_MARGIN


def _typical_density(odds: Odds) -> Fraction:
    if odds.outside:
        return weights.rounded_density(odds.outside_risk)
    return weights.rounded_density(sum(odds.risk.values()) / len(odds.risk))


def box_risks(world: World) -> Iterator[tuple[float, list[int]]]:
    for region, region_weights in zip(world.regions, world.weighing.weights, strict=True):
        total_weight = sum(map(mul, region.counts, region_weights))
        for box, tally in zip(region.boxes, region.tallies(region_weights), strict=True):
            yield tally / (total_weight * len(box)), box


def _constraints_supposing(regions: list[Region], mines: Sequence[int], safe: Sequence[int]) -> list[Constraint]:
    supposed = {*mines, *safe}
    constraints = []
    for region in regions:
        for constraint in region.plan.constraints:
            number, need, cells = constraint
            if supposed.isdisjoint(cells):
                constraints.append(constraint)
                continue
            need -= sum([cell in mines for cell in cells])
            cells = tuple([cell for cell in cells if cell not in supposed])
            if not 0 <= need <= len(cells):
                raise Contradiction(number)
            if cells:
                constraints.append((number, need, cells))
    return constraints


def _log_chance_of_fit(region: Region, density: Fraction) -> float:
    """The log of the chance that cells mined at random satisfy the region's numbers."""
    [region_weights] = weights.by_density([region], density).weights
    total_weight = sum(map(mul, region.counts, region_weights))
    # The weights leave out the mines and the safe cells that every arrangement has, and all denominators.
    risk = float(density)
    spread = len(region_weights) - 1
    fewest_safe = region.size - region.fewest - spread
    log_common = region.fewest * math.log(risk) + fewest_safe * math.log(1 - risk)
    return math.log(total_weight) + log_common - spread * math.log(density.denominator)
