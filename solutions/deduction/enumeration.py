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
def deduce(board: list[str], total_mines: int | None) -> list[str]:
    cells = {(row, col): symbol for row, line in enumerate(board) for col, symbol in enumerate(line)}
    flags = {cell for cell, symbol in cells.items() if symbol == "F"}
    hidden = [cell for cell, symbol in cells.items() if symbol == "#"]
    numbers = {cell: int(symbol) for cell, symbol in cells.items() if symbol.isdigit()}

    always_mined = set(hidden)
    ever_mined: set[Cell] = set()
    for choice in product((False, True), repeat=len(hidden)):
        mines = flags | {cell for cell, is_mine in zip(hidden, choice, strict=True) if is_mine}
        fits_total = total_mines is None or len(mines) == total_mines
        if fits_total and fits_numbers(mines, numbers):
            always_mined &= mines
            ever_mined |= mines

    answer = [list(line) for line in board]
    for row, col in hidden:
        if (row, col) not in ever_mined:
            answer[row][col] = "S"
        elif (row, col) in always_mined:
            answer[row][col] = "M"
    return ["".join(line) for line in answer]
