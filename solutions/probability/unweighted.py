"""Wrong on purpose: it takes all of a region's arrangements to be equally likely.

They are not, if they differ in their number of mines: each leaves the other mines a different
number of ways to lie. Counting with neither a total nor a density makes exactly this mistake.
"""

from judge import hookimpl
from mines.solver.analysis import analyse


@hookimpl
def mine_probabilities(board: list[str], total_mines: int | None, density: float | None) -> list[list[float]]:
    analysis = analyse(board)
    chances = analysis.probabilities()
    outside = [analysis.board.position(cell) for cell in analysis.off_frontier()]
    # That count gives each cell off the frontier a chance of a half. They get the mines that are left instead.
    mines_elsewhere = sum(map(sum, chances)) - len(outside) / 2
    mines_outside = (total_mines or 0) - mines_elsewhere
    for row, col in outside:
        chances[row][col] = density or mines_outside / len(outside)
    return chances
