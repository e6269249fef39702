"""Which cells of a grid the answer counts."""


def reachable(layout: list[str]) -> list[str]:
    """The rows with `o` for each cell that can be reached, and a space for any other."""
    columns = ["".join(column) for column in zip(*layout, strict=True)]
    across, down = ([((line + "M").index("M"), line.rfind("M")) for line in lines] for lines in (layout, columns))
    marks, stack = [[" "] * len(columns) for _ in layout], [(0, 0)]
    while stack:
        row, col = stack.pop()
        if 0 <= row < len(layout) and 0 <= col < len(columns) and marks[row][col] == " ":
            marks[row][col] = "o"
            (west, east), (north, south) = across[row], down[col]
            silent = col < west, col > east, row < north, row > south
            steps = (row, col - 1), (row, col + 1), (row - 1, col), (row + 1, col)
            stack += (step for step, allowed in zip(steps, silent, strict=True) if allowed)
    return ["".join(row) for row in marks]
