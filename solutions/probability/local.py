"""Wrong on purpose: each number shares its mines evenly, and a cell takes the largest share offered.

That is right for a number on its own. Numbers that overlap are not independent, so it fails there.
"""

from judge import hookimpl

Cell = tuple[int, int]


def shares_offered(board: list[str], row: int, col: int) -> dict[Cell, float]:
    """The mines that a number still needs, spread evenly over the hidden cells around it."""
    top = max(row - 1, 0)
    left = max(col - 1, 0)
    block = [line[left : col + 2] for line in board[top : row + 2]]
    symbols = "".join(block)
    if "#" not in symbols:
        return {}
    mines_needed = int(board[row][col]) - symbols.count("F")
    share = mines_needed / symbols.count("#")
    shares = {}
    for near_row, line in enumerate(block, start=top):
        for near_col, symbol in enumerate(line, start=left):
            if symbol == "#":
                shares[near_row, near_col] = share
    return shares


@hookimpl
def mine_probabilities(board: list[str], total_mines: int | None, density: float | None) -> list[list[float]]:
    frontier: dict[Cell, float] = {}
    for row, line in enumerate(board):
        for col, symbol in enumerate(line):
            if symbol.isdigit():
                for cell, share in shares_offered(board, row, col).items():
                    frontier[cell] = max(frontier.get(cell, 0), share)

    # The cells that touch no number share the mines that are left.
    symbols = "".join(board)
    mines_left = (total_mines or 0) - symbols.count("F") - sum(frontier.values())
    cells_left = symbols.count("#") - len(frontier)
    chance_of_symbol = {"F": 1.0, "#": density or mines_left / max(1, cells_left)}

    chances = [[chance_of_symbol.get(symbol, 0.0) for symbol in line] for line in board]
    for (row, col), chance in frontier.items():
        chances[row][col] = chance
    return chances
