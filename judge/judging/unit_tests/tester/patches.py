"""Changes to the libraries that tests use, made in each tester."""

import difflib
import inspect
import re
import sys
import unittest
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from judge.judging.unit_tests.tester.ending import Reporter
from judge.judging.unit_tests.tester.handles import Mirror

_PATCHES_THAT_CROSS = frozenset({"builtins.input", "builtins.print", "sys.stdin", "sys.stdout", "sys.stderr"})
_MAX_LINES_COMPARED = 60
_MAX_CHARACTERS_COMPARED = 300


def refuse_patches(reporter: Reporter) -> None:
    """A patch of `time.time` would silently miss the solution, and a right one would then fail."""

    def check(target: Any, name: str) -> None:
        if type(target) is not ModuleType or target.__name__.partition(".")[0] not in sys.stdlib_module_names:
            return
        if f"{target.__name__}.{name}" not in _PATCHES_THAT_CROSS and reporter.owns(_caller_outside_libraries()):
            reporter.cannot_cross(f"it patches {target.__name__}.{name}")

    real_enter = mock._patch.__enter__
    real_setattr: Any = pytest.MonkeyPatch.setattr
    real_getsource = inspect.getsource

    def enter(patch: Any) -> Any:
        check(patch.getter(), patch.attribute)
        return real_enter(patch)

    def set_attribute(monkeypatch: Any, target: Any, name: Any, *value: Any, **options: Any) -> None:
        if isinstance(target, str):
            module, _, attribute = target.rpartition(".")
            check(sys.modules.get(module), attribute)
        else:
            check(target, name)
        real_setattr(monkeypatch, target, name, *value, **options)

    def getsource(target: Any) -> str:
        is_module_proxy = isinstance(target, ModuleType) and type(target) is not ModuleType
        if is_module_proxy or isinstance(target, Mirror) or isinstance(type(target), Mirror):
            reporter.cannot_cross("it reads the solution's source")
        return real_getsource(target)

    replacements = [
        (mock._patch, "__enter__", enter),
        (pytest.MonkeyPatch, "setattr", set_attribute),
        (inspect, "getsource", getsource),
        (unittest.TestCase, "assertLogs", lambda *_, **__: reporter.cannot_cross("it reads the solution's log")),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


def _caller_outside_libraries() -> str:
    """The file that asked for a patch. One that a decorator applies is taken to be the test's."""
    frame = sys._getframe(3)
    while frame.f_back and frame.f_globals.get("__name__") in ("unittest.mock", "contextlib"):
        if wrapped := frame.f_locals.get("func"):
            return str(inspect.unwrap(wrapped).__code__.co_filename)
        frame = frame.f_back
    return frame.f_code.co_filename


def refuse_running_as_script(reporter: Reporter, module: str) -> None:
    """The solution's file is not beside the tests, so a right one would fail."""

    def on_event(event: str, details: tuple[Any, ...]) -> None:
        if event in ("subprocess.Popen", "os.system") and re.search(
            rf"\b{module}\.py\b|'-m', '{module}'", str(details)
        ):
            reporter.cannot_cross(f"it runs {module}.py as a program")

    sys.addaudithook(on_event)


def ignore_unittest_main() -> None:
    """A file that was run as a script may call it with no guard, which would end its import."""
    vars(unittest)["main"] = lambda *arguments, **keywords: None


def shorten_differences() -> None:
    """A failed assertEqual on long values would otherwise spend minutes in difflib."""
    real_ndiff = difflib.ndiff

    def shortened(lines: list[str]) -> list[str]:
        return [line[:_MAX_CHARACTERS_COMPARED] for line in lines[:_MAX_LINES_COMPARED]]

    vars(difflib)["ndiff"] = lambda first, second, *junk: real_ndiff(shortened(first), shortened(second), *junk)
