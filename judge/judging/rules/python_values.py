"""What a Python expression may stand for, as far as imports, assignments and annotations show."""

import ast
import builtins
import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from judge.judging.rules.python_scopes import Binding, Imported, Module, Scope, Variable
from judge.judging.rules.violation import Path
from judge.specs.forbid import common_members

# These bound the work that one expression can cause.
_MAX_DEPTH = 40
_MAX_VALUES = 12
_MAX_PATH_PARTS = 12
_MAX_STAR_IMPORTS = 40

_SYNONYMS: dict[Path, Path] = {
    ("typing", "List"): ("builtins", "list"),
    ("typing", "Dict"): ("builtins", "dict"),
    ("typing", "Set"): ("builtins", "set"),
    ("typing", "Tuple"): ("builtins", "tuple"),
    ("typing", "Deque"): ("collections", "deque"),
    ("typing", "Counter"): ("collections", "Counter"),
    ("typing", "DefaultDict"): ("collections", "defaultdict"),
    ("typing", "OrderedDict"): ("collections", "OrderedDict"),
}
_LITERAL_TYPES: dict[type, str] = {
    ast.List: "list",
    ast.ListComp: "list",
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.Set: "set",
    ast.SetComp: "set",
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
}
_RESULT_TYPES: dict[Path, Path] = {
    ("builtins", "sorted"): ("builtins", "list"),
    ("builtins", "input"): ("builtins", "str"),
    ("builtins", "str", "split"): ("builtins", "list"),
    ("builtins", "str", "strip"): ("builtins", "str"),
    ("builtins", "list", "copy"): ("builtins", "list"),
    ("re", "compile"): ("re", "Pattern"),
}
_LOWER_CASE_CLASSES = {"deque", "defaultdict", "array", "ndarray"}
_IMPORTERS = {("builtins", "__import__"), ("importlib", "__import__"), ("importlib", "import_module")}


class Value(NamedTuple):
    """A `library` value is a name from outside the solution, and an `instance` is an object of such a class."""

    kind: Literal["library", "instance", "own module", "own", "unknown"]
    path: Path = ()
    is_method: bool = False  # of an instance, so that its class is in the path but was not named


Values = frozenset[Value]
UNKNOWN = Value("unknown")
OWN = Value("own")  # a function or class of the student's


def is_class(path: Path) -> bool:
    if path[0] == "builtins" and len(path) == 2:
        return isinstance(getattr(builtins, path[1], None), type) and path[1] not in ("type", "super")
    return len(path) > 1 and (path[-1][:1].isupper() or path[-1] in _LOWER_CASE_CLASSES)


