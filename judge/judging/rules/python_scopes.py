"""Python's scopes: which names each one binds, and in which one each expression runs."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Position = tuple[int, int]  # a line and a column
Function = ast.FunctionDef | ast.AsyncFunctionDef
_START: Position = (0, 0)
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Imported(NamedTuple):
    module: str
    member: str = ""
    level: int = 0  # the dots of a relative import


class Binding(NamedTuple):
    """What a name is given: the `source` itself, or with `is_annotation` an instance of it. None is unknown."""

    source: "ast.expr | ast.ClassDef | Function | Imported | None"
    scope: "Scope"  # in which the source is evaluated
    is_annotation: bool = False


@dataclass(eq=False)
class Variable:
    bindings: list[Binding]
    bound_from: Position


@dataclass(eq=False)
class Scope:
    kind: Literal["module", "class", "function", "comprehension"]
    file: str
    parent: "Scope | None" = None
    owner: ast.ClassDef | None = None  # the class whose body this is
    variables: dict[str, Variable] = field(default_factory=dict)
    outer_names: dict[str, "Scope"] = field(default_factory=dict)  # declared global or nonlocal
    star_imports: list[Imported] = field(default_factory=list)

    def outward(self) -> list["Scope"]:
        """This scope and those around it. The module's is last."""
        scopes = [self]
        while parent := scopes[-1].parent:
            scopes.append(parent)
        return scopes

    def find(self, name: ast.Name) -> Variable | None:
        """None if it is a builtin, or comes from `import *`."""
        if name.id in self.outer_names:
            return self.outer_names[name.id].variables.get(name.id)
        variable = self.variables.get(name.id)
        # Outside a function, the second max in `max = max(values)` is still the builtin.
        runs_in_order = self.kind in ("module", "class")
        if variable and not (runs_in_order and (name.lineno, name.col_offset) < variable.bound_from):
            return variable
        scope = self.parent
        while scope and (scope.kind == "class" or name.id not in scope.variables):
            scope = scope.parent
        return scope.variables[name.id] if scope else None


class Context(NamedTuple):
    scope: Scope
    in_annotation: bool = False
    loop_start: Position | None = None  # of the scope's outermost loop around it


