"""Perfect play over a short list of layouts. A set of layouts is an integer with a bit for each."""

import itertools
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from ..solver.regions import Region
from .knowledge import Knowledge

Layout = tuple[int, ...]
Move = tuple[int, int, list[int]]
"""A cell, the layouts in which it is safe, and those split by the number that it shows.

It is a bare tuple because the search unpacks millions of them.
"""


class OutOfWork(Exception):
    pass


class BestPlay(NamedTuple):
    cell: int  # to reveal
    wins: int  # the layouts in which perfect play then wins


def search_whole_board(knowledge: Knowledge, budget: int) -> "Search":
    assert knowledge.mines_left is not None
    odds = knowledge.odds()
    outside = knowledge.off_frontier()
    layouts = all_layouts(odds.regions, outside, knowledge.mines_left)
    return Search(knowledge, [*knowledge.safe, *odds.risk, *outside], layouts, budget)


def all_layouts(regions: Sequence[Region], outside: Sequence[int], mines: int) -> list[Layout]:
    layouts: list[Layout] = [()]
    for region, counts_after in zip(regions, _mine_counts_after(regions, len(outside), mines), strict=True):
        counts_before = {len(layout) for layout in layouts}
        wanted_counts = {mines - before - after for before in counts_before for after in counts_after}
        arrangements = list(region.arrangements([count for count in wanted_counts if count >= 0]))
        layouts = [
            layout + arrangement
            for layout in layouts
            for arrangement in arrangements
            if mines - len(layout) - len(arrangement) in counts_after
        ]
    return [layout + rest for layout in layouts for rest in itertools.combinations(outside, mines - len(layout))]


def _mine_counts_after(regions: Sequence[Region], outside: int, mines: int) -> list[set[int]]:
    """For each region: the mine counts that the later ones, and the cells outside, can make up between them."""
    by_region = []
    counts_after = set(range(outside + 1))
    for region in reversed(regions):
        by_region.append(counts_after)
        region_counts = [region.fewest + extra for extra, count in enumerate(region.counts) if count]
        counts_after = {here + after for here in region_counts for after in counts_after if here + after <= mines}
    by_region.reverse()
    return by_region


def _split_by_number(knowledge: Knowledge, cell: int, layouts: int, mined_in: dict[int, int]) -> list[int]:
    """The layouts, in a set for each number that the cell can show."""
    by_number = [layouts]
    for offset in knowledge.neighbour_offsets:
        if mined := mined_in.get(cell + offset):
            # The layouts in which this neighbour is a mine move up by one.
            pairs = zip([*by_number, 0], [0, *by_number], strict=True)
            by_number = [(same & ~mined) | (one_less & mined) for same, one_less in pairs]
    return [outcome for outcome in by_number if outcome]


class Search:
    """Raises OutOfWork once it has spent its `budget` of cell visits."""

    def __init__(self, knowledge: Knowledge, cells: Sequence[int], layouts: list[Layout], budget: int) -> None:
        self.budget = budget
        self.known_wins: dict[int, int] = {}
        self.every_layout = (1 << len(layouts)) - 1
        self.mined_in = dict.fromkeys(cells, 0)
        for index, layout in enumerate(layouts):
            bit = 1 << index
            for cell in layout:
                self.mined_in[cell] |= bit
        self.moves: dict[int, Move] = {}
        for cell in cells:
            safe_in = self.every_layout & ~self.mined_in[cell]
            self.moves[cell] = (cell, safe_in, _split_by_number(knowledge, cell, safe_in, self.mined_in))

    def best_play(self) -> BestPlay:
        wins, choice = self._best(self.every_layout, list(self.moves.values()))
        if choice is None:
            choice = min(self.mined_in, key=lambda cell: self.mined_in[cell].bit_count())
        return BestPlay(choice, wins)

    def wins_with(self, cell: int) -> int:
        """The layouts that are won by revealing this cell, and playing perfectly from then on."""
        return self._wins_after(self.moves[cell], self.every_layout, list(self.moves.values()), 0)

    def _best(self, layouts: int, moves: list[Move]) -> tuple[int, int | None]:
        """The layouts that can be won, and the cell to reveal.

        A dead cell, which can show only one number, teaches nothing. With only those left, one layout
        wins, and there is no cell to prefer.
        """
        self.budget -= len(moves)
        if self.budget < 0:
            raise OutOfWork
        options = []
        for move in moves:
            cell, safe_in, outcomes = move
            survived = layouts & safe_in
            if not survived:
                continue
            for outcome in outcomes:
                first_outcome = survived & outcome
                if first_outcome:
                    break
            if first_outcome == survived:  # a dead cell
                continue
            if survived == layouts:  # free information
                return self._wins_after(move, layouts, moves, 0), cell
            options.append((survived.bit_count(), move))
        options.sort(key=itemgetter(0), reverse=True)
        live_moves = [move for _, move in options]
        most_wins = 1
        choice = None
        for survivors, move in options:
            if survivors <= most_wins:
                break
            wins = self._wins_after(move, layouts, live_moves, most_wins)
            if wins > most_wins:
                most_wins = wins
                choice, _, _ = move
        return most_wins, choice

    def _wins_after(self, move: Move, layouts: int, moves: list[Move], to_beat: int) -> int:
        """The wins after a move; or, once they cannot beat `to_beat`, some number that does not."""
        _, safe_in, all_outcomes = move
        outcomes = [layouts & outcome for outcome in all_outcomes]
        outcomes.sort(key=int.bit_count, reverse=True)
        wins = (layouts & safe_in).bit_count()
        for outcome in outcomes:
            size = outcome.bit_count()
            if size <= 1 or wins <= to_beat:
                break
            outcome_wins = self.known_wins.get(outcome)
            if outcome_wins is None:
                outcome_wins, _ = self._best(outcome, moves)
                self.known_wins[outcome] = outcome_wins
            wins -= size - outcome_wins
        return wins


def closed_regions(knowledge: Knowledge, max_arrangements: int) -> Iterator[Region]:
    """Regions with a fixed mine count and no unsettled neighbour: nothing outside can ever inform them."""
    for region in knowledge.odds().regions:
        if len(region.counts) == 1 and region.counts[0] <= max_arrangements:
            cells = set(region.cells())
            if all(cells.issuperset(knowledge.neighbours(cell)) for cell in cells):
                yield region
