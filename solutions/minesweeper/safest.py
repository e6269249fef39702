"""Reveals every cell that is certainly safe, and otherwise the one least likely to be a mine."""

from mines.play.knowledge import Knowledge


class MinesweeperBot:
    def __init__(self, rows: int, cols: int, total_mines: int | None) -> None:
        self.knowledge = Knowledge(rows, cols, total_mines)
        self.last: int | None = None

    def next_move(self, board: list[list[str]]) -> tuple[str, int, int]:
        knowledge = self.knowledge
        knowledge.look(board, self.last)
        self.last = next(iter(knowledge.safe)) if knowledge.deduce() else knowledge.safest()
        return "reveal", *knowledge.position(self.last)
