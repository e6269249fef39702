"""Too slow on purpose (TLE): it looks along every ray from every cell.

The answers are right, but one row of 50,000 cells takes over two billion looks.
"""

from judge import hookimpl

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


@hookimpl
def num_clear(layout: list[str]) -> int:
    def inside(row: int, col: int) -> bool:
        return 0 <= row < len(layout) and 0 <= col < len(layout[0])

    def beeps(row: int, col: int, down: int, right: int) -> bool:
        while inside(row, col):
            if layout[row][col] == "M":
                return True
            row, col = row + down, col + right
        return False

    cleared = {(0, 0)}
    stack = [(0, 0)]
    while stack:
        row, col = stack.pop()
        for down, right in DIRECTIONS:
            neighbour = (row + down, col + right)
            if not beeps(row, col, down, right) and inside(*neighbour) and neighbour not in cleared:
                cleared.add(neighbour)
                stack.append(neighbour)
    return len(cleared)
