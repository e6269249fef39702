"""An estimate for regions too tangled to count, by belief propagation. Its time is linear in their size.

Each number has eight places for its cells. The arrays have a row for each place, and a column for each number.
"""

from collections.abc import Sequence
from typing import Any

from ..rules.board import MAX_NEIGHBOURS
from .constraints import Constraint

_ROUNDS = 30
_MARGIN = 0.001  # an estimate must never look certain
_SMOOTHING = 1e-6  # keeps a ratio of chances finite

Array = Any  # numpy is slow to import, and most boards never need it


def keep_uncertain(chance: float) -> float:
    return min(max(chance, _MARGIN), 1 - _MARGIN)


def estimate_risks(constraints: Sequence[Constraint], density: float) -> dict[int, float]:
    import numpy as np

    cells = sorted({cell for _, _, neighbours in constraints for cell in neighbours})
    places = np.array(_cell_indexes(constraints, cells)).T
    is_filled = places < len(cells)
    needs = np.array([need for _, need, _ in constraints])
    prior = np.log(density / (1 - density))
    messages = np.zeros(places.shape)  # the log odds that each number gives each of its cells

    def log_odds() -> Array:
        return prior + np.bincount(places.ravel(), messages.ravel(), len(cells) + 1)

    for _ in range(_ROUNDS):
        # A number hears of each cell only what the other numbers say.
        mine_chances = is_filled / (1 + np.exp(messages - log_odds()[places]))
        _update_messages(messages, mine_chances, needs)
        messages *= is_filled
    risks = 1 / (1 + np.exp(-log_odds()[:-1]))
    return dict(zip(cells, map(keep_uncertain, risks.tolist()), strict=True))


def _cell_indexes(constraints: Sequence[Constraint], cells: list[int]) -> list[list[int]]:
    """For each number, where in `cells` its places are. An empty place points at one extra cell, which is safe."""
    index_of = {cell: index for index, cell in enumerate(cells)}
    extra_cell = len(cells)
    indexes = []
    for _, _, neighbours in constraints:
        filled = [index_of[cell] for cell in neighbours]
        indexes.append(filled + [extra_cell] * (MAX_NEIGHBOURS - len(filled)))
    return indexes


def _update_messages(messages: Array, mine_chances: Array, needs: Array) -> None:
    """Move each message halfway to what the number's other places now imply."""
    import numpy as np

    # before[place][k]: the chance of k mines in the earlier places.
    before = np.zeros((MAX_NEIGHBOURS, MAX_NEIGHBOURS + 1, len(needs)))
    before[0, 0] = 1
    for place in range(MAX_NEIGHBOURS - 1):
        before[place + 1] = before[place] * (1 - mine_chances[place])
        before[place + 1, 1:] += before[place, :-1] * mine_chances[place]

    # after[k]: the chance that the later places make up the rest of the need, with k mines so far.
    after = np.zeros((MAX_NEIGHBOURS + 2, len(needs)))
    after[needs, np.arange(len(needs))] = 1
    for place in reversed(range(MAX_NEIGHBOURS)):
        if_safe = (before[place] * after[:-1]).sum(0)
        if_mine = (before[place] * after[1:]).sum(0)
        implied = np.log((if_mine + _SMOOTHING) / (if_safe + _SMOOTHING))
        messages[place] = (messages[place] + implied) / 2
        after[:-1] = after[:-1] * (1 - mine_chances[place]) + after[1:] * mine_chances[place]
