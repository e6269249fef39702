"""Why each certain cell is certain."""

from collections.abc import Sequence

from ..solver.analysis import Analysis, analyse
from ..solver.constraints import Constraint, Contradiction, extract
from ..solver.counting import count_region
from ..solver.logic import Logic
from ..solver.sweep import Tangled, plan_regions

_NUMBERS_TRIED, _NUMBERS_NAMED = 64, 6


class Reasons:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.board = analysis, analysis.board
        self.marks = self.board.flatten(analysis.deductions())
        self.logic = Logic(extract(self.board, rounds=0).constraints)
        self.logic.apply_all()
        self._without_total: str | None = None

    def certain(self) -> list[int]:
        """Those that rules settle, in the order that they follow from one another, and then the rest."""
        rest = (cell for cell, mark in enumerate(self.marks) if mark in "MS" and self.board.text[cell] == "#")
        return list(dict.fromkeys([*self.logic.reasons, *rest]))

    def of(self, cell: int) -> str:
        if cell in self.logic.reasons:
            return self._by_rule(cell)
        if self._needs_total(cell):
            return self._by_total(cell)
        return f"no other way fits {self._list(self._fewest_numbers(cell))}"

    def leading_to(self, cell: int, most: int) -> list[int]:
        """A certain cell and the earlier ones that its reason rests on, the nearest first."""
        order = {settled: index for index, settled in enumerate(self.certain())}
        chain = [cell]
        for later in chain:
            neighbours = {number + offset for number in self._numbers_behind(later) for offset in self.board.around}
            earlier = {other for other in neighbours if other in self.logic.reasons and order[other] < order[later]}
            chain += sorted(earlier.difference(chain))
            if len(chain) >= most:
                break
        return chain[:most]

    def _numbers_behind(self, cell: int) -> Sequence[int]:
        if cell in self.logic.reasons:
            return self.logic.reasons[cell]
        if self._needs_total(cell):
            return self.logic.touching.get(cell, ())
        return self._fewest_numbers(cell)

    def _needs_total(self, cell: int) -> bool:
        if self._without_total is None:
            plain = self.analysis if self.analysis.total is None else analyse(self.board.rows)
            self._without_total = self.board.flatten(plain.deductions())
        return self._without_total[cell] == "#"

    def _by_rule(self, cell: int) -> str:
        numbers, is_mine = self.logic.reasons[cell], cell in self.logic.mines
        named = [self.board.describe(number) for number in numbers]
        if len(numbers) == 1:
            return f"{named[0]} " + ("needs all the cells it has left" if is_mine else "has all its mines")
        if is_mine:
            return f"{named[0]} cannot get enough from the cells it shares with {named[1]}"
        return f"{named[1]} gets all it needs from the cells it shares with {named[0]}"

    def _by_total(self, cell: int) -> str:
        total = f"the total of {self.analysis.total:,}"
        if numbers := self.logic.touching.get(cell):
            return f"no other way fits {self._list(numbers)}, the other numbers and {total}"
        if self.marks[cell] == "S":
            return f"the flags and numbers account for {total}"
        return f"{total} needs every cell that no number touches"

    def _fewest_numbers(self, cell: int) -> list[int]:
        """Numbers that settle a cell between them, and of which none can be spared."""
        logic, nearest = self.logic, list(self.logic.touching[cell])
        for number in nearest:
            nearest += sorted({n for other in logic.cells[number] for n in logic.touching[other]}.difference(nearest))
            if len(nearest) > _NUMBERS_TRIED:
                return nearest
        for number in nearest[::-1]:
            if self._settles([other for other in nearest if other != number], cell):
                nearest.remove(number)
        return sorted(nearest)

    def _settles(self, numbers: list[int], cell: int) -> bool:
        """Whether these numbers rule out the opposite of what the cell is."""
        supposed = self.marks[cell] == "S"
        constraints: list[Constraint] = [(cell, supposed, (cell,))]
        constraints += [(number, self.logic.need[number], tuple(self.logic.cells[number])) for number in numbers]
        try:
            count_region(plan_regions(constraints)[0], budget=5000)
        except Contradiction:
            return True
        except Tangled:
            pass
        return False

    def _list(self, numbers: Sequence[int]) -> str:
        names = [self.board.describe(number) for number in numbers[:_NUMBERS_NAMED]]
        if len(numbers) > _NUMBERS_NAMED:
            names.append("the numbers that they overlap")
        return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
