"""From constraints to each cell's chance of a mine, within a budget of work."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from . import weights
from .constraints import Constraint, Contradiction
from .estimate import estimate, hedge
from .regions import SHORT_CELLS, LongRegion, Region, short_regions
from .sweep import Plan, Tangled, plan_regions, sweep

BUDGET = 300_000
"""Sweep states for one query, shared by its regions. A state with long counts is charged as several."""

_FREE_STATES_PER_BOX = 12  # so that a tangled region cannot starve the simple ones
_CACHED_BOXES = 100_000


class Counter:
    """Counts regions, and remembers them: a move changes only one or two."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.cache: dict[tuple[Constraint, ...], Region | None] = {}
        self.cached_boxes = 0

    def count(self, constraints: Sequence[Constraint]) -> tuple[list[Region], list[Plan]]:
        """The regions that could be counted, and those too tangled."""
        if self.cached_boxes > _CACHED_BOXES:
            self.cache, self.cached_boxes = {}, 0
        regions, tangled, left = [], [], self.budget
        for plan in sorted(plan_regions(constraints), key=lambda plan: len(plan.boxes)):
            if plan.constraints not in self.cache:
                try:
                    counted, work = count_region(plan, max(left, _FREE_STATES_PER_BOX * len(plan.boxes)))
                    self.cache[plan.constraints] = counted[0]
                except Tangled:
                    self.cache[plan.constraints], work = None, left
                left -= work
                self.cached_boxes += len(plan.boxes) + work // 10
            if region := self.cache[plan.constraints]:
                regions.append(region)
            else:
                tangled.append(plan)
        return regions, tangled


def count_region(plan: Plan, budget: int, extra_needs: Sequence[int] = (0,)) -> tuple[dict[int, Region], int]:
    """The region for each possible one of `extra_needs` (see `sweep`), and the work that it took."""
    layers, work = sweep(plan, budget, extra_needs)
    if sum(map(len, plan.boxes)) <= SHORT_CELLS:
        return short_regions(plan, layers), work
    regions: dict[int, Region] = {}
    for start in extra_needs:
        region = LongRegion(plan, layers, budget - work, start)
        work += region.work
        if region.counts:
            regions[start] = region
    if not regions:
        raise Contradiction(plan.constraints[0][0])
    return regions, work


class Odds:
    """The chances of `unsettled` cells, which hold `mines` mines, or else each hold one at `density`.

    With tangled regions, `exact` is false and the total only sets a density. Cells in `safe` and
    `mined` are certain even then, but there may be others.
    """

    def __init__(
        self,
        regions: list[Region],
        tangled: list[Plan],
        unsettled: int,
        mines: int | None,
        density: Fraction,
        fractions: bool = False,
    ) -> None:
        self.regions, self.exact = regions, not tangled
        tangled_cells = sum(len(box) for plan in tangled for box in plan.boxes)
        self.outside = unsettled - sum([region.size for region in regions]) - tangled_cells
        if mines is not None and tangled:
            fewest = sum(region.fewest for region in regions)
            most = unsettled - sum(r.size - r.fewest - len(r.counts) + 1 for r in regions)
            if not fewest <= mines <= most:
                raise weights.WrongTotal(fewest, most)
            density = Fraction(round(1000 * hedge(mines / unsettled)), 1000)
        if mines is None or tangled:
            self.weighing = weights.by_density(regions, density)
        else:
            self.weighing = weights.by_total(regions, self.outside, mines, fractions)

        self.risk: dict[int, float] = {}
        self.safe: list[int] = []
        self.mined: list[int] = []
        self.tallies: list[tuple[list[int], int]] = []  # per region: each box's tally, and the total weight
        for region, own in zip(regions, self.weighing.weights, strict=True):
            tallies, total = region.tallies(own), sum(map(mul, region.counts, own))
            self.tallies.append((tallies, total))
            for box, tally in zip(region.boxes, tallies, strict=True):
                most = total * len(box)
                if tally == 0:
                    self.safe += box
                elif tally == most:
                    self.mined += box
                chance = tally / most
                for cell in box:
                    self.risk[cell] = chance
        mine, every = self.weighing.off_frontier
        self.off_risk = mine / every
        self.off_safe, self.off_mined = mine == 0, mine == every
        if tangled:
            self.risk.update(estimate([c for plan in tangled for c in plan.constraints], float(density)))
            if mines is not None and self.outside:
                self.off_risk = hedge((mines - sum(self.risk.values())) / self.outside)
