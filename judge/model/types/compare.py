"""Finds the first difference between two plain answers of one type, and names its place."""

import itertools
from collections.abc import Callable
from typing import Any

from judge.model.text import count_of
from judge.model.types.codec import key_place, node_place, sort_key
from judge.model.types.display import brief
from judge.model.types.tree import Type

Comparison = Callable[[Any, Any], str | None]
"""Takes what was expected and what came. Returns None if they agree, or else how they differ."""

_MAX_FRUITLESS_COMPARISONS = 500_000
_SORTING_DIGITS = 3


def first_difference(
    value_type: Type, expected: Any, actual: Any, compare_scalars: Comparison, place: str = ""
) -> str | None:
    """`compare_scalars` is the problem's checker, so a tolerance holds at any depth."""
    if expected == actual:
        return None
    if expected is None or actual is None:
        return _at(place, f"expected {brief(value_type, expected)}, got {brief(value_type, actual)}")
    value_type = value_type.without_none
    if value_type.is_scalar:
        return _at(place, compare_scalars(expected, actual))
    compare = _BY_TYPE[value_type.name]
    return compare(value_type, expected, actual, compare_scalars, place)


def _at(place: str, difference: str | None) -> str | None:
    return f"at {place}: {difference}" if place and difference else difference


def _in_sequences(value_type: Type, expected: Any, actual: Any, compare: Comparison, place: str) -> str | None:
    parts = value_type.parts if value_type.name == "tuple" else itertools.repeat(value_type.item)
    for index, (part, expected_item, actual_item) in enumerate(zip(parts, expected, actual, strict=False)):
        if expected_item == actual_item:
            continue
        if difference := first_difference(part, expected_item, actual_item, compare, f"{place}[{index}]"):
            return difference
    if len(expected) == len(actual):
        return None
    return _at(place, f"expected {count_of(len(expected), 'item')}, got {len(actual):,}")


def _in_nodes(value_type: Type, expected: Any, actual: Any, compare: Comparison, place: str) -> str | None:
    for index, (expected_value, actual_value) in enumerate(itertools.zip_longest(expected, actual)):
        if expected_value == actual_value:
            continue
        if expected_value is None or actual_value is None:
            difference = f"expected {_node(value_type, expected_value)}, got {_node(value_type, actual_value)}"
            return _at(node_place(value_type, expected, index, place), difference)
        if value_difference := compare(expected_value, actual_value):
            return _at(f"{node_place(value_type, expected, index, place)}.val", value_difference)
    return None


def _node(value_type: Type, value: Any) -> str:
    return "no node" if value is None else f"a node with the value {brief(value_type.item, value)}"


def _in_sets(value_type: Type, expected: Any, actual: Any, compare: Comparison, place: str) -> str | None:
    matching = _Matching(value_type.item, expected, actual, compare)
    return _at(place, matching.complaint("the set", "item"))


def _in_dicts(value_type: Type, expected: Any, actual: Any, compare: Comparison, place: str) -> str | None:
    key_type, item_type = value_type.parts
    matching = _Matching(key_type, [key for key, _ in expected], [key for key, _ in actual], compare)
    if complaint := matching.complaint("the dict", "key"):
        return _at(place, complaint)
    for index, (key, expected_item) in enumerate(expected):
        _, actual_item = actual[matching.partners[index]]
        if expected_item == actual_item:
            continue
        item_place = key_place(key_type, key, place)
        if difference := first_difference(item_type, expected_item, actual_item, compare, item_place):
            return difference
    return None


class _Matching:
    """Pairs the items of two sets: the equal ones, and then those that the checker takes for equal."""

    def __init__(self, item_type: Type, expected: list[Any], actual: list[Any], compare: Comparison) -> None:
        self.item_type = item_type
        self.expected = expected
        self.actual = actual
        index_in_actual = {sort_key(item): index for index, item in enumerate(actual)}
        self.partners: dict[int, int] = {}  # by the index in `expected`
        self.missing: list[int] = []
        for index, item in enumerate(expected):
            partner = index_in_actual.pop(sort_key(item), None)
            if partner is None:
                self.missing.append(index)
            else:
                self.partners[index] = partner
        self.extra = list(index_in_actual.values())
        if item_type.contains("float") or item_type.contains("str"):
            self._pair_the_near_ones(compare)

    def _pair_the_near_ones(self, compare: Comparison) -> None:
        """Both sides are put in a coarse order, in which a partner is seldom far to seek."""
        self.missing.sort(key=lambda index: sort_key(_coarse(self.expected[index])), reverse=True)
        self.extra.sort(key=lambda index: sort_key(_coarse(self.actual[index])), reverse=True)
        fruitless = 0
        while self.missing and fruitless < _MAX_FRUITLESS_COMPARISONS:
            wanted = self.expected[self.missing[-1]]
            for position in reversed(range(len(self.extra))):
                if not first_difference(self.item_type, wanted, self.actual[self.extra[position]], compare):
                    self.partners[self.missing.pop()] = self.extra.pop(position)
                    break
                fruitless += 1
            else:
                break
        self.missing.reverse()
        self.extra.reverse()

    def complaint(self, container: str, noun: str) -> str | None:
        if self.missing:
            return f"{container} lacks the {noun} {brief(self.item_type, self.expected[self.missing[0]])}"
        if self.extra:
            return f"{container} should not have the {noun} {brief(self.item_type, self.actual[self.extra[0]])}"
        return None


def _coarse(plain: Any) -> Any:
    if isinstance(plain, list):
        return [_coarse(item) for item in plain]
    return float(f"{round(plain, _SORTING_DIGITS):.{_SORTING_DIGITS}g}") if isinstance(plain, float) else plain


_BY_TYPE = {
    "list": _in_sequences,
    "tuple": _in_sequences,
    "set": _in_sets,
    "dict": _in_dicts,
    "ListNode": _in_nodes,
    "TreeNode": _in_nodes,
}
