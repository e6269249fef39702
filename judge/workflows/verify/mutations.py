"""Small mistakes in Python source, one at a time."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS: dict[type[ast.AST], list[type]] = {
    ast.Lt: [ast.LtE, ast.NotEq],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE, ast.NotEq],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_OPPOSITES = {"min": "max", "any": "all", "index": "rindex", "find": "rfind"}
_TWINS = _OPPOSITES | {other: one for one, other in _OPPOSITES.items()} | {"sorted": "list", "popleft": "pop"}
_INERT = ("annotation", "returns", "decorator_list")


@dataclass(frozen=True)
class Mutant:
    line: int
    before: str
    after: str
    source: str


def mutants(source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    parents = {child: parent for parent in ast.walk(tree) for child in ast.iter_child_nodes(parent)}
    places = [(parent, *slot) for parent in _walk(tree) for slot in _slots(parent)]
    for parent, field, index, node in sorted(places, key=lambda place: (place[3].lineno, place[3].col_offset)):
        context: ast.AST = node
        # A bare number or name says too little about where it stands.
        while isinstance(context, (ast.Constant, ast.Name, ast.Slice)) and isinstance(parents[context], ast.expr):
            context = parents[context]
        before = ast.unparse(context)
        for changed in _changes(node):
            _put(parent, field, index, changed)
            text, after = ast.unparse(tree), ast.unparse(changed if context is node else context)
            _put(parent, field, index, node)
            if text not in seen:
                seen.add(text)
                yield Mutant(node.lineno, before, after, text)


def _slots(parent: ast.AST) -> Iterator[tuple[str, int | None, ast.expr | ast.stmt]]:
    for field, value in ast.iter_fields(parent):
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, (ast.expr, ast.stmt)) and field not in _INERT:
                yield field, index, child


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """All that runs: not annotations or decorators, nor what only reports an error."""
    if not isinstance(node, (ast.Raise, ast.Assert, ast.arg)):
        yield node
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in _INERT:
                    yield from _walk(child)


def _put(parent: ast.AST, field: str, index: int | None, node: ast.AST) -> None:
    if index is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[index] = node


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                for other in _OPERATORS[type(op)]:
                    yield _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), []))
            yield from getattr(node, "values", [])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Name(id=name, ctx=ast.Load()) if name in _TWINS:
            yield _with(node, id=_TWINS[name])
        case ast.Attribute(attr=name) if name in _TWINS:
            yield _with(node, attr=_TWINS[name])
        case ast.Continue():
            yield from (ast.Break(), ast.Pass())
        case ast.Break():
            yield ast.Continue()
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Subscript() | ast.Attribute()]):
            yield ast.Pass()
