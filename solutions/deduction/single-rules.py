"""Incomplete on purpose: it looks at one number at a time.

On `#####` over `11211` no number settles anything alone, yet together they settle the whole row.
"""

from judge import hookimpl

Cell = tuple[int, int]


@hookimpl
def deduce(board: list[str], total_mines: int | None) -> list[str]:
    grid = [list(line) for line in board]
    rows = range(len(board))
    cols = range(len(board[0]))

    def block_around(row: int, col: int) -> list[Cell]:
        near_rows = rows[max(row - 1, 0) : row + 2]
        near_cols = cols[max(col - 1, 0) : col + 2]
        return [(near_row, near_col) for near_row in near_rows for near_col in near_cols]

    def numbers_around(row: int, col: int) -> list[Cell]:
        return [(r, c) for r, c in block_around(row, col) if board[r][c].isdigit()]

    def touches_hidden(row: int, col: int) -> bool:
        return any("#" in line[max(col - 1, 0) : col + 2] for line in board[max(row - 1, 0) : row + 2])

    to_check = {(row, col) for row in rows for col in cols if board[row][col].isdigit() and touches_hidden(row, col)}
    while to_check:
        row, col = to_check.pop()
        block = block_around(row, col)
        hidden = [(r, c) for r, c in block if grid[r][c] == "#"]
        known_mines = sum(grid[r][c] in "FM" for r, c in block)
        mines_needed = int(board[row][col]) - known_mines
        if mines_needed == 0:
            mark = "S"
        elif mines_needed == len(hidden):
            mark = "M"
        else:
            continue
        for hidden_row, hidden_col in hidden:
            grid[hidden_row][hidden_col] = mark
            to_check.update(numbers_around(hidden_row, hidden_col))
    return ["".join(line) for line in grid]
