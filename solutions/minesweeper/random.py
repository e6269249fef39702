"""The baseline: reveals hidden cells at random."""

import random


class MinesweeperBot:
    def __init__(self, rows: int, cols: int, total_mines: int | None) -> None:
        self.cells = [(row, col) for row in range(rows) for col in range(cols)]
        random.shuffle(self.cells)

    def next_move(self, board: list[list[str]]) -> tuple[str, int, int]:
        while True:
            row, col = self.cells.pop()
            if board[row][col] == "#":
                return "reveal", row, col
