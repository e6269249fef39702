"""What single numbers and overlapping pairs settle, kept up to date as cells become known."""

from collections.abc import Iterable

from .constraints import Constraint, Contradiction


class Logic:
    def __init__(self, constraints: Iterable[Constraint] = ()) -> None:
        self.need: dict[int, int] = {}
        self.cells: dict[int, set[int]] = {}
        self.touching: dict[int, list[int]] = {}
        self.mines: dict[int, None] = {}
        self.safe: dict[int, None] = {}
        self.reasons: dict[int, tuple[int, ...]] = {}  # in the order found: the one or two numbers that settled a cell
        self._changed: list[int] = []
        self._unpaired: dict[int, None] = {}
        for constraint in constraints:
            self.add(*constraint)

    def add(self, number: int, need: int, cells: Iterable[int]) -> None:
        self.need[number] = need
        self.cells[number] = own = set(cells)
        for cell in own:
            self.touching.setdefault(cell, []).append(number)
        self._changed.append(number)

    def settle(self, cells: Iterable[int], mine: bool, because: tuple[int, ...] = ()) -> None:
        found = self.mines if mine else self.safe
        for cell in sorted(cells):
            found[cell], self.reasons[cell] = None, because
            self.remove(cell, mine)

    def remove(self, cell: int, mine: bool) -> None:
        for number in self.touching.pop(cell, ()):
            self.cells[number].remove(cell)
            self.need[number] -= mine
            self._changed.append(number)

    def apply_singles(self) -> None:
        while self._changed:
            number = self._changed.pop()
            cells = self.cells.get(number)
            if cells is None:
                continue
            need = self.need[number]
            if 0 < need < len(cells):
                self._unpaired[number] = None
                continue
            if need not in (0, len(cells)):
                raise Contradiction(number)
            if cells:
                self.settle(cells, need > 0, (number,))
            del self.cells[number], self.need[number]

    def apply_a_pair(self) -> bool:
        """Settle what one pair of numbers can, if any can. Singles must have been applied."""
        need, cells_of, touching = self.need, self.cells, self.touching
        while self._unpaired:
            one, _ = self._unpaired.popitem()
            for other in {number for cell in cells_of.get(one, ()) for number in touching[cell]}:
                more, fewer = (one, other) if need[one] >= need[other] else (other, one)
                # If its own cells only just make up the difference, they are mines and the other's are safe.
                own, others = cells_of[more] - cells_of[fewer], cells_of[fewer] - cells_of[more]
                if need[more] == need[fewer] and not others:
                    more, fewer, own, others = fewer, more, others, own
                if need[more] - need[fewer] == len(own) and (own or others):
                    self.settle(own, True, (more, fewer))
                    self.settle(others, False, (more, fewer))
                    self._unpaired[one] = None
                    return True
        return False

    def apply_all(self) -> None:
        self.apply_singles()
        while self.apply_a_pair():
            self.apply_singles()

    def constraints(self) -> list[Constraint]:
        return [(number, self.need[number], tuple(sorted(cells))) for number, cells in sorted(self.cells.items())]
