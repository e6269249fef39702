"""Lets a test ask what sort of thing the solution has made: a dataclass, a generator, a property, an enum.

Python would answer for the handle, so these questions are passed on when the tests' own files ask them.
"""

import builtins
import dataclasses
import functools
import inspect
import random
import sys
import typing
from collections.abc import Callable
from types import ModuleType
from typing import Any

from judge.judging.unit_tests.tester.connection import Connection
from judge.judging.unit_tests.tester.handles import BoundMethod, Mirror

_PASSED_ON = {
    dataclasses: "is_dataclass asdict astuple replace fields",
    inspect: "isfunction ismethod isgenerator isgeneratorfunction isabstract isdatadescriptor getdoc getattr_static",
    typing: "get_type_hints",
}
_LIBRARIES = sys.stdlib_module_names | {"numpy"}
_real_isinstance = isinstance
_real_issubclass = issubclass


def pass_questions_on(connection: Connection) -> None:
    for module, names in _PASSED_ON.items():
        for name in names.split():
            _pass_on(connection, module, name, functools.partial(connection.request, "library", module.__name__, name))
    _pass_on(connection, inspect, "signature", functools.partial(_signature, connection))
    _extend_class_checks(connection)
    share_seeding(connection, random)


def share_seeding(connection: Connection, module: ModuleType) -> None:
    """The solution has a random generator of its own, which the test means to seed too."""
    real_seed = module.seed

    def seed(*arguments: Any, **keywords: Any) -> None:
        real_seed(*arguments, **keywords)
        if _is_asked_by_test(connection):
            connection.seed(module.__name__, *arguments, **keywords)

    vars(module)["seed"] = seed


def _is_asked_by_test(connection: Connection) -> bool:
    """Of the function that calls this."""
    caller = sys._getframe(2)
    is_assertion = caller.f_globals.get("__name__") == "unittest.case" and caller.f_code.co_name.startswith("assert")
    return is_assertion or connection.reporter.owns(caller.f_code.co_filename)


def _pass_on(connection: Connection, module: ModuleType, name: str, ask_solution: Callable[..., Any]) -> None:
    real = getattr(module, name)

    @functools.wraps(real)
    def ask(*arguments: Any, **keywords: Any) -> Any:
        target = arguments[0] if arguments else None
        is_solutions = type(target) is BoundMethod or connection.handles.number_of(target)
        if not (is_solutions and _is_asked_by_test(connection)):
            return real(*arguments, **keywords)
        handle = target.as_handle() if type(target) is BoundMethod else target
        return ask_solution(handle, *arguments[1:], **keywords)

    vars(module)[name] = ask


def _signature(connection: Connection, function: Any, **options: Any) -> inspect.Signature:
    parameters, keywords = connection.request("signature", function)
    return inspect.Signature([inspect.Parameter(**fields) for fields in parameters], **keywords)


def _extend_class_checks(connection: Connection) -> None:
    """A mirror has only the solution's own classes for bases, and not `Enum` or `list`."""

    def descends_from(mirror: type, classes: Any) -> bool:
        if type(classes) is tuple:
            return any(descends_from(mirror, each) for each in classes)
        if union := typing.get_args(classes):
            return descends_from(mirror, union)
        is_from_library = _real_isinstance(classes, type) and classes.__module__.partition(".")[0] in _LIBRARIES
        return is_from_library and f"{classes.__module__}.{classes.__qualname__}" in connection.request(
            "ancestry", mirror
        )

    @functools.wraps(_real_isinstance)
    def is_instance(value: Any, classes: Any, /) -> bool:
        if _real_isinstance(value, classes):
            return True
        return type(type(value)) is Mirror and _is_asked_by_test(connection) and descends_from(type(value), classes)

    @functools.wraps(_real_issubclass)
    def is_subclass(owner: Any, classes: Any, /) -> bool:
        if _real_issubclass(owner, classes):
            return True
        return type(owner) is Mirror and _is_asked_by_test(connection) and descends_from(owner, classes)

    vars(builtins).update(isinstance=is_instance, issubclass=is_subclass)
