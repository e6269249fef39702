"""Ways to make arguments simpler, from their types alone. A candidate need be neither valid nor simpler."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from judge.model.signature import Arguments, Signature

Pass = Callable[[Arguments], Iterator[Arguments]]
_FEW_SYMBOLS = 4
_SMALL_GRID = 100
_ENUMERATED = 3500
_VERTICES = 10**6


def typed_passes(signature: Signature) -> tuple[list[Pass], list[Pass]]:
    """The passes that remove things, and then those that make what is left plainer."""
    optional = [name for name, kind in signature.arguments.items() if kind.endswith("None")]
    removing: list[Pass] = [_drop_items, _drop_vertices, _drop_columns, _drop_within]
    return removing, [functools.partial(_unset, optional), _flatten_runs, _renumber, _lower_each, _turn, _move_cells]


def spans(length: int) -> Iterator[tuple[int, int]]:
    """Halves, then quarters, and so on down to single items. Later ones first, as a start often matters."""
    width = length
    while width:
        width = (width + 1) // 2 if width > 1 else 1
        for end in range(length, 0, -width):
            yield max(0, end - width), end
        if width == 1:
            return


def lower_numbers(value: int, least: int = 0) -> Iterator[int]:
    """Toward `least`, by ever shorter steps."""
    gap = value - least
    while gap:
        yield value - gap
        gap = gap // 2 if gap > 0 else -(-gap // 2)


def _sequences(arguments: Arguments) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in arguments.items() if isinstance(value, (list, str))]


def _is_grid(value: Any) -> bool:
    if not (isinstance(value, list) and value and all(isinstance(row, (list, str)) for row in value)):
        return False
    return len(set(map(len, value))) == 1 and len(value[0]) > 0


def _with_counts(arguments: Arguments, changed: Arguments, old: int, new: int) -> Iterator[Arguments]:
    """A number that equals a length is likely to be its count. If several do, any one may be."""
    counts = [name for name, value in arguments.items() if type(value) is int and value == old]
    for chosen in [counts, *([name] for name in counts if len(counts) > 1), *([[]] if counts else [])]:
        yield arguments | changed | dict.fromkeys(chosen, new)
    for name in (name for name, value in arguments.items() if type(value) is int and value == old + 1):
        yield arguments | changed | {name: new + 1}  # as for a tree's edges


def _drop_items(arguments: Arguments) -> Iterator[Arguments]:
    for name, value in _sequences(arguments):
        parallel = {other: items for other, items in _sequences(arguments) if len(items) == len(value)}
        for start, end in spans(len(value)):
            for lists in [parallel, {name: value}][: min(2, len(parallel))]:
                cut = {other: items[:start] + items[end:] for other, items in lists.items()}
                yield from _with_counts(arguments, cut, len(value), len(value) - end + start)


def _drop_vertices(arguments: Arguments) -> Iterator[Arguments]:
    """For a graph: a number n, and rows that start with two numbers up to n. The vertices that stay are renumbered."""
    tables = [(name, rows) for name, rows in _sequences(arguments) if _is_grid(rows) and len(rows[0]) > 1]
    for (name, rows), (counter, n) in itertools.product(tables, arguments.items()):
        ends = [end for row in rows for end in row[:2]]
        if type(n) is not int or not all(type(end) is int and 0 <= end <= n for end in ends) or n > _VERTICES:
            continue
        first = int(0 not in ends)
        for start, end in spans(n):
            gone = range(start + first, end + first)
            kept = [
                [*(each - len(gone) * (each >= gone.stop) for each in row[:2]), *row[2:]]
                for row in rows
                if row[0] not in gone and row[1] not in gone
            ]
            own = {other: v[:start] + v[end:] for other, v in _sequences(arguments) if len(v) == n and other != name}
            for made in _with_counts(arguments, own | {name: kept}, len(rows), len(kept)):
                yield made | {counter: n - len(gone)}


def _drop_columns(arguments: Arguments) -> Iterator[Arguments]:
    for name, grid in arguments.items():
        width = len(grid[0]) if _is_grid(grid) else 0
        for start, end in spans(width):
            narrow = [row[:start] + row[end:] for row in grid]
            for rows in [narrow, narrow[:start] + narrow[end:]][
                : 1 + (width == len(grid))
            ]:  # a square may have to stay one
                yield from _with_counts(arguments, {name: rows}, width, width - end + start)


def _drop_within(arguments: Arguments) -> Iterator[Arguments]:
    for name, value in _sequences(arguments):
        for index, item in enumerate(value if isinstance(value, list) else ()):
            for start, end in spans(len(item) if isinstance(item, (list, str)) else 0):
                yield arguments | {name: [*value[:index], item[:start] + item[end:], *value[index + 1 :]]}


def _unset(optional: list[str], arguments: Arguments) -> Iterator[Arguments]:
    return (arguments | {name: None} for name in optional)


def _leaves(value: Any) -> list[Any]:
    if isinstance(value, str):
        return list(value)
    return [leaf for item in value for leaf in _leaves(item)] if isinstance(value, list) else [value]


def _refill(value: Any, leaves: Iterator[Any]) -> Any:
    """A value of the same shape, with these leaves."""
    if isinstance(value, str):
        return "".join(itertools.islice(leaves, len(value)))
    return [_refill(item, leaves) for item in value] if isinstance(value, list) else next(leaves)


def _symbols(leaves: list[Any]) -> list[Any]:
    """The distinct leaves, plainest first. Lists that may hold None are left as they are."""
    return [] if None in leaves else sorted(set(leaves), key=lambda leaf: leaf if isinstance(leaf, str) else abs(leaf))


def _flatten_runs(arguments: Arguments) -> Iterator[Arguments]:
    for name, value in _sequences(arguments):
        leaves = _leaves(value)
        for plainest in _symbols(leaves)[:1]:
            for start, end in spans(len(leaves)):
                if leaves[start:end] != (run := [plainest] * (end - start)):
                    yield arguments | {name: _refill(value, iter(leaves[:start] + run + leaves[end:]))}


def _renumber(arguments: Arguments) -> Iterator[Arguments]:
    """Make all numbers small at once, keeping their order, or their differences."""
    for name, value in _sequences(arguments):
        leaves = _leaves(value)
        if leaves and all(type(leaf) is int for leaf in leaves):
            ranks, least = {leaf: index for index, leaf in enumerate(sorted(set(leaves)))}, min(leaves)
            for first in 0, 1:
                yield arguments | {name: _refill(value, (ranks[leaf] + first for leaf in leaves))}
                yield arguments | {name: _refill(value, (leaf - least + first for leaf in leaves))}
            yield arguments | {name: _refill(value, (leaf // 2 for leaf in leaves))}


def _lower_each(arguments: Arguments) -> Iterator[Arguments]:
    for name, value in arguments.items():
        leaves = _leaves(value)
        symbols = _symbols(leaves)
        for index, leaf in enumerate(leaves):
            for plainer in _plainer(leaf, symbols):
                yield arguments | {name: _refill(value, iter([*leaves[:index], plainer, *leaves[index + 1 :]]))}


def _plainer(leaf: Any, symbols: Sequence[Any]) -> Iterator[Any]:
    if isinstance(leaf, str):
        yield from (symbol for symbol in symbols[:_FEW_SYMBOLS] if symbol < leaf)
    elif isinstance(leaf, bool):
        yield False
    elif isinstance(leaf, int):
        yield from (0, 1, abs(leaf), *itertools.islice(lower_numbers(leaf), 1, None))
    elif isinstance(leaf, float):
        yield from (0.0, 1.0, 0.5)
        if math.isfinite(leaf):
            yield from (round(leaf, digits) for digits in range(7))
            yield from map(float, lower_numbers(int(leaf)))


def _rows_like(grid: list[Any], rows: Any) -> list[Any]:
    return ["".join(row) if isinstance(grid[0], str) else list(row) for row in rows]


def _turn(arguments: Arguments) -> Iterator[Arguments]:
    for name, grid in arguments.items():
        if _is_grid(grid):
            for rows in zip(*grid, strict=True), grid[::-1], (row[::-1] for row in grid):
                yield arguments | {name: _rows_like(grid, rows)}


def _move_cells(arguments: Arguments) -> Iterator[Arguments]:
    """Swap neighbours, which can free a row or a column for the next round to drop."""
    for name, value in _sequences(arguments):
        leaves = _leaves(value)
        steps = {1, len(value[0])} if _is_grid(value) else {1}
        for one, step in itertools.product(range(len(leaves) if len(leaves) <= _SMALL_GRID else 0), sorted(steps)):
            if one + step < len(leaves):
                moved = leaves.copy()
                moved[one], moved[one + step] = moved[one + step], moved[one]
                yield arguments | {name: _refill(value, iter(moved))}


def every_smaller_grid(arguments: Arguments) -> tuple[list[Arguments], bool]:
    """For a lone small grid: smaller ones of its symbols, in order of size, and whether that is all of them.

    Small steps get stuck where the smallest failure has another shape.
    """
    [(name, grid), *others] = arguments.items()
    if others or not _is_grid(grid) or len(leaves := _leaves(grid)) > _SMALL_GRID:
        return [], False
    symbols, found = _symbols(leaves), list[Arguments]()
    for cells in range(1, len(leaves)):
        widths = [width for width in range(cells, 0, -1) if cells % width == 0]
        if len(found) + len(widths) * len(symbols) ** cells > _ENUMERATED:
            return found, False
        for filling, width in itertools.product(itertools.product(symbols, repeat=cells), widths):
            found.append({name: _rows_like(grid, (filling[at : at + width] for at in range(0, cells, width)))})
    return found, len(symbols) > 1
