"""With numpy: clear whole rays at once, in each direction in turn, until nothing changes.

A round follows at least one more turn of the walk, and a walk that must keep turning uses up a row
or a column each time. So the rounds are bounded by the shorter side: at most a few hundred.
"""

import numpy as np

from judge import hookimpl


@hookimpl
def num_clear(layout: list[str]) -> int:
    cells = np.frombuffer("".join(layout).encode(), dtype=np.uint8)
    mines = (cells == ord("M")).reshape(len(layout), -1)
    cleared = np.zeros_like(mines)
    cleared[0, 0] = True

    # Four turned views of the same grid, so that "east" stands for every direction.
    views = []
    for turns in range(4):
        beeps = np.logical_or.accumulate(np.rot90(mines, turns)[:, ::-1], axis=1)[:, ::-1]
        views.append((np.rot90(cleared, turns), ~beeps))

    count = 0
    while count < (count := int(cleared.sum())):
        for view, silent in views:
            view |= np.logical_or.accumulate(view & silent, axis=1)
    return count
