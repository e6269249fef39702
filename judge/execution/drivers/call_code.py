"""Calls written out as code that a student can paste."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from judge.model.signature import CALLS, Arguments, Signature
from judge.model.types.display import brief
from judge.model.types.level_order import children_of
from judge.model.types.tree import Type

_MAX_CALL_CHARACTERS = 1000
_MAX_CALLS = 50
_MAX_SESSION_CHARACTERS = 6000


class CallWriter(ABC):
    """For one solution, with the names and types that it uses."""

    def __init__(self, signature: Signature) -> None:
        self.signature = signature

    def call(self, arguments: Arguments) -> str:
        """Of a function; or nothing, if that would be too long to read."""
        if not _is_small(list(arguments.values())):
            return ""
        code = self._write_call(arguments)
        return code if len(code) <= _MAX_CALL_CHARACTERS else ""

    def session(self, arguments: Arguments, last_remark: str) -> str:
        """A class's constructor and then its calls, with a comment on the last; or nothing, if that is too long."""
        calls = arguments[CALLS]
        constructor = {name: arguments[name] for name in self.signature.arguments}
        if len(calls) > _MAX_CALLS or not all(map(_is_small, [list(constructor.values()), *calls])):
            return ""
        code = self._write_session(constructor, calls, last_remark)
        return code if len(code) <= _MAX_SESSION_CHARACTERS else ""

    @abstractmethod
    def _write_call(self, arguments: Arguments) -> str: ...

    @abstractmethod
    def _write_session(self, constructor: Arguments, calls: list[list[Any]], last_remark: str) -> str: ...


def nodes_as_code(
    node_type: Type, values: list[Any], literal: Callable[[Type, Any], str], constructor: str, null: str
) -> str:
    """One expression. `constructor` has `%s` in place of its arguments."""
    if node_type.name == "ListNode":
        code = null
        for value in reversed(values):
            code = constructor % f"{literal(node_type.item, value)}, {code}".removesuffix(f", {null}")
        return code
    codes: dict[int | None, str] = {None: null}
    for index, (left, right) in reversed(children_of(values).items()):
        links = [codes[left], codes[right]] if left or right else []
        codes[index] = constructor % ", ".join([literal(node_type.item, values[index]), *links])
    return codes.get(0, null)


def brief_call(signature: Signature, call: list[Any]) -> str:
    """Such as `put(1, 10)`, in no one language."""
    method, *arguments = call
    types = signature.methods[method].argument_types.values()
    return f"{method}({', '.join(map(brief, types, arguments))})"


def _is_small(values: list[Any]) -> bool:
    """A quick test. What passes is also shallow enough for its nodes to be written by recursion."""
    return len(json.dumps(values)) <= 2 * _MAX_CALL_CHARACTERS
