"""The class of a Java expression, as far as its source plainly shows it."""

from collections import defaultdict

from tree_sitter import Node

from judge.judging.rules.java_declarations import ITEMS, KEYS, Declarations, JavaFile, VariableTypes
from judge.judging.rules.syntax import parts
from judge.judging.rules.violation import Path

_MAX_DEPTH = 20
_CLASS_BODIES = {"class_body", "interface_body", "enum_body_declarations"}
_SCOPES = {
    *("block", "constructor_body", "switch_block", "method_declaration", "constructor_declaration"),
    *("for_statement", "enhanced_for_statement", "catch_clause", "try_with_resources_statement"),
    *("lambda_expression", "record_declaration", *_CLASS_BODIES),
}
_STRING = (("String",),)
_STRING_METHODS = {"substring", "toLowerCase", "toUpperCase", "trim", "strip", "replace", "concat", "repeat", "valueOf"}
_LIBRARY_RESULTS = {"subList": "List", "asList": "List", "toList": "List", "keySet": "Set", "toString": "String"}
_GIVE_AN_ITEM = {
    *("get", "getOrDefault", "getFirst", "getLast", "first", "last", "next"),
    *("peek", "peekFirst", "peekLast", "poll", "pollFirst", "pollLast", "pop"),
}
_KEEP_THE_ITEMS = {"stream", "values", "iterator", "subList", "filter", "sorted", "distinct", "limit", "skip"}
_TAKE_EACH_ITEM = {"anyMatch", "allMatch", "noneMatch", "filter", "forEach", "removeIf", "map", "mapToInt"}


class _Variables:
    """Those in scope at one point of a walk through the source."""

    def __init__(self, root: Node) -> None:
        self._types: dict[str, list[VariableTypes]] = defaultdict(list)  # the innermost is last
        self._scopes: list[tuple[Node, list[str]]] = [(root, [])]

    def move_to(self, node: Node) -> None:
        while len(self._scopes) > 1 and node.start_byte >= self._scopes[-1][0].end_byte:
            _, names = self._scopes.pop()
            for name in names:
                self._types[name].pop()
        if node.type in _SCOPES:
            self._scopes.append((node, []))

    def declare(self, variables: dict[str, VariableTypes]) -> None:
        _, names = self._scopes[-1]
        for name, types in variables.items():
            names.append(name)
            self._types[name].append(types)

    def find(self, name: str) -> VariableTypes | None:
        declared = self._types.get(name)
        return declared[-1] if declared else None


class ExpressionTypes:
    def __init__(self, file: JavaFile, declarations: Declarations) -> None:
        self.file = file
        self.declarations = declarations
        self.variables = _Variables(file.root)

    def move_to(self, node: Node, ancestors: list[Node]) -> None:
        """Call it for each node of the file, in order."""
        self.variables.move_to(node)
        # A field can be used above its declaration.
        for declaration in parts(node) if node.type in _CLASS_BODIES else [node]:
            declared = self.file.variables_of(declaration)
            if len(declared) == 1 and self._is_given_each_item(node, ancestors):
                declared = dict.fromkeys(declared, self._held_by(ancestors[-2].child_by_field_name("object"), ITEMS, 0))
            self.variables.declare(declared)

    def _is_given_each_item(self, node: Node, ancestors: list[Node]) -> bool:
        is_argument = (
            node.type == "lambda_expression" and len(ancestors) > 1 and ancestors[-2].type == "method_invocation"
        )
        return is_argument and self._name_in(ancestors[-2]) in _TAKE_EACH_ITEM

    def static_path(self, node: Node) -> Path:
        """Empty if it does not start with a class or a package."""
        path = self.file.path_of(node)
        if not path or self.variables.find(path[0]) is not None:
            return ()
        is_inherited_field = path[0] in self.declarations.fields and path[0] != "java"
        return () if is_inherited_field else path

    def of(self, node: Node | None, depth: int = 0) -> VariableTypes:
        """The classes that it may be of, or that it names. Empty if they are not known."""
        if node is None or depth > _MAX_DEPTH:
            return ()
        if path := self.static_path(node):
            return (path,) if any(part[:1].isupper() for part in path) else ()
        match node.type:
            case "string_literal":
                return _STRING
            case "object_creation_expression" | "cast_expression":
                path = self.file.path_of(node.child_by_field_name("type"))
                return (path,) if path else ()
            case "parenthesized_expression" if parts(node):
                return self.of(parts(node)[0], depth + 1)
            case "array_access":
                return self._held_by(node.child_by_field_name("array"), ITEMS, depth + 1)
            case "method_invocation":
                return self._result_of(node, depth + 1)
        return self._declared(node, suffix="")

    def are_of_library(self, types: VariableTypes) -> bool:
        """False if they are not known."""
        return bool(types) and all(self.declarations.library_names(self.file, path) for path in types)

    def _result_of(self, call: Node, depth: int) -> VariableTypes:
        name = self._name_in(call)
        receiver = call.child_by_field_name("object")
        if receiver is None or receiver.type == "this":
            return self.declarations.results.get(name, ())
        owners = self.of(receiver, depth)
        if name in self.declarations.results and not self.are_of_library(owners):
            return self.declarations.results[name] if owners else ()
        if name in _STRING_METHODS and owners == _STRING:
            return _STRING
        if name in _GIVE_AN_ITEM:
            return self._held_by(receiver, ITEMS, depth)
        return ((_LIBRARY_RESULTS[name],),) if name in _LIBRARY_RESULTS else ()

    def _held_by(self, container: Node | None, suffix: str, depth: int) -> VariableTypes:
        if container is None or depth > _MAX_DEPTH:
            return ()
        if container.type != "method_invocation":
            return self._declared(container, suffix)
        name = self._name_in(container)
        if name == "keySet" or name in _KEEP_THE_ITEMS:
            return self._held_by(
                container.child_by_field_name("object"), KEYS if name == "keySet" else ITEMS, depth + 1
            )
        return ()

    def _declared(self, node: Node, suffix: str) -> VariableTypes:
        if node.type == "field_access":
            field = self.file.source.text_of(node.child_by_field_name("field"))
            return self.declarations.fields.get(field + suffix, ())
        if node.type != "identifier":
            return ()
        name = self.file.source.text_of(node)
        if self.variables.find(name) is None:
            return self.declarations.fields.get(name + suffix, ())
        return self.variables.find(name + suffix) or ()

    def _name_in(self, call: Node) -> str:
        return self.file.source.text_of(call.child_by_field_name("name"))
