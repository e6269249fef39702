"""Why each certain cell is certain."""

from collections.abc import Sequence
from functools import cached_property

from ..solver.analysis import Analysis, analyse
from ..solver.constraints import Constraint, Contradiction, extract_constraints
from ..solver.counting import count_region
from ..solver.logic import Logic
from ..solver.sweep import Tangled, plan_regions

_MAX_NUMBERS_TRIED = 64
_MAX_NUMBERS_NAMED = 6
_PROOF_BUDGET = 5000  # sweep states, to test whether some numbers settle a cell


class Reasons:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.board = analysis.board
        self.marks = self.board.flatten(analysis.deductions())
        self.logic = Logic(extract_constraints(self.board, rounds=0).constraints)
        self.logic.apply_all()

    def certain_cells(self) -> list[int]:
        """Those that rules settle, in the order that they follow from one another, and then the rest."""
        all_certain = [cell for cell, mark in enumerate(self.marks) if mark in "MS" and self.board.text[cell] == "#"]
        return list(dict.fromkeys([*self.logic.reasons, *all_certain]))

    def reason_for(self, cell: int) -> str:
        if cell in self.logic.reasons:
            return self._reason_by_rule(cell)
        if self._needs_total(cell):
            return self._reason_by_total(cell)
        return f"no other way fits {self._name_numbers(self._fewest_numbers(cell))}"

    def leading_to(self, cell: int, limit: int) -> list[int]:
        """A certain cell and the earlier ones that its reason rests on, the nearest first."""
        order = {certain: index for index, certain in enumerate(self.certain_cells())}
        offsets = self.board.neighbour_offsets
        chain = [cell]
        for later in chain:  # which grows as earlier cells are found
            neighbours = {number + offset for number in self._numbers_behind(later) for offset in offsets}
            earlier = {other for other in neighbours if other in self.logic.reasons and order[other] < order[later]}
            chain += sorted(earlier.difference(chain))
            if len(chain) >= limit:
                break
        return chain[:limit]

    def _numbers_behind(self, cell: int) -> Sequence[int]:
        if cell in self.logic.reasons:
            return self.logic.reasons[cell]
        if self._needs_total(cell):
            return self.logic.touching.get(cell, ())
        return self._fewest_numbers(cell)

    def _needs_total(self, cell: int) -> bool:
        return self._marks_without_total[cell] == "#"

    @cached_property
    def _marks_without_total(self) -> str:
        if self.analysis.total is None:
            return self.marks
        return self.board.flatten(analyse(self.board.rows).deductions())

    def _reason_by_rule(self, cell: int) -> str:
        is_mine = cell in self.logic.mines
        names = [self.board.describe(number) for number in self.logic.reasons[cell]]
        if len(names) == 1:
            [name] = names
            return f"{name} needs all the cells it has left" if is_mine else f"{name} has all its mines"
        greater, lesser = names
        if is_mine:
            return f"{greater} cannot get enough from the cells it shares with {lesser}"
        return f"{lesser} gets all it needs from the cells it shares with {greater}"

    def _reason_by_total(self, cell: int) -> str:
        total = f"the total of {self.analysis.total:,}"
        if numbers := self.logic.touching.get(cell):
            return f"no other way fits {self._name_numbers(numbers)}, the other numbers and {total}"
        if self.marks[cell] == "S":
            return f"the flags and numbers account for {total}"
        return f"{total} needs every cell that no number touches"

    def _fewest_numbers(self, cell: int) -> list[int]:
        """Numbers that settle a cell between them, and of which none can be spared."""
        numbers = list(self.logic.touching[cell])
        for number in numbers:  # which grows, nearest first
            numbers += sorted(self._overlapping(number).difference(numbers))
            if len(numbers) > _MAX_NUMBERS_TRIED:
                return numbers
        farthest_first = numbers[::-1]
        for number in farthest_first:
            others = [other for other in numbers if other != number]
            if self._settles(others, cell):
                numbers = others
        return sorted(numbers)

    def _overlapping(self, number: int) -> set[int]:
        return {other for cell in self.logic.cells[number] for other in self.logic.touching[cell]}

    def _settles(self, numbers: list[int], cell: int) -> bool:
        """Whether these numbers rule out the opposite of what the cell is."""
        opposite_mines = 1 if self.marks[cell] == "S" else 0
        constraints: list[Constraint] = [(cell, opposite_mines, (cell,))]
        constraints += [(number, self.logic.need[number], tuple(self.logic.cells[number])) for number in numbers]
        try:
            count_region(plan_regions(constraints)[0], _PROOF_BUDGET)
        except Contradiction:
            return True
        except Tangled:
            pass
        return False

    def _name_numbers(self, numbers: Sequence[int]) -> str:
        names = [self.board.describe(number) for number in numbers[:_MAX_NUMBERS_NAMED]]
        if len(numbers) > _MAX_NUMBERS_NAMED:
            names.append("the numbers that they overlap")
        *others, last = names
        return f"{', '.join(others)} and {last}" if others else last
