"""The frontier's arrangements as a table, so that numpy can ask one question of them all at once."""

import functools
import itertools
import math
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..solver.regions import Region
from ..solver.sweep import FINAL_STATE

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

MAX_ROWS = 1000


class Arrangements(NamedTuple):
    mined: Bools  # a row for each arrangement, and a column for each cell
    chances: Floats  # of each row


class _Step(NamedTuple):
    """The ways to fill one box. Each leads from one state of the sweep to another."""

    from_states: Ints
    to_states: Ints
    chances: Floats  # given the state before
    mined: Bools


def list_arrangements(regions: Sequence[Region], density: float) -> Arrangements:
    """Of the regions' cells together, if each is a mine at `density`. Past MAX_ROWS, it gives a sample."""
    states = np.zeros(1, dtype=np.int64)
    chances = np.ones(1)
    mined = np.zeros((1, 0), dtype=bool)
    for region in regions:
        for step in _steps(region, density):
            rows, fillings = np.nonzero(states[:, None] == step.from_states)
            chances = chances[rows] * step.chances[fillings]
            if len(rows) > MAX_ROWS:
                sample = _sample(chances, seed=mined.shape[1])
                rows = rows[sample]
                fillings = fillings[sample]
                chances = np.full(MAX_ROWS, 1 / MAX_ROWS)
            states = step.to_states[fillings]
            mined = np.concatenate([mined[rows], step.mined[fillings]], axis=1)
    return Arrangements(mined, chances)


def _steps(region: Region, density: float) -> list[_Step]:
    """States are renumbered in each layer, so that a region starts and ends in state 0."""
    odds = density / (1 - density)
    steps = []
    weights_after = {FINAL_STATE: 1.0}  # of the ways to finish from each state
    for box, layer in zip(reversed(region.boxes), reversed(region.layers), strict=True):
        index_after = {state: index for index, state in enumerate(weights_after)}
        weights_before: dict[int, float] = {}
        from_states: list[int] = []
        to_states: list[int] = []
        chances: list[float] = []
        fillings: list[tuple[bool, ...]] = []
        for state, moves in layer.items():
            ways = [
                (filling, index_after[next_state], odds**mines * weights_after[next_state])
                for mines, next_state in moves
                if next_state in weights_after
                for filling in _fillings(len(box), mines)
            ]
            if not ways:
                continue
            total = math.fsum([weight for _, _, weight in ways])
            for filling, to_state, weight in ways:
                from_states.append(len(weights_before))
                to_states.append(to_state)
                chances.append(weight / total)
                fillings.append(filling)
            weights_before[state] = total
        steps.append(_Step(np.array(from_states), np.array(to_states), np.array(chances), np.array(fillings)))
        greatest = max(weights_before.values())  # a long region's weights would leave the range of a float
        weights_after = {state: weight / greatest for state, weight in weights_before.items()}
    steps.reverse()
    return steps


@functools.cache
def _fillings(size: int, mines: int) -> list[tuple[bool, ...]]:
    return [tuple(cell in mined for cell in range(size)) for mined in itertools.combinations(range(size), mines)]


def _sample(chances: Floats, seed: int) -> Ints:
    """The indexes of MAX_ROWS rows: one from each equal slice of the total chance."""
    draws = np.frombuffer(random.Random(seed).randbytes(2 * MAX_ROWS), dtype="<u2")
    places = (np.arange(MAX_ROWS) + (draws + 0.5) / 2**16) / MAX_ROWS
    ends = np.cumsum(chances)
    indexes: Ints = np.searchsorted(ends, places * ends[-1])
    return indexes
