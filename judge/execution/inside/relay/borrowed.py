"""What a solution gets in place of a test's own function or object."""

import builtins
import importlib
from collections.abc import Callable
from typing import Any

from judge.execution.inside.relay.peer import Peer
from judge.execution.inside.relay.specials import is_dunder


class Borrowed:
    """The test's objects and exception classes, as the solution's process knows them."""

    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.by_number: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by the id of the stand-in here
        self.classes: dict[int, type] = {}

    def handle(self, number: int, class_number: int, class_name: str, specials: list[str]) -> Any:
        if number not in self.by_number:
            if class_number not in self.classes:
                self.classes[class_number] = self._new_class(class_name, specials)
            self._keep(number, object.__new__(self.classes[class_number]))
        return self.by_number[number]

    def error_class(self, number: int, name: str, bases: list[type]) -> Any:
        if number not in self.by_number:
            self._keep(number, type(name, tuple(bases), {}))
        return self.by_number[number]

    def error(self, number: int, error_class: type[BaseException], arguments: list[Any]) -> Any:
        if number not in self.by_number:
            try:
                error = error_class(*arguments)
            except Exception:
                error = error_class.__new__(error_class, *arguments)
            self._keep(number, error)
        return self.by_number[number]

    def _keep(self, number: int, stand_in: Any) -> None:
        self.by_number[number] = stand_in
        self.numbers[id(stand_in)] = number

    def _new_class(self, name: str, specials: list[str]) -> type:
        request = self.peer.request

        def get(handle: Any, attribute: str) -> Any:
            if is_dunder(attribute) and attribute not in ("__name__", "__qualname__"):
                raise AttributeError(attribute)
            return request("get", handle, attribute)

        namespace: dict[str, Any] = {special: self._forwarder(special) for special in specials}
        namespace["__getattr__"] = get
        namespace["__doc__"] = property(lambda handle: request("get", handle, "__doc__"))
        namespace["__setattr__"] = lambda handle, attribute, value: request("set", handle, attribute, value)
        return type(name, (), namespace)

    def _forwarder(self, name: str) -> Callable[..., Any]:
        request = self.peer.request
        if name == "__call__":
            return lambda handle, /, *arguments, **keywords: request("call", handle, *arguments, **keywords)
        if name == "__exit__":
            return lambda handle, *error: request("special", handle, name, None, None, None)
        return lambda handle, *arguments: request("special", handle, name, *arguments)


def named(module: str, qualified_name: str) -> Any:
    """Something from the standard library, of which the solution has its own."""
    value = builtins if module == "builtins" else importlib.import_module(module)
    for name in qualified_name.split("."):
        value = getattr(value, name)
    return value
