"""Ways to make a bare text simpler. Nothing says what its format is, so each does nothing where it is in doubt."""

import itertools
from collections.abc import Iterator

from judge.judging.shrinking.order import Rank, rank
from judge.judging.shrinking.passes import Pass, lower_numbers, spans
from judge.model.signature import Arguments
from judge.specs.textform import INTEGER

Lines = list[list[str]]
Place = tuple[int, int]
_RECORD = 4  # a line of at most so many tokens is taken to have a fixed form, unless it is counted


def text_passes() -> tuple[list[Pass], list[Pass]]:
    return [_drop_tests, _drop_lines, _drop_tokens], [_lower_numbers]


def text_rank(arguments: Arguments) -> Rank:
    """By tokens, so that numbers compare as numbers."""
    return rank({"": [[int(token) if _is_number(token) else token for token in line] for line in _lines(arguments)]})


def _is_number(token: str) -> bool:
    return bool(INTEGER.fullmatch(token)) and token == str(int(token)) and len(token) < 20


def _lines(arguments: Arguments) -> Lines:
    return [line.split() for line in arguments["input"].splitlines()]


def _text(lines: Lines) -> Arguments:
    return {"input": "".join(" ".join(line) + "\n" for line in lines)}


def _numbers(lines: Lines) -> list[int]:
    return [int(token) for line in lines for token in line if _is_number(token)]


def _has_header(lines: Lines) -> bool:
    return len(lines) > 1 and 0 < len(lines[0]) <= _RECORD and all(map(_is_number, lines[0]))


def _body(lines: Lines) -> Lines:
    """A lone test's lines, if a count of 1 comes before them."""
    return lines[1:] if lines[:1] == [["1"]] and _has_header(lines[1:]) else lines


def _blocks(lines: Lines) -> Iterator[tuple[int, int]]:
    """Runs of lines with the same number of tokens, below the header."""
    start = int(_has_header(lines))
    for _, run in itertools.groupby(lines[start:], key=len):
        yield start, (start := start + len(list(run)))


def _counts(lines: Lines, row: int, length: int) -> list[Place]:
    """Where `length` is written in the header, or alone just above `row`."""
    rows = {0} if _has_header(lines) else set()
    rows |= {row - 1} if row and len(lines[row - 1]) == 1 else set()
    return [(r, c) for r in sorted(rows) for c, token in enumerate(lines[r]) if token == str(length)]


def _recounted(old: Lines, new: Lines, count: Place, length: int) -> Iterator[Arguments]:
    """Numbers that never passed the count may be positions, and must not pass the new one."""
    row, col = count
    before = int(old[row][col])
    bounded = {len(old[first]) for first, last in _blocks(old) if max(_numbers(old[first:last]), default=0) <= before}
    if length and all(max(_numbers([line]), default=0) <= length for line in new[row + 1 :] if len(line) in bounded):
        yield _text([*new[:row], [*new[row][:col], str(length), *new[row][col + 1 :]], *new[row + 1 :]])


def _within_a_test(each: Pass) -> Pass:
    def apply(arguments: Arguments) -> Iterator[Arguments]:
        lines = _lines(arguments)
        body = _body(lines)
        return ({"input": "1\n" * (body is not lines) + made["input"]} for made in each(_text(body)))

    return apply


def _drop_tests(arguments: Arguments) -> Iterator[Arguments]:
    """Where a count is followed by that many tests of several lines, each starting with a line of numbers."""
    lines = _lines(arguments)
    if _has_header(lines) and len(lines[0]) == 1 and (tests := int(lines[0][0])) > 1:
        each, left_over = divmod(len(lines) - 1, tests)
        heads = lines[1 :: each or 1]
        if each > 1 and not left_over and len(set(map(len, heads))) == 1 and all(_has_header([h, []]) for h in heads):
            for start, end in spans(tests):
                yield _text([[str(tests - end + start)], *lines[1 : 1 + start * each], *lines[1 + end * each :]])


