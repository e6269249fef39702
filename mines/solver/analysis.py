"""Everything that a board says about its hidden cells."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from ..rules.board import Board, BoardError
from .constraints import Contradiction, extract, marked
from .counting import Counter, Odds
from .logic import Logic
from .weights import WrongTotal

# Pairs cost more than they save on an ordinary board. On a large one they cut regions apart.
_PAIRS_FROM = 150


def analyse(
    rows: Sequence[str],
    total: int | None = None,
    density: float | Fraction | None = None,
    *,
    counter: Counter | None = None,
    fractions: bool = False,
) -> "Analysis":
    """Flags are trusted, and count toward `total`. With neither it nor `density`, all layouts are alike.

    Pass the same `counter` again to reuse its regions. Raises BoardError if no layout fits.
    """
    board = Board(rows)
    if density is not None and not 0 < density < 1:
        raise BoardError(f"the density is {density}", "It must lie between 0 and 1.")
    try:
        return Analysis(
            board, total, Fraction(str(density or 0.5)) if total is None else _EVEN, counter or Counter(), fractions
        )
    except Contradiction as error:
        raise _unsatisfied(board, error.number) from None


_EVEN = Fraction(1, 2)


class Analysis:
    def __init__(self, board: Board, total: int | None, density: Fraction, counter: Counter, fractions: bool) -> None:
        self.board, self.total = board, total
        constraints, mines, unsettled = extract(board)
        self.mines, self.unsettled = bytearray(mines), bytearray(unsettled)
        if len(constraints) > _PAIRS_FROM:
            logic = Logic(constraints)
            logic.apply_all()
            constraints = logic.constraints()
            for cell in (*logic.mines, *logic.safe):
                self.mines[cell], self.unsettled[cell] = cell in logic.mines, 0
        known = self.mines.count(1)
        regions, self.tangled = counter.count(constraints)
        try:
            left = None if total is None else total - known
            self.odds = Odds(regions, self.tangled, self.unsettled.count(1), left, density, fractions)
        except WrongTotal as error:
            raise _wrong_total(total or 0, known + error.fewest, known + error.most) from None

    @property
    def exact(self) -> bool:
        """False if some region was too tangled, and the probabilities are estimates."""
        return self.odds.exact

    @property
    def layouts(self) -> int | None:
        """How many fit the total. None without one, for an estimate, and on a huge frontier without `fractions`."""
        count = self.odds.weighing.layouts
        return count() if count else None

    def probabilities(self) -> list[list[float]]:
        """0 for a revealed cell, and 1 for a flag."""
        by_kind = (0.0, 1.0, self.odds.off_risk)
        flat = [by_kind[kind] for kind in self._kinds()]
        for cell, chance in self.odds.risk.items():
            flat[cell] = chance
        width = self.board.width
        return [flat[start : start + width] for start in self.board.row_starts()]

    def _kinds(self) -> bytes:
        """For each cell: 0 if safe, 1 if a mine, 2 if it is not settled before counting."""
        both = int.from_bytes(self.mines, "little") + 2 * int.from_bytes(self.unsettled, "little")
        return both.to_bytes(self.board.size, "little")

    def deductions(self) -> list[str]:
        """The rows, with each certain `#` replaced by `M` or `S`."""
        by_kind = "SM" + ("S" if self.odds.off_safe else "M" if self.odds.off_mined else "#")
        flat = [
            by_kind[kind] if seen == "#" else seen for seen, kind in zip(self.board.text, self._kinds(), strict=True)
        ]
        for cells, symbol in (self.odds.risk, "#"), (self.odds.safe, "S"), (self.odds.mined, "M"):
            for cell in cells:
                flat[cell] = symbol
        return self.board.unflatten("".join(flat))

    def off_frontier(self) -> list[int]:
        return [cell for cell in marked(bytes(self.unsettled)) if cell not in self.odds.risk]

    def fraction(self, row: int, col: int) -> Fraction:
        """A cell's probability. It is exact if `exact` is, and `fractions` was asked for."""
        cell = self.board.cell(row, col)
        if not self.unsettled[cell]:
            return Fraction(self.mines[cell])
        if cell in self._frontier_fractions:
            return self._frontier_fractions[cell]
        return Fraction(self.odds.risk[cell]) if cell in self.odds.risk else self._off_fraction

    @cached_property
    def _off_fraction(self) -> Fraction:
        return Fraction(*self.odds.weighing.off_frontier) if self.exact else Fraction(self.odds.off_risk)

    @cached_property
    def _frontier_fractions(self) -> dict[int, Fraction]:
        fractions = {}
        for region, (tallies, total) in zip(self.odds.regions, self.odds.tallies, strict=True):
            for box, tally in zip(region.boxes, tallies, strict=True):
                fractions.update(dict.fromkeys(box, Fraction(tally, total * len(box))))
        return fractions


def _unsatisfied(board: Board, number: int) -> BoardError:
    around = [board.text[number + offset] for offset in board.around]
    value, flags, hidden = int(board.text[number]), around.count("F"), around.count("#")
    if flags > value:
        why = f"touches too many flags: {flags}"
    elif flags + hidden < value:
        why = f"touches too few cells that can be mines: {flags + hidden}"
    else:
        why = "cannot be satisfied along with the numbers near it"
    hint = "Check the numbers and flags there."
    return BoardError(f"no layout fits: {board.describe(number)} {why}", hint, board.position(number)[0])


def _wrong_total(total: int, fewest: int, most: int) -> BoardError:
    if total < fewest:
        why = f"the board needs at least {fewest:,}"
    elif total > most:
        why = f"the board has room for at most {most:,}"
    else:
        why = f"the numbers allow {fewest:,} and {most:,}, but not that"
    return BoardError(f"no layout has a total of {total:,}: {why}", "The total includes flagged mines.")
