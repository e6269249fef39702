"""The champion's choice when no cell is known to be safe. docs/strategy.md gives the reasons."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from . import endgame, fifty_fifty, patterns, scoring
from .knowledge import Knowledge
from .view import OutOfSight, View

# Budgets count work and not seconds, so that a game repeats on any machine.
ENDGAME_LAYOUTS = 1000
_WORK_PER_LAYOUT = 300

_INTERMEDIATE_CELLS = 16 * 16


class Wins(NamedTuple):
    """With perfect play."""

    layouts_won: int
    layouts: int


class Guess(NamedTuple):
    cell: int
    why: str
    wins: Wins | None = None


class Position:
    """One in which no cell is known to be safe. It keeps what more than one technique needs."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    @cached_property
    def view(self) -> View | None:
        try:
            return View(self.knowledge)
        except OutOfSight:
            return None

    @cached_property
    def patterns(self) -> patterns.Patterns:
        assert self.view
        return patterns.find_patterns(self.view)


Technique = Callable[[Position], Guess | None]
"""It gives None where it does not apply."""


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


def closed_region(position: Position) -> Guess | None:
    knowledge = position.knowledge
    region = next(endgame.closed_regions(knowledge, ENDGAME_LAYOUTS), None)
    if region is None:
        return None
    search = endgame.Search(knowledge, region.cells(), list(region.arrangements()), ENDGAME_LAYOUTS * _WORK_PER_LAYOUT)
    try:
        best = search.best_play()
    except endgame.OutOfWork:
        return None
    return Guess(best.cell, "nothing outside its region can help there, and it is the best try inside")


def endgame_search(position: Position, max_layouts: int = ENDGAME_LAYOUTS) -> Guess | None:
    """Perfect play, if few enough layouts are left and the budget holds."""
    layouts = position.knowledge.odds().count_layouts()
    if layouts is None or layouts > max_layouts:
        return None
    try:
        best = endgame.search_whole_board(position.knowledge, max_layouts * _WORK_PER_LAYOUT).best_play()
    except endgame.OutOfWork:
        return None
    return Guess(best.cell, "a search of every way that the game can end finds none better", Wins(best.wins, layouts))


def unavoidable_fifty(position: Position) -> Guess | None:
    chain = next(fifty_fifty.unavoidable(position.knowledge), None)
    if chain is None:
        return None
    return Guess(chain[0], "it is a 50/50 that nothing can resolve, so it is best had now")


def safe_or_fifty(position: Position) -> Guess | None:
    if position.view is None:
        return None
    cell = scoring.best_of(position.view, position.patterns, patterns.safe_or_fifty(position.view, position.patterns))
    if cell is None:
        return None
    return Guess(cell, "it is either safe or in a 50/50 that would have to be guessed anyway")


def best_score(position: Position) -> Guess | None:
    if position.view is None:
        return None
    cell = scoring.best_guess(position.view, position.patterns)
    if cell is None:
        return None
    return Guess(cell, "it strikes the best balance between its risk and what it may uncover")


def safest(position: Position) -> Guess:
    return Guess(position.knowledge.safest(), "it is the safest cell")


TECHNIQUES: Sequence[Technique] = (closed_region, endgame_search, unavoidable_fifty, safe_or_fifty, best_score)


def guess(knowledge: Knowledge) -> Guess:
    """`knowledge.deduce()` must have found nothing."""
    position = Position(knowledge)
    for technique in TECHNIQUES:
        if choice := technique(position):
            return choice
    return safest(position)
