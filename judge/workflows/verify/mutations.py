"""Small mistakes in Python source, one at a time."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_MISTAKEN_OPERATORS: dict[type[ast.AST], list[type]] = {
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
_MISTAKEN_NAMES = {
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "index": "rindex",
    "rindex": "index",
    "find": "rfind",
    "rfind": "find",
    "sorted": "list",
    "popleft": "pop",
}
_SKIPPED_FIELDS = ("annotation", "returns", "decorator_list")


@dataclass(frozen=True)
class Mutant:
    line: int
    before: str
    after: str
    source: str


class _Slot(NamedTuple):
    """A node, and the place in its parent that holds it."""

    node: ast.expr | ast.stmt
    parent: ast.AST
    field: str
    list_index: int | None  # if the field is a list

    def put(self, node: ast.AST) -> None:
        if self.list_index is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.list_index] = node


def mutants(source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    seen_sources = {ast.unparse(tree)}
    parents = {child: parent for parent in ast.walk(tree) for child in ast.iter_child_nodes(parent)}
    slots = [slot for parent in _walk(tree) for slot in _slots(parent)]
    slots.sort(key=lambda slot: (slot.node.lineno, slot.node.col_offset))
    for slot in slots:
        quoted = _node_to_quote(slot.node, parents)
        before = ast.unparse(quoted)
        for replacement in _replacements(slot.node):
            slot.put(replacement)
            mutated_source = ast.unparse(tree)
            after = ast.unparse(replacement if quoted is slot.node else quoted)
            slot.put(slot.node)
            if mutated_source not in seen_sources:
                seen_sources.add(mutated_source)
                yield Mutant(slot.node.lineno, before, after, mutated_source)


def _node_to_quote(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> ast.AST:
    """A bare number or name says too little about where it stands, so the expression around it is quoted."""
    while isinstance(node, (ast.Constant, ast.Name, ast.Slice)) and isinstance(parents[node], ast.expr):
        node = parents[node]
    return node


def _children(parent: ast.AST) -> Iterator[tuple[ast.AST, str, int | None]]:
    """Each with its field, and its index if that is a list. Annotations and decorators are left out."""
    for field, value in ast.iter_fields(parent):
        if field in _SKIPPED_FIELDS:
            continue
        if isinstance(value, ast.AST):
            yield value, field, None
        elif isinstance(value, list):
            for index, item in enumerate(value):
                if isinstance(item, ast.AST):
                    yield item, field, index


def _slots(parent: ast.AST) -> Iterator[_Slot]:
    for child, field, index in _children(parent):
        if isinstance(child, (ast.expr, ast.stmt)):
            yield _Slot(child, parent, field, index)


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """All that runs, but not what only reports an error."""
    if isinstance(node, (ast.Raise, ast.Assert, ast.arg)):
        return
    yield node
    for child, _, _ in _children(node):
        yield from _walk(child)


def _copy_with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                for mistaken in _MISTAKEN_OPERATORS[type(operator)]:
                    yield _copy_with(node, ops=[*operators[:index], mistaken(), *operators[index + 1 :]])
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            for mistaken in _MISTAKEN_OPERATORS.get(type(op), []):
                yield _copy_with(node, op=mistaken())
            if isinstance(node, ast.BoolOp):
                yield from node.values  # one condition without the others
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
            yield ast.Constant(value - 1)
        case ast.Name(id=name, ctx=ast.Load()) if name in _MISTAKEN_NAMES:
            yield _copy_with(node, id=_MISTAKEN_NAMES[name])
        case ast.Attribute(attr=name) if name in _MISTAKEN_NAMES:
            yield _copy_with(node, attr=_MISTAKEN_NAMES[name])
        case ast.Continue():
            yield ast.Break()
            yield ast.Pass()
        case ast.Break():
            yield ast.Continue()
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Subscript() | ast.Attribute()]):
            yield ast.Pass()
