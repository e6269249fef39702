"""A type as a tree, and how a spec writes one.

The judge holds every value in its **plain form**, which has only lists and scalars:

    tuple       its items             ListNode    its values
    set         its items, sorted     TreeNode    its level order, with no None at the end
    dict        [key, value] pairs    call        [method, argument, ...]

A confined child imports this file, so it needs only the standard library.
"""

import ast
import functools
from collections.abc import Iterator
from types import GenericAlias
from typing import Any, NamedTuple

from judge.model.errors import InputError, closest_name

SCALARS = {"int": int, "float": float, "str": str, "bool": bool}
NODES = ("ListNode", "TreeNode")
_NAMES = {name.lower(): name for name in (*SCALARS, *NODES, "list", "tuple", "set", "dict", "optional")}
_EXAMPLES = {"list": "list[int]", "tuple": "tuple[int, str]", "set": "set[int]", "dict": "dict[str, int]"}
_HINT = "Use int, float, str, bool, list[T], tuple[A, B], set[T], dict[K, V], T | None, ListNode or TreeNode."
_MAX_CHARACTERS = 300


class Type(NamedTuple):
    name: str  # as a spec writes it; or "optional" for T | None, "None" for no answer, and "call"
    parts: tuple["Type", ...] = ()  # of a call: for each method, the tuple of its arguments
    is_frozen: bool = False  # Python gets this list as a tuple, or this set as a frozenset
    methods: tuple[str, ...] = ()  # of a call

    @property
    def item(self) -> "Type":
        """What a list, a set, an optional or a node holds."""
        return self.parts[0]

    @property
    def is_scalar(self) -> bool:
        return self.name in SCALARS

    @property
    def is_simple(self) -> bool:
        """Whether its plain form is just what a Python solution gets."""
        if self.name in ("list", "optional"):
            return not self.is_frozen and self.item.is_simple
        return self.is_scalar

    @property
    def without_none(self) -> "Type":
        return self.item if self.name == "optional" else self

    def arguments_of(self, method: str) -> tuple["Type", ...]:
        return self.parts[self.methods.index(method)].parts

    def walk(self) -> Iterator["Type"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def contains(self, name: str) -> bool:
        return any(part.name == name for part in self.walk())

    def __str__(self) -> str:
        if self.name == "optional":
            return f"{self.item} | None"
        if self.name == "list" and self.is_frozen:
            return f"tuple[{self.item}, ...]"
        if not self.parts or self.name == "call" or (self.name in NODES and self.item == INT):
            return self.name
        return f"{self.name}[{', '.join(map(str, self.parts))}]"


INT = Type("int")
NOTHING = Type("None")


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def optional(inner: Type) -> Type:
    """An empty chain or tree is None already."""
    return inner if inner.name in ("optional", *NODES) else Type("optional", (inner,))


def plain_shape(value_type: Type) -> Type:
    """The type of its plain form, in which only lists, tuples, optionals and calls are left."""
    parts = tuple(map(plain_shape, value_type.parts))
    match value_type.name:
        case "list" | "set" | "ListNode":
            return list_of(parts[0])
        case "TreeNode":
            return list_of(optional(parts[0]))
        case "dict":
            return list_of(Type("tuple", parts))
    return value_type._replace(parts=parts)


@functools.cache
def python_type(value_type: Type) -> Any:
    """For msgspec, which is quicker than the codec on lists and tuples of scalars."""
    if value_type.is_scalar:
        return SCALARS[value_type.name]
    if value_type.name == "optional":
        return python_type(value_type.item) | None
    return GenericAlias(tuple if value_type.name == "tuple" else list, tuple(map(python_type, value_type.parts)))


@functools.cache
def parse_type(written: str) -> Type:
    """The type that a spec writes as, say, `dict[str, list[int]]`. Raises InputError."""
    if len(written) > _MAX_CHARACTERS:
        raise InputError(f"a type may have at most {_MAX_CHARACTERS} characters")
    try:
        expression = ast.parse("".join(written.split()), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise InputError(f"unknown type {written!r}", hint=_HINT) from None
    return _read(expression, is_key=False)


def _read(expression: ast.expr, is_key: bool) -> Type:
    """`is_key` is true inside a set's item or a dict's key, which Python must be able to hash."""
    match expression:
        case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)) | ast.BinOp(ast.Constant(None), ast.BitOr(), inner):
            return optional(_read(inner, is_key))
        case ast.Name(name):
            return _named(name, [], is_key)
        case ast.Subscript(ast.Name(name), ast.Tuple(parts)) if parts:
            return _named(name, parts, is_key)
        case ast.Subscript(ast.Name(name), part):
            return _named(name, [part], is_key)
    raise InputError(f"unknown type {ast.unparse(expression)!r}", hint=_HINT)


def _named(written_name: str, parts: list[ast.expr], is_key: bool) -> Type:
    name = _NAMES.get(written_name.lower())
    if name is None:
        suggestion = closest_name(written_name, _NAMES.values(), cutoff=0.75)
        hint = f"Did you mean {suggestion}?" if suggestion else _HINT
        raise InputError(f"unknown type {written_name!r}", hint=hint)
    if is_key and name in ("dict", *NODES):
        raise InputError(f"a {name} cannot be in a set, or be a dict's key", hint="Use a list.")
    match name, parts:
        case _, [] if name in SCALARS:
            return Type(name)
        case "ListNode" | "TreeNode", []:
            return Type(name, (INT,))
        case "ListNode" | "TreeNode", [part]:
            return Type(name, (_node_value(name, part),))
        case "optional", [part]:
            return optional(_read(part, is_key))
        case "list", [part]:
            return Type("list", (_read(part, is_key),), is_frozen=is_key)
        case "set", [part]:
            return Type("set", (_read(part, is_key=True),), is_frozen=is_key)
        case "dict", [key, value]:
            return Type("dict", (_read(key, is_key=True), _read(value, is_key)))
        case "tuple", [part, ast.Constant(value)] if value is ...:
            return Type("list", (_read(part, is_key),), is_frozen=True)
        case "tuple", [_, *_]:
            return Type("tuple", tuple(_read(part, is_key) for part in parts))
    hint = f'Write it like "{_EXAMPLES[name]}", in quotes.' if name in _EXAMPLES else _HINT
    cause = f"{name} cannot be followed by these brackets" if parts else f"{name} must say what it holds"
    raise InputError(cause, hint=hint)


def _node_value(name: str, part: ast.expr) -> Type:
    value_type = _read(part, is_key=False)
    if not value_type.is_scalar:
        raise InputError(f"a {name} cannot hold {value_type}", hint="Use int, float, str or bool.")
    return value_type
