"""Incomplete on purpose: it looks at one number at a time.

On `#####` over `11211` no number settles anything alone, yet together they settle the whole row.
"""

from judge import hookimpl


@hookimpl
def deduce(board: list[str], total_mines: int | None) -> list[str]:
    grid = [list(line) for line in board]
    rows, cols = range(len(board)), range(len(board[0]))

    def around(row: int, col: int) -> list[tuple[int, int]]:
        return [(r, c) for r in rows[max(row - 1, 0) : row + 2] for c in cols[max(col - 1, 0) : col + 2]]

    def touches_hidden(row: int, col: int) -> bool:
        return any("#" in line[max(col - 1, 0) : col + 2] for line in board[max(row - 1, 0) : row + 2])

    to_check = {(row, col) for row in rows for col in cols if board[row][col].isdigit() and touches_hidden(row, col)}
    while to_check:
        row, col = to_check.pop()
        hidden = [(r, c) for r, c in around(row, col) if grid[r][c] == "#"]
        need = int(board[row][col]) - sum(grid[r][c] in "FM" for r, c in around(row, col))
        if need in (0, len(hidden)):
            for r, c in hidden:
                grid[r][c] = "M" if need else "S"
                to_check.update((y, x) for y, x in around(r, c) if board[y][x].isdigit())
    return ["".join(line) for line in grid]
