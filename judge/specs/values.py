"""Reads a value that a spec lists, by its type, into its plain form."""

from typing import Any

from judge.model.types.codec import Mismatch, plain_argument
from judge.model.types.tree import NODES, NOTHING, Type, optional, python_type
from judge.specs import typed
from judge.specs.nodes import Node


def read_value(node: Node, value_type: Type, name: str) -> Any:
    """Raises InputError, with the line of the part that does not fit."""
    if value_type is NOTHING:
        return typed.read(node, type(None), name)
    if value_type.is_simple:
        return typed.read(node, python_type(value_type), name)
    if value_type.name in ("optional", *NODES) and typed.is_null(node):
        return [] if value_type.name in NODES else None
    value_type = value_type.without_none
    if value_type.name == "dict":
        items = [_read_pair(key, item, value_type, name) for key, item in _pairs(node, name)]
    elif value_type.name == "tuple":
        items = read_in_order(node, value_type.parts, name)
    else:
        item_type = optional(value_type.item) if value_type.name == "TreeNode" else value_type.item
        items = [read_value(item, item_type, f"an item of {name}") for item in _items(node, value_type, name)]
    try:
        return plain_argument(value_type, items)
    except Mismatch as mismatch:
        raise node.error(f"{name} has {mismatch}") from None


def read_in_order(node: Node, parts: tuple[Type, ...], name: str) -> list[Any]:
    """A tuple, or a call's arguments."""
    nodes = typed.read(node, list[Any], name)
    if len(nodes) != len(parts):
        wanted = f"[{', '.join(map(str, parts))}]"
        raise node.error(f"{name} must have the length {len(parts)}, not {len(nodes):,}", f"Write it as {wanted}.")
    pairs = enumerate(zip(nodes, parts, strict=True), start=1)
    return [read_value(item, part, f"item {number} of {name}") for number, (item, part) in pairs]


def _items(node: Node, value_type: Type, name: str) -> list[Node]:
    """YAML reads `{1, 2}` as a mapping whose values are empty."""
    if value_type.name == "set" and isinstance(node.value, dict):
        pairs = _pairs(node, name)
        if all(item.value == "" for _, item in pairs):
            return [key for key, _ in pairs]
    nodes: list[Node] = typed.read(node, list[Any], name)
    return nodes


def _pairs(node: Node, name: str) -> list[tuple[Node, Node]]:
    """From a mapping, or from a list of pairs, in which a key may be a tuple."""
    if isinstance(node.value, dict):
        return [(Node(key, item.file, item.key_line, item.key_quoted), item) for key, item in node.value.items()]
    hint = "Write it as {key: value}, or as [[key, value]]."
    if isinstance(node.value, str):
        raise node.error(f"{name} must be a mapping", hint)
    for pair in node.value:
        if not isinstance(pair.value, list) or len(pair.value) != 2:
            raise pair.error(f"an item of {name} must be a key and its value", hint)
    return [(pair.find(0), pair.find(1)) for pair in node.value]


def _read_pair(key: Node, item: Node, dict_type: Type, name: str) -> list[Any]:
    key_type, item_type = dict_type.parts
    if key_type.is_scalar and key_type.name != "str":
        key = Node(key.value, key.file, key.line)  # JSON has quotes around every key
    return [read_value(key, key_type, f"a key of {name}"), read_value(item, item_type, f"a value of {name}")]
