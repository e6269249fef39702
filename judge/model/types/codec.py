"""The one codec: any value is checked into its plain form here, and is made from it here.

A solution's process sends plain forms too. In place of something that does not fit, it sends `{"!": "set"}`, with the
name of its type. In place of a node that it has sent already, it sends `{"!": 3}`, with that node's index.
"""

import enum
import itertools
import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from judge.model.types.level_order import ancestry, chain_place, first_orphan, tree_place, trimmed
from judge.model.types.tree import NODES, SCALARS, Type, optional

MARK = "!"
NodeMaker = Callable[[Type, list[Any]], Any]
"""Makes a chain or a tree of real nodes from its plain form."""


class Mismatch(Exception):
    """A value does not fit its type: it has `found` at `place`, which is empty for the value as a whole."""

    def __init__(self, found: str, place: str, wanted: Type | None = None, remark: str = "") -> None:
        super().__init__(found, place)
        self.found = found
        self.place = place
        self.wanted = wanted
        self.remark = f", where {wanted} was wanted" if wanted else remark

    def __str__(self) -> str:
        where = f" at {self.place}" if self.place else ""
        return f"{self.found}{where}{self.remark}"


def plain_argument(value_type: Type, value: Any, place: str = "") -> Any:
    """From a value that a problem's code made, or a plain one. A dict keeps its order, since a solution sees that."""
    return _Checker(sorts_dicts=False, reads_marks=False).check(value_type, value, place)


def plain_answer(value_type: Type, value: Any, place: str = "") -> Any:
    """From what a solution sent, or a plain value. Equal answers have equal plain forms."""
    return _Checker(sorts_dicts=True, reads_marks=True).check(value_type, value, place)


def are_plain(value_type: Type, values: list[Any]) -> bool:
    """A quick test of many values at once. If it fails, they may still fit."""
    if value_type.is_scalar:
        return set(map(type, values)) <= {SCALARS[value_type.name]}
    if value_type.name == "None":
        return values.count(None) == len(values)
    if value_type.name == "optional":
        return are_plain(value_type.item, [value for value in values if value is not None])
    if value_type.name not in ("list", "ListNode") or not set(map(type, values)) <= {list}:
        return False
    return are_plain(value_type.item, list(itertools.chain.from_iterable(values)))


def node_place(value_type: Type, values: list[Any], index: int, place: str) -> str:
    """Such as `root.left`, or `[2].next` if the chain is at `place`."""
    if value_type.name == "TreeNode":
        return (place or "root") + tree_place(values, index)
    return (place or "head") + chain_place(index)


def sort_key(plain: Any) -> tuple[Any, ...]:
    """Orders the plain values of one type, with None first. It is hashable, and equal for equal values."""
    if isinstance(plain, list):
        return 1, *map(sort_key, plain)
    return (0,) if plain is None else (1, plain)


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[:1].lower() in "aeio" else f"a {noun}"


