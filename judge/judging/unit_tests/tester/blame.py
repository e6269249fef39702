"""Whose fault it is when a test ends with an exception."""

import re
import unittest
from typing import NoReturn

import pytest

from judge.judging.unit_tests.protocol import Order
from judge.judging.unit_tests.tester.connection import Connection
from judge.judging.unit_tests.tester.ending import Reporter

_ASSERTIONS = (AssertionError, pytest.fail.Exception)
_SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)
# A fixture may raise these on a wrong value from the solution, such as None for a list.
_OF_WRONG_VALUES = (*_ASSERTIONS, TypeError, AttributeError, LookupError, ValueError, StopIteration)
_SET_UP_METHODS = ("setUp", "setUpClass", "setUpModule")
_ADVICE_ON_FLAGS = re.compile(
    r"(?m)\n *Use -v to get more diff$|, use '-vv' to show| Set self.maxDiff to None to see it\."
)


def end_with_error(error: BaseException, connection: Connection, is_setting_up: bool) -> NoReturn:
    reporter = connection.reporter
    connection.end_if_solutions(error)
    if (name := _missing_name(error)) in connection.missing:
        reporter.end("missing", f"it does not define {name}", hint=connection.missing[name], error=error)
    if isinstance(error, _SKIPS):
        end_with_skip(connection, error)
    is_setting_up = is_setting_up or any(function in _SET_UP_METHODS for _, _, function in reporter.frames(error))
    if _is_tests_own_fault(error, connection.was_used, is_setting_up):
        end_with_own_error(error, reporter, connection.order)
    text = _text_of(error)
    headline = text.partition("\n")[0]
    reporter.end("failed", headline, explanation=text, hint=_hint_on_comparing(connection), error=error)


def _hint_on_comparing(connection: Connection) -> str:
    name = connection.handles.operators.compared_with_plain
    if not name:
        return ""
    return f"The test compared your {name} with plain data. Here the two are never equal, whatever its __eq__ says."


def end_with_skip(connection: Connection, error: BaseException | None = None) -> NoReturn:
    """A solution must gain nothing by making a test give up."""
    if not connection.was_used:
        connection.reporter.end("passed")
    reason = f": {error}" if error is not None and str(error) else ""
    connection.reporter.end("failed", f"the test was skipped after it had used the solution{reason}", error=error)


def end_with_own_error(error: BaseException, reporter: Reporter, order: Order) -> NoReturn:
    if isinstance(error, pytest.FixtureLookupError):
        reporter.end("broken", f"there is no fixture called {error.argname}", frames=[])
    hint = f"The tests import the solution as {order.module}." if isinstance(error, ModuleNotFoundError) else ""
    text = f"SyntaxError: {error.msg}" if isinstance(error, SyntaxError) else _text_of(error)
    first_line = text.partition("\n")[0]
    summary = " ".join(text.split()) if first_line.endswith(":") else first_line
    reporter.end("broken", summary, hint=hint, error=error)


def _is_tests_own_fault(error: BaseException, was_used: bool, is_setting_up: bool) -> bool:
    if type(error) is NameError or isinstance(error, (ImportError, pytest.FixtureLookupError)):
        return True
    if is_setting_up:
        return not (was_used and isinstance(error, _OF_WRONG_VALUES))
    return not (was_used or isinstance(error, _ASSERTIONS))


def _missing_name(error: BaseException) -> str:
    if isinstance(error, ImportError):
        found = re.match(r"cannot import name '(\w+)'", str(error))
        return found[1] if found else ""
    return (error.name or "") if isinstance(error, (NameError, AttributeError)) else ""


def _text_of(error: BaseException) -> str:
    text = _ADVICE_ON_FLAGS.sub("", str(error)).strip()
    if isinstance(error, _ASSERTIONS):
        return text or "an assertion failed"
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
