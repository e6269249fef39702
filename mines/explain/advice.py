"""The move that the champion would make."""

from fractions import Fraction
from typing import Any

from ..play import strategy
from ..play.knowledge import Knowledge
from ..rules.board import KNOWN_SAFE
from ..solver.analysis import Analysis


def advise(analysis: Analysis, safe: list[int], density: Fraction | None) -> dict[str, Any]:
    """`safe` are the cells known to be safe, the easiest to see first."""
    board = analysis.board
    knowledge = Knowledge(board.height, board.width, analysis.total, density)
    marks = board.flatten(analysis.deductions())
    knowledge.settle([cell for cell, mark in enumerate(marks) if mark in "FM"], mine=True)
    knowledge.settle([cell for cell, mark in enumerate(marks) if mark == "S"], mine=False)
    knowledge.learn([(cell, int(mark)) for cell, mark in enumerate(marks) if mark.isdigit()])
    knowledge.logic.apply_singles()
    supposed = [cell for cell, symbol in enumerate(board.text) if symbol == KNOWN_SAFE]
    if not (knowledge.safe or knowledge.unsettled.count(1)):
        return {"best_move": None, "why": None, "win": None}
    count = knowledge.odds().weighing.layouts
    perfect = strategy.search_to_the_end(knowledge, count() if count else None)
    if knowledge.safe:
        choice = strategy.Guess((safe or supposed)[0], "it is safe")
    elif knowledge.untouched and not (perfect or knowledge.mines_known):
        choice = strategy.Guess(strategy.opening(knowledge, "safe"), "a corner is the likeliest cell to open an area")
    else:
        choice = strategy.guess(knowledge)
    win = Fraction(*perfect.wins) if perfect and perfect.wins else None
    return {
        "best_move": ["reveal", *board.position(choice.cell)],
        "why": choice.why,
        "win": win and {"probability": float(win), "fraction": str(win)},
    }
