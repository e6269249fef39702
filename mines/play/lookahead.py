"""What would follow if certain cells held, or showed, certain things. Only the regions touched are recounted."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from ..solver import weights
from ..solver.constraints import Constraint, Contradiction
from ..solver.counting import count_region
from ..solver.regions import Region
from ..solver.sweep import Plan, Tangled, plan_regions
from .knowledge import Knowledge

# With more cells than this, the total hardly ties regions together, and a density does as well.
_CELLS_FOR_TOTAL = 1200


class World(NamedTuple):
    """The board under a supposition, and the chance that the supposition holds."""

    chance: float
    regions: list[Region]
    weighing: weights.Weighing
    outside: int


class Lookahead:
    """Raises Tangled once it has spent its `budget` of sweep states."""

    def __init__(self, knowledge: Knowledge, budget: int) -> None:
        self.knowledge, self.odds, self.budget = knowledge, knowledge.odds(), budget
        odds = self.odds
        self.region_of = {cell: region for region in odds.regions for box in region.boxes for cell in box}
        small = odds.outside + len(odds.risk) <= _CELLS_FOR_TOTAL and knowledge.total is not None
        spread = sum([len(region.counts) - 1 for region in odds.regions])
        self.layouts = odds.weighing.layouts() if small and odds.weighing.layouts else None
        if self.layouts is None or spread > weights.EXACT_SPREAD - 10:
            self.layouts = None
            usual = odds.off_risk if odds.outside else sum(odds.risk.values()) / len(odds.risk)
            self.density = Fraction(min(max(round(1000 * usual), 1), 999), 1000)

    def chance(self, mines: Sequence[int], safe: Sequence[int]) -> float:
        """That all of `mines` are mines and all of `safe` are not."""
        touched = self._touched([*mines, *safe])
        try:
            plans = plan_regions(_supposing(touched, mines, safe))
            regions = [self._count(plan)[0] for plan in plans]
        except Contradiction:
            return 0.0
        taken = sum(cell not in self.region_of for cell in (*mines, *safe))
        world = self._world(touched, regions, self.odds.outside - taken, len(mines), len(safe))
        return world.chance if world else 0.0

    def outcomes(self, cell: int) -> list[World]:
        """A world for each number that a cell may show, likeliest first."""
        around = self.knowledge.neighbours(cell)
        if not around:
            return []
        touched = self._touched([cell, *around])
        taken = sum([other not in self.region_of for other in (cell, *around)])
        # The cell's own number comes first, so one sweep serves all of its values.
        own, *others = plan_regions([(cell, 0, tuple(around)), *_supposing(touched, (), (cell,))])
        apart = [self._count(plan)[0] for plan in others]
        worlds = (
            self._world(touched, [region, *apart], self.odds.outside - taken, 0, 1)
            for region in self._count(own, range(len(around) + 1)).values()
        )
        return sorted(filter(None, worlds), key=lambda world: -world.chance)

    def _touched(self, cells: Iterable[int]) -> list[Region]:
        if any(cell in self.odds.risk and cell not in self.region_of for cell in cells):
            raise Tangled
        return list(dict.fromkeys([self.region_of[cell] for cell in cells if cell in self.region_of]))

    def _count(self, plan: Plan, needs: Sequence[int] = (0,)) -> dict[int, Region]:
        regions, work = count_region(plan, self.budget, needs)
        self.budget -= work * len(regions)
        return regions

    def _world(self, old: list[Region], new: list[Region], outside: int, mines: int, safe: int) -> World | None:
        """With `old` replaced by `new`. Under a density, the other regions do not change and are left out."""
        left = self.knowledge.mines_left
        if self.layouts is None or left is None:
            p = float(self.density)
            log_chance = sum(_log_mass(r, self.density) for r in new) - sum(_log_mass(r, self.density) for r in old)
            chance = math.exp(log_chance) * p**mines * (1 - p) ** safe
            return World(chance, new, weights.by_density(new, self.density), outside)
        regions = new + [region for region in self.odds.regions if region not in old]
        try:
            weighing = weights.by_total(regions, outside, left - mines, exact=True)
        except weights.WrongTotal:
            return None
        assert weighing.layouts
        return World(weighing.layouts() / self.layouts, regions, weighing, outside)


def box_risks(world: World) -> Iterator[tuple[float, list[int]]]:
    for region, own in zip(world.regions, world.weighing.weights, strict=True):
        total = sum(map(mul, region.counts, own))
        for box, tally in zip(region.boxes, region.tallies(own), strict=True):
            yield tally / (total * len(box)), box


def _supposing(regions: list[Region], mines: Sequence[int], safe: Sequence[int]) -> list[Constraint]:
    known = {*mines, *safe}
    constraints = []
    for region in regions:
        for constraint in region.plan.constraints:
            number, need, cells = constraint
            if known.isdisjoint(cells):
                constraints.append(constraint)
                continue
            need -= sum([cell in mines for cell in cells])
            cells = tuple([cell for cell in cells if cell not in known])
            if not 0 <= need <= len(cells):
                raise Contradiction(number)
            if cells:
                constraints.append((number, need, cells))
    return constraints


def _log_mass(region: Region, density: Fraction) -> float:
    """The log of the chance that cells mined at random satisfy the region's numbers."""
    own = weights.by_density([region], density).weights[0]
    p, most = float(density), region.fewest + len(own) - 1
    scale = region.fewest * math.log(p) + (region.size - most) * math.log(1 - p)
    return math.log(sum(map(mul, region.counts, own))) + scale - (len(own) - 1) * math.log(density.denominator)
