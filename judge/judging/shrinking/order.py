"""What "simpler" means. Every step of a shrink goes down this order, so a shrink ends."""

import math
from typing import Any

from judge.model.signature import Arguments

Rank = tuple[int, int, int, str]


def rank(arguments: Arguments) -> Rank:
    """Fewer items and characters; then plainer ones; then fewer rows; then the text, to break ties."""
    values = list(arguments.values())
    rows = sum(len(value) for value in values if isinstance(value, list))
    return sum(map(size, values)), _weight(values), rows, repr(values)


def size(value: Any) -> int:
    if isinstance(value, list):
        return sum(size(item) or 1 for item in value)
    return len(value) if isinstance(value, str) else 0


def _weight(value: Any) -> int:
    if isinstance(value, list):
        return sum(map(_weight, value))
    if isinstance(value, str):
        return sum(map(ord, value))
    if isinstance(value, float):
        return len(repr(value)) + 2 * int(abs(value)) if math.isfinite(value) else 2**1100
    return 0 if value is None else 1 + 2 * abs(int(value)) + (value < 0)
