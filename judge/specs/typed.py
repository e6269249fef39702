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
_TYPE_DESCRIPTIONS = {
    types.IntType: "a whole number",
    types.FloatType: "a number",
    types.StrType: "text",
    types.BoolType: "true or false",
    types.ListType: "a list",
    types.DictType: "a mapping",
    types.StructType: "a mapping",
    types.NoneType: "null",
}
_NODE_SHAPES = {types.ListType: list, types.DictType: dict, types.StructType: dict}  # any other type is a scalar
_type_info = functools.cache(types.type_info)


def read(node: Node, kind: Any, name: str) -> Any:
    """`node` as the type `kind`. Where that says `Any`, the node itself is left to be read later."""
    return _read(node, _type_info(kind), name)


def is_null(node: Node) -> bool:
    return isinstance(node.value, str) and not node.quoted and node.value.lower() in _NULLS


def guess(node: Node) -> Any:
    """A value whose type nobody declared, by the rules of JSON."""
    if isinstance(node.value, list):
        return [guess(item) for item in node.value]
    if isinstance(node.value, dict):
        return {name: guess(item) for name, item in node.value.items()}
    has_leading_zero = re.match(r"0\d", node.value)
    if node.quoted or has_leading_zero:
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
    value_by_key: dict[str, Node] = {}
    for written, value in node.value.items():
        key = spellings.get(written) or spellings.get(written.casefold())
        if key is None and ":" in written:
            raise value.error(f"unknown key {written!r}", "Put a space after the colon.")
        if key is None:
            raise unknown_name("key", written, allowed, value.place)
        if key in value_by_key:
            raise value.error(f"duplicate key {written!r}", "Remove one.")
        value_by_key[key] = value
    for key in required:
        if key not in value_by_key:
            raise node.error(f"{name} lacks the key '{key}'", f"Add '{key}: ...'.")
    return value_by_key


def _read(node: Node, kind: types.Type, name: str) -> Any:
    if isinstance(kind, types.Metadata):
        return _read(node, kind.type, name)
    if isinstance(kind, types.AnyType):
        return node
    if isinstance(kind, types.UnionType):
        return _read_union(node, kind, name)
    if isinstance(kind, types.StructType) and isinstance(node.value, dict):
        return _read_struct(node, kind, name)
    if isinstance(kind, types.DictType) and isinstance(node.value, dict):
        return {key: _read(item, kind.value_type, key) for key, item in node.value.items()}
    if isinstance(kind, types.ListType) and isinstance(node.value, list):
        return [_read(item, kind.item_type, f"an item of {name}") for item in node.value]
    if isinstance(kind, types.StrType) and _is_bare_dash(node):
        return "-"
    if isinstance(node.value, str):
        return _read_scalar(node, node.value, kind, name)
    raise _misfit(node, kind, name)


def _read_struct(node: Node, kind: types.StructType, name: str) -> Any:
    field_by_key = {field.encode_name: field for field in kind.fields}
    required_keys = [key for key, field in field_by_key.items() if field.required]
    values = {}
    for key, item in fields(node, name, field_by_key, required_keys).items():
        field = field_by_key[key]
        values[field.name] = _read(item, field.type, key)
    return kind.cls(**values)


def _read_scalar(node: Node, text: str, kind: types.Type, name: str) -> Any:
    if isinstance(kind, types.NoneType) and is_null(node):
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
        return _read_number(node, text, kind, name)
    raise _misfit(node, kind, name)


def _read_number(node: Node, text: str, kind: types.IntType | types.FloatType, name: str) -> float:
    # YAML allows 1_000, and spells infinity .inf.
    digits = text.replace("_", "") if text[0].isdigit() else text.lower().replace(".inf", "inf")
    number: float
    if isinstance(kind, types.FloatType) and FLOAT.fullmatch(digits):
        number = float(digits)
    elif isinstance(kind, types.IntType) and INTEGER.fullmatch(digits):
        number = int(digits)
    elif LONG_INTEGER.fullmatch(digits):
        raise node.error(f"{name} is {TOO_MANY_DIGITS}")
    else:
        raise _misfit(node, kind, name)
    if kind.ge is not None and number < kind.ge:
        raise node.error(f"{name} must be at least {kind.ge}, not {text}")
    if kind.le is not None and number > kind.le:
        raise node.error(f"{name} must be at most {kind.le:,}, not {clip(text, 30)}")
    return number


def _read_union(node: Node, union: types.UnionType, name: str) -> Any:
    """The node's shape picks the member. If none will do, the error is that of the last one to be tried."""
    members = [member.type if isinstance(member, types.Metadata) else member for member in union.types]
    of_its_shape = [member for member in members if isinstance(node.value, _NODE_SHAPES.get(type(member), str))]
    error = _misfit(node, union, name)
    for member in sorted(of_its_shape, key=_null_first_and_text_last):
        try:
            return _read(node, member, name)
        except InputError as refusal:
            if not isinstance(member, types.NoneType):
                error = refusal
    raise error


def _null_first_and_text_last(kind: types.Type) -> tuple[bool, bool]:
    return not isinstance(kind, types.NoneType), isinstance(kind, types.StrType)


def _is_bare_dash(node: Node) -> bool:
    """YAML reads the row in `- -` as a list with one empty item."""
    items = node.value
    return isinstance(items, list) and len(items) == 1 and items[0].value == "" and not items[0].quoted


def _misfit(node: Node, kind: types.Type, name: str) -> InputError:
    members = kind.types if isinstance(kind, types.UnionType) else (kind,)
    descriptions = [_TYPE_DESCRIPTIONS.get(type(member), "a name") for member in members]
    wanted = " or ".join(dict.fromkeys(descriptions))
    return node.error(f"{name} must be {wanted}, not {_describe(node)}", _misfit_hint(node, kind))


def _misfit_hint(node: Node, kind: types.Type) -> str:
    if isinstance(kind, types.ListType):
        return "Write it as [first, second]."
    if isinstance(kind, (types.StructType, types.DictType)):
        return "Write it as {key: value}."
    if not isinstance(node.value, str):
        return "Put it in quotes." if isinstance(kind, types.StrType) else "Give a single value."
    if isinstance(kind, types.BoolType):
        return f"Did you mean {closest_name(node.value, ['true', 'false'], cutoff=0)}?"
    if node.quoted and FLOAT.fullmatch(node.value):
        return "Remove the quotes."
    return "Write digits, as in 10."


def _describe(node: Node) -> str:
    if isinstance(node.value, str):
        return repr(clip(node.value, 40))
    return "a list" if isinstance(node.value, list) else "a mapping"
