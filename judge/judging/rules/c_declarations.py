"""What a C or C++ solution declares for itself, and where each name can be seen."""

import bisect
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from judge.judging.rules.c_tokens import CFile
from judge.judging.rules.syntax import BoundedParser, parts, walk

_ANY_NUMBER = range(sys.maxsize)
_MAX_NESTING = 30  # of declarators, and of typedefs of typedefs
_NAMES = {"identifier", "field_identifier", "type_identifier", "namespace_identifier"}
_CLASSES = {"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"}
_PARAMETERS = {"parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration"}
_WITH_DECLARATORS = {"declaration", "field_declaration", "type_definition", "function_definition", "for_range_loop"}
_WITH_A_NAME = {"enumerator", "alias_declaration", "concept_definition", "namespace_definition", *_CLASSES}
_TYPE_PARAMETERS = {
    "type_parameter_declaration",
    "optional_type_parameter_declaration",
    "variadic_type_parameter_declaration",
}
_BLOCKS = {
    *("compound_statement", "function_definition", "lambda_expression", "catch_clause", "requires_expression"),
    *("for_statement", "for_range_loop", "if_statement", "while_statement", "switch_statement"),
}


class _Spans:
    """Stretches of one file. All are added before any is asked about."""

    def __init__(self) -> None:
        self._added: list[tuple[int, int]] = []
        self._edges: list[int] = []  # starts and ends by turns

    def add(self, start: int, end: int) -> None:
        self._added.append((start, end))

    def __contains__(self, offset: int) -> bool:
        if not self._edges:
            for start, end in sorted(self._added):
                if self._edges and start <= self._edges[-1]:
                    self._edges[-1] = max(self._edges[-1], end)
                else:
                    self._edges += [start, end]
        return bisect.bisect_right(self._edges, offset) % 2 == 1


class _Declarator(NamedTuple):
    name: Node
    parameters: Node | None = None  # of a function
    is_qualified: bool = False  # as in `void Stack::push(int)`


class FileFacts:
    def __init__(self) -> None:
        self.visible: dict[str, _Spans] = defaultdict(_Spans)  # locals, parameters and members
        self.sees_all_members = _Spans()  # derived classes, and methods that are defined outside their class
        self.unparsed = _Spans()
        self.declared_at: set[int] = set()
        self.arguments: dict[int, list[int]] = {}  # where each starts, by where the function's name does


class Declarations:
    """Globals and members lead to the numbers of arguments that they take."""

    def __init__(self, files: list[CFile], parser: BoundedParser) -> None:
        self.names: set[str] = set()
        self.globals: dict[str, set[range]] = defaultdict(set)
        self.members: dict[str, set[range]] = defaultdict(set)
        self.facts = {file: FileFacts() for file in files}
        self._types: dict[str, set[str]] = defaultdict(set)  # of variables and typedefs, by name alone
        for file in files:
            self._read(file, parser.parse(file.code()))

    def library_type(self, variable: str) -> str | None:
        """Such as "list", if all that has this name is declared with that one type."""
        name = variable
        for _ in range(_MAX_NESTING):
            types = self._types.get(name, set())
            if len(types) != 1:
                break
            [name] = types
        return name if name and name != variable and name not in self.names else None

    def _read(self, file: CFile, root: Node) -> None:
        facts = self.facts[file]
        scopes = [root]
        for node, ancestors in walk(root):
            while len(scopes) > 1 and node.start_byte >= scopes[-1].end_byte:
                scopes.pop()
            for declarator in _declarators(node):
                self._declare(file, declarator, node, _scope_of(node, ancestors, scopes[-1]))
                if declarator.is_qualified:
                    facts.sees_all_members.add(node.start_byte, node.end_byte)
            if node.type in _BLOCKS or node.type == "field_declaration_list":
                scopes.append(node)
            elif node.type == "base_class_clause":
                facts.sees_all_members.add(node.start_byte, ancestors[-1].end_byte)
            elif node.type == "ERROR":
                facts.unparsed.add(node.start_byte, node.end_byte)
            elif node.type == "field_initializer":  # it names a member, or a base that is named elsewhere
                facts.declared_at.add(node.start_byte)
            elif node.type == "call_expression":
                _note_arguments(node, facts)

    def _declare(self, file: CFile, declarator: _Declarator, declaration: Node, scope: Node) -> None:
        facts = self.facts[file]
        name = file.source.text_of(declarator.name)
        start = declarator.name.start_byte
        self.names.add(name)
        facts.declared_at.add(start)
        type_name = _type_name(declaration.child_by_field_name("type"))
        self._types[name].add(file.source.text_of(type_name))
        # Only functions have overloads. `vector<int> count(n);` in a block merely looks like one.
        counts = _accepted_counts(declarator.parameters) if declarator.parameters else _ANY_NUMBER
        if scope.type == "field_declaration_list":
            self.members[name].add(counts)
            facts.visible[name].add(scope.start_byte, scope.end_byte)
        elif scope.type in ("translation_unit", "ERROR") or declarator.is_qualified:
            self.globals[name].add(counts)
        else:
            facts.visible[name].add(start, scope.end_byte)


