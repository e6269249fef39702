"""Wrong on purpose (WA): it allows a step whenever the opposite step is allowed.

You may walk back to where you have been, but that never takes you anywhere new. On `--M` the
detector is silent from (0,1) to (0,0), yet you cannot get to (0,1) in the first place.
"""

from judge import hookimpl


def joined_to_next(line: str) -> list[bool]:
    """For each cell, whether the detector is silent from it to the next, or from the next to it."""
    first_mine = line.index("M") if "M" in line else len(line)
    last_mine = line.rfind("M")
    joined = []
    for index in range(len(line) - 1):
        silent_forward = index > last_mine
        silent_backward = index + 1 < first_mine
        joined.append(silent_forward or silent_backward)
    joined.append(False)  # the last cell has no next
    return joined


@hookimpl
def num_clear(layout: list[str]) -> int:
    across = [joined_to_next(row) for row in layout]
    down = [joined_to_next("".join(column)) for column in zip(*layout, strict=True)]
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
        for neighbour, allowed in steps.items():
            if allowed and neighbour not in cleared:
                cleared.add(neighbour)
                stack.append(neighbour)
    return len(cleared)
