"""What the board would look like after a guess: a world for each candidate, and each number that it may show."""

import math
from typing import NamedTuple

import numpy as np

from ..rules.board import MAX_NEIGHBOURS
from .arrangements import Floats, Ints
from .view import View

_NUMBERS = np.arange(MAX_NEIGHBOURS + 1)
_CHOOSE = np.array([[math.comb(size, some) for some in _NUMBERS] for size in _NUMBERS])
LEAST_CHANCE = 0.002  # a rarer world is left out


class Worlds(NamedTuple):
    """Each array has a row for each world."""

    guesses: Ints  # the column of the cell that was guessed
    numbers: Ints  # the mines among its unsettled neighbours
    chances: Floats  # of that number, given that the cell is safe
    row_chances: Floats  # of each of the view's rows
    risks: Floats  # of each cell in view
    far_risks: Floats  # of a cell that is off the frontier, and not next to the guess


def look_ahead(view: View, columns: Ints, least_chance: float = LEAST_CHANCE) -> Worlds:
    joint = _joint_chances(view, columns)
    totals = joint.sum(axis=0)
    chances = totals / np.maximum(totals.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    candidates, numbers = np.nonzero(chances > least_chance)
    row_chances = (joint[:, candidates, numbers] / totals[candidates, numbers]).T
    guesses = columns[candidates]

    frontier_risks = row_chances @ view.mined
    beside_guess = view.adjacent[guesses]
    near_cells = view.outside_neighbours[guesses]
    near_mines = numbers - (frontier_risks * beside_guess[:, : view.frontier_size]).sum(axis=1)
    far_cells = view.outside_size - near_cells - (guesses >= view.frontier_size)
    far_mines = row_chances @ view.spare_mines[view.group_of_row] - near_mines
    near_risks = near_mines / np.maximum(near_cells, 1)
    far_risks = far_mines / np.maximum(far_cells, 1)

    risks = np.where(beside_guess, near_risks[:, None], far_risks[:, None])
    risks[:, : view.frontier_size] = frontier_risks
    risks[np.arange(len(guesses)), guesses] = 0
    kept_chances = chances[candidates, numbers]
    kept_chances /= np.bincount(candidates, kept_chances)[candidates]
    return Worlds(guesses, numbers, kept_chances, row_chances, risks.clip(0, 1), far_risks.clip(0, 1))


def _joint_chances(view: View, columns: Ints) -> Floats:
    """At [row, candidate, number]: the chance of the row, with the candidate safe and showing that number."""
    is_outside = columns >= view.frontier_size
    near_cells = view.outside_neighbours[columns][:, None]
    near_safe = np.maximum(near_cells - _NUMBERS, 0) + is_outside[:, None]
    # At [group, candidate, m]: the chance that m of its neighbours off the frontier are mines.
    by_near_mines = _CHOOSE[near_cells, _NUMBERS] * view.outside_chances[:, _NUMBERS, near_safe]
    # At [group, candidate, f, number]: the same, if f of its neighbours on the frontier are mines.
    needed = _NUMBERS - _NUMBERS[:, None]
    by_number = by_near_mines[:, :, needed] * (needed >= 0)

    frontier_mines = (view.mined @ view.adjacent[columns, : view.frontier_size].T).astype(np.int64)
    safe_chances = np.repeat(view.chances[:, None], len(columns), axis=1)
    safe_chances[:, ~is_outside] *= 1 - view.mined[:, columns[~is_outside]]
    joint: Floats = by_number[view.group_of_row[:, None], np.arange(len(columns)), frontier_mines]
    joint *= safe_chances[:, :, None]
    return joint
