"""The part of a position that the champion weighs a guess on, as arrays. On an expert board it is the whole frontier.

Each array has a column for each cell in view: first those on the frontier, and then those off it that are
worth a guess, or are next to one that is. All other cells off the frontier are alike, and are only counted.
"""

import math

import numpy as np

from ..rules.board import MAX_NEIGHBOURS
from ..solver.regions import Region
from .arrangements import Bools, Floats, Ints, list_arrangements
from .knowledge import RISK_TOLERANCE, Knowledge

_MAX_FRONTIER = 150  # cells; past these, no further region is taken into view
_MAX_REGION = 600  # cells
_FEW_OUTSIDE = 30  # with fewer cells off the frontier, all are worth a guess
_CORNERED = 4  # a cell with at most so many unsettled neighbours is worth a guess wherever it is
_MAX_CORNERED = 30
_ENDLESS = 1_000_000  # cells off the frontier, among which the total has no more effect than a density
_LEAST_DENSITY = 0.05  # for sampling, which must leave out no likely arrangement
_GREATEST_DENSITY = 1 - 1e-12  # one that is stated may be so near 1 that a float cannot tell them apart
_COUNTS = np.arange(MAX_NEIGHBOURS + 2)


class OutOfSight(Exception):
    """The safest cell is in a region that is too long or too tangled to look ahead in."""


class View:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.odds = knowledge.odds()
        self.regions = _regions_in_view(knowledge)
        self._choose_cells()
        self._list_rows()
        self.is_dead = self._find_dead()

    def _choose_cells(self) -> None:
        knowledge = self.knowledge
        offsets = np.array(knowledge.neighbour_offsets)
        frontier = np.array([cell for region in self.regions for cell in region.cells()], dtype=np.int64)
        is_unsettled = np.array(knowledge.unsettled, dtype=bool)
        is_outside = is_unsettled.copy()
        is_outside[list(self.odds.risk)] = False

        is_option = np.full(knowledge.size, self.odds.outside < _FEW_OUTSIDE)
        is_option[frontier[:, None] + offsets] = True
        neighbour_counts = np.frombuffer(knowledge.unsettled_per_block(), dtype=np.uint8).astype(np.int64) - 1
        is_option[np.flatnonzero(is_outside & (neighbour_counts <= _CORNERED))[:_MAX_CORNERED]] = True
        options = np.flatnonzero(is_option & is_outside)
        is_beside_option = np.zeros(knowledge.size, dtype=bool)
        is_beside_option[options[:, None] + offsets] = True
        others = np.flatnonzero(is_beside_option & is_outside & ~is_option)

        self.cells = np.concatenate([frontier, options, others])
        self.frontier_size = len(frontier)  # so many columns come first
        self.option_count = len(frontier) + len(options)  # and so many may be guessed
        self.risks = np.array([self.odds.risk_of(cell) for cell in self.cells.tolist()])
        self.neighbour_counts = neighbour_counts[self.cells]
        self.column_of = np.full(knowledge.size, len(self.cells))  # one past the last, for a cell out of view
        self.column_of[self.cells] = np.arange(len(self.cells))
        self.adjacent = self.indicator(self.cells[:, None] + offsets)
        frontier_neighbours = self.adjacent[:, : self.frontier_size].sum(axis=1).astype(np.int64)
        self.outside_neighbours = self.neighbour_counts - frontier_neighbours

    def indicator(self, cells: Ints) -> Floats:
        """For each row of cells, a 1 in the columns of those that are in view."""
        table = np.zeros((len(cells), len(self.cells) + 1))
        table[np.arange(len(cells))[:, None], self.column_of[cells]] = 1
        return table[:, :-1]

    def _density(self) -> float:
        if self.knowledge.total is None:
            return min(float(self.knowledge.density()), _GREATEST_DENSITY)
        typical_risk = self.odds.outside_risk if self.odds.outside else float(self.risks.mean())
        return min(max(typical_risk, _LEAST_DENSITY), 1 - _LEAST_DENSITY)

    def _list_rows(self) -> None:
        """Rows with the same number of mines leave the same spare mines for the cells outside, and make a group."""
        odds = self.odds
        density = self._density()
        mined, chances = list_arrangements(self.regions, density)
        mines = mined.sum(axis=1)
        self.group_of_row = mines - mines.min()
        mines_left = self.knowledge.mines_left
        if mines_left is not None and odds.exact and len(self.regions) == len(odds.regions):
            self.outside_size = odds.outside
            self.spare_mines = mines_left - np.arange(mines.min(), mines.max() + 1, dtype=float)
            chances = chances * _corrections(self.outside_size, self.spare_mines, density)[self.group_of_row]
        else:
            self.outside_size = _ENDLESS
            self.spare_mines = np.full(self.group_of_row.max() + 1, density * _ENDLESS)
        if not chances.any():  # a sample in which no row fits the total
            raise OutOfSight
        self.mined = mined.astype(float)
        self.chances: Floats = chances / chances.sum()
        self.outside_chances = _outside_chances(self.outside_size, self.spare_mines)
        # The risks by these rows, which differ a little from the true ones if the rows are a sample.
        self.far_risk = float(self.chances @ self.spare_mines[self.group_of_row]) / max(self.outside_size, 1)
        self.listed_risks = np.full(len(self.cells), self.far_risk)
        self.listed_risks[: self.frontier_size] = self.chances @ self.mined

    def _find_dead(self) -> Bools:
        """The frontier cells whose neighbours hold the same number of mines in every row where the cell is safe."""
        is_dead: Bools = self.neighbour_counts == 0
        enclosed = np.flatnonzero(self.outside_neighbours[: self.frontier_size] == 0)
        numbers = self.mined @ self.adjacent[enclosed, : self.frontier_size].T
        is_safe = (self.mined[:, enclosed] == 0) & (self.chances[:, None] > 0)
        least = numbers.min(axis=0, where=is_safe, initial=MAX_NEIGHBOURS)
        most = numbers.max(axis=0, where=is_safe, initial=0)
        is_dead[enclosed] |= least >= most
        is_dead |= self.listed_risks > 1 - RISK_TOLERANCE  # a sample may have no row in which a cell is safe
        return is_dead


