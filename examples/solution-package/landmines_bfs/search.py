from judge import hookimpl

from .rays import silent_span


@hookimpl
def num_clear(layout: list[str]) -> int:
    rows = [silent_span(row) for row in layout]
    cols = [silent_span("".join(column)) for column in zip(*layout, strict=True)]
    queue = [(0, 0)]
    seen = {(0, 0)}
    for row, col in queue:
        west, east = rows[row]
        north, south = cols[col]
        for allowed, cell in (
            (0 < col < west, (row, col - 1)),
            (east < col < len(cols) - 1, (row, col + 1)),
            (0 < row < north, (row - 1, col)),
            (south < row < len(rows) - 1, (row + 1, col)),
        ):
            if allowed and cell not in seen:
                seen.add(cell)
                queue.append(cell)
    return len(seen)
