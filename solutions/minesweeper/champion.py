"""The strongest bundled bot. docs/strategy.md explains how it guesses; mines/play does the work."""

from judge import hookimpl
from mines.play import strategy
from mines.play.knowledge import Knowledge


class Champion:
    def __init__(self, rows: int, cols: int, total_mines: int | None, first_click: str) -> None:
        self.knowledge = Knowledge(rows, cols, total_mines)
        self.first_click = first_click
        self.last_cells: list[int] = []

    def next_move(self, board: list[list[str]]) -> list[tuple[str, int, int]]:
        knowledge = self.knowledge
        knowledge.look(board, self.last_cells)
        if not self.last_cells and knowledge.untouched:
            self.last_cells = [strategy.opening(knowledge, self.first_click)]
        elif knowledge.deduce():
            self.last_cells = list(knowledge.safe)
        else:
            self.last_cells = [strategy.guess(knowledge).cell]
        return [("reveal", *knowledge.position(cell)) for cell in self.last_cells]


@hookimpl
def new_bot(rows: int, cols: int, total_mines: int | None, first_click: str = "safe") -> Champion:
    return Champion(rows, cols, total_mines, first_click)
