"""C++: a few generated lines join the solution to the templates in library/judge_values.hpp."""

import json
import re
from typing import ClassVar

from judge.execution.drivers import cpp_code
from judge.execution.drivers.base import (
    STARTER_MESSAGE,
    Callee,
    Compile,
    DrivenBuild,
    Driver,
    Found,
    SolutionCode,
    library_files,
    refused,
)
from judge.execution.drivers.call_code import CallWriter
from judge.execution.drivers.declarations import Declaration, Declared
from judge.execution.source_layout import DRIVER_PREFIX, Texts, lay_out_included
from judge.model.types.tree import NODES, NOTHING, Type

_MAIN = "judge_main.cpp"
_RUNTIME = "judge_runtime.cpp"
_CALL_FILE = "judge_call_"  # with a number, what a #line calls the code that calls one Callee
_WHOLE_LIBRARY = "#include <bits/stdc++.h>\nusing namespace std;"
_OLD_STANDARD = r"-std=(c|gnu)\+\+(98|03|0x|11|1y|14)\b"
_ERROR = re.compile(r"(?m)^(?P<file>[^:\n]+):\d+(:\d+)?: +(fatal error|error|required from here)")


class CppDriver(Driver):
    keywords: ClassVar[frozenset[str]] = frozenset(
        """alignas alignof asm auto bool case catch char const constexpr decltype default delete do double enum explicit
        export extern false float friend goto inline int long main mutable namespace new noexcept nullptr operator
        private protected public register short signed sizeof static struct switch template this throw true typedef
        typeid typename union unsigned using virtual void volatile xor""".split()  # noqa: SIM905
    )
    serving_types = "Any integer type serves for long long, and a parameter may be a reference or not."

    def starter(self) -> str:
        body = f"throw logic_error({STARTER_MESSAGE});"
        blocks = [self._includes("stdexcept") + "\n\nusing namespace std;"]
        blocks += [cpp_code.node_struct(node_type) for node_type in self.signature.node_types]
        if self.signature.methods:
            methods = [f"    {self.declaration(callee)} {{\n        {body}\n    }}" for callee in self.callees]
            blocks.append(f"class {self.signature.class_name} {{\npublic:\n" + "\n\n".join(methods) + "\n};")
        else:
            remark = f"// Changes {self.signature.changes} in place.\n" if self.signature.changes else ""
            blocks.append(f"{remark}{self.declaration(self.callees[0])} {{\n    {body}\n}}")
        return "\n\n".join(blocks)

    def _includes(self, *extra: str) -> str:
        types = [each for callee in self.callees for each in (*callee.arguments.values(), callee.answer_type)]
        return "\n".join(f"#include <{header}>" for header in sorted({*extra, *cpp_code.headers_for(types)}))

    def declaration(self, callee: Callee) -> str:
        parameters = []
        for name, value_type in callee.arguments.items():
            written = cpp_code.type_name(value_type)
            if name == self.signature.changes and value_type.name not in NODES:
                written = f"{written}&"
            elif value_type.name not in ("int", "float", "bool", *NODES):
                written = f"const {written}&"
            parameters.append(f"{written} {self.usable(name)}")
        returns = "" if self.is_constructor(callee) else f"{cpp_code.type_name(callee.answer_type)} "
        return f"{returns}{self.declared_name(callee)}({', '.join(parameters)})"

    def advice(self, callee: Callee, own: Declaration) -> str:
        if own.is_private:
            return "It is private. Put it after 'public:'."
        if self.signature.changes and own.takes(len(callee.arguments)):
            return f"To be changed in place, {self.signature.changes} must be a reference, and not const."
        return super().advice(callee, own)

    def declared_in(self, texts: Texts) -> Declared:
        from judge.execution.drivers.parsing import declared_in_cpp  # a starter does without the parser

        return declared_in_cpp(texts)

    def call_writer(self, code: SolutionCode) -> CallWriter:
        return cpp_code.CppCalls(self, code.found)

    def compile(self, code: SolutionCode, compile: Compile, flags: str) -> DrivenBuild:
        texts, other_files, declared, found = code
        flags = re.sub(_OLD_STANDARD, r"-std=\1++17", flags)
        library = library_files("judge_values.hpp", _RUNTIME)
        nodes = self._missing_nodes(texts, declared, found)
        for prelude in self._preludes(code, nodes):
            driver = {_MAIN: _Glue(self, found, declared).main(prelude)} | library
            build = compile(lay_out_included(self.language, texts, other_files, found.file, driver), flags)
            if culprit := build.error and _culprit(build.log):
                return refused(build.sources, self.misfit(self.callees[int(culprit)], declared, found))
            if not build.error:
                break
        build.log = _without_the_driver(build.log)
        return DrivenBuild(build, [], self.call_writer(code), {})

    def _preludes(self, code: SolutionCode, nodes: list[Type]) -> list[str]:
        """What may come before the solution, to be tried in turn. Code from a web site needs the later ones."""
        found = code.found
        is_class_template = found.own_class and found.own_class.type_parameters
        needs_usual_types = is_class_template or any(each.is_template for each in found.by_name.values())
        headers = [self._includes() if needs_usual_types or any(node.contains("str") for node in nodes) else ""]
        if not any(re.search(r"#\s*include\s*<", text) for text in code.texts.values()):
            headers.append(_WHOLE_LIBRARY)
        wide_nodes = "\n".join(cpp_code.node_struct(node, "std::") for node in nodes)
        narrow_nodes = "\n".join(cpp_code.node_struct(node, "std::", is_narrow=True) for node in nodes)
        preludes = [f"{header}\n{wide_nodes}" for header in headers] + [f"{headers[-1]}\n{narrow_nodes}"]
        return list(dict.fromkeys(preludes))

    def _missing_nodes(self, texts: Texts, declared: Declared, found: Found) -> list[Type]:
        included = {
            name.rpartition("/")[2] for text in texts.values() for name in re.findall(r'include\s*"(.+?)"', text)
        }
        visible = [
            each for each in declared.classes if each.file == found.file or each.file.rpartition("/")[2] in included
        ]
        return [node for node in self.signature.node_types if all(each.name != node.name for each in visible)]


