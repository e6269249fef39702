"""Too slow on purpose: it tries every way to fill the hidden cells. Each one more doubles the time."""

from collections import defaultdict
from itertools import product

from judge import hookimpl


@hookimpl
def mine_probabilities(board: list[str], total_mines: int | None, density: float | None) -> list[list[float]]:
    cells = {(row, col): symbol for row, line in enumerate(board) for col, symbol in enumerate(line)}
    flags = {cell for cell in cells if cells[cell] == "F"}
    hidden = [cell for cell in cells if cells[cell] == "#"]
    numbers = [(*cell, int(cells[cell])) for cell in cells if cells[cell].isdigit()]
    steps = list(product((-1, 0, 1), repeat=2))

    all_weight, weight_on = 0.0, defaultdict[tuple[int, int], float](float)
    for choice in product((False, True), repeat=len(hidden)):
        mines = flags | {cell for cell, is_mine in zip(hidden, choice, strict=True) if is_mine}
        if total_mines in (None, len(mines)) and all(
            sum((row + down, col + right) in mines for down, right in steps) == value for row, col, value in numbers
        ):
            weight = (density / (1 - density)) ** sum(choice) if density else 1.0
            all_weight += weight
            for cell in mines:
                weight_on[cell] += weight
    return [[weight_on[row, col] / all_weight for col in range(len(line))] for row, line in enumerate(board)]
