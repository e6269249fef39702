"""What "simpler" means. Every step of a shrink goes down this order, so a shrink ends."""

import math
from typing import Any, NamedTuple

from judge.model.signature import Arguments

_NON_FINITE_WEIGHT = 2**1100  # more than that of any finite float


class Rank(NamedTuple):
    """Less is simpler. Each field breaks ties in the one before."""

    size: int  # items and characters
    weight: int  # how far they are from plain
    rows: int
    text: str


def rank(arguments: Arguments) -> Rank:
    values = list(arguments.values())
    rows = sum(len(value) for value in values if isinstance(value, list))
    return Rank(sum(map(size, values)), _weight(values), rows, repr(values))


def size(value: Any) -> int:
    if isinstance(value, list):
        return sum(size(item) or 1 for item in value)
    if isinstance(value, str):
        return len(value)
    return 0


def _weight(value: Any) -> int:
    if isinstance(value, list):
        return sum(map(_weight, value))
    if isinstance(value, str):
        return sum(map(ord, value))
    if isinstance(value, float):
        if not math.isfinite(value):
            return _NON_FINITE_WEIGHT
        return len(repr(value)) + 2 * int(abs(value))
    if value is None:
        return 0
    # Whole numbers go in the order 0, 1, -1, 2, -2.
    sign_weight = 1 if value < 0 else 0
    return 1 + 2 * abs(int(value)) + sign_weight
