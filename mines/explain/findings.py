"""What `judge explain` finds, as plain data. `--json` prints it as it is."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..rules.board import KNOWN_SAFE, Board, BoardError
from ..solver.analysis import Analysis, analyse
from ..solver.regions import Region
from .advice import Advice, advise
from .reasons import Reasons

DEFAULT_DENSITY = Fraction(1, 5)
MAX_REASONS, MAX_ARRANGEMENTS, MAX_REGIONS = 60, 24, 20
MAX_EXACT_CELLS = 2500  # beyond this, fractions run to thousands of digits
Position = tuple[int, int]


@dataclass(frozen=True)
class Question:
    total: int | None
    density: Fraction | None
    cells: tuple[Position, ...]
    given: tuple[tuple[Position, bool], ...]  # each with whether it is a mine
    arrangements: bool
    fractions: bool


def investigate(rows: list[str], question: Question) -> dict[str, Any]:
    board = Board(rows)
    for position in (*question.cells, *(position for position, _ in question.given)):
        if not (0 <= position[0] < board.height and 0 <= position[1] < board.width):
            hint = f"Rows run from 0 to {board.height - 1}, and columns from 0 to {board.width - 1}."
            raise BoardError("({},{}) is off the board".format(*position), hint)
    if question.fractions and board.text.count("#") > MAX_EXACT_CELLS:
        raise BoardError(f"--exact takes at most {MAX_EXACT_CELLS:,} hidden cells", "Leave it out for decimals.")
    density = None if question.total is not None else question.density or DEFAULT_DENSITY
    analysis = analyse(rows, question.total, density, fractions=question.fractions)
    if question.given:
        analysis = _supposing(analysis, question, density)
    reasons = Reasons(analysis)
    certain = reasons.certain()
    deductions = analysis.deductions()
    for (row, col), is_mine in question.given:
        if rows[row][col] == "#":
            deductions[row] = deductions[row][:col] + "SM"[is_mine] + deductions[row][col + 1 :]
    fractions = question.fractions and analysis.exact
    layouts = analysis.layouts if board.text.count("#") <= MAX_EXACT_CELLS else None
    probabilities = analysis.probabilities()

    def about(cell: int) -> dict[str, Any]:
        row, col = board.position(cell)
        return {
            "cell": [row, col],
            "state": deductions[row][col],
            "probability": probabilities[row][col],
            "fraction": str(analysis.fraction(row, col)) if fractions else None,
            "reason": reasons.of(cell) if cell in settled else None,
        }

    settled = set(certain)
    advice = advise(analysis, reasons, density)
    listed = set(certain[:MAX_REASONS])
    if advice and advice.cell in settled:
        listed.update(reasons.leading_to(advice.cell, MAX_REASONS))
    return {
        "board": rows,
        "total_mines": question.total,
        "density": float(density) if density else None,
        "density_assumed": question.total is None and question.density is None,
        "given": [[*position, "mine" if is_mine else "safe"] for position, is_mine in question.given],
        "exact": analysis.exact,
        "layouts": layouts,
        "probabilities": probabilities,
        "fractions": _fractions(analysis) if fractions else None,
        "deductions": deductions,
        "off_frontier": {"cells": analysis.odds.outside, "probability": analysis.odds.off_risk},
        "certain": [about(cell) for cell in certain if cell in listed],
        "certain_count": len(certain),
        **_advice_fields(advice, board),
        "safest": about(advice.safest) if advice else None,
        "cells": [about(board.cell(*position)) for position in question.cells],
        "regions": _regions(analysis, layouts, fractions) if question.arrangements else None,
        "warnings": _warnings(analysis, question),
    }


def _advice_fields(advice: Advice | None, board: Board) -> dict[str, Any]:
    if advice is None:
        return {"best_move": None, "why": None, "win": None}
    win = None if advice.win is None else {"probability": float(advice.win), "fraction": str(advice.win)}
    return {"best_move": ["reveal", *board.position(advice.cell)], "why": advice.why, "win": win}


def _warnings(analysis: Analysis, question: Question) -> list[str]:
    """What was asked for and cannot be given."""
    warnings = []
    if question.fractions and not analysis.exact:
        warnings.append("--exact gives no fractions here, since the chances are estimates.")
    if question.arrangements and not analysis.exact:
        warnings.append("--arrangements leaves out the regions that are too tangled to count.")
    return warnings


def _supposing(plain: Analysis, question: Question, density: Fraction | None) -> Analysis:
    rows = [list(row) for row in plain.board.rows]
    for (row, col), is_mine in question.given:
        if rows[row][col] == "#":
            rows[row][col] = "F" if is_mine else KNOWN_SAFE
        elif (rows[row][col] == "F") != is_mine:
            known = "a mine" if rows[row][col] == "F" else "safe"
            raise BoardError(f"--given cannot hold: ({row},{col}) is {known} already", "Suppose only hidden cells.")
    try:
        return analyse(["".join(row) for row in rows], question.total, density, fractions=question.fractions)
    except BoardError as error:
        raise BoardError(f"--given cannot hold, since then {error}", "Suppose something else.", error.row) from None


def _fractions(analysis: Analysis) -> list[list[str]]:
    board = analysis.board
    return [[str(analysis.fraction(row, col)) for col in range(board.width)] for row in range(board.height)]


def _regions(analysis: Analysis, layouts: int | None, fractions: bool) -> list[dict[str, Any]]:
    odds, board = analysis.odds, analysis.board
    described = []
    for region, weights, (_, total) in zip(odds.regions, odds.weighing.weights, odds.tallies, strict=True):
        count, listed = sum(region.counts), []
        for mines in _arrangements(region) if count <= MAX_ARRANGEMENTS else ():
            chance = Fraction(weights[len(mines) - region.fewest], total)
            listed.append(
                {
                    "mines": [list(board.position(cell)) for cell in mines],
                    "layouts": None if layouts is None else int(chance * layouts),
                    "probability": float(chance),
                    "fraction": str(chance) if fractions else None,
                }
            )
        cells = sorted(list(board.position(cell)) for box in region.boxes for cell in box)
        described.append({"cells": cells, "arrangements": listed or None})
    return sorted(described, key=lambda region: region["cells"])


def _arrangements(region: Region) -> list[list[int]]:
    return sorted(map(sorted, region.arrangements()), key=lambda mines: (-len(mines), mines))
