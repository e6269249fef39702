from collections import deque


def num_clear(layout):
    columns = ["".join(column) for column in zip(*layout, strict=True)]
    across = [((line + "M").find("M"), line.rfind("M")) for line in layout]
    down = [((line + "M").find("M"), line.rfind("M")) for line in columns]
    seen, queue = {(0, 0)}, deque([(0, 0)])
    while queue:
        r, c = queue.popleft()
        for silent, cell in (
            (0 < c < across[r][0], (r, c - 1)),
            (across[r][1] < c < len(columns) - 1, (r, c + 1)),
            (0 < r < down[c][0], (r - 1, c)),
            (down[c][1] < r < len(layout) - 1, (r + 1, c)),
        ):
            if silent and cell not in seen:
                seen.add(cell)
                queue.append(cell)
    return len(seen)
