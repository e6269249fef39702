"""The strongest bundled bot. docs/strategy.md explains how it guesses; mines/play does the work."""

from judge import hookimpl
from mines.play import strategy
from mines.play.knowledge import Knowledge


class Champion:
    techniques = strategy.TECHNIQUES

    def __init__(self, rows: int, cols: int, total_mines: int | None, first_click: str) -> None:
        self.knowledge = Knowledge(rows, cols, total_mines)
        self.first_click = first_click
        self.last_cell: int | None = None

    def next_move(self, board: list[list[str]]) -> tuple[str, int, int]:
        knowledge = self.knowledge
        knowledge.look(board, self.last_cell)
        if self.last_cell is None and knowledge.untouched:
            cell = strategy.opening(knowledge, self.first_click)
        elif knowledge.deduce():
            cell = next(iter(knowledge.safe))
        else:
            cell = strategy.guess(knowledge, self.techniques).cell
        self.last_cell = cell
        row, col = knowledge.position(cell)
        return "reveal", row, col


@hookimpl
def new_bot(rows: int, cols: int, total_mines: int | None, first_click: str = "safe") -> Champion:
    return Champion(rows, cols, total_mines, first_click)
