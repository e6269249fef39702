"""Perfect play over a short list of layouts. A set of layouts is an integer with a bit for each."""

import itertools
from collections.abc import Iterator, Sequence
from operator import itemgetter

from ..solver.regions import Region
from .knowledge import Knowledge

Layout = tuple[int, ...]
Cell = tuple[int, int, list[int]]
"""A cell, the layouts in which it is safe, and those split by the number that it shows."""


class OutOfWork(Exception):
    pass


def all_layouts(regions: Sequence[Region], outside: Sequence[int], mines: int) -> list[Layout]:
    # Mine counts that the regions from each one on, and the cells outside, can make up between them.
    reachable = [set(range(len(outside) + 1))]
    for region in reversed(regions):
        own = [region.fewest + extra for extra, count in enumerate(region.counts) if count]
        reachable.insert(0, {a + b for a in own for b in reachable[0] if a + b <= mines})
    layouts: list[Layout] = [()]
    for region, rest in zip(regions, reachable[1:], strict=True):
        used = {len(layout) for layout in layouts}
        wanted = {count for count in range(mines + 1) if any(mines - count - before in rest for before in used)}
        own_ways = list(region.arrangements(wanted))
        layouts = [old + new for old in layouts for new in own_ways if mines - len(old) - len(new) in rest]
    return [old + new for old in layouts for new in itertools.combinations(outside, mines - len(old))]


def best_play(knowledge: Knowledge, cells: Sequence[int], layouts: list[Layout], budget: int) -> tuple[int, int]:
    """The cell to reveal, and in how many layouts perfect play then wins. Raises OutOfWork past the budget."""
    every = (1 << len(layouts)) - 1
    mined = dict.fromkeys(cells, 0)
    for index, layout in enumerate(layouts):
        bit = 1 << index
        for cell in layout:
            mined[cell] |= bit
    described = []
    for cell in cells:
        showing = [every & ~mined[cell]]
        for offset in knowledge.around:
            if near := mined.get(cell + offset):
                showing = [
                    same & ~near | fewer & near for same, fewer in zip([*showing, 0], [0, *showing], strict=True)
                ]
        described.append((cell, every & ~mined[cell], [part for part in showing if part]))
    wins, choice = _Search(budget).best(every, described)
    return max(described, key=lambda each: each[1].bit_count())[0] if choice is None else choice, wins


class _Search:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.known: dict[int, int] = {}

    def best(self, layouts: int, cells: list[Cell]) -> tuple[int, int | None]:
        """A dead cell, which can show only one number, teaches nothing; with only those left, one layout wins."""
        self.budget -= len(cells)
        if self.budget < 0:
            raise OutOfWork
        options = []
        for cell in cells:
            if safe := layouts & cell[1]:
                for part in cell[2]:
                    if shown := safe & part:
                        if shown != safe:
                            if safe == layouts:  # free information
                                return self._total(layouts, cell, cells, 0), cell[0]
                            options.append((safe.bit_count(), cell))
                        break
        options.sort(key=itemgetter(0), reverse=True)
        live = [cell for _, cell in options]
        most, choice = 1, None
        for survivors, cell in options:
            if survivors <= most:
                break
            if (wins := self._total(layouts, cell, live, most)) > most:
                most, choice = wins, cell[0]
        return most, choice

    def _total(self, layouts: int, cell: Cell, cells: list[Cell], to_beat: int) -> int:
        """The wins after revealing a cell; or, once they cannot beat `to_beat`, some number that does not."""
        parts = sorted([shown for part in cell[2] if (shown := layouts & part)], key=int.bit_count, reverse=True)
        total = (layouts & cell[1]).bit_count()
        for part in parts:
            size = part.bit_count()
            if size == 1 or total <= to_beat:
                break
            wins = self.known.get(part)
            if wins is None:
                wins = self.known[part] = self.best(part, cells)[0]
            total -= size - wins
        return total


def closed_regions(knowledge: Knowledge, most: int) -> Iterator[Region]:
    """Regions with a fixed mine count and no unsettled neighbour: nothing outside can ever inform them."""
    for region in knowledge.odds().regions:
        if len(region.counts) == 1 and region.counts[0] <= most:
            own = {cell for box in region.boxes for cell in box}
            if all(own.issuperset(knowledge.neighbours(cell)) for cell in own):
                yield region
