"""The only things that a solution may name for the test to use its own of: harmless types, and errors."""

import builtins
import importlib
from typing import Any

_CONSTANTS = {"builtins.NotImplemented": NotImplemented, "builtins.Ellipsis": Ellipsis}
_PLAIN_TYPES = "object bool int float complex str bytes list tuple set frozenset dict"
# No test runner gives any of these a meaning of its own, as it does to unittest.SkipTest.
_FROM_LIBRARY = """
    collections.Counter collections.OrderedDict collections.defaultdict collections.deque
    _queue.Empty queue.Full json.decoder.JSONDecodeError statistics.StatisticsError dataclasses.FrozenInstanceError
    decimal.InvalidOperation decimal.DivisionByZero graphlib.CycleError re.error re.PatternError _csv.Error
    io.UnsupportedOperation numpy.linalg.LinAlgError
"""
_ERRORS = [
    name for name, value in vars(builtins).items() if isinstance(value, type) and issubclass(value, BaseException)
]
_NAMES = frozenset([*(f"builtins.{name}" for name in (*_PLAIN_TYPES.split(), *_ERRORS)), *_FROM_LIBRARY.split()])


def shared_name(value: Any) -> str:
    """Empty if it is none of them."""
    if isinstance(value, type):
        name = f"{value.__module__}.{value.__qualname__}"
        return name if name in _NAMES else ""
    return next((name for name, constant in _CONSTANTS.items() if value is constant), "")


def shared_value(name: str) -> Any:
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    if name not in _NAMES:
        raise ValueError("the name is not a shared one")
    module, _, attribute = name.rpartition(".")
    return getattr(importlib.import_module(module), attribute)
