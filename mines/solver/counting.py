"""From constraints to each cell's chance of a mine, within a budget of work."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from . import weights
from .constraints import Constraint
from .estimate import estimate_risks, keep_uncertain
from .regions import SHORT_CELLS, LongRegion, Region, ShortRegion
from .sweep import Plan, Tangled, plan_regions, sweep

BUDGET = 300_000
"""Sweep states for one query, shared by its regions. A state with long counts is charged as several."""

_FREE_STATES_PER_BOX = 12  # so that a tangled region cannot starve the simple ones
_MAX_CACHED_BOXES = 100_000
_STATES_PER_CACHED_BOX = 10  # so many states take about the memory of one box


class RegionCounter:
    """Counts regions, and remembers them: a move changes only one or two."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.cache: dict[tuple[Constraint, ...], Region | None] = {}  # None for a tangled one
        self.cached_boxes = 0

    def count(self, constraints: Sequence[Constraint]) -> tuple[list[Region], list[Plan]]:
        """The regions that could be counted, and those too tangled."""
        if self.cached_boxes > _MAX_CACHED_BOXES:
            self.cache = {}
            self.cached_boxes = 0
        regions = []
        tangled = []
        budget_left = self.budget
        for plan in sorted(plan_regions(constraints), key=lambda plan: len(plan.boxes)):
            if plan.constraints not in self.cache:
                budget_left -= self._count_into_cache(plan, budget_left)
            if region := self.cache[plan.constraints]:
                regions.append(region)
            else:
                tangled.append(plan)
        return regions, tangled

    def _count_into_cache(self, plan: Plan, budget: int) -> int:
        """Returns the work that it took."""
        try:
            region, work = count_region(plan, max(budget, _FREE_STATES_PER_BOX * len(plan.boxes)))
            self.cache[plan.constraints] = region
        except Tangled:
            self.cache[plan.constraints] = None
            work = budget
        self.cached_boxes += len(plan.boxes) + work // _STATES_PER_CACHED_BOX
        return work


def count_region(plan: Plan, budget: int) -> tuple[Region, int]:
    """The region, and the work that it took."""
    layers, work = sweep(plan, budget)
    if sum(map(len, plan.boxes)) <= SHORT_CELLS:
        return ShortRegion(plan, layers), work
    region = LongRegion(plan, layers, budget - work)
    return region, work + region.work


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
        self.regions = regions
        self.exact = not tangled
        counted_cells = sum([region.size for region in regions])
        tangled_cells = sum(len(box) for plan in tangled for box in plan.boxes)
        self.outside = unsettled - counted_cells - tangled_cells  # how many cells are off the frontier

        if mines is not None and tangled:
            density = _density_from_total(regions, unsettled, mines)
        if mines is None or tangled:
            self.weighing = weights.by_density(regions, density)
        else:
            self.weighing = weights.by_total(regions, self.outside, mines, fractions)

        self.risk: dict[int, float] = {}  # of each cell on the frontier
        self.safe: list[int] = []
        self.mined: list[int] = []
        self.tallies: list[list[int]] = []  # for each region, of each box
        self.total_weights: list[int] = []  # for each region
        self._tally_regions()

        numerator = self.weighing.outside_numerator
        denominator = self.weighing.outside_denominator
        self.outside_risk = numerator / denominator
        self.outside_is_safe = numerator == 0
        self.outside_is_mined = numerator == denominator
        if tangled:
            self._estimate_tangled(tangled, mines, density)

    def _tally_regions(self) -> None:
        for region, region_weights in zip(self.regions, self.weighing.weights, strict=True):
            tallies = region.tallies(region_weights)
            total_weight = sum(map(mul, region.counts, region_weights))
            self.tallies.append(tallies)
            self.total_weights.append(total_weight)
            for box, tally in zip(region.boxes, tallies, strict=True):
                tally_if_full = total_weight * len(box)
                if tally == 0:
                    self.safe += box
                elif tally == tally_if_full:
                    self.mined += box
                risk = tally / tally_if_full
                for cell in box:
                    self.risk[cell] = risk

    def _estimate_tangled(self, tangled: list[Plan], mines: int | None, density: Fraction) -> None:
        constraints = [constraint for plan in tangled for constraint in plan.constraints]
        self.risk.update(estimate_risks(constraints, float(density)))
        if mines is not None and self.outside:
            mines_outside = mines - sum(self.risk.values())
            self.outside_risk = keep_uncertain(mines_outside / self.outside)

    def risk_of(self, cell: int) -> float:
        """For any unsettled cell, on the frontier or off it."""
        return self.risk.get(cell, self.outside_risk)

    def count_layouts(self) -> int | None:
        """None unless the regions were weighed exactly, by a total."""
        count = self.weighing.count_layouts
        return count() if count else None


def _density_from_total(regions: list[Region], unsettled: int, mines: int) -> Fraction:
    """Raises WrongTotal if the regions that could be counted rule the total out."""
    fewest_mines = sum(region.fewest for region in regions)
    fewest_safe = sum(region.size - region.most for region in regions)
    most_mines = unsettled - fewest_safe
    if not fewest_mines <= mines <= most_mines:
        raise weights.WrongTotal(fewest_mines, most_mines)
    return weights.rounded_density(mines / unsettled)
