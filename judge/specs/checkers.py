"""The built-in checkers. Each returns None for a right answer, or names the first difference."""

import math
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from judge.model.signature import Arguments
from judge.model.text import clip, count
from judge.specs.textform import FLOAT, split

_CONTEXT = 15


def exact(arguments: Arguments, expected: Any, actual: Any) -> str | None:
    """Equal values. Texts may differ in line endings, trailing spaces and blank lines around them."""
    if isinstance(expected, str) and isinstance(actual, str):
        return _compare_parts(_lines(expected), _lines(actual), "line", _same)
    return _compare(expected, actual, _same)


def tokens(arguments: Arguments, expected: Any, actual: Any) -> str | None:
    """Like `exact`, but texts may differ in any whitespace."""
    return _compare(expected, actual, _by_token(_same))


def floats(arguments: Arguments, expected: Any, actual: Any, tolerance: float = 1e-6) -> str | None:
    """Like `tokens`, but numbers may differ by an absolute or a relative `tolerance`."""

    def close(wanted: Any, given: Any) -> str | None:
        low, high = _number(wanted), _number(given)
        if low is None or high is None or not math.isfinite(low):
            return None if low is not None and low == high else _same(wanted, given)
        return None if abs(low - high) <= tolerance * max(1.0, abs(low)) else _same(wanted, given)

    return _compare(expected, actual, _by_token(close))


Leaf = Callable[[Any, Any], str | None]


def _compare(expected: Any, actual: Any, leaf: Leaf, path: str = "") -> str | None:
    if expected == actual:
        return None
    if isinstance(expected, list) and isinstance(actual, list):
        for index, (wanted, given) in enumerate(zip(expected, actual, strict=False)):
            if wanted != given and (difference := _compare(wanted, given, leaf, f"{path}[{index}]")):
                return difference
        same_length = len(expected) == len(actual)
        difference = None if same_length else f"expected {count(len(expected), 'item')}, got {len(actual):,}"
    else:
        difference = leaf(expected, actual)
    return f"at {path}: {difference}" if difference and path else difference


def _by_token(leaf: Leaf) -> Leaf:
    def compare(expected: Any, actual: Any) -> str | None:
        if isinstance(expected, str) and isinstance(actual, str):
            return _compare_parts(split(expected), split(actual), "token", leaf)
        return leaf(expected, actual)

    return compare


def _compare_parts(expected: list[str], actual: list[str], part: str, leaf: Leaf) -> str | None:
    for number, (wanted, given) in enumerate(zip_longest(expected, actual), start=1):
        if given is None:
            return f"{part} {number:,}: expected {clip(wanted, 40)!r}, but the output ends"
        if wanted is None:
            return f"{part} {number:,}: expected the output to end, got {clip(given, 40)!r}"
        if wanted != given and (difference := leaf(wanted, given)):
            return f"{part} {number:,}: {difference}" if len(expected) > 1 else difference
    return None


def _same(expected: Any, actual: Any) -> str | None:
    if expected == actual:
        return None
    if not (isinstance(expected, str) and isinstance(actual, str)):
        return f"expected {clip(repr(expected), 60)}, got {clip(repr(actual), 60)}"
    at = next(i for i, (one, other) in enumerate(zip_longest(expected, actual)) if one != other)
    start = max(0, at - _CONTEXT)
    wanted, given = (("..." if start else "") + ascii(clip(text[start:], 3 * _CONTEXT)) for text in (expected, actual))
    return f"expected {wanted}, got {given}" + (f" (from character {at + 1:,})" if start else "")


def _lines(text: str) -> list[str]:
    trimmed = "\n".join(line.rstrip(" \t\r") for line in text.split("\n")).strip("\n")
    return trimmed.split("\n") if trimmed else []


def _number(value: Any) -> float | None:
    try:
        is_number = FLOAT.fullmatch(value) if isinstance(value, str) else type(value) in (int, float)
        return float(value) if is_number else None
    except OverflowError:
        return None