class Module:
    """One parsed file."""

    def __init__(self, file: str, tree: ast.Module) -> None:
        self.scope = Scope("module", file)
        self.uses: list[tuple[ast.expr | ast.Import | ast.ImportFrom, Context]] = []
        self.calls: dict[ast.expr, ast.Call] = {}  # by what is called
        self.classes: list[Scope] = []
        self.attributes: list[tuple[str, Binding]] = []  # as in `self.items = []`
        self.field_words: set[str] = set()  # that may name fields, as in namedtuple("Row", "index count")
        self._bound_targets: set[ast.expr] = set()
        self._pending: list[tuple[ast.AST, Context]] = [(tree, Context(self.scope))]
        while self._pending:
            node, context = self._pending.pop()
            already_pending = len(self._pending)
            self._visit(node, context)
            self._pending[already_pending:] = reversed(self._pending[already_pending:])

    def _add(self, nodes: Iterable[ast.AST | None], context: Context) -> None:
        self._pending.extend((node, context) for node in nodes if node)

    def _visit(self, node: ast.AST, context: Context) -> None:
        if isinstance(node, Function | ast.Lambda):
            self._visit_function(node, context)
        elif isinstance(node, ast.ClassDef):
            self._visit_class(node, context)
        elif isinstance(node, _Comprehension):
            self._visit_comprehension(node, context)
        elif isinstance(node, ast.AnnAssign):
            self._assign(node.target, Binding(node.annotation, context.scope, True), _end_of(node), context)
            self._add([node.annotation], context._replace(in_annotation=True))
            self._add([node.target, node.value], context)
        else:
            self._note_bindings(node, context)
            self._note_use(node, context)
            if isinstance(node, ast.For | ast.While) and not context.loop_start:
                context = context._replace(loop_start=(node.lineno, node.col_offset))
            self._add(ast.iter_child_nodes(node), context)

    def _visit_function(self, node: Function | ast.Lambda, context: Context) -> None:
        outer = context.scope
        inner = Scope("function", outer.file, outer)
        arguments = node.args
        named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
        starred = [parameter for parameter in (arguments.vararg, arguments.kwarg) if parameter]
        for parameter in named:
            _bind(inner, parameter.arg, Binding(parameter.annotation, outer, True), _START)
        for parameter in starred:
            _bind(inner, parameter.arg, Binding(None, outer), _START)
        self._add([*arguments.defaults, *arguments.kw_defaults], context)
        if isinstance(node, ast.Lambda):
            self._add([node.body], Context(inner))
            return
        if outer.owner and named and named[0].arg in ("self", "cls"):
            inner.variables[named[0].arg] = Variable([Binding(outer.owner, outer)], _START)
        _bind(outer, node.name, Binding(node, outer), context.loop_start or _end_of(node))
        annotations = [parameter.annotation for parameter in (*named, *starred)]
        self._add([*annotations, node.returns], context._replace(in_annotation=True))
        self._add(node.decorator_list, context)
        self._add(node.body, Context(inner))

    def _visit_class(self, node: ast.ClassDef, context: Context) -> None:
        outer = context.scope
        inner = Scope("class", outer.file, outer, owner=node)
        self.classes.append(inner)
        _bind(outer, node.name, Binding(node, outer), context.loop_start or _end_of(node))
        self._add([*node.decorator_list, *node.bases, *node.keywords], context)
        self._add(node.body, Context(inner))

    def _visit_comprehension(self, node: _Comprehension, context: Context) -> None:
        inner = Context(Scope("comprehension", context.scope.file, context.scope))
        first, *others = node.generators
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self._add([first.iter], context)
        self._add([first.target, *first.ifs, *others, *results], inner)

    def _note_bindings(self, node: ast.AST, context: Context) -> None:
        scope = context.scope
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(target, Binding(value, scope), _end_of(node), context)
            case ast.AugAssign(target=target):
                self._assign(target, Binding(target, scope), _end_of(node), context)
            case ast.NamedExpr(target=target, value=value):
                home = next(outer for outer in scope.outward() if outer.kind != "comprehension")
                self._assign(target, Binding(value, scope), _end_of(node), context._replace(scope=home))
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) if node not in self._bound_targets:
                self._assign(node, Binding(None, scope), _end_of(node), context)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                _bind(scope, name, Binding(None, scope), _START)
            case ast.MatchMapping(rest=str(name)):
                _bind(scope, name, Binding(None, scope), _START)
            case ast.Global(names=names):
                scope.outer_names |= dict.fromkeys(names, self.scope)
            case ast.Nonlocal(names=names):
                for name in names:
                    homes = (outer for outer in scope.outward()[1:] if name in outer.variables)
                    scope.outer_names[name] = next(homes, scope)
            case ast.Import() | ast.ImportFrom():
                _bind_import(node, scope)

    def _assign(self, target: ast.expr, binding: Binding, end: Position, context: Context) -> None:
        self._bound_targets.add(target)
        if isinstance(target, ast.Name):
            _bind(context.scope, target.id, binding, context.loop_start or end)
        elif isinstance(target, ast.Attribute):
            self.attributes.append((target.attr, binding))
        elif isinstance(target, ast.Tuple | ast.List):
            values = binding.source.elts if isinstance(binding.source, ast.Tuple | ast.List) else []
            is_paired = len(values) == len(target.elts)
            for index, part in enumerate(target.elts):
                self._assign(part, Binding(values[index] if is_paired else None, binding.scope), end, context)

    def _note_use(self, node: ast.AST, context: Context) -> None:
        match node:
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()) | ast.Import() | ast.ImportFrom():
                self.uses.append((node, context))
            case ast.Call():
                self.uses.append((node, context))
                self.calls[node.func] = node
                self.field_words.update(_field_words(node))


def _bind(scope: Scope, name: str, binding: Binding, position: Position) -> None:
    if name in scope.outer_names:  # the function that binds it may run at any time
        scope = scope.outer_names[name]
        position = _START
    variable = scope.variables.setdefault(name, Variable([], position))
    variable.bindings.append(binding)
    variable.bound_from = min(variable.bound_from, position)


def _bind_import(node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
    for alias in node.names:
        first_name = alias.name.partition(".")[0]
        if isinstance(node, ast.Import):
            imported = Imported(alias.name if alias.asname else first_name)
        else:
            imported = Imported(node.module or "", alias.name, node.level)
        if alias.name == "*":
            scope.star_imports.append(imported._replace(member=""))
        else:
            _bind(scope, alias.asname or first_name, Binding(imported, scope), _end_of(node))


def _field_words(call: ast.Call) -> list[str]:
    words = [keyword.arg for keyword in call.keywords if keyword.arg]
    for argument in call.args:
        for item in argument.elts if isinstance(argument, ast.List | ast.Tuple) else [argument]:
            if isinstance(item, ast.Constant) and isinstance(item.value, str):
                words += re.findall(r"\w+", item.value)
    return words


def _end_of(node: ast.stmt | ast.expr) -> Position:
    return node.end_lineno or node.lineno, node.end_col_offset or 0
