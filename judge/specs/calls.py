"""Reads the calls that a spec lists for a class, as in `[{put: [1, 10]}, {get: [1], answer: 10}]`."""

from typing import Any, NamedTuple

from judge.model.errors import unknown_name
from judge.model.signature import Signature
from judge.model.types.codec import plain_answer
from judge.model.types.tree import NOTHING, Type
from judge.specs import typed
from judge.specs.nodes import Node
from judge.specs.values import read_in_order, read_value

_HINT = "Write a call as {METHOD: [ARGUMENT, ...]}, with 'answer: ...' if you like."


class ListedCalls(NamedTuple):
    calls: list[list[Any]]
    answers: dict[int, Any]  # by the index of each call that has one listed


class _WrittenCall(NamedTuple):
    method: str
    arguments: Node
    answer: Node | None


def read_calls(node: Node, signature: Signature) -> ListedCalls:
    calls = []
    answers = {}
    for index, call_node in enumerate(typed.read(node, list[Any], "calls")):
        name, arguments_node, answer_node = _split(call_node, signature)
        method = signature.methods[name]
        calls.append([name, *_read_arguments(arguments_node, tuple(method.argument_types.values()), name)])
        if answer_node and method.answer_type is not NOTHING:
            answers[index] = plain_answer(method.answer_type, read_value(answer_node, method.answer_type, "answer"))
        elif answer_node and not typed.is_null(answer_node):
            raise answer_node.error(f"{name} has no 'returns', so it has no answer", "Remove the answer.")
    return ListedCalls(calls, answers)


def _split(node: Node, signature: Signature) -> _WrittenCall:
    """A call may also be written as a generator gives it, `[put, 1, 10]`, or as a method's name alone."""
    if isinstance(node.value, dict):
        keys = typed.fields(node, "the call", [*signature.methods, "answer"], ())
        answer = keys.pop("answer", None)
        if len(keys) != 1:
            raise node.error(f"a call must name one method, not {len(keys)}", _HINT)
        [(method, arguments)] = keys.items()
        return _WrittenCall(method, arguments, answer)
    name, *argument_nodes = [node] if isinstance(node.value, str) or not node.value else node.value
    if not isinstance(name.value, str) or not name.value:
        raise node.error("this call names no method", _HINT)
    if name.value not in signature.methods:
        raise unknown_name("method", name.value, signature.methods, node.place)
    return _WrittenCall(name.value, Node(argument_nodes, node.file, node.line), None)


def _read_arguments(node: Node, types: tuple[Type, ...], method: str) -> list[Any]:
    """No argument, or a lone scalar, may be written without its brackets."""
    if not types and typed.is_null(node):
        return []
    if len(types) == 1 and isinstance(node.value, str) and node.value:
        return [read_value(node, types[0], f"the argument of {method}")]
    return read_in_order(node, types, f"the arguments of {method}")
