"""Plays as a beginner does: one number at a time, flagging as it goes, and guessing at random when stuck."""

import random

Cell = tuple[int, int]
Move = tuple[str, int, int]


class MinesweeperBot:
    def __init__(self, rows: int, cols: int, total_mines: int | None) -> None:
        self.rows = range(rows)
        self.cols = range(cols)
        self.guesses = [(row, col) for row in self.rows for col in self.cols]
        random.shuffle(self.guesses)
        self.guesses.append((0, 0))  # a corner is the likeliest cell to open an area
        self.to_check: list[Cell] = []  # cells at or beside a change
        self.known_zeros: set[Cell] = set()

    def block_around(self, row: int, col: int) -> list[Cell]:
        near_rows = self.rows[max(row - 1, 0) : row + 2]
        near_cols = self.cols[max(col - 1, 0) : col + 2]
        return [(near_row, near_col) for near_row in near_rows for near_col in near_cols]

    def next_move(self, board: list[list[str]]) -> Move:
        action, row, col = self.certain_move(board) or self.guess(board)
        self.to_check += self.block_around(row, col)
        return action, row, col

    def certain_move(self, board: list[list[str]]) -> Move | None:
        while self.to_check:
            row, col = self.to_check.pop()
            symbol = board[row][col]
            if not symbol.isdigit():
                continue
            block = self.block_around(row, col)
            if symbol == "0" and (row, col) not in self.known_zeros:  # it may have opened an area
                self.known_zeros.add((row, col))
                self.to_check += block
            hidden = [(r, c) for r, c in block if board[r][c] == "#"]
            if not hidden:
                continue
            flags = sum(board[r][c] == "F" for r, c in block)
            mines_needed = int(symbol) - flags
            if mines_needed == 0:
                return "reveal", *hidden[0]
            if mines_needed == len(hidden):
                return "flag", *hidden[0]
        return None

    def guess(self, board: list[list[str]]) -> Move:
        while True:
            row, col = self.guesses.pop()
            if board[row][col] == "#":
                return "reveal", row, col
