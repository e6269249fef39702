"""The two pytest plugins: one lists a file's tests, and the other runs one of them."""

import importlib
import inspect
import sys
from collections import Counter
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from judge.judging.unit_tests.protocol import ListedTest, Order, TestAddress
from judge.judging.unit_tests.tester.blame import end_with_error, end_with_own_error, end_with_skip
from judge.judging.unit_tests.tester.connection import Connection
from judge.judging.unit_tests.tester.ending import Reporter
from judge.judging.unit_tests.tester.handles import Mirror
from judge.judging.unit_tests.tester.introspection import share_seeding
from judge.judging.unit_tests.tester.stand_ins import StandIn


class _Plugin:
    def __init__(self, order: Order, reporter: Reporter) -> None:
        self.order = order
        self.reporter = reporter

    def fail_to_import(self, error: BaseException) -> None:
        end_with_own_error(error, self.reporter, self.order)

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, Any]:
        try:
            return (yield)
        except BaseException as error:
            self.fail_to_import(_original(error))
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        report = yield
        if not report.passed:
            self.fail_to_import(_original(report.call.excinfo.value))
        return report


class ListingPlugin(_Plugin):
    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[Any] | None:
        return [] if isinstance(obj, StandIn) else None

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        tests = []
        for address, item in _by_address(session.items).items():
            if not _is_left_out(item):
                self._check_that_it_can_run(item)
                tests.append(ListedTest(item.nodeid.partition("::")[2], address))
        if tests:
            self.reporter.end("passed", tests=tests)
        if session.items:
            self.reporter.end("broken", "every test in it is marked as skipped, or as expected to fail")
        self.reporter.end("broken", "it has no tests", hint="The name of a test must start with 'test'.")

    def _check_that_it_can_run(self, item: Any) -> None:
        is_async = inspect.iscoroutinefunction(getattr(item, "obj", None))
        if is_async:
            self.reporter.cannot_cross(f"{item.name} is async")
        if "caplog" in getattr(item, "fixturenames", ()):
            self.reporter.cannot_cross(f"{item.name} reads the solution's log")


class RunningPlugin(_Plugin):
    def __init__(self, order: Order, reporter: Reporter, connection: Connection) -> None:
        super().__init__(order, reporter)
        assert order.address
        self.address = order.address
        self.connection = connection

    def fail_to_import(self, error: BaseException) -> None:
        end_with_error(error, self.connection, is_setting_up=True)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str, obj: object) -> list[Any] | None:
        """The other tests are not worth collecting."""
        is_solutions = isinstance(obj, Mirror) or isinstance(type(obj), Mirror)
        return [] if is_solutions or name not in self.address.function.split("::") else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        item = _by_address(session.items).get(self.address)
        if item is None:
            ending: Any = "failed" if self.connection.was_used else "broken"
            self.reporter.end(ending, f"{self.address.function} was not among the tests this time")
        if "numpy" in sys.modules and "numpy" in self.order.imports:
            share_seeding(self.connection, importlib.import_module("numpy.random"))
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        self.reporter.end("passed")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        """Each step of the test comes here, and so does each subtest."""
        report = yield
        if call.excinfo:
            end_with_error(call.excinfo.value, self.connection, is_setting_up=call.when == "setup")
        if report.skipped:
            end_with_skip(self.connection)
        if report.failed:
            self.reporter.end("failed", str(report.longrepr))
        return report


def _by_address(items: list[pytest.Item]) -> dict[TestAddress, pytest.Item]:
    addressed = {}
    counts: Counter[str] = Counter()
    for item in items:
        function = item.nodeid.partition("::")[2].partition("[")[0]
        addressed[TestAddress(function, counts[function])] = item
        counts[function] += 1
    return addressed


def _is_left_out(item: Any) -> bool:
    """A test that is skipped, or expected to fail, says nothing of a solution."""
    owners = [getattr(item, "obj", None), getattr(item, "cls", None)]
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    is_flagged = any(getattr(owner, flag, False) for owner in owners for flag in flags)
    return bool(is_flagged or evaluate_skip_marks(item) or evaluate_xfail_marks(item))


def _original(error: BaseException) -> BaseException:
    """The exception that pytest has wrapped in one of its own."""
    is_wrapper = type(error).__module__.startswith(("_pytest", "pytest"))
    return error.__cause__ if is_wrapper and error.__cause__ else error
