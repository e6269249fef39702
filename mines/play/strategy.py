"""The champion's choice when no cell is known to be safe. docs/strategy.md gives the reasons."""

import contextlib
from typing import NamedTuple

from ..solver.sweep import Tangled
from . import endgame, fifty
from .knowledge import Knowledge
from .lookahead import Lookahead
from .scoring import Scorer

# Budgets count work and not seconds, so that a game repeats on any machine.
ENDGAME_LAYOUTS, ENDGAME_WORK, LOOKAHEAD_WORK = 1000, 300_000, 60_000
TECHNIQUES = frozenset({"endgame", "fifty", "score"})


class Guess(NamedTuple):
    cell: int
    why: str
    wins: tuple[int, int] | None = None  # with perfect play: the layouts won, and all layouts


def opening(knowledge: Knowledge, first_click: str) -> int:
    """A corner is likeliest to be a zero. If a zero is promised, a little way in opens more."""
    depth = 0 if first_click != "zero" else 3 if knowledge.height * knowledge.width > 256 else 2
    return knowledge.cell(min(depth, (knowledge.height - 1) // 2), min(depth, (knowledge.width - 1) // 2))


def guess(knowledge: Knowledge, techniques: frozenset[str] = TECHNIQUES) -> Guess:
    """`knowledge.deduce()` must have found nothing. Leave out `techniques` to measure what they add."""
    lookahead = Lookahead(knowledge, LOOKAHEAD_WORK)
    if "endgame" in techniques:
        with contextlib.suppress(endgame.OutOfWork):
            for region in endgame.closed_regions(knowledge, ENDGAME_LAYOUTS):
                cells, layouts = [cell for box in region.boxes for cell in box], list(region.arrangements())
                cell, _ = endgame.best_play(knowledge, cells, layouts, ENDGAME_WORK)
                return Guess(cell, "nothing outside its region can help there, and it is the best try inside")
            if solved := search_to_the_end(knowledge, lookahead.layouts):
                return solved
    scorer = Scorer(lookahead, with_influence="fifty" in techniques)
    if "fifty" in techniques:
        for chain in fifty.unavoidable(knowledge):
            return Guess(
                scorer.best(chain) or chain[0], "it is a 50/50 that nothing can resolve, so it is best had now"
            )
        with contextlib.suppress(Tangled):
            for cell in fifty.safe_or_fifty(lookahead):
                if not scorer.is_dead(cell):
                    return Guess(cell, "it is either safe or in a 50/50 that would have to be guessed anyway")
    while "score" in techniques and (cells := scorer.candidates()):
        if best := scorer.best(cells):
            return Guess(best, "it has the best chance of surviving both this move and the next")
    return Guess(knowledge.safest(), "it is the safest cell")


def search_to_the_end(knowledge: Knowledge, layouts: int | None) -> Guess | None:
    """Perfect play, if few enough layouts are left and the budget holds."""
    if layouts is None or layouts > ENDGAME_LAYOUTS or knowledge.mines_left is None:
        return None
    odds, outside = knowledge.odds(), knowledge.off_frontier()
    listed = endgame.all_layouts(odds.regions, outside, knowledge.mines_left)
    try:
        cell, wins = endgame.best_play(knowledge, [*knowledge.safe, *odds.risk, *outside], listed, ENDGAME_WORK)
    except endgame.OutOfWork:
        return None
    return Guess(cell, "a search of every way that the game can end finds none better", (wins, layouts))
