"""Which cells of a grid the answer counts."""


def reachable(layout: list[str]) -> list[str]:
    """The rows with `o` for each cell that can be reached, and a space for any other."""
    columns = ["".join(column) for column in zip(*layout, strict=True)]
    mines_in_row = [_outer_mines(row) for row in layout]
    mines_in_column = [_outer_mines(column) for column in columns]
    marks = [[" "] * len(columns) for _ in layout]
    stack = [(0, 0)]
    while stack:
        row, col = stack.pop()
        is_inside = 0 <= row < len(layout) and 0 <= col < len(columns)
        if not is_inside or marks[row][col] == "o":
            continue
        marks[row][col] = "o"
        westmost, eastmost = mines_in_row[row]
        northmost, southmost = mines_in_column[col]
        if col < westmost:
            stack.append((row, col - 1))
        if col > eastmost:
            stack.append((row, col + 1))
        if row < northmost:
            stack.append((row - 1, col))
        if row > southmost:
            stack.append((row + 1, col))
    return ["".join(row) for row in marks]


def _outer_mines(line: str) -> tuple[int, int]:
    """Where the first and last mines are. With none, they are put where they block nothing."""
    if "M" not in line:
        return len(line), -1
    return line.index("M"), line.rindex("M")
