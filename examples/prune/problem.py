"""A tree is its level order here: the values row by row, with None for each missing child."""

import math
from collections import deque

from judge import hookimpl


def bushy(random, nodes):
    level_order = []
    ranges = deque([(1, nodes)])  # the values of each subtree that is still to be made
    while ranges:
        first, last = ranges.popleft()
        value = random.randint(first, last) if first <= last else None
        level_order.append(value)
        if value is not None:
            ranges += [(first, value - 1), (value + 1, last)]
    low = random.randint(1, nodes)
    return {"root": level_order, "low": low, "high": random.randint(low, nodes)}


def chain(random, nodes):
    level_order = [item for value in range(1, nodes + 1) for item in (value, None)]
    return {"root": level_order, "low": random.randint(1, 1 + nodes // 10), "high": nodes}


@hookimpl
def judge_generators():
    return {"bushy": bushy, "chain": chain}


@hookimpl
def judge_validate(arguments):
    assert arguments["low"] <= arguments["high"], "low must not be above high"
    bounds = deque([(-math.inf, math.inf)])
    for value in arguments["root"]:
        above, below = bounds.popleft()
        if value is not None:
            assert above < value < below, f"{value} is out of order, so this is no search tree"
            bounds += [(above, value), (value, below)]
