"""Types and values as C++ writes them."""

import math
import re
from collections.abc import Iterable
from typing import Any

from judge.execution.drivers.base import Callee, Driver, Found
from judge.execution.drivers.call_code import CallWriter, nodes_as_code
from judge.model.signature import Arguments
from judge.model.types.tree import NODES, NOTHING, Type

_SCALARS = {"int": "long long", "float": "double", "bool": "bool", "None": "void"}
_TEMPLATES = {"list": "vector", "set": "set", "dict": "map", "optional": "optional", "tuple": "tuple"}
_HEADERS = {"str": "string", **_TEMPLATES}
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_NODE_STRUCTS = {
    "ListNode": """\
struct ListNode {
    VALUE val;
    ListNode* next;
    ListNode(VALUE val = {}, ListNode* next = nullptr) : val(val), next(next) {}
};""",
    "TreeNode": """\
struct TreeNode {
    VALUE val;
    TreeNode* left;
    TreeNode* right;
    TreeNode(VALUE val = {}, TreeNode* left = nullptr, TreeNode* right = nullptr)
        : val(val), left(left), right(right) {}
};""",
}


def type_name(value_type: Type, std: str = "") -> str:
    name = value_type.name
    if name in _SCALARS:
        return _SCALARS[name]
    if name in NODES:
        return f"{name}*"
    if name == "str":
        return f"{std}string"
    template = "pair" if name == "tuple" and len(value_type.parts) == 2 else _TEMPLATES[name]
    return f"{std}{template}<{', '.join(type_name(part, std) for part in value_type.parts)}>"


def headers_for(types: Iterable[Type]) -> set[str]:
    return {_HEADERS[part.name] for value_type in types for part in value_type.walk() if part.name in _HEADERS}


def node_struct(node_type: Type, std: str = "", is_narrow: bool = False) -> str:
    value = "int" if is_narrow and node_type.item.name == "int" else type_name(node_type.item, std)
    return _NODE_STRUCTS[node_type.name].replace("VALUE", value)


def own_name(driver: Driver, found: Found, callee: Callee) -> str:
    own = found.by_name.get(callee.name)
    return own.name if own else driver.declared_name(callee)


def _bare(declared_type: str) -> str:
    return re.sub(r"^const |\bconst ?&$|&", "", declared_type).strip()


def _template_arguments(driver: Driver, found: Found, std: str) -> dict[str, str]:
    """Each type parameter of a class template takes the type of the first argument that is declared as it."""
    arguments: dict[str, str] = {}
    for callee in driver.callees:
        own = found.by_name.get(callee.name)
        for declared_type, value_type in zip(
            own.parameter_types if own else [], callee.arguments.values(), strict=False
        ):
            arguments.setdefault(_bare(declared_type), type_name(value_type, std))
    parameters = found.own_class.type_parameters if found.own_class else ()
    return {parameter: arguments[parameter] for parameter in parameters if parameter in arguments}


def class_name(driver: Driver, found: Found, std: str) -> str:
    assert found.own_class
    name = "::".join([*found.own_class.path, found.own_class.name])
    if not found.own_class.type_parameters:
        return name
    return f"{name}<{', '.join(_template_arguments(driver, found, std).values())}>"


def literal(value_type: Type, plain: Any) -> str:
    """Braces serve for whichever container the solution has chosen."""
    if plain is None:
        return "std::nullopt"
    if value_type.name == "optional" and isinstance(plain, list):
        return f"{{{literal(value_type.item, plain)}}}" if plain else f"{type_name(value_type, 'std::')}(std::in_place)"
    if isinstance(plain, str):
        return '"' + "".join(_ESCAPES.get(char) or _character(char) for char in plain) + '"'
    if isinstance(plain, float) and not math.isfinite(plain):
        return {"inf": "1.0 / 0.0", "-inf": "-1.0 / 0.0"}.get(str(plain), "0.0 / 0.0")
    if not isinstance(plain, list):
        return str(plain).lower()
    if value_type.name in NODES:
        return nodes_as_code(value_type, plain, literal, f"new {value_type.name}{{%s}}", "nullptr")
    if value_type.name == "dict":
        value_type = Type("list", (Type("tuple", value_type.parts),))
    parts = value_type.parts if value_type.name == "tuple" else [value_type.item] * len(plain)
    return "{" + ", ".join(map(literal, parts, plain)) + "}"


