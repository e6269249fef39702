"""A binary tree's plain form: its values level by level, with None for each missing child of a node."""

from collections.abc import Sequence
from typing import Any, NamedTuple

_SIDES = (".left", ".right")
_MAX_STEPS_SPELLED = 8


class Children(NamedTuple):
    """Their indexes in the level order."""

    left: int | None
    right: int | None


def children_of(values: Sequence[Any]) -> dict[int, Children]:
    """By each node's index. A parent comes before its children."""

    def node_at(index: int) -> int | None:
        return index if index < len(values) and values[index] is not None else None

    nodes = [index for index, value in enumerate(values) if value is not None]
    return {index: Children(node_at(2 * number + 1), node_at(2 * number + 2)) for number, index in enumerate(nodes)}


def level_order(values: Sequence[Any], children: dict[int, Children], root: int | None) -> list[Any]:
    """The plain form of the tree that hangs from `root`."""
    queue = [root]
    for index in queue:  # the list grows as the loop goes
        if index is not None:
            queue += children[index]
    return trimmed([None if index is None else values[index] for index in queue])


def trimmed(values: Sequence[Any]) -> list[Any]:
    end = len(values)
    while end and values[end - 1] is None:
        end -= 1
    return list(values[:end])


def first_orphan(values: Sequence[Any]) -> int | None:
    """The index of the first value that has no parent."""
    places = 1
    for index, value in enumerate(values):
        if value is not None:
            if index >= places:
                return index
            places += 2
    return None


def ancestry(values: Sequence[Any], index: int) -> list[int]:
    """The indexes on the way from the root down to this one."""
    nodes = [position for position, value in enumerate(values[:index]) if value is not None]
    way = [index]
    while way[-1]:
        way.append(nodes[(way[-1] - 1) // 2])
    return way[::-1]


def tree_place(values: Sequence[Any], index: int) -> str:
    """Such as `.left.right`."""
    steps = [_SIDES[(position - 1) % 2] for position in ancestry(values, index)[1:]]
    if len(steps) <= _MAX_STEPS_SPELLED:
        return "".join(steps)
    return f"{''.join(steps[:3])}.({len(steps) - 6:,} more){''.join(steps[-3:])}"


def chain_place(index: int) -> str:
    """The same for a ListNode."""
    return ".next" * index if index <= _MAX_STEPS_SPELLED // 2 else f".next({index:,} times)"
