"""Turns what a Python solution returned into its plain form, with marks where it does not fit. See types/codec.py."""

import json
import operator
from collections.abc import Mapping, Set
from typing import Any

from judge.execution.inside.nodes import LINKS
from judge.model.types.codec import MARK
from judge.model.types.tree import Type

JSON_SCALARS = frozenset({int, float, str, bool, type(None)})


def encode(value_type: Type, value: Any) -> Any:
    """It shares no list with the value, which the solution may go on to change."""
    if type(value) in JSON_SCALARS:
        return value
    value_type = value_type.without_none
    name = value_type.name
    if name in LINKS:
        return _nodes(value_type, value)
    if hasattr(value, "tolist"):  # numpy's arrays and scalars, and array.array
        value = value.tolist()
    is_sequence = isinstance(value, (list, tuple))
    if (name == "list" and is_sequence) or (name == "set" and isinstance(value, Set)):
        return _items(value_type.item, list(value))
    if name == "tuple" and is_sequence:
        fits = len(value) == len(value_type.parts)
        return list(map(encode, value_type.parts, value)) if fits else [None] * len(value)
    if name == "dict" and isinstance(value, Mapping):
        keys = _items(value_type.parts[0], list(value.keys()))
        items = _items(value_type.parts[1], list(value.values()))
        return list(zip(keys, items, strict=True))
    return _mark(value) if name in ("set", "dict") else _as_it_is(value)


def _items(item_type: Type, items: list[Any]) -> list[Any]:
    if set(map(type, items)) <= JSON_SCALARS:
        return items
    return [encode(item_type, item) for item in items]


def _as_it_is(value: Any) -> Any:
    """A number or a text of some other class; or else a value of the wrong type, for the judge to show."""
    if type(value).__name__ in ("Fraction", "Decimal"):
        return float(value)
    try:
        return json.loads(json.dumps(value))
    except (TypeError, ValueError, RecursionError):
        return _mark(value)


def _mark(value: Any) -> dict[str, Any]:
    return {MARK: type(value).__name__}


def _nodes(node_type: Type, first: Any) -> Any:
    """Any class serves, if it has the right attributes."""
    links = LINKS[node_type.name]
    fields = ("val", *links)
    read_links = operator.attrgetter(*links)
    is_chain = len(links) == 1
    values: list[Any] = []
    index_by_id: dict[int, int] = {}
    queue = [first]
    for node in queue:  # the list grows as the loop goes, and keeps the nodes alive, so that no id is used twice
        if node is None:
            values.append(None)
            continue
        if id(node) in index_by_id:
            return [*values, {MARK: index_by_id[id(node)]}]
        try:
            value = node.val
            linked = read_links(node)
        except AttributeError:
            return [*values, _no_node(node, fields) | {"is_link": True}] if values else _no_node(node, fields)
        index_by_id[id(node)] = len(values)
        if type(value) is not int:
            value = _mark(None) if value is None else encode(node_type.item, value)
        values.append(value)
        queue += (linked,) if is_chain else linked
    return values[:-1] if is_chain else values


def _no_node(value: Any, fields: tuple[str, ...]) -> dict[str, Any]:
    missing = [field for field in fields if not hasattr(value, field)]
    if len(missing) == len(fields):
        return _mark(value)
    return {MARK: f"{type(value).__name__} with no {' or '.join(missing)}"}
