"""Scores guesses: the safety of a cell, times the promise of the worlds that it may lead to."""

import numpy as np

from . import features, network
from .arrangements import Ints
from .patterns import INFLUENCE_CREDIT, Patterns, find_patterns
from .view import View
from .worlds import look_ahead

_NETWORK = network.load()
_MAX_CANDIDATES = 12
_DIGITS = 9  # so that rounding errors, which differ between machines, do not choose between equal cells


def best_guess(view: View) -> int | None:
    """None if every cell in view is dead."""
    patterns = find_patterns(view)
    columns = _shortlist(view, patterns)
    if not len(columns):
        return None
    worlds = look_ahead(view, columns)
    promises = _NETWORK.promise(features.describe(view, patterns, worlds))
    mean_promises = np.bincount(worlds.guesses, worlds.chances * promises)[columns]
    scores = np.log(1 - view.risks[columns]) + mean_promises
    best_column = columns[scores.round(_DIGITS).argmax()]
    return int(view.cells[best_column])


def _shortlist(view: View, patterns: Patterns) -> Ints:
    """The live cells that look best without looking ahead. The weights were tuned to keep the network's choice."""
    influences = patterns.influence(patterns.chances, view.listed_risks)
    worths = 1 - view.risks + INFLUENCE_CREDIT * influences + 0.5 * patterns.chances @ patterns.telling
    is_on_frontier = np.arange(len(worths)) < view.frontier_size
    worths *= 1 + 0.24 * 0.7**view.outside_neighbours + 0.05 * is_on_frontier
    columns = np.flatnonzero(~view.is_dead[: view.option_count])
    return columns[np.argsort(-worths[columns].round(_DIGITS), kind="stable")[:_MAX_CANDIDATES]]
