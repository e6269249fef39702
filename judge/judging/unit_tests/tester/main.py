"""The host: it loads pytest once, and then forks a tester for each of the worker's orders."""

import contextlib
import gc
import os
import random
import resource
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import msgspec
import pytest

from judge.execution.inside import wire
from judge.judging.unit_tests.protocol import Gauge, Order
from judge.judging.unit_tests.tester import introspection, patches
from judge.judging.unit_tests.tester.connection import Connection
from judge.judging.unit_tests.tester.ending import Reporter
from judge.judging.unit_tests.tester.plugins import ListingPlugin, RunningPlugin
from judge.judging.unit_tests.tester.solution_module import SolutionFinder
from judge.judging.unit_tests.tester.stand_ins import StandInSolution

_MAX_MEMORY_BYTES = 2 * 2**30
_RECURSION_LIMIT = 3000  # room for the most deeply nested value that may cross
_UNUSED_PLUGINS = "cacheprovider doctest faulthandler junitxml pastebin setuponly setupplan stepwise"
_NOISY_PLUGINS = "threadexception unraisableexception"


def serve(control_descriptor: int, gauge_descriptor: int, home: str) -> None:
    """Until the worker has gone. Each byte that is sent back says that the host is ready."""
    control = socket.socket(fileno=control_descriptor)
    gauge = Gauge(gauge_descriptor)
    try:
        _warm_up(home)
        while True:
            control.sendall(b".")
            header, descriptors, _, _ = socket.recv_fds(control, wire.HEADER_BYTES, 2)
            order = msgspec.convert(wire.receive(control_descriptor, header), Order)
            pid = os.fork()
            if pid == 0:
                control.close()
                _be_tester(order, descriptors, gauge, home)
            _end_when_told(pid, descriptors, control)
    except (EOFError, ConnectionError):
        pass
    finally:
        shutil.rmtree(home, ignore_errors=True)
    os._exit(0)


def _warm_up(home: str) -> None:
    """A run on an empty folder imports all that pytest would otherwise import in each tester."""
    Path(home, "pytest.ini").write_text("[pytest]\n")
    pytest.main([*_arguments(home, home), "--assert=plain", "--collect-only", "--ignore-glob=*", home])
    gc.collect()
    gc.freeze()


def _arguments(home: str, folder: str) -> list[str]:
    disabled = [f"-pno:{name}" for name in f"{_UNUSED_PLUGINS} {_NOISY_PLUGINS}".split()]
    places = ["-c", f"{home}/pytest.ini", f"--rootdir={folder}", f"--confcutdir={folder}"]
    return [*places, *disabled, "--capture=sys", "--tb=native", "-qq"]


def _end_when_told(pid: int, descriptors: list[int], control: socket.socket) -> None:
    try:
        for descriptor in descriptors:
            os.close(descriptor)
        control.recv(1)
    finally:
        os.kill(pid, signal.SIGKILL)
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)  # what the test started
        os.waitpid(pid, 0)


def _be_tester(order: Order, descriptors: list[int], gauge: Gauge, home: str) -> NoReturn:
    reporter = Reporter(descriptors[0], order)
    try:
        _prepare_process(order, home)
        if order.task == "list":
            plugin: object = ListingPlugin(order, reporter)
            SolutionFinder(order.module, StandInSolution(reporter), reporter).install()
        else:
            connection = Connection(descriptors[1], order, gauge, reporter)
            if order.task == "import":
                connection.load()
                reporter.end("passed")
            plugin = RunningPlugin(order, reporter, connection)
            introspection.pass_questions_on(connection)
            SolutionFinder(order.module, connection, reporter).install()
        patches.refuse_patches(reporter)
        patches.refuse_running_as_script(reporter, order.module)
        patches.ignore_unittest_main()
        patches.shorten_differences()
        basetemp = f"--basetemp={tempfile.gettempdir()}/tmp"
        status = pytest.main([*_arguments(home, order.folder), basetemp, f"{order.folder}/{order.file}"], [plugin])
        reporter.end("broken", f"pytest ended early, with status {int(status)}")
    except BaseException as error:
        reporter.end("broken", f"{type(error).__name__}: {error}", error=error)


def _prepare_process(order: Order, home: str) -> None:
    os.setpgid(0, 0)
    os.dup2(1, 2)  # nothing reads the host's stderr unless it dies
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    sys.setrecursionlimit(_RECURSION_LIMIT)
    random.seed(0)
    tempfile.tempdir = order.scratch or home  # so that the solution can use the test's temporary files
    if order.folder:
        os.chdir(os.path.dirname(f"{order.folder}/{order.file}"))
        sys.path.insert(0, order.folder)
