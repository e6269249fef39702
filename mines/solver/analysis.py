"""Everything that a board says about its hidden cells."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from ..rules.board import Board, BoardError
from .constraints import Constraint, Contradiction, extract_constraints, nonzero_cells
from .counting import Odds, RegionCounter
from .logic import Logic
from .weights import EVEN_DENSITY, WrongTotal

# Pairs cost more than they save on an ordinary board. On a large one they cut regions apart.
_PAIRS_FROM = 150


def analyse(
    rows: Sequence[str],
    total: int | None = None,
    density: float | Fraction | None = None,
    *,
    counter: RegionCounter | None = None,
    fractions: bool = False,
) -> "Analysis":
    """Flags are trusted, and count toward `total`. With neither it nor `density`, all layouts are alike.

    Pass the same `counter` again to reuse its regions. Raises BoardError if no layout fits.
    """
    board = Board(rows)
    if density is not None and not 0 < density < 1:
        raise BoardError(f"the density is {density}", "It must lie between 0 and 1.")
    prior = EVEN_DENSITY
    if total is None and density is not None:
        prior = Fraction(str(density))  # by way of text, so that 0.2 is exactly 1/5
    try:
        return Analysis(board, total, prior, counter or RegionCounter(), fractions)
    except Contradiction as error:
        raise _unsatisfied_number(board, error.number) from None


class Analysis:
    def __init__(
        self, board: Board, total: int | None, density: Fraction, counter: RegionCounter, fractions: bool
    ) -> None:
        self.board = board
        self.total = total
        constraints, mines, unsettled = extract_constraints(board)
        self.mines = bytearray(mines)
        self.unsettled = bytearray(unsettled)
        if len(constraints) > _PAIRS_FROM:
            constraints = self._settle_by_pairs(constraints)
        mines_known = self.mines.count(1)
        mines_left = None if total is None else total - mines_known
        regions, tangled = counter.count(constraints)
        try:
            self.odds = Odds(regions, tangled, self.unsettled.count(1), mines_left, density, fractions)
        except WrongTotal as error:
            raise _wrong_total(total or 0, mines_known + error.fewest, mines_known + error.most) from None

    def _settle_by_pairs(self, constraints: list[Constraint]) -> list[Constraint]:
        """Returns the constraints that are left."""
        logic = Logic(constraints)
        logic.apply_all()
        for cell in logic.mines:
            self.mines[cell] = 1
            self.unsettled[cell] = 0
        for cell in logic.safe:
            self.unsettled[cell] = 0
        return logic.constraints()

    @property
    def exact(self) -> bool:
        """False if some region was too tangled, and the probabilities are estimates."""
        return self.odds.exact

    @property
    def layouts(self) -> int | None:
        """How many fit the total. None without one, for an estimate, and on a huge frontier without `fractions`."""
        return self.odds.count_layouts()

    def probabilities(self) -> list[list[float]]:
        """0 for a revealed cell, and 1 for a flag."""
        risk_of_state = (0.0, 1.0, self.odds.outside_risk)
        risks = [risk_of_state[state] for state in self._cell_states()]
        for cell, risk in self.odds.risk.items():
            risks[cell] = risk
        width = self.board.width
        return [risks[start : start + width] for start in self.board.row_starts()]

    def _cell_states(self) -> bytes:
        """For each cell: 0 if safe, 1 if a mine, 2 if it is not settled before counting."""
        states = int.from_bytes(self.mines, "little") + 2 * int.from_bytes(self.unsettled, "little")
        return states.to_bytes(self.board.size, "little")

    def deductions(self) -> list[str]:
        """The rows, with each certain `#` replaced by `M` or `S`."""
        mark_of_state = ("S", "M", self._outside_mark())
        marks = [
            mark_of_state[state] if symbol == "#" else symbol
            for symbol, state in zip(self.board.text, self._cell_states(), strict=True)
        ]
        for cell in self.odds.risk:
            marks[cell] = "#"
        for cell in self.odds.safe:
            marks[cell] = "S"
        for cell in self.odds.mined:
            marks[cell] = "M"
        return self.board.unflatten("".join(marks))

    def _outside_mark(self) -> str:
        if self.odds.outside_is_safe:
            return "S"
        if self.odds.outside_is_mined:
            return "M"
        return "#"

    def off_frontier(self) -> list[int]:
        return [cell for cell in nonzero_cells(bytes(self.unsettled)) if cell not in self.odds.risk]

    def fraction(self, row: int, col: int) -> Fraction:
        """A cell's probability. It is exact if `exact` is, and `fractions` was asked for."""
        cell = self.board.cell(row, col)
        if not self.unsettled[cell]:
            return Fraction(self.mines[cell])
        if cell in self._frontier_fractions:
            return self._frontier_fractions[cell]
        if cell in self.odds.risk:  # in a tangled region
            return Fraction(self.odds.risk[cell])
        return self._outside_fraction

    @cached_property
    def _outside_fraction(self) -> Fraction:
        if not self.exact:
            return Fraction(self.odds.outside_risk)
        weighing = self.odds.weighing
        return Fraction(weighing.outside_numerator, weighing.outside_denominator)

    @cached_property
    def _frontier_fractions(self) -> dict[int, Fraction]:
        odds = self.odds
        fractions = {}
        for region, tallies, total_weight in zip(odds.regions, odds.tallies, odds.total_weights, strict=True):
            for box, tally in zip(region.boxes, tallies, strict=True):
                fractions.update(dict.fromkeys(box, Fraction(tally, total_weight * len(box))))
        return fractions


def _unsatisfied_number(board: Board, number: int) -> BoardError:
    neighbours = [board.text[number + offset] for offset in board.neighbour_offsets]
    value = int(board.text[number])
    flags = neighbours.count("F")
    hidden = neighbours.count("#")
    if flags > value:
        why = f"touches too many flags: {flags}"
    elif flags + hidden < value:
        why = f"touches too few cells that can be mines: {flags + hidden}"
    else:
        why = "cannot be satisfied along with the numbers near it"
    row, _ = board.position(number)
    return BoardError(f"no layout fits: {board.describe(number)} {why}", "Check the numbers and flags there.", row)


def _wrong_total(total: int, fewest: int, most: int) -> BoardError:
    if total < fewest:
        why = f"the board needs at least {fewest:,}"
    elif total > most:
        why = f"the board has room for at most {most:,}"
    else:
        why = f"the numbers allow {fewest:,} and {most:,}, but not that"
    return BoardError(f"no layout has a total of {total:,}: {why}", "The total includes flagged mines.")
