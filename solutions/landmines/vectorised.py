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
        from_the_east = np.rot90(mines, turns)[:, ::-1]
        beeps = np.logical_or.accumulate(from_the_east, axis=1)[:, ::-1]
        views.append((np.rot90(cleared, turns), ~beeps))

    while True:
        count_before = int(cleared.sum())
        for turned_cleared, silent in views:
            # A view shares its memory with `cleared`, so this changes that too.
            turned_cleared |= np.logical_or.accumulate(turned_cleared & silent, axis=1)
        if cleared.sum() == count_before:
            return count_before
