"""Incomplete on purpose: it looks at one number, or two that overlap, at a time.

It misses what takes three numbers or more, and all that follows from the total.
"""

from judge import hookimpl
from mines.rules.board import Board
from mines.solver.constraints import extract_constraints
from mines.solver.logic import Logic


@hookimpl
def deduce(board: list[str], total_mines: int | None) -> list[str]:
    grid = Board(board)
    logic = Logic(extract_constraints(grid, rounds=0).constraints)
    logic.apply_all()
    symbols = list(grid.text)
    for cell in logic.safe:
        symbols[cell] = "S"
    for cell in logic.mines:
        symbols[cell] = "M"
    return grid.unflatten("".join(symbols))
