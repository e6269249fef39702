"""The built-in checkers. Each returns None for a right answer, or names the first difference.

They read texts piece by piece, so the memory that they need does not grow with the output.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat, zip_longest
from pathlib import Path
from typing import Any

from judge.model import longtext
from judge.model.longtext import CHUNK, Text
from judge.model.signature import Arguments
from judge.model.text import clip, count_of
from judge.specs.textform import FLOAT

Leaf = Callable[[Any, Any], str | None]
_CONTEXT = 15
_SPACE = " \t\n\r\f\v"
_TOKENS, _TOKENS_AND_SPACE, _LINES = (re.compile(p, re.ASCII) for p in (r"\S+", r"\S+|\s+", r"[^\n]*\n|[^\n]+"))
_GOES_ON = "\U0010ffff"  # ends each piece of a token or line that is cut for its length
_LOWER_ASCII = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")


def exact(arguments: Arguments, expected: Any, actual: Any) -> str | None:
    """Equal values. Texts may differ in line endings, trailing spaces and blank lines around them."""
    if _are_texts(expected, actual):
        return _compare_texts(expected, actual, _lines, "line", _same)
    return _compare(expected, actual, _same)


def tokens(arguments: Arguments, expected: Any, actual: Any) -> str | None:
    """Like `exact`, but texts may differ in any whitespace."""
    return _compare(expected, actual, _by_token(_same))


def floats(arguments: Arguments, expected: Any, actual: Any, tolerance: float = 1e-6) -> str | None:
    """Like `tokens`, but numbers may differ by an absolute or a relative `tolerance`."""
    return _compare(expected, actual, _by_token(_within(tolerance, tolerance, _same)))


def kattis(arguments: Arguments, expected: Any, actual: Any, flags: Sequence[str] = ()) -> str | None:
    """The default output validator of the Kattis package format."""
    settings = kattis_settings(flags)

    def any_case(wanted: str, given: str) -> str | None:
        return None if wanted.translate(_LOWER_ASCII) == given.translate(_LOWER_ASCII) else _same(wanted, given)

    leaf: Leaf = _same if "case_sensitive" in settings else any_case
    absolute, relative = (
        settings.get(f"float_{kind}_tolerance", settings.get("float_tolerance")) for kind in ("absolute", "relative")
    )
    if absolute is not None or relative is not None:
        leaf = _within(absolute or 0, relative or 0, leaf)
    pattern = _TOKENS_AND_SPACE if "space_change_sensitive" in settings else _TOKENS
    return _compare_texts(expected, actual, lambda text: _parts(text, pattern), "token", leaf)


def kattis_settings(flags: Sequence[str]) -> dict[str, float]:
    """Raises ValueError for a flag that the default validator lacks."""
    settings, words = {}, iter(flags)
    for flag in words:
        if flag in ("case_sensitive", "space_change_sensitive"):
            settings[flag] = 1.0
        elif flag not in ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"):
            raise ValueError(f"the default validator has no flag {flag!r}")
        elif FLOAT.fullmatch(value := next(words, "")):
            settings[flag] = float(value)
        else:
            raise ValueError(f"{flag} needs a number")
    return settings


STREAMING = (exact, tokens, floats, kattis)
"""These take a long text as a path. Any other checker gets it as a string."""


def _are_texts(*values: Any) -> bool:
    return all(isinstance(value, (str, Path)) for value in values)


def _within(absolute: float, relative: float, otherwise: Leaf) -> Leaf:
    def close(wanted: Any, given: Any) -> str | None:
        target, number = _number(wanted), _number(given)
        if target is None or number is None or not math.isfinite(target):
            return None if target is not None and target == number else otherwise(wanted, given)
        return None if abs(target - number) <= max(absolute, relative * abs(target)) else _same(wanted, given)

    return close


def _compare(expected: Any, actual: Any, leaf: Leaf, path: str = "") -> str | None:
    if expected == actual:
        return None
    if isinstance(expected, list) and isinstance(actual, list):
        for index, (wanted, given) in enumerate(zip(expected, actual, strict=False)):
            if wanted != given and (difference := _compare(wanted, given, leaf, f"{path}[{index}]")):
                return difference
        same_length = len(expected) == len(actual)
        difference = None if same_length else f"expected {count_of(len(expected), 'item')}, got {len(actual):,}"
    else:
        difference = leaf(expected, actual)
    return f"at {path}: {difference}" if difference and path else difference


def _by_token(leaf: Leaf) -> Leaf:
    def compare(expected: Any, actual: Any) -> str | None:
        if _are_texts(expected, actual):
            return _compare_texts(expected, actual, lambda text: _parts(text, _TOKENS), "token", leaf)
        return leaf(expected, actual)

    return compare


def _compare_texts(
    expected: Text, actual: Text, split: Callable[[Text], Iterable[str]], part: str, leaf: Leaf
) -> str | None:
    if longtext.identical(expected, actual):
        return None
    remaining = iter(split(expected))
    for number, (wanted, given) in enumerate(zip_longest(remaining, split(actual)), start=1):
        if wanted == given:
            continue
        if given is None:
            return f"{part} {number:,}: expected {clip(wanted, 40)!r}, but the output ends"
        if wanted is None:
            return f"{part} {number:,}: expected the output to end, got {clip(given, 40)!r}"
        if difference := leaf(wanted, given):
            alone = number == 1 and next(remaining, None) is None
            return difference if alone else f"{part} {number:,}: {difference}"
    return None


def _parts(text: Text, pattern: re.Pattern[str]) -> Iterator[str]:
    def batches() -> Iterator[list[str]]:
        carried = ""
        for chunk in longtext.chunks(text):
            found = pattern.findall(carried + chunk)
            # The last part may go on in the next chunk.
            carried = found.pop() if found and not (pattern is _TOKENS and chunk[-1] in _SPACE) else ""
            yield [piece for part in found for piece in _cut(part)] if found and len(found[0]) > CHUNK else found
            *finished, carried = _cut(carried)
            yield finished
        yield [carried] * bool(carried)

    return chain.from_iterable(batches())


def _cut(part: str) -> list[str]:
    """Equal parts are cut in the same places, wherever the chunks happen to end."""
    starts = range(0, len(part), CHUNK)
    return [part[start : start + CHUNK] + _GOES_ON * (start != starts[-1]) for start in starts] or [""]


def _lines(text: Text) -> Iterator[str]:
    blanks, begun = 0, False
    for part in _parts(text, _LINES):
        if line := part.rstrip(" \t\r\n"):
            yield from repeat("", blanks * begun)
            yield line
            blanks, begun = 0, True
        else:
            blanks += 1


def _same(expected: Any, actual: Any) -> str | None:
    if expected == actual:
        return None
    if not (isinstance(expected, str) and isinstance(actual, str)):
        return f"expected {clip(repr(expected), 60)}, got {clip(repr(actual), 60)}"
    at = next(i for i, (one, other) in enumerate(zip_longest(expected, actual)) if one != other)
    start = max(0, at - _CONTEXT)
    wanted, given = (("..." if start else "") + ascii(clip(text[start:], 3 * _CONTEXT)) for text in (expected, actual))
    return f"expected {wanted}, got {given}" + (f" (from character {at + 1:,})" if start else "")


def _number(value: Any) -> float | None:
    try:
        is_number = FLOAT.fullmatch(value) if isinstance(value, str) else type(value) in (int, float)
        return float(value) if is_number else None
    except OverflowError:
        return None
