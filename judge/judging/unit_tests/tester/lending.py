"""What a solution may do with the functions and objects that a test gives it.

It may call them, iterate over them and use their operators. It may use the attributes only of what the tests
themselves define. So it can never walk from a function to its code or its globals.
"""

import builtins
import io
import sys
import types
import unittest
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from unittest import mock

from judge.execution.inside.relay.borrowed import named
from judge.execution.inside.relay.codec import MAX_DEPTH, Encoder
from judge.execution.inside.relay.plain import form_name
from judge.execution.inside.relay.shared_types import shared_name
from judge.execution.inside.relay.specials import SPECIALS, call_special, is_dunder, specials_of
from judge.judging.unit_tests.protocol import Order
from judge.judging.unit_tests.tester.ending import Reporter

if TYPE_CHECKING:
    from judge.judging.unit_tests.tester.connection import Connection

_GENERATOR_METHODS = ("send", "throw", "close")
_real_input = input


class CannotLend(TypeError):
    """Its text says what the value is."""


class Lender:
    def __init__(self, connection: "Connection", reporter: Reporter, order: Order) -> None:
        self.connection = connection
        self.reporter = reporter
        self.order = order

    def export(self, value: Any) -> list[Any]:
        lend = self.connection.lend
        if name := shared_name(value) or _library_name(value):
            module, _, qualified_name = name.rpartition(":" if ":" in name else ".")
            return ["named", module, qualified_name]
        if isinstance(value, BaseException):
            return ["error", lend(value), self.connection.export(type(value)), self._error_arguments(value)]
        if isinstance(value, type) and issubclass(value, BaseException):
            bases = [self.connection.export(base) for base in value.__bases__ if issubclass(base, BaseException)]
            return ["error class", lend(value), value.__name__, bases]
        if form_name(value):
            raise CannotLend(f"a value that is nested more than {MAX_DEPTH} deep")
        if not self._may_lend(value):
            raise CannotLend(f"an object of the type {type(value).__module__}.{type(value).__qualname__}")
        return ["object", lend(value), id(type(value)), type(value).__name__, specials_of(type(value))]

    def _error_arguments(self, error: BaseException) -> Any:
        try:
            return Encoder(self.connection).items(error.args)
        except CannotLend:
            return [str(error)]

    def _may_lend(self, value: Any) -> bool:
        is_open_file = isinstance(value, io.IOBase)
        is_usable = callable(value) or isinstance(value, (Iterator, mock.NonCallableMock)) or type(value) is object
        return is_usable or is_open_file or self._is_tests_own(value)

    def _is_tests_own(self, value: Any) -> bool:
        """Whether the tests' files define it, or its class."""
        if isinstance(value, (unittest.TestCase, str)):  # one can skip the test, and the other's `format` reads all
            return False
        owner = value if isinstance(value, type) else type(value)
        file = getattr(sys.modules.get(owner.__module__), "__dict__", {}).get("__file__") or ""
        return self.reporter.owns(file) or type(value) is types.SimpleNamespace

    def perform(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Carries out a request of the solution's. Raises an exception, for the solution, if it may not."""
        if operation in ("input", "stdin", "print"):
            return _use_console(operation, arguments, keywords)
        target, *rest = arguments
        if id(target) not in self.connection.lent:
            raise TypeError("the test has not given this object to the solution")
        if operation == "call":
            return target(*rest, **keywords)
        name, *rest = rest
        if type(name) is not str:
            raise TypeError("a name must be a string")
        if operation == "special" and name in SPECIALS:
            return call_special(target, name, *rest)
        if operation == "get" and self._may_read(target, name):
            return getattr(target, name)
        if operation == "set" and self._is_tests_own(target) and not (isinstance(target, type) or is_dunder(name)):
            return setattr(target, name, *rest)
        raise AttributeError(f"a solution cannot use the attribute {name} of the test's {type(target).__name__}")

    def _may_read(self, target: Any, name: str) -> bool:
        if is_dunder(name):
            return name in ("__name__", "__qualname__", "__doc__")
        if isinstance(target, mock.NonCallableMock):
            return not (name.startswith("_") or hasattr(mock.Mock, name) or name == "method_calls")
        if isinstance(target, types.GeneratorType):
            return name in _GENERATOR_METHODS
        if isinstance(target, io.IOBase):
            return not name.startswith("_") and name not in ("buffer", "raw", "detach")
        if isinstance(target, BaseException):
            return False
        return self._is_tests_own(target) and not (isinstance(target, type) and hasattr(type, name))


def _library_name(value: Any) -> str:
    """As "module:name", for a function or class of the standard library. The solution then uses its own."""
    owner = getattr(value, "__objclass__", value) if callable(value) else None
    module = getattr(owner, "__module__", None)
    name = getattr(value, "__qualname__", None) if callable(value) else None
    if not (isinstance(module, str) and isinstance(name, str) and module.partition(".")[0] in sys.stdlib_module_names):
        return ""
    try:
        return f"{module}:{name}" if named(module, name) is value else ""
    except (ImportError, AttributeError):
        return ""


def _use_console(operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    """Unless the test has replaced `input` or `sys.stdin`, there is nothing to read.

    `input` gives a tuple, which has the line or is empty.
    """
    if operation == "print":
        return builtins.print(*arguments, **{name: keywords[name] for name in keywords if name != "file"})
    has_stdin = type(sys.stdin).__name__ != "DontReadFromInput" and sys.stdin is not sys.__stdin__
    if operation == "stdin":
        method, size = arguments
        read = sys.stdin.read if method == "read" else sys.stdin.readline
        return read(size) if has_stdin else ""
    if builtins.input is _real_input and not has_stdin:
        return ()
    try:
        return (builtins.input(*arguments),)
    except EOFError:
        return ()
