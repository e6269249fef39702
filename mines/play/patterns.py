"""The 50/50s that may yet form: a pair, or a 2x2 block, whose telling cells all turn out to be mines."""

from typing import NamedTuple

import numpy as np

from .arrangements import Bools, Floats, Ints
from .view import View

INFLUENCE_CREDIT = 0.9  # the share of its influence that Hill adds to a cell's safety
_MAX_MISSING = 3  # telling cells that are not yet known to be mines; with more, a pattern is too rare to matter
_PAIR_SHAPES = 4

# Where a shape lists its cells. A pair has one mine and one safe cell, and a block has only four telling cells.
_MINES = slice(0, 2)
_SAFE = slice(2, 4)
_OWN = slice(0, 4)
_TELLING = slice(4, 10)
_UNUSED_BY_PAIR = slice(1, 4, 2)
_UNUSED_BY_BLOCK = slice(8, 10)


class Patterns(NamedTuple):
    """Each is one of the two arrangements of a 50/50. A block has two mines, and is listed once for each."""

    is_block: Bools
    mine: Floats  # at [pattern, column]: 1 for the mine that it is listed for
    own: Floats  # 1 for each cell of the pair or block
    telling: Floats  # 1 for each telling cell that is still unsettled
    by_row: Floats  # at [row, pattern]: its chance, if the frontier is as in that row
    chances: Floats

    def influence(self, chances: Floats, risks: Floats) -> Floats:
        """For each cell, the part of its risk that would have to be taken anyway. Both tables may have many rows."""
        influence: Floats = np.minimum(chances @ self.mine, np.minimum(risks, 1 - risks))
        return influence


def find_patterns(view: View) -> Patterns:
    knowledge = view.knowledge
    is_unsettled = np.array(knowledge.unsettled, dtype=bool)
    is_known_safe = ~is_unsettled & ~np.array(knowledge.numberless, dtype=bool)
    # A step that leaves the array belongs to a shape that does not fit, so any cell will do in its place.
    cells = np.clip(view.cells[: view.option_count, None, None] + _shapes(knowledge.stride), 0, knowledge.size - 1)
    own = cells[:, :, _OWN]
    telling = cells[:, :, _TELLING]
    fits = is_unsettled[own].all(axis=2) & ~is_known_safe[telling].any(axis=2)
    columns, shapes = np.nonzero(fits)
    cells = cells[columns, shapes]
    is_block = shapes >= _PAIR_SHAPES
    # Cell 0 is on the border, and so stands for no cell.
    cells[~is_block, _UNUSED_BY_PAIR] = 0
    cells[is_block, _UNUSED_BY_BLOCK] = 0
    is_likely = is_unsettled[cells[:, _TELLING]].sum(axis=1) <= _MAX_MISSING
    cells = cells[is_likely]

    mine_cells = np.concatenate([cells[:, _MINES], cells[:, _TELLING]], axis=1)
    safe_cells = cells[:, _SAFE]
    frontier_mines = view.indicator(mine_cells)[:, : view.frontier_size]
    frontier_safe = view.indicator(safe_cells)[:, : view.frontier_size]
    mine_counts = frontier_mines.sum(axis=1).astype(np.int64)
    outside_mines = is_unsettled[mine_cells].sum(axis=1) - mine_counts
    outside_safe = is_unsettled[safe_cells].sum(axis=1) - frontier_safe.sum(axis=1).astype(np.int64)
    fits_row = view.mined @ (frontier_mines - frontier_safe).T == mine_counts
    by_row = fits_row * view.outside_chances[:, outside_mines, outside_safe][view.group_of_row]
    return Patterns(
        is_block=is_block[is_likely],
        mine=view.indicator(cells[:, :1]),
        own=view.indicator(cells[:, _OWN]),
        telling=view.indicator(cells[:, _TELLING]),
        by_row=by_row,
        chances=view.chances @ by_row,
    )


def _shapes(down: int) -> Ints:
    """The steps from a mine to each of a shape's cells. Where it has no such cell, it repeats another."""
    shapes = []
    for along, across in (1, down), (-1, down), (down, 1), (-down, 1):
        ends = [end + side for end in (-along, 2 * along) for side in (-across, 0, across)]
        shapes.append([0, 0, along, along, *ends])
    for right, below in (1, down), (1, -down), (-1, down), (-1, -down):
        corners = [col + row for col in (-right, 2 * right) for row in (-below, 2 * below)]
        shapes.append([0, right + below, right, below, *corners, *corners[:2]])
    return np.array(shapes)
