"""What `judge explain` finds, as plain data. `--json` prints it as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from ..rules.board import KNOWN_SAFE, Board, BoardError
from ..solver.analysis import Analysis, analyse
from ..solver.regions import Region
from .reasons import Reasons

if TYPE_CHECKING:
    from .advice import Advice

DEFAULT_DENSITY = Fraction(1, 5)
MAX_REASONS = 60
MAX_ARRANGEMENTS = 24
MAX_REGIONS = 20
MAX_EXACT_CELLS = 2500  # beyond this, fractions run to thousands of digits

Position = tuple[int, int]
Findings = dict[str, Any]


class Supposition(NamedTuple):
    row: int
    col: int
    is_mine: bool


@dataclass(frozen=True)
class Question:
    total: int | None
    density: Fraction | None
    cells: tuple[Position, ...]
    suppositions: tuple[Supposition, ...]
    arrangements: bool
    fractions: bool

    @property
    def prior(self) -> Fraction | None:
        """The density to count with, if the total is unknown."""
        if self.total is not None:
            return None
        return self.density or DEFAULT_DENSITY


def investigate(rows: list[str], question: Question) -> Findings:
    from .advice import advise  # it needs numpy, and `judge --help` imports this module

    board = Board(rows)
    _check_question(board, question)
    analysis = analyse(rows, question.total, question.prior, fractions=question.fractions)
    if question.suppositions:
        analysis = _analyse_with_suppositions(rows, question)
    reasons = Reasons(analysis)
    certain = reasons.certain_cells()
    advice = advise(analysis, reasons, question.prior)
    deductions = _mark_suppositions(analysis.deductions(), rows, question.suppositions)
    probabilities = analysis.probabilities()
    with_fractions = question.fractions and analysis.exact
    layouts = analysis.layouts if board.text.count("#") <= MAX_EXACT_CELLS else None
    has_reason = set(certain)

    def describe(cell: int) -> dict[str, Any]:
        row, col = board.position(cell)
        return {
            "cell": [row, col],
            "state": deductions[row][col],
            "probability": probabilities[row][col],
            "fraction": str(analysis.fraction(row, col)) if with_fractions else None,
            "reason": reasons.reason_for(cell) if cell in has_reason else None,
        }

    return {
        "board": rows,
        **_premise_fields(question),
        "exact": analysis.exact,
        "layouts": layouts,
        "probabilities": probabilities,
        "fractions": _fractions(analysis) if with_fractions else None,
        "deductions": deductions,
        "off_frontier": {"cells": analysis.odds.outside, "probability": analysis.odds.outside_risk},
        "certain": [describe(cell) for cell in _cells_to_list(certain, reasons, advice)],
        "certain_count": len(certain),
        **_advice_fields(advice, board),
        "safest": describe(advice.safest) if advice else None,
        "cells": [describe(board.cell(row, col)) for row, col in question.cells],
        "regions": _regions(analysis, layouts, with_fractions) if question.arrangements else None,
        "warnings": _warnings(analysis, question),
    }


def _check_question(board: Board, question: Question) -> None:
    supposed_cells = [(row, col) for row, col, _ in question.suppositions]
    for row, col in (*question.cells, *supposed_cells):
        if not (0 <= row < board.height and 0 <= col < board.width):
            hint = f"Rows run from 0 to {board.height - 1}, and columns from 0 to {board.width - 1}."
            raise BoardError(f"({row},{col}) is off the board", hint)
    if question.fractions and board.text.count("#") > MAX_EXACT_CELLS:
        raise BoardError(f"--exact takes at most {MAX_EXACT_CELLS:,} hidden cells", "Leave it out for decimals.")


def _analyse_with_suppositions(rows: list[str], question: Question) -> Analysis:
    """The board must be known to fit without them, since any error is blamed on them."""
    cells = [list(row) for row in rows]
    for row, col, is_mine in question.suppositions:
        is_flagged = cells[row][col] == "F"
        if cells[row][col] == "#":
            cells[row][col] = "F" if is_mine else KNOWN_SAFE
        elif is_flagged != is_mine:
            known = "a mine" if is_flagged else "safe"
            raise BoardError(f"--given cannot hold: ({row},{col}) is {known} already", "Suppose only hidden cells.")
    try:
        return analyse(["".join(row) for row in cells], question.total, question.prior, fractions=question.fractions)
    except BoardError as error:
        raise BoardError(f"--given cannot hold, since then {error}", "Suppose something else.", error.row) from None


def _mark_suppositions(deductions: list[str], rows: list[str], suppositions: Sequence[Supposition]) -> list[str]:
    marks = [list(row) for row in deductions]
    for row, col, is_mine in suppositions:
        if rows[row][col] == "#":
            marks[row][col] = "M" if is_mine else "S"
    return ["".join(row) for row in marks]


def _cells_to_list(certain: list[int], reasons: Reasons, advice: "Advice | None") -> list[int]:
    """The first certain cells, and those that the best move rests on."""
    listed = set(certain[:MAX_REASONS])
    if advice and advice.cell in certain:
        listed.update(reasons.leading_to(advice.cell, MAX_REASONS))
    return [cell for cell in certain if cell in listed]


def _premise_fields(question: Question) -> dict[str, Any]:
    return {
        "total_mines": question.total,
        "density": float(question.prior) if question.prior else None,
        "density_assumed": question.total is None and question.density is None,
        "given": [[row, col, "mine" if is_mine else "safe"] for row, col, is_mine in question.suppositions],
    }


def _advice_fields(advice: "Advice | None", board: Board) -> dict[str, Any]:
    if advice is None:
        return {"best_move": None, "why": None, "win": None}
    win = None
    if advice.win_chance is not None:
        win = {"probability": float(advice.win_chance), "fraction": str(advice.win_chance)}
    return {"best_move": ["reveal", *board.position(advice.cell)], "why": advice.why, "win": win}


def _warnings(analysis: Analysis, question: Question) -> list[str]:
    """What was asked for and cannot be given."""
    warnings = []
    if question.fractions and not analysis.exact:
        warnings.append("--exact gives no fractions here, since the chances are estimates.")
    if question.arrangements and not analysis.exact:
        warnings.append("--arrangements leaves out the regions that are too tangled to count.")
    return warnings


def _fractions(analysis: Analysis) -> list[list[str]]:
    board = analysis.board
    return [[str(analysis.fraction(row, col)) for col in range(board.width)] for row in range(board.height)]


def _regions(analysis: Analysis, layouts: int | None, with_fractions: bool) -> list[dict[str, Any]]:
    odds = analysis.odds

    def positions(cells: list[int]) -> list[list[int]]:
        return [list(analysis.board.position(cell)) for cell in sorted(cells)]

    def describe(mines: list[int], chance: Fraction) -> dict[str, Any]:
        return {
            "mines": positions(mines),
            "layouts": None if layouts is None else int(chance * layouts),
            "probability": float(chance),
            "fraction": str(chance) if with_fractions else None,
        }

    regions: list[dict[str, Any]] = []
    for region, weights, total_weight in zip(odds.regions, odds.weighing.weights, odds.total_weights, strict=True):
        arrangements = []
        for mines in _arrangements_to_list(region):
            chance = Fraction(weights[len(mines) - region.fewest], total_weight)
            arrangements.append(describe(mines, chance))
        regions.append({"cells": positions(region.cells()), "arrangements": arrangements or None})
    return sorted(regions, key=lambda region: region["cells"])


def _arrangements_to_list(region: Region) -> list[list[int]]:
    """Those with the most mines come first. There are none if there would be too many."""
    if sum(region.counts) > MAX_ARRANGEMENTS:
        return []
    arrangements = [sorted(mines) for mines in region.arrangements()]
    return sorted(arrangements, key=lambda mines: (-len(mines), mines))