class Program:
    """All the student's modules. The order of statements is ignored, so a name stands for all that it is given."""

    def __init__(self, modules: list[Module]) -> None:
        self._scopes = {_module_path(module.scope.file): module.scope for module in modules}
        self._packages = {path[:length] for path in self._scopes for length in range(1, len(path))}
        self._known: dict[ast.expr | Variable, Values] = {}
        self._star_imports: dict[Scope, list[Value]] = {}
        self._depth = 0
        self.field_words = {word for module in modules for word in module.field_words}
        # Attributes and methods are known by name alone, whatever their class.
        self.attributes: dict[str, Variable] = defaultdict(lambda: Variable([], (0, 0)))
        for module in modules:
            for name, binding in module.attributes:
                self.attributes[name].bindings.append(binding)
            for body in module.classes:
                for name, variable in body.variables.items():
                    self.attributes[name].bindings += variable.bindings

    def values_of(self, subject: ast.expr | Variable, scope: Scope) -> Values:
        if subject in self._known:
            return self._known[subject]
        if self._depth > _MAX_DEPTH:
            return frozenset([UNKNOWN])
        self._depth += 1
        if isinstance(subject, Variable):
            self._known[subject] = frozenset()  # so that `rest = rest[1:]` adds nothing
            values = {value for binding in subject.bindings for value in self._bound_by(binding)}
        else:
            values = set(self._evaluate(subject, scope))
        self._depth -= 1
        if len(values) > _MAX_VALUES or (not values and isinstance(subject, Variable)):
            values = {UNKNOWN}
        self._known[subject] = frozenset(values)
        return self._known[subject]

    def imported(self, imported: Imported, scope: Scope) -> Iterable[Value]:
        module = self._find_module(imported, scope.file)
        return self._member(module, imported.member, scope) if imported.member else [module]

    def _find_module(self, imported: Imported, file: str) -> Value:
        path = tuple(part for part in imported.module.split(".") if part)[:_MAX_PATH_PARTS]
        folder = tuple(file.split("/")[:-1])
        if imported.level:
            return Value("own module", folder[: max(len(folder) + 1 - imported.level, 0)] + path)
        if not path:
            return UNKNOWN
        is_standard = path[0] in sys.stdlib_module_names
        # A folder may also be imported as a package, under its own name.
        for own_path in (folder + path, path, () if is_standard else path[1:]):
            is_own_file = own_path in self._scopes and self._scopes[own_path].file != file
            if own_path and (is_own_file or (own_path in self._packages and not is_standard)):
                return Value("own module", own_path)
        if is_standard and path[0].removeprefix("_") in sys.stdlib_module_names:  # _heapq is heapq's core
            path = (path[0].removeprefix("_"), *path[1:])
        return Value("library", path)

    def _bound_by(self, binding: Binding) -> Iterable[Value]:
        source = binding.source
        if isinstance(source, Imported):
            return self.imported(source, binding.scope)
        if not isinstance(source, ast.expr):
            return [OWN if isinstance(source, ast.ClassDef) else UNKNOWN]
        if not binding.is_annotation:
            return self.values_of(source, binding.scope)
        named_type = source.value if isinstance(source, ast.Subscript) else source
        return [_instance_of(value) for value in self.values_of(named_type, binding.scope)]

    def _evaluate(self, node: ast.expr, scope: Scope) -> Iterable[Value]:
        match node:
            case ast.Name():
                variable = scope.find(node)
                return self.values_of(variable, scope) if variable else self._unbound(node.id, scope.outward()[-1])
            case ast.Attribute(value=receiver, attr=name):
                return self._members(receiver, name, scope)
            case ast.Call(func=function):
                return [
                    value for called in self.values_of(function, scope) for value in self._call(called, node, scope)
                ]
            case ast.NamedExpr(value=value):
                return self.values_of(value, scope)
            case ast.IfExp(body=body, orelse=other):
                return self.values_of(body, scope) | self.values_of(other, scope)
            case ast.Subscript(value=whole, slice=ast.Slice()) | ast.BinOp(left=whole, op=ast.Add() | ast.Mult()):
                return [value if _is_sequence(value) else UNKNOWN for value in self.values_of(whole, scope)]
            case ast.Constant(value=None):  # a name that starts as None is later given what it stands for
                return []
            case ast.Constant(value=str()):
                return [Value("instance", ("builtins", "str"))]
        literal_type = _LITERAL_TYPES.get(type(node))
        return [Value("instance", ("builtins", literal_type)) if literal_type else UNKNOWN]

    def _unbound(self, name: str, module: Scope) -> Iterable[Value]:
        if name == "__builtins__":
            return [Value("library", ("builtins",))]
        guesses = []
        for source in self._star_sources(module):
            if source.kind == "own module":
                if variable := self._scopes[source.path].variables.get(name):
                    return self.values_of(variable, module)
            elif (members := common_members(".".join(source.path))) is None:
                guesses.append(Value("library", (*source.path, name)))
            elif name in members:
                return [Value("library", (*source.path, name))]
        if hasattr(builtins, name):
            return [Value("library", ("builtins", name))]
        return guesses or [UNKNOWN]

    def _star_sources(self, module: Scope) -> list[Value]:
        """The modules whose names it takes with `import *`, also by way of the student's own. The latest is first."""
        if module not in self._star_imports:
            sources: list[Value] = []
            importers = [module]
            for importer in importers:  # the list grows as the loop goes
                for imported in reversed(importer.star_imports[:_MAX_STAR_IMPORTS]):
                    source = self._find_module(imported, importer.file)
                    if source in sources or len(sources) == _MAX_STAR_IMPORTS:
                        continue
                    if source.kind == "library":
                        sources.append(source)
                    elif source.path in self._scopes:
                        sources.append(source)
                        importers.append(self._scopes[source.path])
            self._star_imports[module] = sources
        return self._star_imports[module]

    def _members(self, receiver: ast.expr, name: str, scope: Scope) -> list[Value]:
        return [member for owner in self.values_of(receiver, scope) for member in self._member(owner, name, scope)]

    def _member(self, owner: Value, name: str, scope: Scope) -> Iterable[Value]:
        path = (*owner.path, name)
        if owner.kind in ("library", "instance"):
            return [Value("library", path[:_MAX_PATH_PARTS], is_method=owner.kind == "instance")]
        if owner.kind == "own module":
            module = self._scopes.get(owner.path)
            if module and name in module.variables:
                return self.values_of(module.variables[name], module)
            return [Value("own module", path[:_MAX_PATH_PARTS])]
        if owner == OWN and name in self.attributes:
            return self.values_of(self.attributes[name], scope)
        return [UNKNOWN]

    def _call(self, called: Value, call: ast.Call, scope: Scope) -> Iterable[Value]:
        if called.kind != "library":
            return [OWN if called == OWN else UNKNOWN]
        match call.args:
            case [ast.Constant(value=str(name)), *others] if called.path in _IMPORTERS:
                gives_package = called.path[-1] == "__import__" and not (others or call.keywords)
                module = name.partition(".")[0] if gives_package else name
                return self.imported(Imported(module, level=name.startswith(".")), scope)
            case [receiver, ast.Constant(value=str(name)), *_] if called.path == ("builtins", "getattr"):
                return self._members(receiver, name, scope)
        if called.path == ("builtins", "super"):
            return self._bases(scope)
        if called.path in _RESULT_TYPES:
            return [Value("instance", _RESULT_TYPES[called.path])]
        return [_instance_of(called)]

    def _bases(self, scope: Scope) -> list[Value]:
        for body in scope.outward():
            if body.owner and body.parent and body.owner.bases:
                return [_instance_of(value) for value in self.values_of(body.owner.bases[0], body.parent)]
        return [UNKNOWN]


def real_name(path: Path) -> Path:
    """`typing.OrderedDict` is `collections.OrderedDict`."""
    return _SYNONYMS.get(path[:2], path[:2]) + path[2:]


def _instance_of(value: Value) -> Value:
    if value.kind != "library":
        return OWN if value == OWN else UNKNOWN
    path = real_name(value.path)
    is_abstract = path[0] == "typing" or "abc" in path or path == ("builtins", "object")
    return Value("instance", path) if is_class(path) and not is_abstract else UNKNOWN


def _is_sequence(value: Value) -> bool:
    return value.kind == "instance" and value.path in (("builtins", "list"), ("builtins", "str"))


def _module_path(file: str) -> Path:
    path = tuple(posixpath.splitext(file)[0].split("/"))
    return path[:-1] if path[-1] == "__init__" else path
