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
    elsewhere = sum(map(sum, chances)) - len(outside) / 2
    for row, col in outside:
        chances[row][col] = density or ((total_mines or 0) - elsewhere) / len(outside)
    return chances