class _Checker:
    def __init__(self, sorts_dicts: bool, reads_marks: bool) -> None:
        self.sorts_dicts = sorts_dicts
        self.reads_marks = reads_marks

    def check(self, value_type: Type, value: Any, place: str) -> Any:
        name = value_type.name
        if type(value) is SCALARS.get(name):
            return value
        if hasattr(value, "tolist"):  # numpy's arrays and scalars
            value = value.tolist()
        elif isinstance(value, enum.Enum):
            value = value.value
        if value is None and name in ("optional", "None", *NODES):
            return [] if name in NODES else None
        if name == "optional":
            return self._not_none(value_type, value, place)
        if value_type.is_scalar:
            return self._scalar(value_type, value, place)
        if name == "dict" and isinstance(value, Mapping) and not self.reads_marks:
            value = list(value.items())
        elif isinstance(value, (set, frozenset)) and name in ("set", "list"):
            value = list(value)
        if not isinstance(value, (list, tuple)) or name == "None":
            raise Mismatch(self._describe(value), place, value_type)
        return self._container(value_type, list(value), place)

    def _container(self, value_type: Type, items: list[Any], place: str) -> list[Any]:
        match value_type.name:
            case "list":
                return self._list(value_type.item, items, place)
            case "tuple":
                return self._tuple(value_type, items, place)
            case "set":
                return self._set(value_type, items, place)
            case "dict":
                return self._dict(value_type, items, place)
            case "call":
                return self._call(value_type, items, place)
        return self._nodes(value_type, items, place)

    def _not_none(self, value_type: Type, value: Any, place: str) -> Any:
        try:
            return self.check(value_type.item, value, place)
        except Mismatch as mismatch:
            if mismatch.place == place and mismatch.wanted:
                raise Mismatch(mismatch.found, place, value_type) from None
            raise

    def _scalar(self, value_type: Type, value: Any, place: str) -> Any:
        python_type = SCALARS[value_type.name]
        fits = isinstance(value, python_type) or (python_type is float and isinstance(value, int))
        if not fits or isinstance(value, bool) != (python_type is bool):
            raise Mismatch(self._describe(value), place, value_type)
        try:
            return str.__str__(value) if python_type is str else python_type(value)
        except OverflowError:
            raise Mismatch("a huge int", place, value_type) from None

    def _list(self, item_type: Type, items: list[Any], place: str) -> list[Any]:
        if are_plain(item_type, items):
            return items
        return [self.check(item_type, item, f"{place}[{index}]") for index, item in enumerate(items)]

    def _tuple(self, value_type: Type, items: list[Any], place: str) -> list[Any]:
        if len(items) != len(value_type.parts):
            raise Mismatch(f"a tuple of length {len(items):,}", place, value_type)
        pairs = enumerate(zip(value_type.parts, items, strict=True))
        return [self.check(part, item, f"{place}[{index}]") for index, (part, item) in pairs]

    def _call(self, value_type: Type, items: list[Any], place: str) -> list[Any]:
        if not items or items[0] not in value_type.methods:
            remark = f", which is no call of {' or '.join(value_type.methods)}"
            raise Mismatch(reprlib.repr(tuple(items)), place, remark=remark)
        method, *arguments = items
        parts = value_type.arguments_of(method)
        if len(arguments) != len(parts):
            raise Mismatch(reprlib.repr(tuple(items)), place, remark=f", but {method} takes {len(parts)}")
        pairs = enumerate(zip(parts, arguments, strict=True), start=1)
        return [method, *(self.check(part, item, f"{place}[{index}]") for index, (part, item) in pairs)]

    def _set(self, value_type: Type, items: list[Any], place: str) -> list[Any]:
        try:
            items = self._list(value_type.item, items, place)
        except Mismatch as mismatch:
            raise Mismatch(f"a set that holds {mismatch.found}", place, value_type) from None
        _refuse_repeats(items, "item", place)
        return sorted(items, key=None if value_type.item.is_scalar else sort_key)

    def _dict(self, value_type: Type, pairs: list[Any], place: str) -> list[Any]:
        key_type, item_type = value_type.parts
        if not all(isinstance(pair, (list, tuple)) and len(pair) == 2 for pair in pairs):
            raise Mismatch("a list", place, value_type)
        try:
            keys = self._list(key_type, [key for key, _ in pairs], place)
        except Mismatch as mismatch:
            raise Mismatch(f"a dict with {mismatch.found} in a key", place, value_type) from None
        _refuse_repeats(keys, "key", place)
        items = [item for _, item in pairs]
        if not are_plain(item_type, items):
            places = (key_place(key_type, key, place) for key in keys)
            items = [self.check(item_type, item, at) for item, at in zip(items, places, strict=True)]
        pairs = list(map(list, zip(keys, items, strict=True)))
        return sorted(pairs, key=lambda pair: sort_key(pair[0])) if self.sorts_dicts else pairs

    def _nodes(self, value_type: Type, values: list[Any], place: str) -> list[Any]:
        is_tree = value_type.name == "TreeNode"
        if is_tree:
            values = trimmed(values)
            if (orphan := first_orphan(values)) is not None:
                raise Mismatch(f"a level order whose item {orphan + 1:,} has no parent", place)
        if are_plain(optional(value_type.item) if is_tree else value_type.item, values):
            return values
        checked = []
        for index, value in enumerate(values):
            try:
                checked.append(None if is_tree and value is None else self.check(value_type.item, value, ""))
            except Mismatch as mismatch:
                raise self._bad_node(value_type, values, index, place, mismatch.found) from None
        return checked

    def _bad_node(self, value_type: Type, values: list[Any], index: int, place: str, found: str) -> Mismatch:
        here = node_place(value_type, values, index, place)
        value = values[index]
        marks = value if self.reads_marks and isinstance(value, dict) else {}
        earlier = marks.get(MARK)
        if type(earlier) is int and 0 <= earlier < index:
            there = node_place(value_type, values, earlier, place)
            if value_type.name == "ListNode" or earlier in ancestry(values, index):
                return Mismatch("a cycle", here, remark=f", which leads back to {there}")
            return Mismatch("a shared node", here, remark=f", which is also at {there}")
        if marks.get("is_link"):  # it stands in place of a node, and not of a node's value
            return Mismatch(found, here, value_type)
        return Mismatch(found, f"{here}.val", value_type.item)

    def _describe(self, value: Any) -> str:
        if self.reads_marks and isinstance(value, dict) and isinstance(value.get(MARK), str):
            value_type_name = value[MARK][:80]
        else:
            value_type_name = type(value).__name__
        return "None" if value_type_name == "NoneType" else with_article(value_type_name)


