"""Passes that follow the signature's types, for what is more than lists of scalars: tuples, dicts, nodes and calls."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from judge.judging.shrinking import passes
from judge.judging.shrinking.order import Rank, rank
from judge.judging.shrinking.passes import Pass, plainer_leaves, spans, with_item, without_span
from judge.model.signature import CALLS, Arguments, Signature
from judge.model.types.codec import Mismatch, blank_value, plain_argument
from judge.model.types.level_order import Children, children_of, level_order
from judge.model.types.tree import Type, plain_shape

Types = dict[str, Type]
Edit = Callable[[Type, Any], Iterator[Any]]
"""Offers replacements for one value, without looking into its parts."""

_MAX_CALLS_DROPPED_IN_PAIRS = 12
_MAX_VALUES_REPLACED = 30
_MAX_LETTERS_TRIED = 20


class TypedShrinking(NamedTuple):
    removing: list[Pass]
    simplifying: list[Pass]
    rank: Callable[[Arguments], Rank]


def shrinking_of(signature: Signature) -> TypedShrinking:
    types = signature.input_types
    optional = [name for name, value_type in types.items() if value_type.name == "optional"]
    list_passes = passes.list_passes(optional)
    if all(value_type.is_simple for value_type in types.values()):
        return TypedShrinking(list_passes.removing, list_passes.simplifying, rank)
    list_like = [name for name, value_type in types.items() if _is_list_like(value_type)]
    removing: list[Pass] = [functools.partial(_at_every_depth, _remove_items, types)]
    removing += [functools.partial(_on_some_arguments, list_pass, list_like) for list_pass in list_passes.removing]
    simplifying = [functools.partial(_replace_everywhere, types), functools.partial(_at_every_depth, _lower, types)]
    if signature.methods:
        removing += [_lower_a_setting_and_drop_calls, _drop_two_calls]
    return TypedShrinking(
        removing=[functools.partial(_well_formed, each, types) for each in removing],
        simplifying=[functools.partial(_well_formed, each, types) for each in simplifying],
        rank=functools.partial(_typed_rank, types),
    )


def _is_list_like(value_type: Type) -> bool:
    """Such as a list of edges, which the passes for lists and grids understand."""
    names = {part.name for part in value_type.walk()}
    return value_type.is_simple or names <= {"list", "tuple", "set", "ListNode", "int"}


def _on_some_arguments(list_pass: Pass, names: list[str], arguments: Arguments) -> Iterator[Arguments]:
    for changed in list_pass({name: arguments[name] for name in names}):
        yield arguments | changed


def _well_formed(shrinking_pass: Pass, types: Types, arguments: Arguments) -> Iterator[Arguments]:
    """An edit may leave a set with an item twice, or a tuple too short."""
    for candidate in shrinking_pass(arguments):
        try:
            changed = {name: value for name, value in candidate.items() if value is not arguments[name]}
            yield candidate | {name: plain_argument(types[name], value) for name, value in changed.items()}
        except Mismatch:
            continue


def _typed_rank(types: Types, arguments: Arguments) -> Rank:
    """Fewer calls or nodes come first. The gaps in a level order do not count."""
    size = sum(_size(types[name], value) for name, value in arguments.items())
    return rank(arguments)._replace(size=size, rows=len(repr(arguments)))


def _size(value_type: Type, value: Any) -> int:
    if isinstance(value, str):
        return len(value)
    if not isinstance(value, list):
        return 0
    sizes = [_size(part, value[index]) for index, part in _parts(value_type, value)]
    is_fixed = value_type.without_none.name in ("tuple", "call")
    return sum(sizes) + (0 if is_fixed else len(sizes))


def _parts(value_type: Type, value: Any) -> Iterator[tuple[int, Type]]:
    """The index and the type of each value that is directly inside this one."""
    if not isinstance(value, list):
        return iter(())
    value_type = value_type.without_none
    match value_type.name:
        case "tuple":
            return enumerate(value_type.parts)
        case "call":
            return enumerate(value_type.arguments_of(value[0]), start=1)
        case "dict":
            return enumerate([Type("tuple", value_type.parts)] * len(value))
        case "TreeNode":
            return ((index, value_type.item) for index, item in enumerate(value) if item is not None)
    return enumerate([value_type.item] * len(value))


def _at_every_depth(edit: Edit, types: Types, arguments: Arguments) -> Iterator[Arguments]:
    for name, value in arguments.items():
        for replacement in _edits_within(edit, types[name], value):
            yield arguments | {name: replacement}


def _edits_within(edit: Edit, value_type: Type, value: Any) -> Iterator[Any]:
    yield from edit(value_type, value)
    for index, part in _parts(value_type, value):
        for replacement in _edits_within(edit, part, value[index]):
            yield with_item(value, index, replacement)


def _remove_items(value_type: Type, value: Any) -> Iterator[Any]:
    if value_type.name == "optional" and value is not None:
        yield None
    if value_type.name == "TreeNode":
        yield from _smaller_trees(value)
    elif isinstance(value, str) or (isinstance(value, list) and plain_shape(value_type.without_none).name == "list"):
        for start, end in spans(len(value)):
            yield without_span(value, start, end)


def _smaller_trees(values: list[Any]) -> Iterator[list[Any]]:
    """From the top down, each node gives way to nothing, or to one of its children. A search tree stays one."""
    children = children_of(values)
    if not children:
        return
    yield []
    for subtree in children[0]:
        yield level_order(values, children, subtree)
    nodes = list(children)
    for start, _ in itertools.takewhile(lambda span: span[1] == len(nodes), spans(len(nodes))):
        yield values[: nodes[start]]
    for parent, (left, right) in children.items():
        for heir in dict.fromkeys([None, *children[left]]) if left else ():
            yield level_order(values, children | {parent: Children(heir, right)}, 0)
        for heir in dict.fromkeys([None, *children[right]]) if right else ():
            yield level_order(values, children | {parent: Children(left, heir)}, 0)


def _lower(value_type: Type, value: Any) -> Iterator[Any]:
    if isinstance(value, str):
        for index in range(min(len(value), _MAX_LETTERS_TRIED)):
            yield f"{value[:index]}{min(value)}{value[index + 1 :]}"
    elif value_type.without_none.name == "tuple" and value is not None:
        yield blank_value(value_type.without_none)
    elif not isinstance(value, list):
        yield from plainer_leaves(value, ())


def _scalars(value_type: Type, value: Any) -> Iterator[Any]:
    if not isinstance(value, list):
        yield value
    for index, part in _parts(value_type, value):
        yield from _scalars(part, value[index])


def _with_replaced(value_type: Type, value: Any, replacements: dict[Any, Any]) -> Any:
    """For ints and texts."""
    if not isinstance(value, list):
        return replacements.get(value, value) if type(value) in (int, str) else value
    replaced = value.copy()
    for index, part in _parts(value_type, value):
        replaced[index] = _with_replaced(part, value[index], replacements)
    return replaced


def _replace_everywhere(types: Types, arguments: Arguments) -> Iterator[Arguments]:
    """A key must change in all its places at once: first all numbers, in their order, and then one value at a time."""
    containers = [name for name, value in arguments.items() if isinstance(value, list)]
    for names in [list(arguments), *([name] for name in containers)]:
        scalars = [scalar for name in names for scalar in _scalars(types[name], arguments[name])]
        numbers = sorted({scalar for scalar in scalars if type(scalar) is int})
        texts = sorted({scalar for scalar in scalars if isinstance(scalar, str)})
        tables: list[dict[Any, Any]] = [dict(zip(numbers, itertools.count(first))) for first in (0, 1)]
        tables.append(dict(zip(texts, "abcdefghijklmnopqrstuvwxyz", strict=False)))
        for number in numbers[-_MAX_VALUES_REPLACED:]:
            tables += [{number: plainer} for plainer in plainer_leaves(number, ())]
        for table in tables:
            yield arguments | {name: _with_replaced(types[name], arguments[name], table) for name in names}


def _lower_a_setting_and_drop_calls(arguments: Arguments) -> Iterator[Arguments]:
    """With a smaller capacity, say, fewer calls fill it. Neither change need keep the failure by itself."""
    calls = arguments[CALLS]
    for name, value in arguments.items():
        if type(value) is not int or value <= 0:
            continue
        for start, end in spans(len(calls)):
            if end - start <= value:
                yield arguments | {name: value - (end - start), CALLS: without_span(calls, start, end)}
        for key in dict.fromkeys(repr(call[1]) for call in calls if len(call) > 1):
            others = [call for call in calls if len(call) == 1 or repr(call[1]) != key]
            yield arguments | {name: value - 1, CALLS: others}


def _drop_two_calls(arguments: Arguments) -> Iterator[Arguments]:
    """Such as a push and its pop."""
    calls = arguments[CALLS]
    if len(calls) <= _MAX_CALLS_DROPPED_IN_PAIRS:
        for pair in itertools.combinations(range(len(calls)), 2):
            yield arguments | {CALLS: [call for index, call in enumerate(calls) if index not in pair]}
