"""Types and values as Java writes them."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from judge.execution.drivers.base import Callee, Driver, Found
from judge.execution.drivers.call_code import CallWriter, nodes_as_code
from judge.model.signature import Arguments
from judge.model.types.tree import NODES, NOTHING, Type

_PRIMITIVES = {"int": "long", "float": "double", "bool": "boolean", "str": "String", "None": "void"}
_BOXES = {"int": "Long", "float": "Double", "bool": "Boolean", "str": "String"}
_CONCRETE = {"Set": "HashSet", "SortedSet": "TreeSet", "Map": "HashMap", "SortedMap": "TreeMap"}
_CONCRETE |= {"NavigableSet": "TreeSet", "NavigableMap": "TreeMap", "Queue": "LinkedList", "Deque": "LinkedList"}
_CONCRETE |= {"List": "ArrayList", "Collection": "ArrayList", "Iterable": "ArrayList"}
_NODE_CLASSES = {
    "ListNode": """\
class ListNode {
    VALUE val;
    ListNode next;

    ListNode() {}
    ListNode(VALUE val) { this.val = val; }
    ListNode(VALUE val, ListNode next) { this.val = val; this.next = next; }
}""",
    "TreeNode": """\
class TreeNode {
    VALUE val;
    TreeNode left;
    TreeNode right;

