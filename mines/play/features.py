"""What the network is told about each world. After any change here, train it again: see docs/strategy.md.

The constants only shape the features. The network learns what each feature is worth.
"""

import math

import numpy as np

from .arrangements import Floats
from .outlook import Outlook, safe_log
from .patterns import INFLUENCE_CREDIT, Patterns
from .view import View
from .worlds import Worlds

_EXPERT_CELLS = 480  # no board in the training has more
_EVEN = 0.5  # a next move is never counted as worse than the toss of a coin
_SHARPNESS = 25

Features = dict[str, Floats]


def describe(view: View, patterns: Patterns, worlds: Worlds) -> Floats:
    """A row for each world, and a column for each feature."""
    outlook = Outlook(view, patterns, worlds)
    of_position = _of_the_position(view, patterns)
    of_cell = _of_each_cell(view, patterns, outlook)
    of_world = _gains(outlook) | _next_move(outlook)
    of_change = _what_is_left(patterns, outlook)
    columns = [
        *[np.full(len(worlds.guesses), value) for value in of_position.values()],
        *[values[worlds.guesses] for values in of_cell.values()],
        *[values[1:] for values in of_world.values()],
        *[values[1:] - values[0] for values in of_change.values()],
        *_of_the_number(view, worlds, outlook).values(),
    ]
    return np.array(columns).T


def _least_live_risk(view: View) -> float:
    return float(view.listed_risks[~view.is_dead].min(initial=_EVEN))


def _of_the_position(view: View, patterns: Patterns) -> dict[str, float]:
    return {
        "unsettled cells": math.log(min(view.knowledge.unsettled.count(1), _EXPERT_CELLS)),
        "frontier cells": math.log1p(view.frontier_size),
        "density": view.far_risk if view.outside_size else float(view.listed_risks.mean()),
        "least risk": _least_live_risk(view),
        "50/50s to come": float(patterns.chances.sum()),
    }


def _of_each_cell(view: View, patterns: Patterns, outlook: Outlook) -> Features:
    """A world gets those of the cell that was guessed."""
    return {
        "extra risk": view.listed_risks - _least_live_risk(view),
        "risk that is unavoidable": outlook.influences[0] / np.maximum(outlook.safeties[0], 0.01),
        "in a block": (patterns.chances * patterns.is_block) @ patterns.mine,
        "tells a 50/50 apart": patterns.chances @ patterns.telling,
        "off the frontier": outlook.outside[0],
        "neighbours": outlook.uncertain_neighbours[0],
        "zero chance": outlook.zero_chances[0],
    }


def _gains(outlook: Outlook) -> Features:
    """A safe cell is worth more if its number is likely to settle further cells."""
    gained = outlook.live_gained
    newly_touched = (outlook.gained @ outlook.view.adjacent > 0) * outlook.outside
    return {
        "safe cells": outlook.is_clear.sum(axis=1),
        "mines": outlook.is_mine.sum(axis=1),
        "two live safe cells": gained.sum(axis=1) >= 2,
        "some zero": 1 - (1 - gained * outlook.zero_chances).prod(axis=1),
        "some telling number": 1 - (1 - gained * 0.7 * _fading(outlook.outside_neighbours, 0.75)).prod(axis=1),
        "safe cells that reach outside": np.log1p((gained * (outlook.outside_neighbours > 0)).sum(axis=1)),
        "cells that join the frontier": np.log1p(newly_touched.sum(axis=1)),
    }


def _next_move(outlook: Outlook) -> Features:
    guess_safeties = outlook.safeties * outlook.live_uncertain
    move_safeties = guess_safeties + outlook.live_gained
    second_move, best_move = np.maximum(np.sort(move_safeties)[:, -2:], _EVEN).T
    worths = guess_safeties + INFLUENCE_CREDIT * outlook.influences * outlook.live_uncertain
    is_stuck = ~outlook.live_gained.any(axis=1)
    return {
        "Hill's blend of the two safest moves": (4 * best_move + second_move) / 5,
        "second safest guess": np.maximum(np.sort(guess_safeties)[:, -2], _EVEN),
        "choice of moves": _soft_maximum(move_safeties),
        "choice of guesses": _soft_maximum(worths),
        "cost of a forced guess": is_stuck * (1 - worths.max(axis=1, initial=_EVEN)),
        "best guess for a zero": (worths * (0.8 + 0.2 * outlook.zero_chances)).max(axis=1, initial=0.4),
        "best guess for a telling number": (
            (worths * (0.85 + 0.15 * _fading(outlook.outside_neighbours, 0.75))).max(axis=1, initial=0.4)
        ),
    }


def _what_is_left(patterns: Patterns, outlook: Outlook) -> Features:
    """A world gets the amount by which each differs from the position as it is."""
    doubts = outlook.risks * outlook.safeties
    entropies = -outlook.risks * safe_log(outlook.risks) - outlook.safeties * outlook.log_safeties
    return {
        "entropy": entropies.sum(axis=1),
        "doubt that nothing outside can lift": (doubts * (outlook.outside_neighbours == 0)).sum(axis=1),
        "doubt with few neighbours": (doubts * _fading(outlook.uncertain_neighbours, 0.6)).sum(axis=1),
        "50/50s": outlook.pattern_chances.sum(axis=1),
        "blocks": outlook.pattern_chances @ patterns.is_block,
        "likeliest 50/50": outlook.pattern_chances.max(axis=1, initial=0),
    }


def _of_the_number(view: View, worlds: Worlds, outlook: Outlook) -> Features:
    def mean_for_the_guess(values: Floats) -> Floats:
        means: Floats = np.bincount(worlds.guesses, values * worlds.chances)[worlds.guesses].astype(float)
        return means

    mines_moved_outside = ((worlds.far_risks - view.far_risk) * min(view.outside_size, _EXPERT_CELLS)).clip(-5, 5)
    return {
        "is zero": worlds.numbers == 0,
        "mines moved outside": mines_moved_outside,
        "mean mines moved outside": mean_for_the_guess(mines_moved_outside),
        "chance of progress": mean_for_the_guess(outlook.live_gained[1:].any(axis=1)),
    }


def _fading(counts: Floats, factor: float) -> Floats:
    """`factor ** counts`, but quicker."""
    powers: Floats = np.exp(counts * math.log(factor))
    return powers


def _soft_maximum(safeties: Floats) -> Floats:
    """Of each row. It is a little greater where several cells are nearly as good as the best."""
    maxima: Floats = np.log(np.exp(_SHARPNESS * (safeties - 1)).sum(axis=1) + 1e-5) / _SHARPNESS
    return maxima
