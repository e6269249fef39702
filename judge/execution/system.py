"""What this machine offers: the judge's side of the seam between Linux and the portable path."""

import contextlib
import functools
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import NamedTuple

from judge.execution.inside.portable import open_to_all
from judge.model.errors import unknown_name
from judge.model.store import Store

_SWITCHES = ("landlock", "seccomp", "linux")


class Sample(NamedTuple):
    cpu: float
    memory: int
    threads: int
    busy: bool  # running, or waiting for a core or the disk


class Writes(NamedTuple):
    """To any file or pipe."""

    calls: int
    size: int


class System:
    """The portable path. `layers` names the confinement in force beyond resource limits."""

    name = "portable"
    poll_seconds = 0.01

    def __init__(self) -> None:
        reachable = open_to_all(os.__file__) and open_to_all(f"{tempfile.gettempdir()}/x")
        self.layers = ["uid"] if _can_drop_uid() and reachable else []

    @property
    def missing(self) -> list[str]:
        return [layer for layer in ("landlock", "seccomp") if layer not in self.layers]

    def sample(self, pid: int, previous_cpu: float) -> Sample | None:
        """A look at a running child, or None once it has gone."""
        import psutil

        try:
            process = psutil.Process(pid)
            with process.oneshot():
                cpu = sum(process.cpu_times()[:2])
                # macOS calls every process running, so there only progress counts.
                running = sys.platform != "darwin" and process.status() == psutil.STATUS_RUNNING
                busy = running or cpu > previous_cpu + 0.001
                return Sample(cpu, process.memory_info().rss, process.num_threads(), busy)
        except psutil.Error:
            return None

    def sample_family(self, pid: int, previous_cpu: float) -> Sample | None:
        """A look at a compiler, with all the processes that it has started."""
        import psutil

        try:
            family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
            ended = sum(sum(process.cpu_times()[2:4]) for process in family)
        except psutil.Error:
            return None
        samples = [sample for process in family if (sample := self.sample(process.pid, previous_cpu))]
        cpu = ended + sum(sample.cpu for sample in samples)
        return Sample(cpu, sum(s.memory for s in samples), 1, cpu > previous_cpu or any(s.busy for s in samples))

    def filter(self, kind: str, fatal: bool) -> bytes:
        return b""

    def nameless_bytes(self, pid: int, folder: str) -> int:
        """The size of the files from `folder` that a child holds open, though they have no name any more."""
        return 0

    def writes(self, pid: int) -> Writes:
        return Writes(0, 0)

    @contextlib.contextmanager
    def on_one_core(self, *pids: int) -> Iterator[None]:
        """Keep these children together, if possible on a core that no other pair has."""
        yield

    def is_napping(self, pid: int) -> bool:
        """Whether a child sleeps by its own wish, and waits for no one."""
        return False

    def cpu(self, pid: int) -> float | None:
        sample = self.sample(pid, 0)
        return sample and sample.cpu

    def input_file(self) -> int:
        """A nameless file for a program's stdin. Programs ask for its size, so a pipe will not do."""
        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
        return descriptor


class Linux(System):
    name = "linux"
    poll_seconds = 0.005

    def __init__(self, store: Store, without: list[str]) -> None:
        from judge.execution.inside import linux
        from judge.execution.seccomp import seccomp_filter

        self.store = store
        self.layers = []
        if "landlock" not in without and linux.landlock_version():
            self.layers.append("landlock")
        elif _can_drop_uid():
            self.layers.append("uid")
        self.seccomp_filter = functools.partial(seccomp_filter, store)
        if "seccomp" not in without and linux.has_seccomp() and self.seccomp_filter("python"):
            self.layers.append("seccomp")

    def filter(self, kind: str, fatal: bool) -> bytes:
        return self.seccomp_filter(kind, fatal) if "seccomp" in self.layers else b""

    def nameless_bytes(self, pid: int, folder: str) -> int:
        sizes = {}
        with contextlib.suppress(OSError):
            for entry in os.scandir(f"/proc/{pid}/fd"):
                with contextlib.suppress(OSError):
                    if os.readlink(entry).startswith(folder) and not (file := entry.stat()).st_nlink:
                        sizes[file.st_ino] = file.st_size
        return sum(sizes.values())

    def writes(self, pid: int) -> Writes:
        counts = dict(line.split(": ") for line in _read_proc(pid, "io").splitlines())
        return Writes(int(counts.get("syscw", 0)), int(counts.get("wchar", 0)))

    @contextlib.contextmanager
    def on_one_core(self, *pids: int) -> Iterator[None]:
        with contextlib.ExitStack() as claims:
            allowed = sorted(os.sched_getaffinity(0))
            free = (core for core in allowed if claims.enter_context(self.store.claim(f"core-{core}")))
            core = next(free, allowed[os.getpid() % len(allowed)])
            for pid in pids:
                with contextlib.suppress(OSError):  # it has ended
                    for thread in os.listdir(f"/proc/{pid}/task"):
                        os.sched_setaffinity(int(thread), [core])
            yield

    def is_napping(self, pid: int) -> bool:
        waits = []
        with contextlib.suppress(OSError):
            waits = [_read_proc(pid, f"task/{thread}/wchan") for thread in os.listdir(f"/proc/{pid}/task")]
        is_known = any("sleep" in wait or "futex" in wait for wait in waits)
        return is_known and not any(word in wait for wait in waits for word in ("pipe", "poll", "select"))

    def sample(self, pid: int, previous_cpu: float) -> Sample | None:
        # Thread by thread: once the main thread has ended, the process reports no memory.
        threads = []
        try:
            cpu = _cpu_clock(pid)
            for thread in os.listdir(f"/proc/{pid}/task"):
                with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/stat", "rb") as file:
                    threads.append(file.read().rpartition(b")")[2].split())
        except OSError:
            return super().sample(pid, previous_cpu) if os.path.exists(f"/proc/{pid}") else None
        pages = max((int(fields[21]) for fields in threads if fields), default=0)
        busy = any(fields[0] in b"RD" for fields in threads if fields)
        return Sample(cpu, pages * os.sysconf("SC_PAGE_SIZE"), len(threads), busy)

    def cpu(self, pid: int) -> float | None:
        try:
            return _cpu_clock(pid)
        except OSError:
            return super().cpu(pid)

    def input_file(self) -> int:
        if not hasattr(os, "memfd_create"):
            return super().input_file()
        return os.memfd_create("input")


def _read_proc(pid: int, name: str) -> str:
    with contextlib.suppress(OSError), open(f"/proc/{pid}/{name}") as file:
        return file.read()
    return ""


def _cpu_clock(pid: int) -> float:
    return time.clock_gettime((~pid << 3) | 2)  # the id that clock_getcpuclockid would give


def _can_drop_uid() -> bool:
    """Root can, except in a container that has withheld CAP_CHOWN, CAP_SETGID or CAP_SETUID."""
    needed = 0b11000001
    with contextlib.suppress(OSError, StopIteration), open("/proc/self/status") as status:
        held = next(int(line.split()[1], 16) for line in status if line.startswith("CapEff"))
        return os.geteuid() == 0 and held & needed == needed
    return os.geteuid() == 0


def detect(store: Store) -> System:
    """Find the layers that work here, less those that JUDGE_WITHOUT switches off."""
    without = os.environ.get("JUDGE_WITHOUT", "").lower().replace(",", " ").split()
    for name in without:
        if name not in _SWITCHES:
            raise unknown_name("layer", name, _SWITCHES, place="JUDGE_WITHOUT")
    return Linux(store, without) if sys.platform == "linux" and "linux" not in without else System()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
