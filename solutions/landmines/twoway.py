"""Wrong on purpose (WA): it allows a step whenever the opposite step is allowed.

You may walk back to where you have been, but that never takes you anywhere new. On `--M` the
detector is silent from (0,1) to (0,0), yet you cannot get to (0,1) in the first place.
"""

from judge import hookimpl


def joined(line: str) -> list[bool]:
    """For each cell, whether the detector is silent from it to the next, or from the next to it."""
    first, last = (line + "M").index("M"), line.rfind("M")
    return [i + 1 < first or last < i < len(line) - 1 for i in range(len(line))]


@hookimpl
def num_clear(layout: list[str]) -> int:
    across = [joined(row) for row in layout]
    down = [joined("".join(column)) for column in zip(*layout, strict=True)]
    cleared = {(0, 0)}
    stack = [(0, 0)]
    while stack:
        row, col = stack.pop()
        # Index -1 is a line's last cell, which is joined to nothing.
        steps = {
            (row, col + 1): across[row][col],
            (row, col - 1): across[row][col - 1],
            (row + 1, col): down[col][row],
            (row - 1, col): down[col][row - 1],
        }
        new = [cell for cell, allowed in steps.items() if allowed and cell not in cleared]
        cleared.update(new)
        stack += new
    return len(cleared)