class _Glue:
    """Every name in it starts with judge_, and its types come before the solution, whose macros may be anything."""

    def __init__(self, driver: CppDriver, found: Found, declared: Declared) -> None:
        self.driver = driver
        self.found = found
        self.changes = driver.signature.changes
        templates = {each.name for each in declared.classes if len(each.type_parameters) == 1 and not each.path}
        self.node_templates = {node.name: node for node in driver.signature.node_types if node.name in templates}

    def main(self, prelude: str) -> str:
        callees = self.driver.callees
        lines = ['#include "judge_values.hpp"', prelude]
        lines += [f"template <typename> struct {name};" for name in self.node_templates]
        for number, callee in enumerate(callees):
            lines += self._type_aliases(number, callee)
        lines += [f'#include "{self.found.file}"', "void judge_run(judge_::Cursor judge_input) {"]
        lines += self._class_calls() if self.found.own_class else self._function_call()
        return "\n".join([*lines, "}", ""])

    def _type_aliases(self, number: int, callee: Callee) -> list[str]:
        own = self.found.by_name.get(callee.name)
        lines = []
        if callee.answer_type is not NOTHING:
            lines.append(f"using judge_answer_{number} = {_library_type(callee.answer_type)};")
        for index, value_type in enumerate(callee.arguments.values()):
            lines.append(f"using judge_type_{number}_{index} = {_library_type(value_type)};")
            if own and own.is_template:
                lines.append(f"using judge_usual_{number}_{index} = {self._usual_type(value_type)};")
        return lines

    def _usual_type(self, value_type: Type) -> str:
        """Its nodes may be the solution's own, which are not declared yet."""
        written = cpp_code.type_name(value_type, std="std::")
        return re.sub(r"\b(ListNode|TreeNode)\b", lambda name: self._node_type(name[0]), written)

    def _node_type(self, name: str) -> str:
        if name in self.node_templates:
            return f"{name}<{cpp_code.type_name(self.node_templates[name].item, std='std::')}>"
        return f"struct {name}"

    def _arguments(self, number: int, callee: Callee) -> tuple[list[str], list[str]]:
        """The lines that read them, and an expression for each. A template cannot choose its own types."""
        own = self.found.by_name.get(callee.name)
        lines = [f'#line 1 "{_CALL_FILE}{number}"']
        values = []
        for index in range(len(callee.arguments)):
            variable = f"judge_{number}_{index}"
            lines.append(f"judge_::Argument<judge_type_{number}_{index}> {variable}(judge_input);")
            is_template = own and own.is_template
            values.append(f"{variable}.value_as<judge_usual_{number}_{index}>()" if is_template else variable)
        return lines, values

    def _function_call(self) -> list[str]:
        [callee] = self.driver.callees
        own = self.found.by_name[callee.name]
        lines, values = self._arguments(0, callee)
        function = "::".join(["", *own.path, own.name])
        if own.owner:
            lines.append(f"static {'::'.join(['', *own.path])} judge_object;")
            function = f"judge_object.{own.name}"
        call = f"{function}({', '.join(values)})"
        if not self.changes:
            return [*lines, f"judge_::write_answer<judge_answer_0>({call});"]
        index = list(callee.arguments).index(self.changes)
        if callee.arguments[self.changes].name not in NODES and not own.is_template:
            values[index] = "judge_copy"
            lines.append(
                f"auto judge_try = [&](auto judge_copy) -> decltype({function}({', '.join(values)}), void()) {{}};"
            )
            lines.append(
                f"static_assert(!std::is_invocable_v<decltype(judge_try), judge_::Temporary<judge_type_0_{index}>>);"
            )
            lines.append("(void)judge_try;")
        return [*lines, f"(void){call};", f"judge_0_{index}.write_as_answer();"]

    def _class_calls(self) -> list[str]:
        constructor, *methods = self.driver.callees
        lines, values = self._arguments(0, constructor)
        initializer = f"({', '.join(values)})" if values else ""
        class_name = cpp_code.class_name(self.driver, self.found, std="std::")
        lines += [f"static ::{class_name} judge_object{initializer};", "judge_::begin_calls();"]
        lines += ["judge_::next_item(judge_input);", "while (judge_::next_item(judge_input)) {"]
        lines.append("judge_::next_item(judge_input);")
        for number, method in enumerate(methods, start=1):
            reading, values = self._arguments(number, method)
            call = f"judge_object.{cpp_code.own_name(self.driver, self.found, method)}({', '.join(values)})"
            quoted_name = json.dumps(f'"{method.name}"', ensure_ascii=False)
            lines += [f"{'else ' if number > 1 else ''}if (judge_::take_word(judge_input, {quoted_name})) {{", *reading]
            if method.answer_type is NOTHING:
                lines.append(f"(void){call}; judge_::write_no_answer(); }}")
            else:
                lines.append(f"judge_::write_answer<judge_answer_{number}>({call}); }}")
        return [*lines, "judge_::next_item(judge_input);", "}"]


def _library_type(value_type: Type) -> str:
    name = value_type.name if value_type.name in NODES else value_type.name.capitalize()
    parts = ", ".join(map(_library_type, value_type.parts))
    return f"judge_::{name}<{parts}>" if parts else f"judge_::{name}"


def _culprit(log: str) -> str:
    """The number of the Callee in whose call the first error lies; or nothing, if it lies in the solution's code."""
    caller = ""
    for match in _ERROR.finditer(log):
        file = match["file"]
        if file.startswith(_CALL_FILE):
            caller = file.removeprefix(_CALL_FILE)
        is_solutions = not file.startswith(("/", DRIVER_PREFIX))
        if is_solutions or "error" in match[0].rpartition(": ")[2]:
            return "" if is_solutions else caller
    return ""


def _without_the_driver(log: str) -> str:
    """What the compiler says of the solution's own code. Errors that follow from those, in the driver, are left out."""
    lines = []
    is_kept = True
    for line in log.splitlines():
        if not line.startswith(" "):
            is_kept = not re.match(rf"(In file included from )?{DRIVER_PREFIX}", line)
        if is_kept and not re.match(rf" +from {DRIVER_PREFIX}", line):
            lines.append(line)
    return "\n".join(lines)


DRIVER = CppDriver
