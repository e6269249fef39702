"""Plays as a beginner does: one number at a time, flagging as it goes, and guessing at random when stuck."""

import random

Cell = tuple[int, int]
Move = tuple[str, int, int]


class MinesweeperBot:
    def __init__(self, rows: int, cols: int, total_mines: int | None) -> None:
        self.rows, self.cols = range(rows), range(cols)
        self.guesses = [(row, col) for row in self.rows for col in self.cols]
        random.shuffle(self.guesses)
        self.guesses.append((0, 0))  # a corner is the likeliest cell to open an area
        self.to_check: list[Cell] = []  # cells at or beside a change
        self.seen: set[Cell] = set()

    def around(self, row: int, col: int) -> list[Cell]:
        return [(r, c) for r in self.rows[max(row - 1, 0) : row + 2] for c in self.cols[max(col - 1, 0) : col + 2]]

    def next_move(self, board: list[list[str]]) -> Move:
        action, row, col = self.certain_move(board) or self.guess(board)
        self.to_check += self.around(row, col)
        return action, row, col

    def certain_move(self, board: list[list[str]]) -> Move | None:
        while self.to_check:
            row, col = cell = self.to_check.pop()
            if not board[row][col].isdigit():
                continue
            around = self.around(row, col)
            if board[row][col] == "0" and cell not in self.seen:  # it may have opened an area
                self.seen.add(cell)
                self.to_check += around
            hidden = [(r, c) for r, c in around if board[r][c] == "#"]
            need = int(board[row][col]) - sum(board[r][c] == "F" for r, c in around)
            if hidden and need in (0, len(hidden)):
                return "flag" if need else "reveal", *hidden[0]
        return None

    def guess(self, board: list[list[str]]) -> Move:
        while True:
            row, col = self.guesses.pop()
            if board[row][col] == "#":
                return "reveal", row, col
