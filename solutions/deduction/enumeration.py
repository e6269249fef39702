"""Too slow on purpose: it tries every way to fill the hidden cells. Each one more doubles the time."""

from itertools import product

from judge import hookimpl


@hookimpl
def deduce(board: list[str], total_mines: int | None) -> list[str]:
    cells = {(row, col): symbol for row, line in enumerate(board) for col, symbol in enumerate(line)}
    flags = {cell for cell in cells if cells[cell] == "F"}
    hidden = [cell for cell in cells if cells[cell] == "#"]
    numbers = [(*cell, int(cells[cell])) for cell in cells if cells[cell].isdigit()]
    steps = list(product((-1, 0, 1), repeat=2))

    always, ever = set(hidden), set()
    for choice in product((False, True), repeat=len(hidden)):
        mines = flags | {cell for cell, is_mine in zip(hidden, choice, strict=True) if is_mine}
        if total_mines in (None, len(mines)) and all(
            sum((row + down, col + right) in mines for down, right in steps) == value for row, col, value in numbers
        ):
            always &= mines
            ever |= mines

    cells.update(dict.fromkeys(always, "M"))
    cells.update(dict.fromkeys(set(hidden) - ever, "S"))
    return ["".join(cells[row, col] for col in range(len(line))) for row, line in enumerate(board)]
