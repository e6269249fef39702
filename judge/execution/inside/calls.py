"""Calls a Python solution's function, or its class and then its methods, with real values."""

import gc
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from judge.execution.inside import nodes
from judge.execution.inside.adapter import Unfit
from judge.execution.inside.encoding import JSON_SCALARS, encode
from judge.model.types.codec import from_plain
from judge.model.types.tree import NOTHING, Type, parse_type

CALLS_SENT_SINGLY = 200
"""A class's first answers are sent one by one, so that the judge knows in which call it crashed or hung."""

Call = Callable[[dict[str, Any]], Any]
Send = Callable[[Any], None]


class _Method:
    def __init__(self, spellings: list[str], arguments: dict[str, str], returns: str) -> None:
        self.spellings = spellings
        self.arguments = list(arguments)
        self.argument_types = list(map(parse_type, arguments.values()))
        self.needs_conversion = not all(value_type.is_simple for value_type in self.argument_types)
        self.answer_type = parse_type(returns) if returns else NOTHING

    def bind(self, instance: Any) -> Callable[..., Any]:
        name = next((name for name in self.spellings if hasattr(type(instance), name)), self.spellings[0])
        if not self.arguments and isinstance(getattr(type(instance), name, None), property):
            return lambda: getattr(instance, name)
        method: Callable[..., Any] | None = getattr(instance, name, None)
        if method is None or not callable(method):
            if hasattr(type(instance), name):
                raise Unfit(f"its attribute self.{name} hides the method {name}, so rename the attribute")
            raise Unfit(f"class {type(instance).__name__} has no method called {name}")
        try:
            inspect.signature(method).bind(*self.arguments)
        except TypeError:
            raise Unfit(f"the method {name} must take ({', '.join(['self', *self.arguments])})") from None
        except ValueError:
            pass  # it is inherited from a built-in class
        return method


class Caller:
    """Is made in the supervisor, from the signature as a spec writes it."""

    def __init__(self, types: dict[str, Any]) -> None:
        argument_types = {name: parse_type(written) for name, written in types["arguments"].items()}
        self.to_convert = {name: value_type for name, value_type in argument_types.items() if not value_type.is_simple}
        self.changes: str = types["changes"]
        self.answer_type = parse_type(types["answer"]) if types["answer"] else NOTHING
        self.methods = {name: _Method(*method) for name, method in types["methods"].items()}
        nodes.supply(types["nodes"])

    def serve(self, solution: ModuleType, call: Call, arguments: dict[str, Any], send: Send) -> None:
        make_nodes = nodes.NodeMaker(solution)
        if self.to_convert:
            self._convert(arguments, make_nodes)
        if self.methods:
            calls = arguments.pop("calls")
            self._serve_calls(call(arguments), calls, make_nodes, send)
            return
        returned = call(arguments)
        send(encode(self.answer_type, arguments[self.changes] if self.changes else returned))

    def _convert(self, arguments: dict[str, Any], make_nodes: nodes.NodeMaker) -> None:
        """This counts as the solution's time, and it makes no garbage to collect."""
        was_collecting = gc.isenabled()
        gc.disable()
        for name, value_type in self.to_convert.items():
            arguments[name] = from_plain(value_type, arguments[name], make_nodes)
        gc.freeze()
        if was_collecting:
            gc.enable()

    def _serve_calls(self, instance: Any, calls: list[list[Any]], make_nodes: nodes.NodeMaker, send: Send) -> None:
        """It sends an empty list once the instance is made, and then lists of answers."""
        bound = {name: (method.bind(instance), method) for name, method in self.methods.items()}
        send([])

        def answers_to(some_calls: list[list[Any]]) -> list[Any]:
            answers: list[Any] = []
            for name, *arguments in some_calls:
                function, method = bound[name]
                if method.needs_conversion:
                    arguments = _converted(method.argument_types, arguments, make_nodes)
                answer = function(*arguments)
                if method.answer_type is NOTHING:
                    answer = None
                elif type(answer) not in JSON_SCALARS:
                    answer = encode(method.answer_type, answer)
                answers.append(answer)
            return answers

        for one_call in calls[:CALLS_SENT_SINGLY]:
            send(answers_to([one_call]))
        if len(calls) > CALLS_SENT_SINGLY:
            send(answers_to(calls[CALLS_SENT_SINGLY:]))


def _converted(types: list[Type], values: list[Any], make_nodes: nodes.NodeMaker) -> list[Any]:
    return [from_plain(value_type, value, make_nodes) for value_type, value in zip(types, values, strict=True)]
