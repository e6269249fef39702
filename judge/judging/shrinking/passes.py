"""Ways to make scalars, texts and lists of them simpler. A candidate need be neither valid nor simpler.

The leaves of a value are the characters and the numbers in it, however deep.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from judge.model.signature import Arguments

Pass = Callable[[Arguments], Iterator[Arguments]]

_MAX_SYMBOLS_TRIED = 4
_MAX_DECIMAL_PLACES = 6
_SMALL_GRID_CELLS = 100
_MAX_GRIDS_ENUMERATED = 3500
_MAX_VERTICES = 10**6


class Passes(NamedTuple):
    removing: list[Pass]
    simplifying: list[Pass]  # these make what is left plainer


class SmallerGrids(NamedTuple):
    grids: list[Arguments]  # in order of size
    complete: bool  # whether that is all of them


def list_passes(optional: list[str]) -> Passes:
    """`optional` names the arguments that may be None."""
    set_to_none = functools.partial(_set_to_none, optional)
    return Passes(
        removing=[_drop_items, _drop_vertices, _drop_columns, _drop_within_items],
        simplifying=[set_to_none, _flatten_runs, _renumber, _lower_single_leaves, _flip_grids, _swap_neighbours],
    )


def spans(length: int) -> Iterator[tuple[int, int]]:
    """Halves, then quarters, and so on down to single items. Later ones first, as a start often matters."""
    width = length
    while width:
        width = (width + 1) // 2
        for end in range(length, 0, -width):
            yield max(0, end - width), end
        if width == 1:
            return


def without_span(items: Any, start: int, end: int) -> Any:
    """For a list or a string."""
    return items[:start] + items[end:]


def with_item(items: list[Any], index: int, item: Any) -> list[Any]:
    return [*items[:index], item, *items[index + 1 :]]


def lower_numbers(value: int, least: int = 0) -> Iterator[int]:
    """Toward `least`, by ever shorter steps."""
    direction = -1 if value > least else 1
    step = abs(value - least)
    while step:
        yield value + direction * step
        step //= 2


def _sequences(arguments: Arguments) -> Arguments:
    return {name: value for name, value in arguments.items() if isinstance(value, (list, str))}


def _sequences_of_length(arguments: Arguments, length: int) -> Arguments:
    return {name: value for name, value in _sequences(arguments).items() if len(value) == length}


def _grids(arguments: Arguments) -> Arguments:
    return {name: value for name, value in arguments.items() if _is_grid(value)}


def _is_grid(value: Any) -> bool:
    if not isinstance(value, list) or not all(isinstance(row, (list, str)) for row in value):
        return False
    widths = set(map(len, value))
    return len(widths) == 1 and 0 not in widths


def _is_integer(value: Any) -> bool:
    return type(value) is int  # and not a bool


def _integers_equal_to(arguments: Arguments, number: int) -> list[str]:
    return [name for name, value in arguments.items() if _is_integer(value) and value == number]


def _with_counts(arguments: Arguments, changes: Arguments, old_length: int, new_length: int) -> Iterator[Arguments]:
    """A number that equals a length is likely to be its count. If several do, any one may be."""
    changed = arguments | changes
    counts = _integers_equal_to(arguments, old_length)
    if counts:
        yield changed | dict.fromkeys(counts, new_length)
    if len(counts) > 1:
        for name in counts:
            yield changed | {name: new_length}
    yield changed
    for name in _integers_equal_to(arguments, old_length + 1):  # as a tree's vertices are to its edges
        yield changed | {name: new_length + 1}


def _drop_items(arguments: Arguments) -> Iterator[Arguments]:
    """Sequences of one length may be parallel, so they are first cut together."""
    for name, value in _sequences(arguments).items():
        parallel = _sequences_of_length(arguments, len(value))
        for start, end in spans(len(value)):
            new_length = len(value) - (end - start)
            all_cut = {other: without_span(items, start, end) for other, items in parallel.items()}
            yield from _with_counts(arguments, all_cut, len(value), new_length)
            if len(parallel) > 1:
                yield from _with_counts(arguments, {name: all_cut[name]}, len(value), new_length)


def _drop_vertices(arguments: Arguments) -> Iterator[Arguments]:
    """For a graph: a number n, and rows that start with two numbers up to n."""
    for edges_name, edges in _grids(arguments).items():
        if len(edges[0]) < 2:
            continue
        endpoints = [vertex for edge in edges for vertex in edge[:2]]
        for count_name, count in arguments.items():
            if not _is_integer(count) or count > _MAX_VERTICES:
                continue
            if all(_is_integer(vertex) and 0 <= vertex <= count for vertex in endpoints):
                first_vertex = 0 if 0 in endpoints else 1
                yield from _smaller_graphs(arguments, edges_name, count_name, first_vertex)


def _smaller_graphs(arguments: Arguments, edges_name: str, count_name: str, first_vertex: int) -> Iterator[Arguments]:
    edges = arguments[edges_name]
    count = arguments[count_name]
    per_vertex = _sequences_of_length(arguments, count)
    for start, end in spans(count):
        dropped = range(first_vertex + start, first_vertex + end)
        changes = {name: without_span(items, start, end) for name, items in per_vertex.items()}
        changes[edges_name] = _edges_without(edges, dropped)
        for candidate in _with_counts(arguments, changes, len(edges), len(changes[edges_name])):
            yield candidate | {count_name: count - len(dropped)}


def _edges_without(edges: list[list[Any]], dropped: range) -> list[list[Any]]:
    """The vertices that stay are renumbered."""

    def renumbered(vertex: int) -> int:
        return vertex - len(dropped) if vertex >= dropped.stop else vertex

    kept = []
    for source, target, *rest in edges:
        if source not in dropped and target not in dropped:
            kept.append([renumbered(source), renumbered(target), *rest])
    return kept


def _drop_columns(arguments: Arguments) -> Iterator[Arguments]:
    for name, grid in _grids(arguments).items():
        width = len(grid[0])
        for start, end in spans(width):
            new_width = width - (end - start)
            narrower = [without_span(row, start, end) for row in grid]
            yield from _with_counts(arguments, {name: narrower}, width, new_width)
            if width == len(grid):  # a square may have to stay one
                yield from _with_counts(arguments, {name: without_span(narrower, start, end)}, width, new_width)


def _drop_within_items(arguments: Arguments) -> Iterator[Arguments]:
    for name, value in arguments.items():
        if not isinstance(value, list):
            continue
        for index, item in enumerate(value):
            if isinstance(item, (list, str)):
                for start, end in spans(len(item)):
                    yield arguments | {name: with_item(value, index, without_span(item, start, end))}


def _set_to_none(optional: list[str], arguments: Arguments) -> Iterator[Arguments]:
    for name in optional:
        yield arguments | {name: None}


def _leaves(value: Any) -> list[Any]:
    if isinstance(value, str):
        return list(value)
    if isinstance(value, list):
        return [leaf for item in value for leaf in _leaves(item)]
    return [value]


def _with_leaves(arguments: Arguments, name: str, leaves: Iterable[Any]) -> Arguments:
    return arguments | {name: _refill(arguments[name], iter(leaves))}


def _refill(value: Any, leaves: Iterator[Any]) -> Any:
    """A value of the same shape, with these leaves."""
    if isinstance(value, str):
        return "".join(itertools.islice(leaves, len(value)))
    if isinstance(value, list):
        return [_refill(item, leaves) for item in value]
    return next(leaves)


def _symbols(leaves: list[Any]) -> list[Any]:
    """The distinct leaves, plainest first. Lists that may hold None are left as they are."""
    if None in leaves:
        return []
    return sorted(set(leaves), key=lambda leaf: leaf if isinstance(leaf, str) else abs(leaf))


def _flatten_runs(arguments: Arguments) -> Iterator[Arguments]:
    """Fill a run of leaves with the plainest one."""
    for name, value in _sequences(arguments).items():
        leaves = _leaves(value)
        symbols = _symbols(leaves)
        if not symbols:
            continue
        for start, end in spans(len(leaves)):
            run = [symbols[0]] * (end - start)
            if leaves[start:end] != run:
                yield _with_leaves(arguments, name, leaves[:start] + run + leaves[end:])


def _renumber(arguments: Arguments) -> Iterator[Arguments]:
    """Make all numbers small at once, keeping their order, or their differences."""
    for name, value in _sequences(arguments).items():
        leaves = _leaves(value)
        if not leaves or not all(map(_is_integer, leaves)):
            continue
        ranks = {leaf: index for index, leaf in enumerate(sorted(set(leaves)))}
        least = min(leaves)
        for first in 0, 1:
            yield _with_leaves(arguments, name, [first + ranks[leaf] for leaf in leaves])
            yield _with_leaves(arguments, name, [first + leaf - least for leaf in leaves])
        yield _with_leaves(arguments, name, [leaf // 2 for leaf in leaves])


def _lower_single_leaves(arguments: Arguments) -> Iterator[Arguments]:
    for name, value in arguments.items():
        leaves = _leaves(value)
        symbols = _symbols(leaves)
        for index, leaf in enumerate(leaves):
            for plainer in plainer_leaves(leaf, symbols):
                yield _with_leaves(arguments, name, with_item(leaves, index, plainer))


def plainer_leaves(leaf: Any, symbols: Sequence[Any]) -> Iterator[Any]:
    if isinstance(leaf, str):
        yield from (symbol for symbol in symbols[:_MAX_SYMBOLS_TRIED] if symbol < leaf)
    elif isinstance(leaf, bool):
        yield False
    elif isinstance(leaf, int):
        yield from (0, 1, abs(leaf))
        yield from (number for number in lower_numbers(leaf) if number != 0)
    elif isinstance(leaf, float):
        yield from (0.0, 1.0, 0.5)
        if math.isfinite(leaf):
            yield from (round(leaf, places) for places in range(_MAX_DECIMAL_PLACES + 1))
            yield from map(float, lower_numbers(int(leaf)))


def _rows_like(grid: list[Any], rows: Iterable[Any]) -> list[Any]:
    """As strings or as lists, whichever the grid has."""
    if isinstance(grid[0], str):
        return ["".join(row) for row in rows]
    return [list(row) for row in rows]


def _flip_grids(arguments: Arguments) -> Iterator[Arguments]:
    for name, grid in _grids(arguments).items():
        transposed = zip(*grid, strict=True)
        upside_down = reversed(grid)
        mirrored = (row[::-1] for row in grid)
        for rows in transposed, upside_down, mirrored:
            yield arguments | {name: _rows_like(grid, rows)}


def _swap_neighbours(arguments: Arguments) -> Iterator[Arguments]:
    """This can free a row or a column for the next round to drop."""
    for name, value in _sequences(arguments).items():
        leaves = _leaves(value)
        if len(leaves) > _SMALL_GRID_CELLS:
            continue
        steps = [1]
        if _is_grid(value) and len(value[0]) > 1:
            steps.append(len(value[0]))  # to the cell below
        for index, step in itertools.product(range(len(leaves)), steps):
            other = index + step
            if other < len(leaves):
                swapped = leaves.copy()
                swapped[index], swapped[other] = swapped[other], swapped[index]
                yield _with_leaves(arguments, name, swapped)


def every_smaller_grid(arguments: Arguments) -> SmallerGrids:
    """For a lone small grid: smaller ones of its symbols.

    Small steps get stuck where the smallest failure has another shape.
    """
    [(name, grid), *other_arguments] = arguments.items()
    if other_arguments or not _is_grid(grid):
        return SmallerGrids([], complete=False)
    leaves = _leaves(grid)
    if len(leaves) > _SMALL_GRID_CELLS:
        return SmallerGrids([], complete=False)
    symbols = _symbols(leaves)
    grids: list[Arguments] = []
    for cells in range(1, len(leaves)):
        widths = [width for width in range(cells, 0, -1) if cells % width == 0]
        if len(grids) + len(widths) * len(symbols) ** cells > _MAX_GRIDS_ENUMERATED:
            return SmallerGrids(grids, complete=False)
        for filling in itertools.product(symbols, repeat=cells):
            for width in widths:
                rows = [filling[start : start + width] for start in range(0, cells, width)]
                grids.append({name: _rows_like(grid, rows)})
    return SmallerGrids(grids, complete=len(symbols) > 1)