def _scope_of(declaration: Node, ancestors: list[Node], innermost: Node) -> Node:
    if declaration.type == "for_range_loop":
        return declaration
    if declaration.type in _PARAMETERS | _TYPE_PARAMETERS and innermost.type not in _BLOCKS:
        # A prototype's parameter ends with its list, and a template's with what it declares.
        is_of_template = ancestors[-1].type == "template_parameter_list"
        return ancestors[-2] if is_of_template else ancestors[-1]
    if ancestors and ancestors[-1].type == "friend_declaration":
        return ancestors[0]
    return innermost


def _declarators(node: Node) -> Iterator[_Declarator]:
    kind = node.type
    if kind in _WITH_DECLARATORS or kind in _PARAMETERS:
        candidates = node.children_by_field_name("declarator")
    elif kind in _WITH_A_NAME:
        candidates = node.children_by_field_name("name")
    elif kind in _TYPE_PARAMETERS or kind == "lambda_capture_initializer":
        candidates = parts(node)[:1]
    elif kind == "structured_binding_declarator":
        candidates = parts(node)
    else:
        return
    for candidate in candidates:
        if declarator := _unwrap(candidate):
            yield declarator


def _unwrap(node: Node) -> _Declarator | None:
    """The name inside something like `*(*table)[3] = {}`."""
    parameters = None
    is_qualified = False
    for _ in range(_MAX_NESTING):
        if node.type in _NAMES:
            return _Declarator(node, parameters, is_qualified)
        # Only the brackets next to the name make it a function, and not a pointer to one.
        if node.type.endswith("declarator"):
            parameters = node.child_by_field_name("parameters")
        is_qualified = is_qualified or node.type == "qualified_identifier"
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        if not inner and not node.type.startswith("abstract"):
            inner = next(iter(parts(node)), None)
        if not inner:
            break
        node = inner
    return None


def _type_name(node: Node | None) -> Node | None:
    """`list` in `std::list<int>`. None for `auto`, and for `list<Box>::iterator`, which may lead to anything."""
    for _ in range(_MAX_NESTING):
        if not node or node.type == "type_identifier":
            return node
        scope = node.child_by_field_name("scope")
        if scope and scope.type != "namespace_identifier":
            break
        node = node.child_by_field_name("name") or node.child_by_field_name("type")
    return None


def _accepted_counts(parameter_list: Node) -> range:
    kinds = [child.type for child in parameter_list.children]
    if {"...", "variadic_parameter", "variadic_parameter_declaration", "ERROR"} & set(kinds):
        return _ANY_NUMBER
    parameters = parts(parameter_list)
    # `(void)` takes none, and `Sorter sort(size)` may be a variable.
    if not all(parameter.child_by_field_name("declarator") for parameter in parameters):
        return _ANY_NUMBER
    return range(kinds.count("parameter_declaration"), len(parameters) + 1)


def _note_arguments(call: Node, facts: FileFacts) -> None:
    function = call.child_by_field_name("function")
    arguments = parts(call.child_by_field_name("arguments"))
    if function and not any(argument.type in ("parameter_pack_expansion", "ERROR") for argument in arguments):
        name = function.child_by_field_name("field") or function
        if name.type in _NAMES:
            facts.arguments[name.start_byte] = [argument.start_byte for argument in arguments]
