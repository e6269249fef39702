"""What single numbers and overlapping pairs settle, kept up to date as cells become known."""

from collections.abc import Iterable

from .constraints import Constraint, Contradiction

OrderedSet = dict[int, None]


class Logic:
    def __init__(self, constraints: Iterable[Constraint] = ()) -> None:
        self.need: dict[int, int] = {}  # of each number
        self.cells: dict[int, set[int]] = {}  # the unsettled cells around each number
        self.touching: dict[int, list[int]] = {}  # the numbers around each unsettled cell
        self.mines: OrderedSet = {}
        self.safe: OrderedSet = {}
        self.reasons: dict[int, tuple[int, ...]] = {}  # in the order found: the one or two numbers that settled a cell
        self._to_check: list[int] = []
        self._to_pair: OrderedSet = {}
        for number, need, cells in constraints:
            self.add(number, need, cells)

    def add(self, number: int, need: int, cells: Iterable[int]) -> None:
        neighbours = set(cells)
        self.need[number] = need
        self.cells[number] = neighbours
        for cell in neighbours:
            self.touching.setdefault(cell, []).append(number)
        self._to_check.append(number)

    def settle(self, cells: Iterable[int], mine: bool, because: tuple[int, ...] = ()) -> None:
        settled = self.mines if mine else self.safe
        for cell in sorted(cells):
            settled[cell] = None
            self.reasons[cell] = because
            self.remove(cell, mine)

    def remove(self, cell: int, mine: bool) -> None:
        for number in self.touching.pop(cell, ()):
            self.cells[number].remove(cell)
            if mine:
                self.need[number] -= 1
            self._to_check.append(number)

    def apply_singles(self) -> None:
        """Settle the cells of each number that needs none of them, or all."""
        while self._to_check:
            number = self._to_check.pop()
            cells = self.cells.get(number)
            if cells is None:
                continue
            need = self.need[number]
            if 0 < need < len(cells):
                self._to_pair[number] = None
                continue
            if need not in (0, len(cells)):
                raise Contradiction(number)
            if cells:
                self.settle(cells, mine=need > 0, because=(number,))
            del self.cells[number]
            del self.need[number]

    def apply_a_pair(self) -> bool:
        """Settle what one pair of numbers can, if any can. Singles must have been applied.

        The greater of a pair is the number that needs more. If the cells that only it touches just make up
        the difference, they are mines, and those that only the lesser touches are safe.
        """
        need = self.need
        cells_of = self.cells
        touching = self.touching
        while self._to_pair:
            number, _ = self._to_pair.popitem()
            overlapping = {other for cell in cells_of.get(number, ()) for other in touching[cell]}
            for other in overlapping:
                greater = number
                lesser = other
                if need[greater] < need[lesser]:
                    greater, lesser = lesser, greater
                only_greater = cells_of[greater] - cells_of[lesser]
                only_lesser = cells_of[lesser] - cells_of[greater]
                difference = need[greater] - need[lesser]
                if difference == 0 and not only_lesser:
                    greater, lesser = lesser, greater
                    only_greater, only_lesser = only_lesser, only_greater
                if difference == len(only_greater) and (only_greater or only_lesser):
                    self.settle(only_greater, mine=True, because=(greater, lesser))
                    self.settle(only_lesser, mine=False, because=(greater, lesser))
                    self._to_pair[number] = None
                    return True
        return False

    def apply_all(self) -> None:
        self.apply_singles()
        while self.apply_a_pair():
            self.apply_singles()

    def constraints(self) -> list[Constraint]:
        return [(number, self.need[number], tuple(sorted(cells))) for number, cells in sorted(self.cells.items())]
