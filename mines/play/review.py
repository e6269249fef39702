"""Follows a game with the exact engine, to count its guesses and to say why it was lost."""

from ..rules.game import Game
from . import fifty_fifty
from .knowledge import RISK_TOLERANCE, Knowledge


class Review:
    def __init__(self, game: Game, total: int | None) -> None:
        self.game = game
        self.knowledge = Knowledge(game.height, game.width, total)
        self.guesses = 0
        self.unread: list[int] = []  # opened cells, which are learnt together once a move needs them

    def before_reveal(self, cell: int) -> int | None:
        """If the reveal is a needless guess, returns a cell that is known to be safe."""
        knowledge = self.knowledge
        is_first_reveal = self.game.mines is None
        if is_first_reveal:
            if self.game.rules.first_click == "unsafe":  # otherwise the rules make it safe
                self.guesses += 1
            return None
        if cell in knowledge.safe:
            return None
        seen = self.game.field.seen
        knowledge.learn([(opened, int(seen[opened])) for opened in self.unread])
        self.unread.clear()
        if knowledge.deduce(cell):
            return None
        self.guesses += 1
        return min(knowledge.safe, default=None)

    def after_reveal(self, opened: list[int]) -> None:
        self.unread += opened

    def cause_of_loss(self, cell: int) -> str:
        """Why revealing this mine lost the game. `before_reveal` has found all that was certain."""
        knowledge = self.knowledge
        if not knowledge.unsettled[cell]:
            return "a certain mine"
        if knowledge.safe:
            return "a guess while a safe cell existed"
        if "0" not in self.game.field.seen:
            return "the opening"
        odds = knowledge.odds()
        if odds.count_layouts() == 2 or any(cell in chain for chain in fifty_fifty.unavoidable(knowledge)):
            return "an unavoidable 50/50"
        least_risk = odds.risk_of(knowledge.safest())
        if odds.risk_of(cell) <= least_risk + RISK_TOLERANCE:
            return "the safest guess failed"
        return "a riskier guess than needed"
