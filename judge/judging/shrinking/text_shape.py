"""A guess at the format of a bare text: its blocks of like lines, and which numbers count them.

It is made once, from the input as it was generated. A small text fits too many formats.
"""

import itertools
from dataclasses import dataclass, field

from judge.specs.textform import INTEGER

Lines = list[list[str]]
RECORD = 4  # a line of at most so many tokens is taken to have a fixed form


@dataclass
class Count:
    """A number that is the height of some blocks, or their width."""

    block: int
    column: int
    heights: list[int] = field(default_factory=list)
    widths: list[int] = field(default_factory=list)
    bounds: list[int] = field(default_factory=list)  # blocks whose numbers never pass it, and so may be positions


@dataclass(frozen=True)
class Shape:
    heights: list[int]
    spelt: list[bool]  # whether a block's width is in characters
    counts: list[Count]
    free: list[int]  # blocks whose numbers count and index nothing

    def split(self, lines: Lines) -> list[Lines]:
        if len(self.heights) == 1:
            return [lines]
        blocks: list[Lines] = []
        for index, height in enumerate(self.heights):
            counted = (int(blocks[c.block][0][c.column]) for c in self.counts if index in c.heights)
            start = sum(map(len, blocks))
            blocks.append(lines[start : start + next(counted, height)])
        return blocks

    def width(self, blocks: list[Lines], index: int) -> int:
        return len(blocks[index][0][0] if self.spelt[index] else blocks[index][0])


def is_number(token: str) -> bool:
    return len(token) < 20 and bool(INTEGER.fullmatch(token)) and token == str(int(token))


def numbers(lines: Lines) -> list[int]:
    return [int(token) for line in lines for token in line if is_number(token)]


def has_header(lines: Lines) -> bool:
    return len(lines) > 1 and 0 < len(lines[0]) <= RECORD and all(map(is_number, lines[0]))


def lines_per_test(lines: Lines) -> int:
    """If a count is followed by that many tests, each with a header; or else 0."""
    if not (has_header(lines) and len(lines[0]) == 1 and int(lines[0][0]) > 0):
        return 0
    each, left_over = divmod(len(lines) - 1, int(lines[0][0]))
    starts = range(1, len(lines), each or 1)
    alike = len({len(lines[start]) for start in starts}) == 1 and all(has_header(lines[start:][:2]) for start in starts)
    return each if each > 1 and alike and not left_over else 0


def guess_shape(lines: Lines) -> Shape:
    headed = has_header(lines)
    runs = itertools.groupby(lines[headed:], key=lambda line: (len(line), _is_row(line, lines[0] * headed)))
    blocks = [lines[:1]] * headed + [list(run) for _, run in runs]
    spelt = [
        index >= headed and _is_row(block[0], lines[0] * headed) and len({len(line[0]) for line in block}) == 1
        for index, block in enumerate(blocks)
    ]
    shape = Shape(list(map(len, blocks)), spelt, [], [])
    lone = [i for i, block in enumerate(blocks[:-1]) if (headed and not i) or (len(block) == len(block[0]) == 1)]
    places = [(i, c) for i in lone for c, token in enumerate(blocks[i][0]) if is_number(token) and not spelt[i]]
    values = [int(blocks[i][0][c]) for i, c in places]
    for (index, column), value in zip(places, values, strict=True):
        count = _uses(shape, blocks, Count(index, column), value)
        if values.count(value) == 2 and len(blocks) == 2 and count.heights and count.widths:  # rows, then columns
            (count.heights if value in values[:column] else count.widths).clear()
        elif values.count(value) > 1:
            continue
        if count.heights or count.widths:
            shape.counts.append(count)
    for index, block in enumerate(blocks):
        if index not in lone and not spelt[index] and max(numbers(block), default=0) > max(values, default=0):
            shape.free.append(index)
    return shape


def _is_row(line: list[str], header: list[str]) -> bool:
    """A word, or digits as many as a number in the header says."""
    return len(line) == 1 and (not is_number(line[0]) or (len(line[0]) > 1 and str(len(line[0])) in header))


def _uses(shape: Shape, blocks: list[Lines], count: Count, value: int) -> Count:
    for index in range(count.block + 1, len(blocks) if value > 1 else 0):
        block, own = blocks[index], numbers(blocks[index])
        if sorted(own) in (list(range(value)), list(range(1, value + 1))):
            return Count(count.block, count.column)  # a permutation, which no cut would leave one
        is_record = len(block) > 1 and value <= RECORD and not shape.spelt[index]
        count.heights += [index] * (len(block) == value)
        count.widths += [index] * (shape.width(blocks, index) == value and not is_record)
        count.bounds += [index] * (not shape.spelt[index] and max(own, default=0) <= value)
    return count