def _regions_in_view(knowledge: Knowledge) -> list[Region]:
    odds = knowledge.odds()

    def least_risk(region: Region) -> float:
        return min([odds.risk[box[0]] for box in region.boxes])

    by_risk = sorted([region for region in odds.regions if region.size <= _MAX_REGION], key=least_risk)
    if odds.risk and (not by_risk or least_risk(by_risk[0]) > min(odds.risk.values())):
        raise OutOfSight
    regions = []
    cells = 0
    for region in by_risk:
        if cells < _MAX_FRONTIER:
            regions.append(region)
            cells += region.size
    return regions


def _corrections(outside: int, spare_mines: Floats, density: float) -> Floats:
    """For each group, what turns its weight at a density into its weight by the total."""
    log_odds = math.log(density / (1 - density))
    logs = {
        group: spare * log_odds - math.lgamma(spare + 1) - math.lgamma(outside - spare + 1)
        for group, spare in enumerate(spare_mines.tolist())
        if 0 <= spare <= outside
    }
    corrections = np.zeros(len(spare_mines))
    for group, log in logs.items():
        corrections[group] = math.exp(log - max(logs.values()))
    return corrections


def _outside_chances(outside: int, spare_mines: Floats) -> Floats:
    """At [group, m, s]: the chance that m given cells off the frontier are mines, and s others are safe."""
    mine_orders = _ordered_choices(spare_mines, len(_COUNTS))
    safe_orders = _ordered_choices(outside - spare_mines, len(_COUNTS))
    [all_orders] = np.maximum(_ordered_choices(np.array([float(outside)]), 2 * len(_COUNTS)), 1)
    chances: Floats = mine_orders[:, :, None] * safe_orders[:, None, :] / all_orders[_COUNTS[:, None] + _COUNTS]
    return chances


def _ordered_choices(sizes: Floats, limit: int) -> Floats:
    """At [i, n]: the ways to pick n of `sizes[i]` things, in order."""
    factors = np.maximum(sizes[:, None] - np.arange(-1, limit - 1), 0)
    factors[:, 0] = 1
    return factors.cumprod(axis=1)
