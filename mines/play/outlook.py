"""What a player would see in each world: the cells that are certain there, and those that are worth a guess."""

import numpy as np

from .arrangements import Floats
from .patterns import Patterns
from .view import View
from .worlds import Worlds

_CERTAIN = 1e-9


class Outlook:
    """Each table has a column for each cell in view. Row 0 is the position as it is, and the worlds follow it."""

    def __init__(self, view: View, patterns: Patterns, worlds: Worlds) -> None:
        self.view = view
        self.risks = np.vstack([view.listed_risks, worlds.risks])
        self.far_risks = np.append(view.far_risk, worlds.far_risks)[:, None]
        self.safeties = 1 - self.risks
        self.is_clear = self.risks < _CERTAIN
        self.is_mine = self.safeties < _CERTAIN
        self.uncertain = (~self.is_clear & ~self.is_mine).astype(float)
        self.gained = self.is_clear.astype(float)  # safe, and still to be revealed
        self.gained[np.arange(1, len(self.risks)), worlds.guesses] = 0
        self._count_neighbours(worlds)

        is_live = (self.uncertain_neighbours > 0) & ~view.is_dead
        self.live_gained = self.gained * is_live
        self.live_uncertain = self.uncertain * is_live

        # A pattern is no danger once one of its cells is safe, or one of those that would tell it apart.
        can_form = self.is_clear @ (patterns.own + patterns.telling).T == 0
        self.pattern_chances = can_form * np.vstack([patterns.chances, worlds.row_chances @ patterns.by_row])
        self.influences = patterns.influence(self.pattern_chances, self.risks)

    def _count_neighbours(self, worlds: Worlds) -> None:
        view = self.view
        out_of_view = view.neighbour_counts - view.adjacent.sum(axis=1)
        far_neighbours = out_of_view * ((self.far_risks > _CERTAIN) & (self.far_risks < 1 - _CERTAIN))
        self.uncertain_neighbours: Floats = self.uncertain @ view.adjacent + far_neighbours

        self.outside = self.uncertain.copy()  # the cells that no number touches
        self.outside[:, : view.frontier_size] = 0
        self.outside[1:] *= 1 - view.adjacent[worlds.guesses]
        self.outside_neighbours: Floats = self.outside @ view.adjacent + far_neighbours

        # The chance that a cell has no further mine beside it, as if its neighbours were independent.
        self.log_safeties = safe_log(self.safeties)
        log_near = (self.log_safeties * self.uncertain) @ view.adjacent
        self.zero_chances: Floats = np.exp(log_near + out_of_view * safe_log(1 - self.far_risks))


def safe_log(chances: Floats) -> Floats:
    logs: Floats = np.log(np.maximum(chances, _CERTAIN))
    return logs
