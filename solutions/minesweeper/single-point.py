"""Plays as a beginner does: one number at a time, flagging as it goes, and guessing at random when stuck."""

import random

Cell = tuple[int, int]
Move = tuple[str, int, int]
MARKS = {"flag": "F", "reveal": "?"}  # until the referee answers, a cell that is being revealed has no number


class MinesweeperBot:
    def __init__(self, rows: int, cols: int, total_mines: int | None) -> None:
        self.rows = range(rows)
        self.cols = range(cols)
        self.guesses = [(row, col) for row in self.rows for col in self.cols]
        random.shuffle(self.guesses)
        self.guesses.append((0, 0))  # a corner is the likeliest cell to open an area
        self.to_check: set[Cell] = set()  # cells at or beside a change
        self.known_numbers: set[Cell] = set()

    def block_around(self, row: int, col: int) -> list[Cell]:
        near_rows = self.rows[max(row - 1, 0) : row + 2]
        near_cols = self.cols[max(col - 1, 0) : col + 2]
        return [(near_row, near_col) for near_row in near_rows for near_col in near_cols]

    def next_move(self, board: list[list[str]]) -> list[Move]:
        moves = self.certain_moves(board) or [self.guess(board)]
        self.to_check.update((row, col) for _, row, col in moves)
        return moves

    def certain_moves(self, board: list[list[str]]) -> list[Move]:
        """The board is the bot's own copy, so it marks each move there."""
        moves = []
        while self.to_check:
            row, col = self.to_check.pop()
            symbol = board[row][col]
            if not symbol.isdigit():
                continue
            block = self.block_around(row, col)
            if (row, col) not in self.known_numbers:  # it may be part of an area that has just opened
                self.known_numbers.add((row, col))
                self.to_check.update(block)
            symbols = [board[r][c] for r, c in block]
            mines_needed = int(symbol) - symbols.count("F")
            if mines_needed not in (0, symbols.count("#")):
                continue
            action = "flag" if mines_needed else "reveal"
            for r, c in block:
                if board[r][c] == "#":
                    board[r][c] = MARKS[action]
                    moves.append((action, r, c))
                    self.to_check.update(self.block_around(r, c))
        return moves

    def guess(self, board: list[list[str]]) -> Move:
        while True:
            row, col = self.guesses.pop()
            if board[row][col] == "#":
                return "reveal", row, col
