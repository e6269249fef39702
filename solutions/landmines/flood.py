"""Wrong on purpose (WA): a plain flood fill, as if the mines could be seen.

On `--M` it steps east, although the detector beeps that way. It says 2, and the answer is 1.
"""

from judge import hookimpl


@hookimpl
def num_clear(layout: list[str]) -> int:
    unvisited = {(row, col) for row, line in enumerate(layout) for col, cell in enumerate(line) if cell == "-"}
    safe_cells = len(unvisited)
    stack = [(0, 0)]
    while stack:
        row, col = stack.pop()
        if (row, col) in unvisited:
            unvisited.remove((row, col))
            stack += [(row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col)]
    return safe_cells - len(unvisited)
