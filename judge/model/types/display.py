"""Plain values as people read them: as Python writes them, and small trees as pictures."""

import math
from collections.abc import Iterator
from typing import Any

from judge.model.text import clip, printable
from judge.model.types.level_order import Children, children_of
from judge.model.types.tree import Type

_BRIEF_CHARACTERS = 60
_MAX_NODES_DRAWN = 31
_MAX_LEVELS_DRAWN = 10
_MAX_PICTURE_WIDTH = 90


def brief(value_type: Type, plain: Any, length: int = _BRIEF_CHARACTERS) -> str:
    """The start of a value, however large it is. A chain has arrows, and a tree is its level order."""
    text = ""
    for piece in _pieces(value_type, plain, as_code=False):
        text += piece
        if len(text) > length:
            break
    return printable(clip(text, length))


def python_code(value_type: Type, plain: Any) -> str:
    """An expression that makes a small value."""
    return "".join(_pieces(value_type, plain, as_code=True))


def _pieces(value_type: Type, plain: Any, as_code: bool) -> Iterator[str]:
    if not isinstance(plain, list):
        is_nameless = as_code and isinstance(plain, float) and not math.isfinite(plain)
        yield f"float('{plain}')" if is_nameless else repr(plain)
        return
    value_type = value_type.without_none
    name = value_type.name
    if name in ("ListNode", "TreeNode") and not plain:
        yield "None"
    elif name == "ListNode" and as_code:
        yield ", ".join(f"ListNode({python_code(value_type.item, value)}" for value in plain) + ")" * len(plain)
    elif name == "TreeNode" and as_code:
        yield _tree_code(value_type.item, plain, children_of(plain), 0)
    else:
        opening, separator, closing = _punctuation(value_type, len(plain), as_code)
        yield opening
        for index, item in enumerate(plain):
            yield separator if index else ""
            if name == "dict":
                yield from _pieces(value_type.parts[0], item[0], as_code)
                yield ": "
                yield from _pieces(value_type.parts[1], item[1], as_code)
            else:
                yield from _pieces(value_type.parts[index if name == "tuple" else 0], item, as_code)
        yield closing


def _punctuation(value_type: Type, length: int, as_code: bool) -> tuple[str, str, str]:
    """What opens a container, what parts its items, and what closes it."""
    name = value_type.name
    if name == "ListNode":
        return "", " -> ", ""
    if name == "set" and value_type.is_frozen and as_code:
        return "frozenset([", ", ", "])"
    if name == "set" and not length:
        return "set(", "", ")"
    if name in ("set", "dict"):
        return "{", ", ", "}"
    if name == "tuple" or value_type.is_frozen:
        return "(", ", ", ",)" if length == 1 else ")"
    return "[", ", ", "]"


def _tree_code(item_type: Type, values: list[Any], children: dict[int, Children], index: int | None) -> str:
    if index is None:
        return "None"
    arguments = [python_code(item_type, values[index])]
    arguments += [_tree_code(item_type, values, children, child) for child in children[index]]
    while arguments[-1] == "None":
        arguments.pop()
    return f"TreeNode({', '.join(arguments)})"


def tree_picture(values: list[Any]) -> str:
    """Empty if the tree has no branch to show, or is too large."""
    if not 1 < len(values) <= 2 * _MAX_NODES_DRAWN:
        return ""
    children = children_of(values)
    labels = {index: printable(repr(values[index])) for index in children}
    columns: dict[int, int] = {}  # where each label starts
    levels: dict[int, int] = {}
    width = 0
    for index, level in _left_to_right(children, 0, level=0):
        columns[index] = width
        levels[index] = level
        width += len(labels[index]) + 1
    height = max(levels.values()) + 1
    if len(children) > _MAX_NODES_DRAWN or height > _MAX_LEVELS_DRAWN or width > _MAX_PICTURE_WIDTH:
        return ""
    rows = [[" "] * width for _ in range(2 * height - 1)]

    def put(row: int, column: int, text: str) -> None:
        rows[row][column : column + len(text)] = text

    for index, (left, right) in children.items():
        row = 2 * levels[index]
        start = columns[index]
        end = start + len(labels[index])
        put(row, start, labels[index])
        if left is not None:
            slash = columns[left] + len(labels[left])
            put(row, slash + 1, "_" * (start - slash - 1))
            put(row + 1, slash, "/")
        if right is not None:
            slash = columns[right] - 1
            put(row, end, "_" * (slash - end))
            put(row + 1, slash, "\\")
    return "\n".join("".join(row).rstrip() for row in rows)


def _left_to_right(children: dict[int, Children], index: int | None, level: int) -> Iterator[tuple[int, int]]:
    """Each node's index and level."""
    if index is not None:
        yield from _left_to_right(children, children[index].left, level + 1)
        yield index, level
        yield from _left_to_right(children, children[index].right, level + 1)
