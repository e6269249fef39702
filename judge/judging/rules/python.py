"""Holds Python to its rules."""

import ast
import builtins
import collections
import functools
import sys
import warnings
from collections.abc import Iterable, Iterator

from judge.execution.source_layout import Texts
from judge.judging.rules.python_scopes import Context, Function, Imported, Module, Scope
from judge.judging.rules.python_values import OWN, UNKNOWN, Program, Value, is_class, real_name
from judge.judging.rules.violation import Path, Violation, contains, starts_with

_COMMON_TYPES = (list, str, dict, set, tuple, int, float, collections.deque)
_STREAMS = {"stdin", "stdout", "stderr", "buffer"}  # objects, whose attributes are methods
_ANY_NUMBER = sys.maxsize


class _Rules:
    """Each mapping leads to the rule as it is shown."""

    def __init__(self, forbidden: list[str]) -> None:
        self.full_names: dict[Path, str] = {}
        self.short_names: dict[Path, str] = {}  # such as deque, which may be in any module
        self.methods: dict[str, str] = {}  # of any class
        self.telling_methods: dict[str, str] = {}  # which show their class by their name, as sort does list
        for rule in forbidden:
            self._add(rule)
        self._add_telling_methods()

    def _add(self, rule: str) -> None:
        path = tuple(rule.split("."))
        if rule.startswith("."):
            self.methods[path[1]] = f"the method {rule}"
        elif path[0] in sys.stdlib_module_names:
            self.full_names[path] = rule
        elif hasattr(builtins, path[0]):
            self.full_names[("builtins", *path)] = rule
        else:
            self.short_names[path] = rule
            if len(path) == 1 and (any(hasattr(common, rule) for common in _COMMON_TYPES)):
                self.methods[rule] = f"the method .{rule}"

    def _add_telling_methods(self) -> None:
        """`x.pop()` may be a dict's, so it breaks `list.pop` only where x is known to be a list."""
        for path, rule in (self.full_names | self.short_names).items():
            if len(path) > 1 and (is_class(path[:-1]) or is_class(("", *path[:-1]))):
                owners = [common for common in _COMMON_TYPES if hasattr(common, path[-1])]
                names = [(owner.__module__, owner.__name__, path[-1]) for owner in owners]
                if owners and all(map(self.broken_by, names)):
                    self.telling_methods[path[-1]] = rule

    def broken_by(self, path: Path) -> str | None:
        for full_name, rule in self.full_names.items():
            if starts_with(path, full_name):
                return rule
        for short_name, rule in self.short_names.items():
            if contains(path, short_name):
                return rule
        return None


def violations(texts: Texts, forbidden: list[str]) -> Iterator[Violation]:
    modules = [Module(name, _parse(text)) for name, text in texts.items()]
    checker = _Checker(Program(modules), _Rules(forbidden))
    for module in modules:
        yield from checker.check(module)


def _parse(text: str) -> ast.Module:
    """A file that cannot be parsed cannot run either."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


class _Checker:
    def __init__(self, program: Program, rules: _Rules) -> None:
        self.program = program
        self.rules = rules
        self._broken_by = functools.cache(rules.broken_by)
        self._own_method_takes = functools.cache(self._find_own_method)
        self._argument_counts = functools.cache(self._find_argument_counts)

    def check(self, module: Module) -> Iterator[Violation]:
        file = module.scope.file
        for node, context in module.uses:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    if rule := self._by_import(node, alias, context.scope):
                        yield Violation(file, alias.lineno, rule)
            elif rule := self._by_name(node, context) or self._by_method(node, module, context.scope):
                # In a chain of calls over several lines, an attribute's name is on its last.
                line = node.end_lineno if isinstance(node, ast.Attribute) else node.lineno
                yield Violation(file, line or node.lineno, rule)

    def _by_import(self, node: ast.Import | ast.ImportFrom, alias: ast.alias, scope: Scope) -> str | None:
        if isinstance(node, ast.Import):
            imported = Imported(alias.name)
        else:
            imported = Imported(node.module or "", alias.name.replace("*", ""), node.level)
        return self._by_values(self.program.imported(imported, scope))

    def _by_name(self, node: ast.expr, context: Context) -> str | None:
        values = self.program.values_of(node, context.scope)
        # A forbidden class may still be given to the solution, and one of several owners may be the student's.
        values -= {
            value for value in values if value.is_method and (UNKNOWN in values or self._broken_by(value.path[:-1]))
        }
        if context.in_annotation:  # a starter says `counts: dict[str, int]` even where dict is forbidden
            return self._by_values(value for value in values if real_name(value.path)[:1] != ("builtins",))
        return self._by_values(values)

    def _by_values(self, values: Iterable[Value]) -> str | None:
        for path in sorted(value.path for value in values if value.kind == "library"):
            rule = self._broken_by(path)
            if not rule and real_name(path)[0] != "builtins":  # typing.Dict cannot make a dict
                rule = self._broken_by(real_name(path))
            if rule:
                return rule
        return None

    def _by_method(self, node: ast.expr, module: Module, scope: Scope) -> str | None:
        match node:
            case ast.Attribute(value=receiver, attr=name):
                could_be_field = name in self.program.field_words
            case ast.Call(func=ast.Name(id="getattr"), args=[receiver, ast.Constant(value=str(name)), *_]):
                could_be_field = False
            case _:
                return None
        rule = self.rules.methods.get(name)
        telling_rule = rule or self.rules.telling_methods.get(name)
        if not telling_rule:
            return None
        owners = self.program.values_of(receiver, scope)
        if owners and all(map(_has_library_methods, owners)):
            return rule
        if not owners & {OWN, UNKNOWN} or any(owner.kind == "own module" for owner in owners):
            return None
        call = module.calls.get(node)
        if not call and could_be_field:
            return None
        argument_count = _argument_count(call) if call and OWN not in owners else None
        return None if self._own_method_takes(name, argument_count) else telling_rule

    def _find_own_method(self, name: str, argument_count: int | None) -> bool:
        """In `def sort(self, values): values.sort()`, the call has too few arguments to be the student's."""
        counts = self._argument_counts(name)
        return any(argument_count is None or argument_count in accepted for accepted in counts)

    def _find_argument_counts(self, name: str) -> set[range]:
        variable = self.program.attributes.get(name)
        return {_accepted_counts(binding.source) for binding in variable.bindings} if variable else set()


def _has_library_methods(owner: Value) -> bool:
    """A module has functions instead, so `os.path.join` is no method."""
    if owner.kind == "library":
        return is_class(owner.path) or owner.path[-1] in _STREAMS
    return owner.kind == "instance"


def _argument_count(call: ast.Call) -> int | None:
    is_unpacked = any(isinstance(argument, ast.Starred) for argument in call.args)
    if is_unpacked or not all(keyword.arg for keyword in call.keywords):
        return None
    return len(call.args) + len(call.keywords)


def _accepted_counts(method: object) -> range:
    if not isinstance(method, Function) or method.args.vararg or method.args.kwarg:
        return range(_ANY_NUMBER)
    decorators = [getattr(decorator, "id", "") for decorator in method.decorator_list]
    if not set(decorators) <= {"staticmethod", "classmethod"}:
        return range(_ANY_NUMBER)
    positional = len(method.args.posonlyargs) + len(method.args.args)
    if "staticmethod" not in decorators:
        positional -= 1
    return range(positional - len(method.args.defaults), positional + len(method.args.kwonlyargs) + 1)
