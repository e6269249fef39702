def num_clear(layout):
    # Only looks east and south.
    last_in_row = [row.rfind("M") for row in layout]
    last_in_column = ["".join(column).rfind("M") for column in zip(*layout, strict=True)]
    cleared = {(0, 0)}
    for r, row in enumerate(layout):
        for c in range(len(row)):
            if (r, c) in cleared and last_in_row[r] < c < len(row) - 1:
                cleared.add((r, c + 1))
            if (r, c) in cleared and last_in_column[c] < r < len(layout) - 1:
                cleared.add((r + 1, c))
    return len(cleared)
