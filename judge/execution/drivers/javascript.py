"""JavaScript: library/judge_driver.cjs loads the solution, and calls it as a plan of the signature says."""

import json
import re
from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec import structs

from judge.execution.drivers.base import (
    STARTER_MESSAGE,
    Callee,
    Compile,
    DrivenBuild,
    Driver,
    Found,
    SolutionCode,
    library_files,
)
from judge.execution.drivers.call_code import CallWriter, nodes_as_code
from judge.execution.drivers.declarations import Declaration, Declared, DeclaredClass
from judge.execution.source_layout import Texts, lay_out_alone
from judge.model.signature import Arguments, camel_case
from judge.model.sourcetext import functions_in, types_in, without_comments
from judge.model.types.tree import NODES, NOTHING, Type

_DRIVER = "judge_driver.cjs"
_LOOK_UP = "\n;globalThis.judgeLookUp = name => eval(name);\n"
_NODE_FIELDS = {"ListNode": ["next"], "TreeNode": ["left", "right"]}


class JavaScriptDriver(Driver):
    keywords: ClassVar[frozenset[str]] = frozenset(
        """case catch const default delete do enum export extends false function instanceof let new null super switch
        this throw true typeof var void""".split()  # noqa: SIM905
    )
    serving_types = ""

    def starter(self) -> str:
        blocks = [_node_class(node_type.name) for node_type in self.signature.node_types]
        functions = []
        for callee in self.callees:
            types = [f"{camel_case(name)}: {_type_name(each)}" for name, each in callee.arguments.items()]
            if callee.answer_type is not NOTHING:
                types.append(f"returns {_type_name(callee.answer_type)}")
            if self.signature.changes:
                types.append(f"changes {camel_case(self.signature.changes)} in place")
            remark = [f"// {'; '.join(types)}"] if types else []
            functions.append(
                [*remark, f"{self.declaration(callee)} {{", f"    throw new Error({STARTER_MESSAGE});", "}"]
            )
        if not self.signature.methods:
            return "\n\n".join([*blocks, "\n".join(functions[0])])
        methods = ["\n".join(f"    {line}" for line in lines) for lines in functions]
        return "\n\n".join([*blocks, f"class {self.signature.class_name} {{\n" + "\n\n".join(methods) + "\n}"])

    def names_of(self, callee: Callee) -> list[str]:
        """A method may be called `delete`."""
        return [*super().names_of(callee), callee.name]

    def declared_name(self, callee: Callee) -> str:
        name = callee.name if self.is_constructor(callee) else camel_case(callee.name)
        return name if self.signature.methods else self.usable(name)

    def declaration(self, callee: Callee) -> str:
        name = "constructor" if self.is_constructor(callee) else self.declared_name(callee)
        parameters = ", ".join(self.usable(camel_case(argument)) for argument in callee.arguments)
        return f"{'' if self.signature.methods else 'function '}{name}({parameters})"

    def declared_in(self, texts: Texts) -> Declared:
        """By their names alone. The driver finds out the rest as it runs."""
        declared = Declared([], [])
        for file, text in texts.items():
            code = without_comments(text)
            names = functions_in(code)
            classes = types_in(code) | (names if self.signature.methods else set())  # a function may be a constructor
            owner = "Solution" if "Solution" in classes else ""
            declared.classes.extend(DeclaredClass(name, (), file, _line_of(name, text)) for name in sorted(classes))
            for name in sorted(names):
                line = _line_of(name, text)
                header = text.split("\n")[line - 1].partition("{")[0].strip()
                is_function = re.search(rf"\b(function|const|let|var)\s+{re.escape(name)}\b", code)
                declared.functions.append(
                    Declaration(name, "" if is_function else owner, (), [], 0, header, file, line)
                )
        return declared

    def compile(self, code: SolutionCode, compile: Compile, flags: str) -> DrivenBuild:
        texts, other_files, declared, found = code
        layout = lay_out_alone(self.language, texts, other_files, found.file)
        build = compile(layout, flags)
        driver = {name: text.encode() for name, text in library_files(_DRIVER).items()}
        solution = {found.file: (texts[found.file] + _LOOK_UP).encode()}
        build = structs.replace(build, files=build.files | driver | solution, main=_DRIVER)
        arguments = [found.file, self.plan(self._owner(found))]
        return DrivenBuild(build, arguments, self.call_writer(code), self.misfits(declared, found))

    def call_writer(self, code: SolutionCode) -> CallWriter:
        return JavaScriptCalls(self, self._owner(code.found), {function.name for function in code.declared.functions})

    def _owner(self, found: Found) -> str:
        return found.own_class.name if found.own_class else found.by_name[self.signature.name].owner


