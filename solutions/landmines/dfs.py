"""The reference: a depth-first search that takes time in proportion to the number of cells.

You may step east exactly when the last mine in your row is behind you, and likewise in the other
directions. So find the first and last mine of each row and column once, and every step is one test.
"""

from judge import hookimpl


def outer_mines(line: str) -> tuple[int, int]:
    """Where the first and last mines are. With none, they are put where they block nothing."""
    if "M" not in line:
        return len(line), -1
    return line.index("M"), line.rindex("M")


@hookimpl
def num_clear(layout: list[str]) -> int:
    rows = len(layout)
    cols = len(layout[0])
    mines_in_row = [outer_mines(row) for row in layout]
    mines_in_column = [outer_mines("".join(column)) for column in zip(*layout, strict=True)]

    visited = [False] * (rows * cols)
    stack = [0]  # the cell (row, col) is the number row * cols + col
    while stack:
        cell = stack.pop()
        if visited[cell]:
            continue
        visited[cell] = True
        row, col = divmod(cell, cols)
        westmost, eastmost = mines_in_row[row]
        northmost, southmost = mines_in_column[col]
        if 0 < col < westmost:
            stack.append(cell - 1)
        if eastmost < col < cols - 1:
            stack.append(cell + 1)
        if 0 < row < northmost:
            stack.append(cell - cols)
        if southmost < row < rows - 1:
            stack.append(cell + cols)
    return sum(visited)
