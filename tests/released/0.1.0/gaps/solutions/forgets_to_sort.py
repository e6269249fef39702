"""Wrong on purpose: it proves that the cases catch this mistake."""

from itertools import pairwise


def largest_gap(numbers: list[int]) -> int:
    return max(high - low for low, high in pairwise(numbers))