def _width(block: Lines) -> tuple[int, bool]:
    """A block's width, and whether that is in characters, as for rows of a grid."""
    words = [line[0] for line in block if len(line) == 1]
    spelt = not all(map(_is_number, words)) or (
        len(words) > 1 and set("".join(words)) <= {"0", "1"} and len(words[0]) > 1
    )
    by_character = len(words) == len(block) and len(set(map(len, words))) == 1 and spelt
    return len(words[0] if by_character else block[0]), by_character


def _narrowed(block: Lines, start: int, end: int, by_character: bool) -> Lines:
    return [[line[0][:start] + line[0][end:]] if by_character else line[:start] + line[end:] for line in block]


@_within_a_test
def _drop_lines(arguments: Arguments) -> Iterator[Arguments]:
    lines = _lines(arguments)
    for first, last in _blocks(lines):
        block, height = lines[first:last], last - first
        counts, (width, by_character) = _counts(lines, first, height), _width(block)
        is_all = height == len(lines) - 1
        for start, end in spans(height):
            kept = block[:start] + block[end:]
            if is_all and len(counts) == 1 and width == height > 2:  # one count for both sides
                kept = _narrowed(kept, start, end, by_character)
            new = lines[:first] + kept + lines[last:]
            if len(counts) == 1 or (len(counts) == 2 and is_all and width == height):
                yield from _recounted(lines, new, counts[0], len(kept)) if _may_recount(lines, block) else ()
            elif height == len(lines) and kept:
                yield _text(new)


def _may_recount(lines: Lines, block: Lines) -> bool:
    """Not if the count also fits another block, which would then be wrong."""
    others = (lines[first:last] for first, last in _blocks(lines) if lines[first:last] != block)
    return all(len(block) not in (len(other) if len(other) > 1 else 0, _width(other)[0]) for other in others)


@_within_a_test
def _drop_tokens(arguments: Arguments) -> Iterator[Arguments]:
    """From all the lines of a run at once, since they may be a matrix."""
    lines = _lines(arguments)
    blocks = list(_blocks(lines))
    for first, last in blocks:
        block = lines[first:last]
        width, by_character = _width(block)
        counts, numbers = _counts(lines, first, width), _numbers(block)
        if len(blocks) == 1 and width == len(block) > 1:
            counts = counts[1:]  # the first counts the rows
        rivals = [(a, b) for a, b in blocks if a != first and width in (b - a, _width(lines[a:b])[0]) and width > 1]
        is_record = len(block) > 2 and width <= _RECORD and not by_character
        is_permutation = sorted(numbers) in (list(range(width)), list(range(1, width + 1)))
        for start, end in spans(0 if rivals or is_record or is_permutation else width):
            new = lines[:first] + _narrowed(block, start, end, by_character) + lines[last:]
            if len(counts) == 1:
                yield from _recounted(lines, new, counts[0], width - end + start)
            elif len(block) == len(lines) and (by_character or width > _RECORD) and end - start < width:
                yield _text(new)


@_within_a_test
def _lower_numbers(arguments: Arguments) -> Iterator[Arguments]:
    """Toward 1, keeping their order among themselves. What may be a count, a position or a row is left alone."""
    lines = _lines(arguments)
    longest = max([len(lines), *map(len, lines), *(len(line[0]) for line in lines if len(line) == 1)])
    bound = max(_numbers(lines[:1])) if _has_header(lines) else 0
    for first, last in _blocks(lines):
        block = lines[first:last]
        values = sorted(set(_numbers(block)))
        may_count = (
            len(lines) > 1 and len(block[0]) <= _RECORD and last < len(lines) and max(values, default=0) <= longest
        )
        if _width(block)[1] or max(values, default=0) <= bound or may_count:
            continue
        for below, value in itertools.pairwise([0, *(value for value in values if value > 0)]):
            for number in lower_numbers(value, below + 1):
                lowered = [[str(number) if token == str(value) else token for token in line] for line in block]
                yield _text(lines[:first] + lowered + lines[last:])
