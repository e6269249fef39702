"""Java: the solution is compiled alone, and library/JudgeDriver.java calls it by reflection."""

import re
from typing import ClassVar

from msgspec import structs

from judge.execution.drivers import java_code
from judge.execution.drivers.base import (
    STARTER_MESSAGE,
    Callee,
    Compile,
    DrivenBuild,
    Driver,
    SolutionCode,
    library_files,
)
from judge.execution.drivers.call_code import CallWriter
from judge.execution.drivers.declarations import Declared
from judge.execution.source_layout import SourceLayout, Texts, lay_out_alone
from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.signature import camel_case
from judge.model.sourcetext import without_comments

_LIBRARY = ("JudgeDriver.java", "JudgeJson.java", "JudgeNodes.java", "JudgeType.java")
_QUICK_CONCATENATION = "-XDstringConcat=inline"  # the usual kind takes a JVM long to set up
_USUAL_IMPORTS = "import java.util.*; "
_PACKAGE = r"(?m)^[ \t]*package\s+[\w.$]+\s*;"


class JavaDriver(Driver):
    keywords: ClassVar[frozenset[str]] = frozenset(
        """abstract boolean byte case catch char const default do double enum extends false final float goto implements
        instanceof int interface long native new null package private protected public short static super switch
        synchronized this throw throws transient true void volatile""".split()  # noqa: SIM905
    )
    serving_types = "An int serves for a long, and arrays and Lists serve for each other."

    def starter(self) -> str:
        body = f"throw new UnsupportedOperationException({STARTER_MESSAGE});"
        methods = [f"    public {self.declaration(callee)} {{\n        {body}\n    }}" for callee in self.callees]
        if self.signature.changes:
            methods[0] = f"    // Changes {camel_case(self.signature.changes)} in place.\n{methods[0]}"
        own_class = f"class {self.signature.class_name or 'Solution'} {{\n" + "\n\n".join(methods) + "\n}"
        return "\n\n".join(["import java.util.*;", *map(java_code.node_class, self.signature.node_types), own_class])

    def declared_name(self, callee: Callee) -> str:
        return callee.name if self.is_constructor(callee) else self.usable(camel_case(callee.name))

    def declaration(self, callee: Callee) -> str:
        parameters = []
        for name, value_type in callee.arguments.items():
            may_grow = name == self.signature.changes  # and so cannot be an array
            parameters.append(f"{java_code.type_name(value_type, boxed=may_grow)} {self.usable(camel_case(name))}")
        returns = "" if self.is_constructor(callee) else f"{java_code.type_name(callee.answer_type)} "
        return f"{returns}{self.declared_name(callee)}({', '.join(parameters)})"

    def declared_in(self, texts: Texts) -> Declared:
        from judge.execution.drivers.parsing import declared_in_java  # a starter does without the parser

        return declared_in_java(texts)

    def call_writer(self, code: SolutionCode) -> CallWriter:
        return java_code.JavaCalls(self, code.found)

    def compile(self, code: SolutionCode, compile: Compile, flags: str) -> DrivenBuild:
        texts, other_files, declared, found = code
        if found.own_class:
            package, *classes = (*found.own_class.path, found.own_class.name)
        else:
            package, *classes = found.by_name[self.signature.name].path
        texts = {name: _with_usual_imports(text) for name, text in texts.items()}
        for nodes in self._node_files(code, package):
            build = compile(lay_out_alone(self.language, texts | nodes, other_files, found.file), flags)
            if not build.error:
                break
        if build.error:
            build.log = _without_usual_imports(build.log)
        else:
            build = structs.replace(build, files=build.files | _compiled_library(compile), main="JudgeDriver")
        owner = f"{package}.{'$'.join(classes)}".removeprefix(".")
        return DrivenBuild(build, [self.plan(owner)], self.call_writer(code), self.misfits(declared, found))

    def _node_files(self, code: SolutionCode, package: str) -> list[Texts]:
        """The classes that the solution lacks, to be tried in turn: with a long value, and with an int.

        A long would compile as the key of a Map<Integer, V>, and never be found there.
        """
        own_classes = {each.name for each in code.declared.classes}
        missing = [node for node in self.signature.node_types if node.name not in own_classes]
        heading = f"package {package};\n" if package else ""
        wide = {f"judge_{node.name}.java": heading + java_code.node_class(node) for node in missing}
        narrow = {f"judge_{node.name}.java": heading + java_code.node_class(node, is_narrow=True) for node in missing}
        has_integers = any(re.search(r"\bInteger\b", text) for text in code.texts.values())
        return [narrow] if has_integers or wide == narrow else [wide, narrow]


def _compiled_library(compile: Compile) -> Tree:
    files = {name: text.encode() for name, text in library_files(*_LIBRARY).items()}
    build = compile(SourceLayout(files, list(files), "JudgeDriver"), _QUICK_CONCATENATION)
    if build.error:
        raise JudgeError(f"this javac cannot compile the judge's driver: {build.error}")
    return build.files


def _with_usual_imports(text: str) -> str:
    """Code from a web site often takes java.util for granted. The lines keep their numbers."""
    code = without_comments(text)
    if re.search(r"\bimport\b", code):
        return text
    if re.search(_PACKAGE, code):
        return re.sub(_PACKAGE, r"\g<0> import java.util.*;", text, count=1)
    return _USUAL_IMPORTS + text


def _without_usual_imports(log: str) -> str:
    """javac quotes a line, and points at it from the next."""
    width = len(_USUAL_IMPORTS)
    return re.sub(rf"(?m)^{re.escape(_USUAL_IMPORTS)}(.*\n) {{{width}}}", r"\1", log)


DRIVER = JavaDriver
