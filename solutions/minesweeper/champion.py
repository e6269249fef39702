"""The strongest bundled bot. docs/strategy.md explains how it guesses; mines/play does the work."""

from judge import hookimpl
from mines.play import strategy
from mines.play.knowledge import Knowledge


class Champion:
    techniques = strategy.TECHNIQUES

    def __init__(self, rows: int, cols: int, total_mines: int | None, first_click: str) -> None:
        self.knowledge, self.first_click = Knowledge(rows, cols, total_mines), first_click
        self.last: int | None = None

    def next_move(self, board: list[list[str]]) -> tuple[str, int, int]:
        knowledge = self.knowledge
        knowledge.look(board, self.last)
        if self.last is None and knowledge.untouched:
            self.last = strategy.opening(knowledge, self.first_click)
        elif knowledge.deduce():
            self.last = next(iter(knowledge.safe))
        else:
            self.last = strategy.guess(knowledge, self.techniques).cell
        return "reveal", *knowledge.position(self.last)


@hookimpl
def new_bot(rows: int, cols: int, total_mines: int | None, first_click: str = "safe") -> Champion:
    return Champion(rows, cols, total_mines, first_click)
