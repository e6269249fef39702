"""Reveals every cell that is certainly safe, and otherwise the one least likely to be a mine."""

from mines.play.knowledge import Knowledge


class MinesweeperBot:
    def __init__(self, rows: int, cols: int, total_mines: int | None) -> None:
        self.knowledge = Knowledge(rows, cols, total_mines)
        self.last_cell: int | None = None

    def next_move(self, board: list[list[str]]) -> tuple[str, int, int]:
        knowledge = self.knowledge
        knowledge.look(board, self.last_cell)
        has_safe_cell = knowledge.deduce()
        cell = next(iter(knowledge.safe)) if has_safe_cell else knowledge.safest()
        self.last_cell = cell
        row, col = knowledge.position(cell)
        return "reveal", row, col
