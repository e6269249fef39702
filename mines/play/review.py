"""Follows a game with the exact engine, to count its guesses and to say why it was lost."""

from ..rules.game import Game
from . import fifty
from .knowledge import Knowledge


class Review:
    def __init__(self, game: Game, total: int | None) -> None:
        self.game, self.knowledge = game, Knowledge(game.height, game.width, total)
        self.guesses = 0
        self.opened_an_area = False

    def before(self, cell: int) -> int | None:
        """A cell is about to be revealed. If that is a needless guess, returns a cell that is known to be safe."""
        knowledge = self.knowledge
        if self.game.mines is None:
            self.guesses += self.game.rules.first_click == "unsafe"  # otherwise the rules make it safe
        elif cell not in knowledge.safe and not knowledge.deduce(cell):
            self.guesses += 1
            return min(knowledge.safe, default=None)
        return None

    def after(self, opened: list[int]) -> None:
        seen = self.game.field.seen
        self.opened_an_area = self.opened_an_area or any(seen[cell] == "0" for cell in opened)
        self.knowledge.learn([(cell, int(seen[cell])) for cell in opened])

    def loss(self, cell: int) -> str:
        """Why revealing this mine lost the game. `before` has found all that was certain."""
        knowledge = self.knowledge
        if not knowledge.unsettled[cell]:
            return "a certain mine"
        if knowledge.safe:
            return "a guess while a safe cell existed"
        if not self.opened_an_area:
            return "the opening"
        odds = knowledge.odds()
        two_ways = odds.weighing.layouts is not None and odds.weighing.layouts() == 2
        if two_ways or any(cell in chain for chain in fifty.unavoidable(knowledge)):
            return "an unavoidable 50/50"
        risk, least = (odds.risk.get(each, odds.off_risk) for each in (cell, knowledge.safest()))
        return "the safest guess failed" if risk <= least + 1e-9 else "a riskier guess than needed"
