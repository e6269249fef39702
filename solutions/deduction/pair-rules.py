"""Incomplete on purpose: it looks at one number, or two that overlap, at a time.

It misses what takes three numbers or more, and all that follows from the total.
"""

from judge import hookimpl
from mines.rules.board import Board
from mines.solver.constraints import extract
from mines.solver.logic import Logic


@hookimpl
def deduce(board: list[str], total_mines: int | None) -> list[str]:
    grid = Board(board)
    logic = Logic(extract(grid, rounds=0).constraints)
    logic.apply_all()
    marked = ("M" if cell in logic.mines else "S" if cell in logic.safe else old for cell, old in enumerate(grid.text))
    return grid.unflatten("".join(marked))
