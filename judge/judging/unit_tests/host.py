"""A worker's handle on its host: an interpreter that has pytest loaded, and forks a tester for each order."""

import contextlib
import os
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import structs

import judge
from judge.execution.inside import wire
from judge.judging.unit_tests.protocol import Gauge, Order, Report
from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.store import write_tree

# Its arguments are the descriptors of the control socket and the gauge, the host's folder, and the one with judge.
_BOOT_SCRIPT = """\
import sys
sys.path[:] = [*filter(None, sys.path), sys.argv[4]]
from judge.judging.unit_tests.tester.main import serve
serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
"""
# All else is left out, so that no setting of the user's can change a verdict.
_INHERITED_VARIABLES = ("PATH", "HOME", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE")
_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
_Listing = list[tuple[str, int, int]]
"""The path, size and time of each file."""


class Tester:
    """One forked process, which ends with one report."""

    def __init__(self, reports: socket.socket, gauge: Gauge) -> None:
        self.reports = reports
        self.gauge = gauge

    def report(self, seconds: float) -> Report | None:
        """None if there is none within this time."""
        if not has_data(self.reports, seconds):
            return None
        try:
            return msgspec.convert(wire.receive(self.reports.fileno()), Report)
        except (EOFError, OSError):
            return Report("broken", "the process that ran it ended without a result")


def patience_seconds() -> float:
    """How long a test may take by itself: as long as any other code of the problem's. The Guard has checked it."""
    return max(0.01, float(os.environ.get("JUDGE_HOOK_SECONDS", "60")))


def has_data(stream: socket.socket, seconds: float = 0) -> bool:
    poller = select.poll()
    poller.register(stream, select.POLLIN)
    return bool(poller.poll(seconds * 1000))


class Host:
    """It ends, and removes its folder, when the process that started it does."""

    def __init__(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="judge-tests-")).resolve()
        self.unpacked: dict[str, tuple[Path, _Listing]] = {}  # by the name of the suite
        self.control, their_end = socket.socketpair()
        inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
        with their_end, tempfile.TemporaryFile(dir=self.home) as gauge_file:
            gauge_file.truncate(Gauge.SIZE)
            self.gauge = Gauge(gauge_file.fileno())
            descriptors = [their_end.fileno(), gauge_file.fileno()]
            arguments = [*map(str, descriptors), str(self.home), os.path.dirname(judge.__path__[0])]
            self.process = subprocess.Popen(
                [sys.executable, "-c", _BOOT_SCRIPT, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=descriptors,
                env=_ENVIRONMENT | inherited,
                cwd="/",
                start_new_session=True,
            )
        self._wait_until_ready()

    @contextlib.contextmanager
    def start(self, order: Order, suite: Path | None, line: socket.socket | None = None) -> Iterator[Tester]:
        """`suite` is the stored file that holds the tests' files, and `line` leads to the solution."""
        if suite:
            order = structs.replace(order, folder=str(self._unpack(suite)))
        self.gauge.write(is_waiting=False, crossings=0, relay_seconds=0)
        reports, their_end = socket.socketpair()
        with reports:
            with their_end:
                descriptors = [their_end.fileno(), *([line.fileno()] if line else [])]
                socket.send_fds(self.control, [wire.pack(msgspec.to_builtins(order))], descriptors)
            try:
                yield Tester(reports, self.gauge)
            finally:
                self.control.sendall(b".")  # the host kills the tester
                self._wait_until_ready()

    def _wait_until_ready(self) -> None:
        if not self.control.recv(1):
            _, complaint = self.process.communicate()
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise JudgeError(f"pytest could not be run: {last_line or 'its process ended'}")

    def _unpack(self, suite: Path) -> Path:
        """A folder serves until a test changes it, since pytest keeps its compiled files there."""
        if suite.name in self.unpacked:
            folder, listing = self.unpacked[suite.name]
            if _listing_of(folder) == listing:
                return folder
        folder = Path(tempfile.mkdtemp(dir=self.home))
        write_tree(msgspec.msgpack.decode(suite.read_bytes(), type=Tree), folder)
        self.unpacked[suite.name] = (folder, _listing_of(folder))
        return folder


def _listing_of(folder: Path) -> _Listing:
    listing = []
    for parent, folder_names, file_names in os.walk(folder):
        folder_names[:] = [name for name in folder_names if name != "__pycache__"]
        listing += [(f"{parent}/{name}", 0, 0) for name in folder_names]
        for name in file_names:
            status = os.lstat(f"{parent}/{name}")
            listing.append((f"{parent}/{name}", status.st_size, status.st_mtime_ns))
    return sorted(listing)


_hosts: list[Host] = []


def warm_host() -> Host:
    """A worker has one, for all problems."""
    if not _hosts or _hosts[0].process.poll() is not None:
        _hosts[:] = [Host()]
    return _hosts[0]
