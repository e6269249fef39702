"""What a player knows, brought up to date move by move. Flags are ignored: in a game they may be wrong."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..rules.board import Grid
from ..solver.constraints import marked
from ..solver.counting import Counter, Odds
from ..solver.logic import Logic

MOVE_BUDGET = 30_000  # sweep states for one count
_ANY = Fraction(1, 2)
_NOT = b"\1" + bytes(255)
_PRIOR_DENSITY, _PRIOR_CELLS = 0.18, 60


class Knowledge(Grid):
    def __init__(self, height: int, width: int, total: int | None, density: Fraction | None = None) -> None:
        super().__init__(height, width)
        self.total, self.stated_density = total, density
        self.hidden = bytearray(self.flatten(["\1" * width] * height).replace("|", "\0").encode())
        self.unsettled = bytearray(self.hidden)  # hidden, and neither known safe nor a known mine
        self.silent = self.hidden.translate(_NOT)  # the border and known mines, which never show a number
        self.mines_near = bytearray(self.size)
        self.mines_known = 0
        self.safe: dict[int, None] = {}  # known safe, and still hidden
        self.logic = Logic()
        self.counter = Counter(MOVE_BUDGET)
        self._odds: Odds | None = None

    def look(self, board: Sequence[Sequence[str]], start: int | None = None) -> None:
        """Learn from a board. With `start`, only from the area that revealing that cell has opened."""
        hidden, stride, found = self.hidden, self.stride, []
        cells = marked(bytes(hidden)) if start is None else [start]
        for cell in cells:
            if hidden[cell] and (symbol := board[cell // stride - 1][cell % stride - 1]) <= "8" and symbol != "#":
                hidden[cell] = 0
                found.append((cell, int(symbol)))
                if symbol == "0":
                    cells += [cell + offset for offset in self.around if hidden[cell + offset]]
        self.learn(found)

    def learn(self, numbers: Sequence[tuple[int, int]]) -> None:
        """Take in newly revealed cells and their values."""
        logic, unsettled, offsets = self.logic, self.unsettled, self.around
        self._odds = None
        for cell, _ in numbers:
            self.hidden[cell] = 0
            if unsettled[cell]:
                unsettled[cell] = 0
                logic.remove(cell, mine=False)
            else:
                self.safe.pop(cell, None)
        for cell, value in numbers:
            if cells := [cell + offset for offset in offsets if unsettled[cell + offset]]:
                logic.add(cell, value - self.mines_near[cell], cells)

    def settle(self, cells: Iterable[int], mine: bool) -> None:
        self.logic.settle(cells, mine)
        self._absorb()

    def _absorb(self) -> None:
        logic, unsettled, near = self.logic, self.unsettled, self.mines_near
        if logic.mines:
            for cell in logic.mines:
                unsettled[cell], self.silent[cell] = 0, 1
                for offset in self.around:
                    near[cell + offset] += 1
            self.mines_known += len(logic.mines)
            logic.mines.clear()
        if logic.safe:
            for cell in logic.safe:
                unsettled[cell] = 0
            self.safe.update(logic.safe)
            logic.safe.clear()

    def deduce(self, target: int | None = None) -> bool:
        """Reason, cheapest first, until some cell is known to be safe, or `target` is. False if none is."""
        logic, safe = self.logic, self.safe
        while not (safe if target is None else target in safe):
            logic.apply_singles()
            if logic.safe or logic.mines or logic.apply_a_pair():
                self._odds = None
                self._absorb()
            elif not self._count():
                return False
        return True

    def _count(self) -> bool:
        """Settle what only counting can. False if that is nothing."""
        odds = self.odds()
        safe, mined = odds.safe, odds.mined
        if odds.outside and (odds.off_safe or odds.off_mined):
            outside = self.off_frontier()
            safe, mined = (safe + outside, mined) if odds.off_safe else (safe, mined + outside)
        if safe or mined:
            self._odds = None
            self.settle(safe, mine=False)
            self.settle(mined, mine=True)
        return bool(safe or mined)

    @property
    def mines_left(self) -> int | None:
        return None if self.total is None else self.total - self.mines_known

    def odds(self) -> Odds:
        if self._odds is None:
            regions, tangled = self.counter.count(self.logic.constraints())
            self._odds = Odds(regions, tangled, self.unsettled.count(1), self.mines_left, self.density())
        return self._odds

    def density(self) -> Fraction:
        """For when the total is hidden: the share of mines in what has been seen, drawn toward a usual value."""
        if self.total is not None or self.stated_density:
            return self.stated_density or _ANY
        logic = self.logic
        on_frontier = sum(
            sum(logic.need[number] / len(logic.cells[number]) for number in numbers) / len(numbers)
            for numbers in logic.touching.values()
        )
        seen = self.height * self.width - self.unsettled.count(1) + len(logic.touching)
        share = (self.mines_known + on_frontier + _PRIOR_DENSITY * _PRIOR_CELLS) / (seen + _PRIOR_CELLS)
        return Fraction(min(max(round(200 * share), 1), 199), 200)

    def off_frontier(self) -> list[int]:
        return [cell for cell in marked(bytes(self.unsettled)) if cell not in self.logic.touching]

    def neighbours(self, cell: int) -> list[int]:
        """The unsettled cells around a cell."""
        unsettled = self.unsettled
        return [cell + offset for offset in self.around if unsettled[cell + offset]]

    def can_tell(self, cell: int) -> bool:
        """Whether a cell shows, or may come to show, a number."""
        return not self.silent[cell]

    @property
    def untouched(self) -> bool:
        return self.hidden.count(1) == self.height * self.width

    def neighbour_counts(self) -> bytes:
        """For each cell, the unsettled cells in the 3x3 block on it."""
        return self.block_sums(int.from_bytes(self.unsettled, "little")).to_bytes(self.size, "little")

    def safest(self) -> int:
        """The least risky cell; of equals, the one with the fewest unsettled neighbours, which tells most."""
        odds = self.odds()
        least = min([*odds.risk.values(), odds.off_risk if odds.outside else 1]) * (1 + 1e-12)
        cells = [cell for cell, risk in odds.risk.items() if risk <= least]
        if odds.outside and odds.off_risk <= least:
            cells += self.off_frontier()
        return min(sorted(cells), key=self.neighbour_counts().__getitem__)
