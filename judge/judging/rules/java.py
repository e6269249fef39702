"""Holds Java to its rules."""

import functools
from collections.abc import Iterator

import tree_sitter_java
from tree_sitter import Node

from judge.execution.source_layout import Texts
from judge.judging.rules.java_declarations import Declarations, JavaFile, VariableTypes
from judge.judging.rules.java_types import ExpressionTypes
from judge.judging.rules.syntax import BoundedParser, SourceFile, parts, walk
from judge.judging.rules.violation import Path, Violation, contains, starts_with
from judge.specs.forbid import JAVA_UTIL_CLASSES

_HOLDERS_OF_VALUES = {
    *("argument_list", "array_initializer", "variable_declarator", "return_statement", "assignment_expression"),
    *("unary_expression", "binary_expression", "ternary_expression", "cast_expression", "parenthesized_expression"),
}
# A stream is nearly always used without naming its class.
_STREAM_METHODS = ("stream", "parallelStream", "chars", "codePoints")
# A rule for an interface's method holds for these classes too.
_INTERFACES = {
    **dict.fromkeys(("ArrayList", "LinkedList", "Vector", "Stack"), "List"),
    **dict.fromkeys(("HashMap", "LinkedHashMap", "TreeMap"), "Map"),
    **dict.fromkeys(("HashSet", "LinkedHashSet", "TreeSet"), "Set"),
    "ArrayDeque": "Deque",
    "PriorityQueue": "Queue",
}


class _Rules:
    """Each mapping leads to the rule as it is shown."""

    def __init__(self, forbidden: list[str]) -> None:
        self.packages: dict[Path, str] = {}
        self.full_names: dict[Path, str] = {}
        self.short_names: dict[Path, str] = {}  # such as Arrays.sort
        self.methods: dict[str, str] = {}
        for rule in forbidden:
            self._add(rule)
        if stream_rule := self.packages.get(("java", "util", "stream")):
            self.methods |= {name: f".{name}() from {stream_rule}" for name in _STREAM_METHODS}

    def _add(self, rule: str) -> None:
        path = tuple(rule.removeprefix(".").removesuffix(".*").split("."))
        if path[0][:1].isupper() and not rule.startswith("."):
            self.short_names[path] = rule
        elif len(path) == 1 and not rule.endswith("*"):
            self.methods[path[0]] = f"the method .{path[0]}"
        elif _package_of(path) == path:
            self.packages[path] = rule
        else:
            self.full_names[path] = rule

    def broken_by(self, path: Path) -> str | None:
        """By a class or a member, with its full name."""
        for full_name, rule in self.full_names.items():
            if starts_with(path, full_name):
                return rule
        for short_name, rule in self.short_names.items():
            if contains(path, short_name):
                return rule
        return None


def violations(texts: Texts, forbidden: list[str]) -> Iterator[Violation]:
    parser = BoundedParser(tree_sitter_java.language())
    sources = [SourceFile(name, text) for name, text in texts.items()]
    files = [JavaFile(source, parser.parse(source.text)) for source in sources]
    if parser.has_given_up:
        return
    declarations = Declarations(files)
    rules = _Rules(forbidden)
    for file in files:
        yield from _FileChecker(file, declarations, rules).violations()


class _FileChecker:
    def __init__(self, file: JavaFile, declarations: Declarations, rules: _Rules) -> None:
        self.file = file
        self.declarations = declarations
        self.rules = rules
        self.types = ExpressionTypes(file, declarations)
        self._by_name = functools.cache(self._find_broken_rule)

    def violations(self) -> Iterator[Violation]:
        source = self.file.source
        for node, ancestors in walk(self.file.root):
            self.types.move_to(node, ancestors)
            rule = self._by_node(node, ancestors[-1]) if ancestors else None
            # The parser may have taken a broken comment or string for code. The compiler will say what is wrong.
            if rule and not any(ancestor.is_error for ancestor in ancestors):
                name = node.child_by_field_name("name") or node
                yield Violation(source.name, source.line_at(name.start_byte), rule)

    def _by_node(self, node: Node, parent: Node) -> str | None:
        match node.type:
            case "import_declaration":
                return self._by_import(self.file.imported_by(node))
            case "type_identifier" | "scoped_type_identifier" if parent.type != "scoped_type_identifier":
                return self._by_name(self.file.path_of(node))
            case "annotation" | "marker_annotation":
                return self._by_name(self.file.path_of(node.child_by_field_name("name")))
            case "field_access":
                return self._by_name(self.types.static_path(node))
            case "identifier" if parent.type in _HOLDERS_OF_VALUES and self.file.wildcards:
                return self._by_constant(self.types.static_path(node))
            case "method_invocation":
                name = self.file.source.text_of(node.child_by_field_name("name"))
                argument_count = len(parts(node.child_by_field_name("arguments")))
                return self._by_method(node.child_by_field_name("object"), name, argument_count)
            case "method_reference" if parts(node):
                return self._by_method(parts(node)[0], self.file.source.text_of(node.children[-1]), None)
        return None

    def _by_import(self, path: Path) -> str | None:
        package = _package_of(path)
        if not path or package in self.declarations.packages:
            return None
        is_static = path[-1][:1].islower()
        rule = self.rules.packages.get(package) or self.rules.broken_by(path)
        return rule or (self.rules.methods.get(path[-1]) if is_static else None)

    def _find_broken_rule(self, written: Path) -> str | None:
        if not written:
            return None
        for path in self.declarations.library_names(self.file, written):
            # A wildcard gives only a guess at a name's package, and is itself checked as an import.
            is_certain = path == written or (path[:2] == ("java", "util") and written[0] in JAVA_UTIL_CLASSES)
            rule = self.rules.packages.get(_package_of(path)) if is_certain else None
            if rule := rule or self.rules.broken_by(path):
                return rule
        return None

    def _by_constant(self, path: Path) -> str | None:
        """Such as PI, after `import static java.lang.Math.*`."""
        return self._by_name(path) if path and path[0].isupper() else None

    def _by_method(self, receiver: Node | None, name: str, argument_count: int | None) -> str | None:
        own_counts = self.declarations.methods.get(name, set())
        rule = self.rules.methods.get(name)
        if receiver is None:
            if name in self.file.methods or (own_counts and not self._has_static_library_import):
                return None
            return rule or (self._by_name((name,)) if self._has_static_library_import else None)
        owners = self.types.of(receiver)
        if self.types.are_of_library(owners):
            return rule or self._by_owners(owners, name)
        if any(argument_count is None or argument_count in accepted for accepted in own_counts):
            return None
        return rule

    def _by_owners(self, owners: VariableTypes, name: str) -> str | None:
        interfaces = [("java", "util", _INTERFACES[owner[-1]]) for owner in owners if owner[-1] in _INTERFACES]
        for owner in owners:
            if rule := self._by_name((*owner, name)):
                return rule
        for interface in interfaces:
            # Forbidding the interface itself does not forbid the class.
            if not self._by_name(interface) and (rule := self._by_name((*interface, name))):
                return rule
        return None

    @functools.cached_property
    def _has_static_library_import(self) -> bool:
        classes = [path for path in self.file.wildcards if _package_of(path) != path]
        return not all(map(self.declarations.is_own, classes))


def _package_of(path: Path) -> Path:
    """By Java's custom, a class's name is the first with a capital."""
    for index, part in enumerate(path):
        if part[:1].isupper() or part == "*":
            return path[:index]
    return path
