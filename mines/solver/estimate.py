"""An estimate for regions too tangled to count, by belief propagation. Its time is linear in their size."""

from collections.abc import Sequence

from .constraints import Constraint

_ROUNDS = 30
_MARGIN = 0.001  # an estimate must never look certain


def hedge(chance: float) -> float:
    return min(max(chance, _MARGIN), 1 - _MARGIN)


def estimate(constraints: Sequence[Constraint], density: float) -> dict[int, float]:
    import numpy as np

    cells = sorted({cell for _, _, own in constraints for cell in own})
    index = {cell: i for i, cell in enumerate(cells)}
    # A row for each of a number's eight places; an empty place points at one extra cell, which is safe.
    members = np.array([[*map(index.get, own), *[len(cells)] * (8 - len(own))] for _, _, own in constraints]).T
    real, numbers = members < len(cells), np.arange(len(constraints))
    needs = np.array([need for _, need, _ in constraints])
    prior = np.log(density / (1 - density))
    said = np.zeros(members.shape)  # the log odds that each number gives each of its cells
    for _ in range(_ROUNDS):
        belief = prior + np.bincount(members.ravel(), said.ravel(), len(cells) + 1)
        mine = real / (1 + np.exp(said - belief[members]))
        # before[i][k]: the chance of k mines in the places before i. after[k]: that those after i make up the rest.
        before = np.zeros((8, 9, len(constraints)))
        before[0, 0] = 1
        for i in range(7):
            before[i + 1] = before[i] * (1 - mine[i])
            before[i + 1, 1:] += before[i, :-1] * mine[i]
        after = np.zeros((10, len(constraints)))
        after[needs, numbers] = 1
        for i in reversed(range(8)):
            if_safe, if_mine = (before[i] * after[:-1]).sum(0), (before[i] * after[1:]).sum(0)
            said[i] = (said[i] + np.log((if_mine + 1e-6) / (if_safe + 1e-6))) / 2
            after[:-1] = after[:-1] * (1 - mine[i]) + after[1:] * mine[i]
        said *= real
    belief = prior + np.bincount(members.ravel(), said.ravel(), len(cells) + 1)
    return dict(zip(cells, map(hedge, (1 / (1 + np.exp(-belief[:-1]))).tolist()), strict=True))
