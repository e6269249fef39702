"""What a Java solution declares and imports, and so what a name in it stands for."""

import sys
from collections import defaultdict

from tree_sitter import Node

from judge.judging.rules.syntax import SourceFile, parts, walk
from judge.judging.rules.violation import Path
from judge.specs.forbid import JAVA_UTIL_CLASSES

_MAX_PATH_PARTS = 12
_MAX_WILDCARDS = 40
_TYPES = {f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")}
_QUALIFIED = {"scoped_identifier", "scoped_type_identifier", "field_access"}
_WITH_DECLARATORS = {"local_variable_declaration", "field_declaration", "constant_declaration"}
_WITH_A_NAME = {"formal_parameter", "enhanced_for_statement", "resource", "catch_formal_parameter", "enum_constant"}

VariableTypes = tuple[Path, ...]
"""A variable's declared type, and that of the object that it starts with. It is empty if neither is known."""
# After a variable's name, these stand for what it holds.
ITEMS = "[]"
KEYS = "{}"


class JavaFile:
    def __init__(self, source: SourceFile, root: Node) -> None:
        self.source = source
        self.root = root
        self.package: Path = ()
        self.imports: dict[str, Path] = {}  # by the name that each brings
        self.wildcards: list[Path] = []
        self.methods: set[str] = set()
        for node in parts(root):
            if node.type == "package_declaration":
                self.package = self.path_of(parts(node)[-1]) if parts(node) else ()
            elif node.type == "import_declaration":
                self._add_import(self.imported_by(node))

    def _add_import(self, path: Path) -> None:
        if path[-1:] != ("*",):
            self.imports[path[-1] if path else ""] = path
        elif len(self.wildcards) < _MAX_WILDCARDS:
            self.wildcards.append(path[:-1])

    def imported_by(self, declaration: Node) -> Path:
        """A wildcard import ends in "*"."""
        names = parts(declaration)
        path = self.path_of(names[0]) if names else ()
        return (*path, "*") if path and names[-1].type == "asterisk" else path

    def path_of(self, node: Node | None) -> Path:
        """Empty unless the node is a name, or names joined by dots."""
        endings: list[str] = []
        for _ in range(_MAX_PATH_PARTS):
            if not node:
                break
            if node.type in ("identifier", "type_identifier"):
                return (self.source.text_of(node), *reversed(endings))
            children = parts(node)
            if not children or (node.type not in _QUALIFIED and node.type != "generic_type"):
                break
            if node.type in _QUALIFIED:
                endings.append(self.source.text_of(children[-1]))
            node = children[0]
        return ()

    def variables_of(self, node: Node) -> dict[str, VariableTypes]:
        """Those that this node itself declares."""
        if node.type in _WITH_DECLARATORS:
            declarators = node.children_by_field_name("declarator")
        elif node.type in _WITH_A_NAME or node.type == "instanceof_expression":
            declarators = [node]
        elif node.type == "spread_parameter":
            declarators = parts(node)[-1:]
        else:
            return {self.source.text_of(name): () for name in _untyped_names(node)}
        declared_type = self.path_of(node.child_by_field_name("type") or node.child_by_field_name("right"))
        variables = {}
        for declarator in declarators:
            value = declarator.child_by_field_name("value")
            is_new = value is not None and value.type == "object_creation_expression"
            created_type = self.path_of(value.child_by_field_name("type")) if value and is_new else ()
            types = tuple(path for path in (declared_type, created_type) if path not in ((), ("var",)))
            name = self.source.text_of(declarator.child_by_field_name("name"))
            variables[name] = types
            held_types = self._held_types(node.child_by_field_name("type"))
            if value and is_new and not held_types:
                held_types = self._held_types(value.child_by_field_name("type"))
            variables[name + ITEMS] = held_types[-1:]
            variables[name + KEYS] = held_types[:1]
        return variables

    def _held_types(self, container: Node | None) -> VariableTypes:
        """Those of an array's items, or those between a generic type's angle brackets."""
        if container is None or container.type not in ("array_type", "generic_type"):
            return ()
        held = parts(container)[:1] if container.type == "array_type" else parts(parts(container)[-1])
        paths = tuple(map(self.path_of, held))
        return paths if all(paths) else ()


class Declarations:
    """Of all the solution's files. Classes, methods and fields are known by name alone."""

    def __init__(self, files: list[JavaFile]) -> None:
        self.packages = {file.package for file in files}
        self.classes: set[str] = set()
        self.methods: dict[str, set[range]] = defaultdict(set)  # the numbers of arguments that each takes
        self.fields: dict[str, VariableTypes] = {}
        self.results: dict[str, VariableTypes] = {}  # what each method returns
        for file in files:
            for node, ancestors in walk(file.root):
                self._read(file, node, ancestors)

    def _read(self, file: JavaFile, node: Node, ancestors: list[Node]) -> None:
        kind = node.type
        if kind in _TYPES:
            self.classes.add(file.source.text_of(node.child_by_field_name("name")))
        elif kind == "type_parameter":
            self.classes.update(file.source.text_of(part) for part in parts(node) if part.type == "type_identifier")
        elif kind in ("method_declaration", "annotation_type_element_declaration"):
            self._add_method(file, node, _accepted_counts(node.child_by_field_name("parameters")))
        is_component = kind == "formal_parameter" and len(ancestors) > 1 and ancestors[-2].type == "record_declaration"
        if is_component:
            self._add_method(file, node, range(1))
        if is_component or kind in ("field_declaration", "constant_declaration", "enum_constant"):
            for name, types in file.variables_of(node).items():
                self.fields[name] = types if self.fields.get(name, types) == types else ()

    def _add_method(self, file: JavaFile, node: Node, counts: range) -> None:
        name = file.source.text_of(node.child_by_field_name("name"))
        self.methods[name].add(counts)
        file.methods.add(name)
        returned = file.path_of(node.child_by_field_name("type"))
        types = (returned,) if returned else ()
        self.results[name] = types if self.results.get(name, types) == types else ()

    def library_names(self, file: JavaFile, path: Path) -> list[Path]:
        """The full names that a class or a static member may have. There are none if it is the student's own."""
        first = path[0]
        if first in file.imports:
            candidates = [file.imports[first] + path[1:]]
        elif first in self.classes:
            candidates = []
        elif first[:1].islower() and len(path) > 1 and any(part[:1].isupper() for part in path):
            candidates = [path]
        else:
            packages = [*file.wildcards, ("java", "lang")]
            if not file.wildcards and first in JAVA_UTIL_CLASSES:  # the judge imports java.util.* for it
                packages = [("java", "util")]
            candidates = [package + path for package in packages]
        return [candidate for candidate in candidates if not self.is_own(candidate)]

    def is_own(self, full_name: Path) -> bool:
        splits = range(len(full_name))
        return any(full_name[:index] in self.packages and full_name[index] in self.classes for index in splits)


def _untyped_names(node: Node) -> list[Node]:
    if node.type == "lambda_expression":
        return [part for part in node.children_by_field_name("parameters") if part.type == "identifier"]
    if node.type in ("inferred_parameters", "type_pattern", "record_pattern_component"):
        return [part for part in parts(node) if part.type == "identifier"]
    return []


def _accepted_counts(parameter_list: Node | None) -> range:
    kinds = [parameter.type for parameter in parts(parameter_list)]
    count = kinds.count("formal_parameter")
    return range(count, sys.maxsize if "spread_parameter" in kinds else count + 1)