    TreeNode() {}
    TreeNode(VALUE val) { this.val = val; }
    TreeNode(VALUE val, TreeNode left, TreeNode right) { this.val = val; this.left = left; this.right = right; }
}""",
}


def type_name(value_type: Type, boxed: bool = False) -> str:
    """A list is an array, unless it is `boxed` or holds something generic."""
    name = value_type.name
    if name in NODES:
        return name
    if name in _PRIMITIVES:
        return _BOXES[name] if boxed else _PRIMITIVES[name]
    parts = [type_name(part, boxed=True) for part in value_type.parts]
    if name == "optional":
        return parts[0]
    if name == "tuple":
        return f"List<{parts[0] if len(set(parts)) == 1 else 'Object'}>"
    if name == "list" and not boxed and "<" not in type_name(value_type.item):
        return f"{type_name(value_type.item)}[]"
    return f"{'Map' if name == 'dict' else name.capitalize()}<{', '.join(parts)}>"


def node_class(node_type: Type, is_narrow: bool = False) -> str:
    value = "int" if is_narrow and node_type.item.name == "int" else type_name(node_type.item)
    return _NODE_CLASSES[node_type.name].replace("VALUE", value)


class _DeclaredType(NamedTuple):
    name: str  # without its package; "[]" for an array
    parts: list[str]


def _take_apart(declared: str) -> _DeclaredType:
    declared = re.sub(r"^\? extends |\bjava\.\w+\.", "", declared).replace(" []", "[]").strip()
    if declared.endswith("[]"):
        return _DeclaredType("[]", [declared.removesuffix("[]")])
    name, _, inside = declared.removesuffix(">").partition("<")
    parts = [""]
    for piece in inside.split(","):
        is_whole = parts[-1].count("<") == parts[-1].count(">")
        if parts[-1] and is_whole:
            parts.append(piece)
        else:
            parts[-1] = f"{parts[-1]},{piece}".removeprefix(",")
    return _DeclaredType(name.strip(), [part.strip() for part in parts if part])


def literal(value_type: Type, plain: Any, declared: str) -> str:
    """An expression of the type that the solution declares."""
    name, parts = _take_apart(declared)
    if name == "Optional":
        inner = literal(value_type.without_none, plain, parts[0] if parts else "Object")
        return f"java.util.Optional.{'empty()' if plain is None else f'of({inner})'}"
    value_type = value_type.without_none
    if not isinstance(plain, list):
        return _scalar(plain, name)
    if name == "Object" or (len(name) == 1 and name.isupper()):
        name, parts = _take_apart(type_name(value_type, boxed=True))
    if value_type.name in NODES:
        return nodes_as_code(value_type, plain, lambda _, value: _scalar(value, "int"), f"new {name}(%s)", "null")
    parts = parts or ["Object"]
    if value_type.name == "dict":
        pair_type = Type("tuple", value_type.parts)
        puts = [f"put({_items(pair_type, pair, parts)});" for pair in plain]
        new_map = f"new java.util.{_CONCRETE.get(name, name)}<{parts[0]}, {parts[-1]}>()"
        return f"{new_map} {{{{ {' '.join(puts)} }}}}" if puts else new_map  # Map.of takes no null
    items = _items(value_type, plain, parts)
    if name == "[]":
        return f"new {re.sub('<.*>', '', parts[0])}[] {{{items}}}"
    if name.endswith("Entry"):
        return f"java.util.Map.entry({items})"
    if not re.search("List|Set|Queue|Deque|Collection|Iterable", name):  # a record, or a class of its own
        return f"new {name}({_items(value_type, plain, ['int'])})"
    if len(plain) == 1 and (items == "null" or "[]" in parts[0]):  # asList would take it for the whole array
        return f"new java.util.{_CONCRETE.get(name, name)}<>(java.util.Collections.singletonList({items}))"
    return f"new java.util.{_CONCRETE.get(name, name)}<>(java.util.Arrays.asList({items}))"


def _items(value_type: Type, plain: list[Any], declared: list[str]) -> str:
    """The last of the `declared` types stands for all that follow."""
    item_types = value_type.parts if value_type.name == "tuple" else [value_type.item] * len(plain)
    declared_items = [declared[min(index, len(declared) - 1)] for index in range(len(plain))]
    return ", ".join(map(literal, item_types, plain, declared_items))


def _scalar(plain: Any, declared: str) -> str:
    if isinstance(plain, str) and declared in ("char", "Character"):
        return "'" + json.dumps(plain)[1:-1].replace("'", "\\'") + "'"
    if isinstance(plain, float):
        if not math.isfinite(plain):
            return {"inf": "1.0 / 0", "-inf": "-1.0 / 0"}.get(str(plain), "0.0 / 0")
        return f"{plain!r}f" if declared.lower() == "float" else repr(plain)
    if type(plain) is not int:
        return json.dumps(plain)
    if declared == "BigInteger":
        return f'new java.math.BigInteger("{plain}")'
    if declared.lower() == "short":
        return f"(short) {plain}"
    needs_suffix = declared not in ("int", "Integer", "long") or abs(plain) >= 2**31
    return f"{plain}L" if needs_suffix else str(plain)


class JavaCalls(CallWriter):
    def __init__(self, driver: Driver, found: Found) -> None:
        super().__init__(driver.signature)
        self.driver = driver
        self.found = found

    def _call(self, callee: Callee, values: Iterable[Any]) -> str:
        """Its name and its arguments."""
        own = self.found.by_name.get(callee.name)
        types = list(callee.arguments.values())
        declared = own.parameter_types if own and own.takes(len(types)) else list(map(type_name, types))
        name = own.name if own else self.driver.declared_name(callee)
        return f"{name}({', '.join(map(literal, types, values, declared))})"

    def _write_call(self, arguments: Arguments) -> str:
        [callee] = self.driver.callees
        own = self.found.by_name[callee.name]
        owner = ".".join(own.path[1:])
        return f"{owner if own.is_static else f'new {owner}()'}.{self._call(callee, arguments.values())}"

    def _write_session(self, constructor: Arguments, calls: list[list[Any]], last_remark: str) -> str:
        assert self.found.own_class
        by_name = {callee.name: callee for callee in self.driver.callees}
        class_name = ".".join([*self.found.own_class.path[1:], self.found.own_class.name])
        _, bracket, argument_list = self._call(self.driver.callees[0], constructor.values()).partition("(")
        lines = [f"{class_name} obj = new {class_name}{bracket}{argument_list};"]
        for name, *values in calls:
            callee = by_name[name]
            call = f"obj.{self._call(callee, values)}"
            own = self.found.by_name.get(name)
            if own and (brackets := own.text.partition("(")[0].count("[]")):  # an array prints only its address
                call = f"java.util.Arrays.{'toString' if brackets == 1 else 'deepToString'}({call})"
            lines.append(f"{call};" if callee.answer_type is NOTHING else f"System.out.println({call});")
        if last_remark:
            lines[-1] += " // " + last_remark.replace("\\u", "\\\\u")  # javac reads such escapes even in a comment
        main = ["    public static void main(String[] args) {", *(f"        {line}" for line in lines), "    }"]
        return "\n".join(["class Replay {", *main, "}"])
