"""Reads a node tree as a given type, with an error that names the line where it does not fit."""

import functools
import re
from collections.abc import Iterable
from typing import Any

from msgspec import inspect as types

from judge.model.errors import InputError, closest_name, unknown_name
from judge.model.signature import TOO_MANY_DIGITS
from judge.model.text import clip
from judge.specs.nodes import Node
from judge.specs.textform import FLOAT, INTEGER, LONG_INTEGER

_NULLS = ("", "~", "null", "none")
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_WORDS = {
    types.IntType: "a whole number",
    types.FloatType: "a number",
    types.StrType: "text",
    types.BoolType: "true or false",
    types.ListType: "a list",
    types.DictType: "a mapping",
    types.StructType: "a mapping",
    types.NoneType: "null",
}
_info = functools.cache(types.type_info)


def read(node: Node, kind: Any, name: str) -> Any:
    """`node` as the type `kind`. Where that says `Any`, the node itself is left to be read later."""
    return _read(node, _info(kind), name)


def guess(node: Node) -> Any:
    """A value whose type nobody declared, by the rules of JSON."""
    if isinstance(node.value, list):
        return [guess(item) for item in node.value]
    if isinstance(node.value, dict):
        return {name: guess(item) for name, item in node.value.items()}
    if node.quoted or re.match(r"0\d", node.value):
        return node.value
    if node.value.lower() in ("true", "false", "null"):
        return _BOOLEANS.get(node.value.lower())
    if INTEGER.fullmatch(node.value):
        return int(node.value)
    if LONG_INTEGER.fullmatch(node.value):
        raise node.error(f"this is {TOO_MANY_DIGITS}")
    return float(node.value) if FLOAT.fullmatch(node.value) else node.value


def fields(node: Node, name: str, allowed: Iterable[str], required: Iterable[str]) -> dict[str, Node]:
    """A mapping's values under the allowed spelling of each key. Letter case does not matter."""
    if not isinstance(node.value, dict):
        raise node.error(f"{name} must be a mapping, not {_describe(node)}", "Write it as {key: value}.")
    spellings = {key.casefold(): key for key in allowed} | {key: key for key in allowed}
    found: dict[str, Node] = {}
    for written, value in node.value.items():
        key = spellings.get(written) or spellings.get(written.casefold())
        if key is None and ":" in written:
            raise value.error(f"unknown key {written!r}", "Put a space after the colon.")
        if key is None:
            raise unknown_name("key", written, allowed, value.place)
        if key in found:
            raise value.error(f"duplicate key {written!r}", "Remove one.")
        found[key] = value
    for key in required:
        if key not in found:
            raise node.error(f"{name} lacks the key '{key}'", f"Add '{key}: ...'.")
    return found


def _read(node: Node, kind: types.Type, name: str) -> Any:
    if isinstance(kind, types.Metadata):
        return _read(node, kind.type, name)
    if isinstance(kind, types.AnyType):
        return node
    if isinstance(kind, types.UnionType):
        return _read_union(node, kind, name)
    if isinstance(kind, types.StructType) and isinstance(node.value, dict):
        by_key = {field.encode_name: field for field in kind.fields}
        given = fields(node, name, by_key, [key for key, field in by_key.items() if field.required])
        return kind.cls(**{by_key[key].name: _read(item, by_key[key].type, key) for key, item in given.items()})
    if isinstance(kind, types.DictType) and isinstance(node.value, dict):
        return {key: _read(item, kind.value_type, key) for key, item in node.value.items()}
    if isinstance(kind, types.ListType) and isinstance(node.value, list):
        return [_read(item, kind.item_type, f"an item of {name}") for item in node.value]
    if isinstance(kind, types.StrType) and _is_bare_dash(node):
        return "-"
    if isinstance(node.value, str):
        return _read_scalar(node, node.value, kind, name)
    raise _misfit(node, kind, name)


def _read_scalar(node: Node, text: str, kind: types.Type, name: str) -> Any:
    if isinstance(kind, types.NoneType) and not node.quoted and text.lower() in _NULLS:
        return None
    if not text and not node.quoted:
        raise node.error(f"{name} is empty", "Give a value, and quote one that starts with #, which begins a comment.")
    if isinstance(kind, types.StrType):
        return text
    if isinstance(kind, types.LiteralType):
        for value in kind.values:
            if str(value).casefold() == text.casefold():
                return value
        raise unknown_name(f"value for {name}:", text, map(str, kind.values), node.place)
    if isinstance(kind, types.BoolType) and not node.quoted and text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    if isinstance(kind, (types.IntType, types.FloatType)) and not node.quoted:
        digits = text.replace("_", "") if text[0].isdigit() else text.lower().replace(".inf", "inf")
        whole = isinstance(kind, types.IntType)
        if whole and LONG_INTEGER.fullmatch(digits):
            raise node.error(f"{name} is {TOO_MANY_DIGITS}")
        if (INTEGER if whole else FLOAT).fullmatch(digits):
            number = int(digits) if whole else float(digits)
            if kind.ge is not None and not number >= kind.ge:
                raise node.error(f"{name} must be at least {kind.ge}, not {text}")
            if kind.le is not None and number > kind.le:
                raise node.error(f"{name} must be at most {kind.le:,}, not {clip(text, 30)}")
            return number
    raise _misfit(node, kind, name)


def _read_union(node: Node, union: types.UnionType, name: str) -> Any:
    """The node's shape picks the member. Null is tried first, and text last."""
    shapes = {types.ListType: list, types.DictType: dict, types.StructType: dict}
    members = [kind.type if isinstance(kind, types.Metadata) else kind for kind in union.types]
    fitting = [kind for kind in members if isinstance(node.value, shapes.get(type(kind), str))]
    error = _misfit(node, union, name)
    for kind in sorted(fitting, key=lambda k: (not isinstance(k, types.NoneType), isinstance(k, types.StrType))):
        try:
            return _read(node, kind, name)
        except InputError as refusal:
            error = error if isinstance(kind, types.NoneType) else refusal
    raise error


def _is_bare_dash(node: Node) -> bool:
    """YAML reads the row in `- -` as a list with one empty item."""
    items = node.value
    return isinstance(items, list) and len(items) == 1 and items[0].value == "" and not items[0].quoted


def _misfit(node: Node, kind: types.Type, name: str) -> InputError:
    members = kind.types if isinstance(kind, types.UnionType) else (kind,)
    wanted = " or ".join(dict.fromkeys(_WORDS.get(type(member), "a name") for member in members))
    if isinstance(kind, types.ListType):
        hint = "Write it as [first, second]."
    elif isinstance(kind, (types.StructType, types.DictType)):
        hint = "Write it as {key: value}."
    elif isinstance(node.value, str) and isinstance(kind, types.BoolType):
        hint = f"Did you mean {closest_name(node.value, ['true', 'false'], 0)}?"
    elif isinstance(node.value, str):
        hint = "Remove the quotes." if node.quoted and FLOAT.fullmatch(node.value) else "Write digits, as in 10."
    else:
        hint = "Put it in quotes." if isinstance(kind, types.StrType) else "Give a single value."
    return node.error(f"{name} must be {wanted}, not {_describe(node)}", hint)


def _describe(node: Node) -> str:
    if isinstance(node.value, str):
        return repr(clip(node.value, 40))
    return "a list" if isinstance(node.value, list) else "a mapping"