def _line_of(name: str, text: str) -> int:
    match = re.search(rf"\b{re.escape(name)}\b", text)
    return text.count("\n", 0, match.start() if match else 0) + 1


def _node_class(name: str) -> str:
    links = _NODE_FIELDS[name]
    parameters = ", ".join(["val", *(f"{link} = null" for link in links)])
    assignments = [f"        this.{field} = {field};" for field in ["val", *links]]
    return "\n".join([f"class {name} {{", f"    constructor({parameters}) {{", *assignments, "    }", "}"])


def _type_name(value_type: Type) -> str:
    parts = ", ".join(map(_type_name, value_type.parts))
    match value_type.name:
        case "list" | "set":
            return f"{'Array' if value_type.name == 'list' else 'Set'}<{parts}>"
        case "dict":
            return f"{'Object' if value_type.parts[0].name == 'str' else 'Map'}<{parts}>"
        case "tuple":
            return f"[{parts}]"
        case "optional":
            return f"{parts} | null"
        case "ListNode" | "TreeNode":
            return f"{value_type.name} | null"
    return {"str": "string", "bool": "boolean"}.get(value_type.name, "number")


def _literal(value_type: Type, plain: Any) -> str:
    value_type = value_type.without_none
    if not isinstance(plain, list):
        return json.dumps(plain)
    if value_type.name in NODES:
        return nodes_as_code(value_type, plain, _literal, f"new {value_type.name}(%s)", "null")
    if value_type.name == "dict":
        pairs = ", ".join(_literal(Type("tuple", value_type.parts), pair) for pair in plain)
        return f"Object.fromEntries([{pairs}])" if value_type.parts[0].name == "str" else f"new Map([{pairs}])"
    parts = value_type.parts if value_type.name == "tuple" else [value_type.item] * len(plain)
    items = f"[{', '.join(map(_literal, parts, plain))}]"
    return f"new Set({items})" if value_type.name == "set" else items


class JavaScriptCalls(CallWriter):
    def __init__(self, driver: Driver, owner: str, defined: set[str]) -> None:
        super().__init__(driver.signature)
        self.driver = driver
        self.owner = owner
        self.defined = defined

    def _call(self, callee: Callee, values: Iterable[Any]) -> str:
        name = next((name for name in self.driver.names_of(callee) if name in self.defined), callee.name)
        return f"{name}({', '.join(map(_literal, callee.arguments.values(), values))})"

    def _write_call(self, arguments: Arguments) -> str:
        instance = f"new {self.owner}()." if self.owner else ""
        return instance + self._call(self.driver.callees[0], arguments.values())

    def _write_session(self, constructor: Arguments, calls: list[list[Any]], last_remark: str) -> str:
        by_name = {callee.name: callee for callee in self.driver.callees}
        values = map(_literal, self.signature.argument_types.values(), constructor.values())
        lines = [f"const obj = new {self.owner}({', '.join(values)});"]
        for name, *arguments in calls:
            call = f"obj.{self._call(by_name[name], arguments)}"
            lines.append(f"{call};" if by_name[name].answer_type is NOTHING else f"console.log({call});")
        if last_remark:
            lines[-1] += f" // {last_remark}"
        return "\n".join(lines)


DRIVER = JavaScriptDriver
