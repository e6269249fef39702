from collections import deque


def num_clear(layout):
    columns = ["".join(column) for column in zip(*layout, strict=True)]
    in_row = [((line + "M").find("M"), line.rfind("M")) for line in layout]
    in_col = [((line + "M").find("M"), line.rfind("M")) for line in columns]
    known, todo = {(0, 0)}, deque([(0, 0)])
    while todo:
        r, c = todo.popleft()
        for silent, cell in (
            (0 < c < in_row[r][0], (r, c - 1)),
            (in_row[r][1] < c < len(columns) - 1, (r, c + 1)),
            (0 < r < in_col[c][0], (r - 1, c)),
            (in_col[c][1] < r < len(layout) - 1, (r + 1, c)),
        ):
            if silent and cell not in known:
                known.add(cell)
                todo.append(cell)
    return len(known)
