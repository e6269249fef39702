"""The reference: for each cell, the share of the layouts that put a mine on it.

The work is done in mines/solver; docs/counting.md explains it.
"""

from judge import hookimpl
from mines.solver.analysis import analyse


@hookimpl
def mine_probabilities(board: list[str], total_mines: int | None, density: float | None) -> list[list[float]]:
    analysis = analyse(board, total_mines, density)
    if not analysis.exact:
        raise ValueError("the board is too tangled to count, and an estimate is no answer")
    return analysis.probabilities()