def _refuse_repeats(values: list[Any], noun: str, place: str) -> None:
    seen = set()
    for value in values:
        identity = sort_key(value) if isinstance(value, list) else value
        if identity in seen:
            raise Mismatch(f"the {noun} {reprlib.repr(value)} twice", place)
        seen.add(identity)


def key_place(key_type: Type, key: Any, place: str) -> str:
    return f"{place}[{reprlib.repr(from_plain(key_type, key))}]"


def from_plain(value_type: Type, plain: Any, make_nodes: NodeMaker | None = None) -> Any:
    """With real tuples, sets and dicts. Without `make_nodes`, chains and trees stay lists, as a problem sees them."""
    if plain is None or value_type.is_simple:
        return plain

    def each(part: Type, values: Iterable[Any]) -> Iterable[Any]:
        return values if part.is_simple else (from_plain(part, value, make_nodes) for value in values)

    match value_type.name:
        case "optional":
            return from_plain(value_type.item, plain, make_nodes)
        case "list":
            return (tuple if value_type.is_frozen else list)(each(value_type.item, plain))
        case "set":
            return (frozenset if value_type.is_frozen else set)(each(value_type.item, plain))
        case "dict":
            keys = each(value_type.parts[0], [key for key, _ in plain])
            items = each(value_type.parts[1], [item for _, item in plain])
            return dict(zip(keys, items, strict=True))
        case "tuple":
            return tuple(map(from_plain, value_type.parts, plain, itertools.repeat(make_nodes)))
        case "call":
            parts = value_type.arguments_of(plain[0])
            return plain[0], *map(from_plain, parts, plain[1:], itertools.repeat(make_nodes))
    return make_nodes(value_type, plain) if make_nodes else plain


def for_json(value_type: Type, plain: Any) -> Any:
    """A dict with text keys becomes an object, and any other stays pairs. JSON has no infinity, so that is text."""
    if isinstance(plain, float) and not math.isfinite(plain):
        return str(plain)
    if not isinstance(plain, list):
        return plain
    value_type = value_type.without_none
    match value_type.name:
        case "dict" if value_type.parts[0].name == "str":
            return {key: for_json(value_type.parts[1], item) for key, item in plain}
        case "dict":
            return [list(map(for_json, value_type.parts, pair)) for pair in plain]
        case "tuple":
            return list(map(for_json, value_type.parts, plain))
        case "call":
            return [plain[0], *map(for_json, value_type.arguments_of(plain[0]), plain[1:])]
    return [for_json(value_type.item, item) for item in plain]


def blank_value(value_type: Type) -> Any:
    """The simplest plain value of a type."""
    if value_type.is_scalar:
        return SCALARS[value_type.name]()
    if value_type.name == "tuple":
        return list(map(blank_value, value_type.parts))
    return None if value_type.name in ("optional", "None") else []
