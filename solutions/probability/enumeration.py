"""Too slow on purpose: it tries every way to fill the hidden cells. Each one more doubles the time."""

from itertools import product

from judge import hookimpl

Cell = tuple[int, int]
STEPS = list(product((-1, 0, 1), repeat=2))


def fits_numbers(mines: set[Cell], numbers: dict[Cell, int]) -> bool:
    for (row, col), value in numbers.items():
        mines_around = sum((row + down, col + right) in mines for down, right in STEPS)
        if mines_around != value:
            return False
    return True


@hookimpl
def mine_probabilities(board: list[str], total_mines: int | None, density: float | None) -> list[list[float]]:
    cells = {(row, col): symbol for row, line in enumerate(board) for col, symbol in enumerate(line)}
    flags = {cell for cell, symbol in cells.items() if symbol == "F"}
    hidden = [cell for cell, symbol in cells.items() if symbol == "#"]
    numbers = {cell: int(symbol) for cell, symbol in cells.items() if symbol.isdigit()}
    # Under a density, each mine makes a layout so many times as likely. Under a total, all layouts are alike.
    mine_odds = density / (1 - density) if density else 1.0

    total_weight = 0.0
    weight_if_mined = dict.fromkeys(cells, 0.0)
    for choice in product((False, True), repeat=len(hidden)):
        mines = flags | {cell for cell, is_mine in zip(hidden, choice, strict=True) if is_mine}
        fits_total = total_mines is None or len(mines) == total_mines
        if fits_total and fits_numbers(mines, numbers):
            weight = mine_odds ** sum(choice)
            total_weight += weight
            for cell in mines:
                weight_if_mined[cell] += weight
    return [[weight_if_mined[row, col] / total_weight for col in range(len(line))] for row, line in enumerate(board)]
