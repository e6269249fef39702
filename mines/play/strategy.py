"""The champion's choice when no cell is known to be safe. docs/strategy.md gives the reasons."""

import contextlib
from typing import NamedTuple

from ..solver.sweep import Tangled
from . import endgame, fifty_fifty
from .knowledge import Knowledge
from .lookahead import Lookahead
from .scoring import Scorer

TECHNIQUES = frozenset({"endgame", "fifty", "score"})

# Budgets count work and not seconds, so that a game repeats on any machine.
ENDGAME_LAYOUTS = 1000
ENDGAME_WORK = 300_000
LOOKAHEAD_WORK = 60_000

_INTERMEDIATE_CELLS = 16 * 16


class Wins(NamedTuple):
    """With perfect play."""

    layouts_won: int
    layouts: int


class Guess(NamedTuple):
    cell: int
    why: str
    wins: Wins | None = None


def opening(knowledge: Knowledge, first_click: str) -> int:
    """A corner is likeliest to be a zero. If a zero is promised, a little way in opens more."""
    if first_click != "zero":
        depth = 0
    elif knowledge.height * knowledge.width <= _INTERMEDIATE_CELLS:
        depth = 2
    else:
        depth = 3
    middle_row = (knowledge.height - 1) // 2
    middle_col = (knowledge.width - 1) // 2
    return knowledge.cell(min(depth, middle_row), min(depth, middle_col))


def guess(knowledge: Knowledge, techniques: frozenset[str] = TECHNIQUES) -> Guess:
    """`knowledge.deduce()` must have found nothing. Leave out `techniques` to measure what they add."""
    lookahead = Lookahead(knowledge, LOOKAHEAD_WORK)
    scorer = Scorer(lookahead, with_influence="fifty" in techniques)
    choice = None
    if "endgame" in techniques:
        choice = _guess_by_search(knowledge, lookahead.layouts)
    if choice is None and "fifty" in techniques:
        choice = _guess_in_a_fifty_fifty(lookahead, scorer)
    if choice is None and "score" in techniques:
        choice = _guess_by_score(scorer)
    return choice or Guess(knowledge.safest(), "it is the safest cell")


def _guess_by_search(knowledge: Knowledge, layouts: int | None) -> Guess | None:
    region = next(endgame.closed_regions(knowledge, ENDGAME_LAYOUTS), None)
    if region is None:
        return search_to_the_end(knowledge, layouts)
    try:
        best = endgame.best_play(knowledge, region.cells(), list(region.arrangements()), ENDGAME_WORK)
    except endgame.OutOfWork:
        return None
    return Guess(best.cell, "nothing outside its region can help there, and it is the best try inside")


def _guess_in_a_fifty_fifty(lookahead: Lookahead, scorer: Scorer) -> Guess | None:
    if chain := next(fifty_fifty.unavoidable(lookahead.knowledge), None):
        cell = scorer.best(chain) or chain[0]
        return Guess(cell, "it is a 50/50 that nothing can resolve, so it is best had now")
    with contextlib.suppress(Tangled):
        for cell in fifty_fifty.safe_or_fifty(lookahead):
            if not scorer.is_dead(cell):
                return Guess(cell, "it is either safe or in a 50/50 that would have to be guessed anyway")
    return None


def _guess_by_score(scorer: Scorer) -> Guess | None:
    # If all the candidates prove to be dead, others take their place.
    while cells := scorer.candidates():
        if best := scorer.best(cells):
            return Guess(best, "it has the best chance of surviving both this move and the next")
    return None


def search_to_the_end(knowledge: Knowledge, layouts: int | None) -> Guess | None:
    """Perfect play, if few enough layouts are left and the budget holds."""
    if layouts is None or layouts > ENDGAME_LAYOUTS or knowledge.mines_left is None:
        return None
    odds = knowledge.odds()
    outside = knowledge.off_frontier()
    cells = [*knowledge.safe, *odds.risk, *outside]
    all_layouts = endgame.all_layouts(odds.regions, outside, knowledge.mines_left)
    try:
        best = endgame.best_play(knowledge, cells, all_layouts, ENDGAME_WORK)
    except endgame.OutOfWork:
        return None
    return Guess(best.cell, "a search of every way that the game can end finds none better", Wins(best.wins, layouts))
