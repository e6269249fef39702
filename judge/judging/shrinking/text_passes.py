"""Ways to make a bare text simpler. Nothing says what its format is, so these keep the usual ones intact."""

import itertools
from collections.abc import Iterator

from judge.judging.shrinking.order import Rank, rank
from judge.judging.shrinking.passes import Pass, lower_numbers, spans
from judge.model.signature import Arguments
from judge.specs.textform import INTEGER

Lines = list[list[str]]
_FIXED_TOKENS = 4  # a line this short, with no count before it, is taken to be a record
_COUNTS_NEARBY = 8


def text_passes() -> tuple[list[Pass], list[Pass]]:
    return [_drop_lines, _drop_tokens], [_lower_numbers]


def text_rank(arguments: Arguments) -> Rank:
    """By tokens, so that numbers compare as numbers."""
    return rank({"": [[int(t) if INTEGER.fullmatch(t) else t for t in line] for line in _lines(arguments)]})


def _lines(arguments: Arguments) -> Lines:
    return [line.split() for line in arguments["input"].splitlines()]


def _text(lines: Lines) -> Arguments:
    return {"input": "".join(" ".join(line) + "\n" for line in lines)}


def _blocks(lines: Lines) -> Iterator[tuple[int, int]]:
    """Runs of lines with the same number of tokens. A run's first line may be its header."""
    start = 0
    for _, run in itertools.groupby(lines, key=len):
        end = start + len(list(run))
        yield start, end
        if end - start > 1:
            yield start + 1, end
        start = end


def _counts(lines: Lines, row: int, length: int) -> list[tuple[int, int]]:
    """Where `length` is written on the first line or just above `row`, which is the place of a count."""
    rows = sorted({0, *range(max(0, row - 2), row)} - {row})
    places = [(r, c) for r in rows for c in range(min(len(lines[r]), _COUNTS_NEARBY))]
    return [(r, c) for r, c in places if lines[r][c] == str(length) and len(lines[r]) <= _COUNTS_NEARBY]


def _recounted(lines: Lines, counts: list[tuple[int, int]], length: int) -> Iterator[Arguments]:
    """With several candidates for the count, a change to the wrong one would spoil the input."""
    if len(counts) == 1:
        [(row, col)] = counts
        lines = [*lines[:row], [*lines[row][:col], str(length), *lines[row][col + 1 :]], *lines[row + 1 :]]
    if len(counts) <= 1 and length:
        yield _text(lines)


def _has_header(lines: Lines) -> bool:
    return len(lines) > 1 and bool(lines[0]) and all(map(INTEGER.fullmatch, lines[0]))


def _drop_lines(arguments: Arguments) -> Iterator[Arguments]:
    lines = _lines(arguments)
    for first, last in _blocks(lines):
        counts = _counts(lines, first, last - first)
        if counts or (last - first == len(lines) and not _has_header(lines)):
            for start, end in spans(last - first):
                yield from _recounted(lines[: first + start] + lines[first + end :], counts, last - first - end + start)


def _drop_tokens(arguments: Arguments) -> Iterator[Arguments]:
    """From all the lines of a run at once, since they may be a matrix. A lone word loses characters."""
    lines = _lines(arguments)
    for first, last in _blocks(lines):
        block = lines[first:last]
        words = [line[0] for line in block if len(line) == 1 and not INTEGER.fullmatch(line[0])]
        by_character = len(words) == len(block) and len(set(map(len, words))) == 1
        length = len(words[0] if by_character else block[0])
        counts = _counts(lines, first, length)
        uncounted = len(block) == len(lines) and (by_character or length > _FIXED_TOKENS)
        for start, end in spans(length if counts or uncounted else 0):
            if by_character:
                cut = [[word[:start] + word[end:]] for word in words]
            else:
                cut = [line[:start] + line[end:] for line in block]
            yield from _recounted(lines[:first] + cut + lines[last:], counts, length - end + start)


def _lower_numbers(arguments: Arguments) -> Iterator[Arguments]:
    """Toward 1, which most statements allow. What may be a count is left alone."""
    lines = _lines(arguments)
    for row, line in enumerate(lines):
        if row == 0 and _has_header(lines):
            continue
        if len(line) == 1 and row + 1 < len(lines) and len(lines[row + 1]) != 1:
            continue
        for col, token in enumerate(line):
            if INTEGER.fullmatch(token) and token == str(int(token)) and (col or token != str(len(line) - 1)):
                for number in lower_numbers(int(token), max(-1, min(1, int(token)))):
                    yield _text([*lines[:row], [*line[:col], str(number), *line[col + 1 :]], *lines[row + 1 :]])
