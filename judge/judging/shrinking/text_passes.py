"""Ways to make a bare text simpler, within the format that it seems to have."""

import itertools
from collections.abc import Callable, Iterator

from judge.judging.shrinking.order import Rank, rank
from judge.judging.shrinking.passes import Pass, lower_numbers, spans
from judge.judging.shrinking.text_shape import RECORD, Lines, Shape, guess_shape, is_number, lines_per_test, numbers
from judge.model.signature import Arguments

_Edit = Callable[[Shape, list[Lines]], Iterator[list[Lines]]]


def text_rank(arguments: Arguments) -> Rank:
    """By tokens, so that numbers compare as numbers."""
    return rank({"": [[int(token) if is_number(token) else token for token in line] for line in _lines(arguments)]})


def text_passes(original: Arguments) -> tuple[list[Pass], list[Pass]]:
    """Of several tests, whole ones are dropped. The edits begin once one is left."""
    per_test, shapes = lines_per_test(_lines(original)), list[Shape]()
    top = int(per_test > 0)

    def drop_tests(arguments: Arguments) -> Iterator[Arguments]:
        lines = _lines(arguments)
        tests = int(lines[0][0]) if per_test else 0
        for start, end in spans(tests if tests > 1 else 0):
            yield _text([[str(tests - end + start)], *lines[1 : 1 + start * per_test], *lines[1 + end * per_test :]])

    def editing(edit: _Edit) -> Pass:
        def apply(arguments: Arguments) -> Iterator[Arguments]:
            lines = _lines(arguments)
            if lines[top:] and lines[:top] in ([], [["1"]]):
                shapes[:] = shapes or [guess_shape(lines[top:])]
                for blocks in edit(shapes[0], shapes[0].split(lines[top:])):
                    yield _text([*lines[:top], *itertools.chain(*blocks)])

        return apply

    return [drop_tests, editing(_drop_counted), editing(_drop_uncounted)], [editing(_lower_numbers)]


def _lines(arguments: Arguments) -> Lines:
    return [line.split() for line in arguments["input"].rstrip().splitlines()]


def _text(lines: Lines) -> Arguments:
    return {"input": "".join(" ".join(line) + "\n" for line in lines)}


def _narrowed(block: Lines, start: int, end: int, spelt: bool) -> Lines:
    return [[line[0][:start] + line[0][end:]] if spelt else line[:start] + line[end:] for line in block]


def _drop_counted(shape: Shape, blocks: list[Lines]) -> Iterator[list[Lines]]:
    for count in shape.counts:
        line = blocks[count.block][0]
        for start, end in spans(before := int(line[count.column])):
            new, after = blocks.copy(), before - end + start
            new[count.block] = [[*line[: count.column], str(after), *line[count.column + 1 :]]]
            for index in count.heights:
                new[index] = new[index][:start] + new[index][end:]
            for index in count.widths:
                new[index] = _narrowed(new[index], start, end, shape.spelt[index])
            if after and all(number <= after for index in count.bounds for number in numbers(new[index])):
                yield new


def _drop_uncounted(shape: Shape, blocks: list[Lines]) -> Iterator[list[Lines]]:
    """A text that is one block runs to its end."""
    if len(blocks) == 1:
        [block], width = blocks, shape.width(blocks, 0)
        yield from ([kept] for start, end in spans(len(block)) if (kept := block[:start] + block[end:]))
        for start, end in spans(width if shape.spelt[0] or width > RECORD else 0):
            yield from [[_narrowed(block, start, end, shape.spelt[0])]] * (end - start < width)


def _lower_numbers(shape: Shape, blocks: list[Lines]) -> Iterator[list[Lines]]:
    """Toward 1, keeping their order among themselves, so that what is sorted or distinct stays so."""
    for index in shape.free:
        values = sorted({0, *(value for value in numbers(blocks[index]) if value > 0)})
        for below, value in itertools.pairwise(values):
            for number in lower_numbers(value, below + 1):
                lowered = [[str(number) if token == str(value) else token for token in line] for line in blocks[index]]
                yield [*blocks[:index], lowered, *blocks[index + 1 :]]
