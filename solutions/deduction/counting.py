"""The reference: count the layouts. A cell is certain if none of them, or all of them, put a mine on it.

The work is done in mines/solver; docs/counting.md explains it.
"""

from judge import hookimpl
from mines.solver.analysis import analyse


@hookimpl
def deduce(board: list[str], total_mines: int | None) -> list[str]:
    analysis = analyse(board, total_mines)
    if not analysis.exact:
        raise ValueError("the board is too tangled to count, and an estimate is no answer")
    return analysis.deductions()
