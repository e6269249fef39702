"""Wrong on purpose: each number shares its mines evenly, and a cell takes the largest share offered.

That is right for a number on its own. Numbers that overlap are not independent, so it fails there.
"""

from judge import hookimpl


@hookimpl
def mine_probabilities(board: list[str], total_mines: int | None, density: float | None) -> list[list[float]]:
    chance: dict[tuple[int, int], float] = {}
    for row, line in enumerate(board):
        for col, symbol in enumerate(line):
            if symbol.isdigit():
                top, left = max(row - 1, 0), max(col - 1, 0)
                block = [other[left : col + 2] for other in board[top : row + 2]]
                near = "".join(block)
                for at in (at for at, seen in enumerate(near) if seen == "#") if "#" in near else ():
                    cell = top + at // len(block[0]), left + at % len(block[0])
                    chance[cell] = max(chance.get(cell, 0), (int(symbol) - near.count("F")) / near.count("#"))

    text = "".join(board)
    left_over = (total_mines or 0) - text.count("F") - sum(chance.values())
    usual = {"F": 1.0, "#": density or left_over / max(1, text.count("#") - len(chance))}
    return [
        [chance.get((r, c), usual.get(symbol, 0.0)) for c, symbol in enumerate(line)] for r, line in enumerate(board)
    ]
