"""The champion's choice when no cell is known to be safe. docs/strategy.md gives the reasons."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import endgame, fifty_fifty, scoring
from .knowledge import Knowledge
from .view import OutOfSight, View

# Budgets count work and not seconds, so that a game repeats on any machine.
ENDGAME_LAYOUTS = 1000
_ENDGAME_BUDGET = 300_000

_INTERMEDIATE_CELLS = 16 * 16


class Wins(NamedTuple):
    """With perfect play."""

    layouts_won: int
    layouts: int


class Guess(NamedTuple):
    cell: int
    why: str
    wins: Wins | None = None


Technique = Callable[[Knowledge], Guess | None]
"""For when no cell is known to be safe. It gives None where it does not apply."""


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


def closed_region(knowledge: Knowledge) -> Guess | None:
    region = next(endgame.closed_regions(knowledge, ENDGAME_LAYOUTS), None)
    if region is None:
        return None
    search = endgame.Search(knowledge, region.cells(), list(region.arrangements()), _ENDGAME_BUDGET)
    try:
        best = search.best_play()
    except endgame.OutOfWork:
        return None
    return Guess(best.cell, "nothing outside its region can help there, and it is the best try inside")


def endgame_search(knowledge: Knowledge) -> Guess | None:
    """Perfect play, if few enough layouts are left and the budget holds."""
    layouts = knowledge.odds().count_layouts()
    if layouts is None or layouts > ENDGAME_LAYOUTS:
        return None
    try:
        best = endgame.search_whole_board(knowledge, _ENDGAME_BUDGET).best_play()
    except endgame.OutOfWork:
        return None
    return Guess(best.cell, "a search of every way that the game can end finds none better", Wins(best.wins, layouts))


def unavoidable_fifty(knowledge: Knowledge) -> Guess | None:
    chain = next(fifty_fifty.unavoidable(knowledge), None)
    if chain is None:
        return None
    return Guess(chain[0], "it is a 50/50 that nothing can resolve, so it is best had now")


def best_score(knowledge: Knowledge) -> Guess | None:
    try:
        cell = scoring.best_guess(View(knowledge))
    except OutOfSight:
        return None
    if cell is None:
        return None
    return Guess(cell, "it strikes the best balance between its risk and what it may uncover")


TECHNIQUES: Sequence[Technique] = (closed_region, endgame_search, unavoidable_fifty, best_score)


def guess(knowledge: Knowledge, techniques: Sequence[Technique] = TECHNIQUES) -> Guess:
    """`knowledge.deduce()` must have found nothing."""
    for technique in techniques:
        if choice := technique(knowledge):
            return choice
    return Guess(knowledge.safest(), "it is the safest cell")