def _character(char: str) -> str:
    return char if char.isprintable() else "".join(f"\\{byte:03o}" for byte in char.encode(errors="replace"))


class CppCalls(CallWriter):
    def __init__(self, driver: Driver, found: Found) -> None:
        super().__init__(driver.signature)
        self.driver = driver
        self.found = found

    def _arguments(self, callee: Callee, values: Iterable[Any], suffix: str) -> tuple[list[str], str]:
        """The variables that must be declared first, and the argument list. A reference needs a variable."""
        own = self.found.by_name.get(callee.name)
        generic = _template_arguments(self.driver, self.found, "std::")
        variables = []
        expressions = []
        for index, ((name, value_type), value) in enumerate(zip(callee.arguments.items(), values, strict=True)):
            is_known = own and not own.is_template and index < len(own.parameter_types)
            declared = own.parameter_types[index] if own and is_known else f"{type_name(value_type, 'std::')}&"
            declared = re.sub(r"\w+", lambda word: generic.get(word[0], word[0]), declared)
            code = literal(value_type, value)
            if re.search(r"\bchar\b(?! ?\*)", declared):
                code = re.sub(r'"(\\?[^"]|\\")"', lambda text: "'\\''" if text[1] == "'" else f"'{text[1]}'", code)
            if code.startswith("{") or (declared.endswith("&") and "const" not in declared):
                variable = self.driver.usable(name + suffix)
                variables.append(f"{declared if declared.endswith('*') else _bare(declared)} {variable} = {code};")
                code = variable
            expressions.append(code)
        return variables, ", ".join(expressions)

    def _returns_optional(self, callee: Callee) -> bool:
        own = self.found.by_name.get(callee.name)
        return own is not None and "optional" in own.text.partition("(")[0]

    def _write_call(self, arguments: Arguments) -> str:
        [callee] = self.driver.callees
        own = self.found.by_name[callee.name]
        variables, argument_list = self._arguments(callee, arguments.values(), "")
        has_instance = own.owner and not own.is_static
        function = f"{'::'.join(own.path)}().{own.name}" if has_instance else "::".join([*own.path, own.name])
        return "\n".join([*variables, f"{function}({argument_list}){';' if variables else ''}"])

    def _write_session(self, constructor: Arguments, calls: list[list[Any]], last_remark: str) -> str:
        by_name = {callee.name: callee for callee in self.driver.callees}
        lines, argument_list = self._arguments(self.driver.callees[0], constructor.values(), "")
        initializer = f"({argument_list})" if argument_list else ""
        lines.append(f"{class_name(self.driver, self.found, 'std::')} obj{initializer};")
        for number, (name, *values) in enumerate(calls, start=1):
            callee = by_name[name]
            variables, argument_list = self._arguments(callee, values, str(number))
            call = f"obj.{own_name(self.driver, self.found, callee)}({argument_list})"
            if callee.answer_type.is_scalar:
                call = f"std::cout << {call} << '\\n'"
            elif callee.answer_type.without_none.is_scalar and self._returns_optional(callee):
                call = f"if (auto answer = {call}) std::cout << *answer << '\\n'; else std::cout << \"nullopt\\n\""
            elif callee.answer_type is not NOTHING:
                call = f"auto answer{number} = {call}"
            lines += [*variables, f"{call};"]
        if last_remark:
            lines[-1] += f"  // {last_remark}"
        return "\n".join(["#include <iostream>", "int main() {", *(f"    {line}" for line in lines), "}"])
