"""The move that the champion would make, and the safest one."""

import math
from dataclasses import dataclass
from fractions import Fraction

from ..play import strategy
from ..play.knowledge import Knowledge
from ..rules.board import KNOWN_SAFE
from ..solver.analysis import Analysis
from .reasons import Reasons


@dataclass(frozen=True)
class Advice:
    cell: int
    why: str
    safest: int  # the same cell, unless another is less likely to be a mine
    win_chance: Fraction | None  # with perfect play, if the search reaches the end


def advise(analysis: Analysis, reasons: Reasons, density: Fraction | None) -> Advice | None:
    """None if there is nothing left to reveal."""
    knowledge = _knowledge(analysis, density)
    if not (knowledge.safe or knowledge.unsettled.count(1)):
        return None
    perfect_play = strategy.endgame_search(knowledge)
    win_chance = None
    if perfect_play and perfect_play.wins:
        win_chance = Fraction(perfect_play.wins.layouts_won, perfect_play.wins.layouts)
    if knowledge.safe:
        choice = _safe_move(reasons)
        return Advice(choice.cell, choice.why, choice.cell, win_chance)
    if knowledge.untouched and not knowledge.mines_known and not perfect_play:
        choice = strategy.Guess(strategy.opening(knowledge, "safe"), "a corner is the likeliest cell to open an area")
    else:
        choice = strategy.guess(knowledge)
    return Advice(choice.cell, choice.why, _safest_near(analysis, choice.cell), win_chance)


def _knowledge(analysis: Analysis, density: Fraction | None) -> Knowledge:
    board = analysis.board
    knowledge = Knowledge(board.height, board.width, analysis.total, density)
    marks = board.flatten(analysis.deductions())
    knowledge.settle([cell for cell, mark in enumerate(marks) if mark in "FM"], mine=True)
    knowledge.settle([cell for cell, mark in enumerate(marks) if mark == "S"], mine=False)
    knowledge.learn([(cell, int(mark)) for cell, mark in enumerate(marks) if mark.isdigit()])
    knowledge.logic.apply_singles()
    return knowledge


def _safe_move(reasons: Reasons) -> strategy.Guess:
    """The safe cell that is the easiest to see, or else one that the user supposed to be safe."""
    for cell in reasons.certain_cells():
        if reasons.marks[cell] == "S":
            return strategy.Guess(cell, f"it is safe, since {reasons.reason_for(cell)}")
    return strategy.Guess(reasons.board.text.index(KNOWN_SAFE), "it is safe, as given")


def _safest_near(analysis: Analysis, advised: int) -> int:
    """Of the cells with the least chance of a mine, the nearest to the advised one, which may be itself."""
    board = analysis.board
    probabilities = analysis.probabilities()
    hidden = [board.position(cell) for cell, symbol in enumerate(board.text) if symbol == "#"]
    least_risk = min(probabilities[row][col] for row, col in hidden)
    safest = [(row, col) for row, col in hidden if math.isclose(probabilities[row][col], least_risk)]
    centre = board.position(advised)
    nearest = min(safest, key=lambda position: math.dist(position, centre))
    return board.cell(*nearest)
