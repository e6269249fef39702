"""A warm, clean interpreter that forks one confined child per case.

It runs no solution code, and no input, output or answer passes through it: the worker hands
it the descriptors on which the child talks to the worker directly.
"""

import _socket
import array
import contextlib
import gc
import os
import signal
import sys
from typing import Any

from judge.execution.inside import child, portable, wire
from judge.execution.inside.loader import Loader

RECURSION_LIMIT = 200_000
_ORPHAN_CHECK_SECONDS = 0.1


def serve(descriptor: int, standard_paths: list[str]) -> None:
    control = _socket.socket(fileno=descriptor)
    setup = wire.receive(descriptor)
    sys.path[:] = standard_paths
    sandbox = _sandbox(setup)
    loader = Loader(setup, sandbox.grant)
    _make_like_a_plain_python(setup["scratch"])
    _leave_with(setup["worker"])
    sandbox.seal()
    try:
        while True:
            header, rights, _, _ = control.recvmsg(wire.HEADER, 64)
            order, details = wire.receive(descriptor, header)
            if order == "load":
                wire.write(descriptor, wire.pack(loader.adopt(details)))
                gc.freeze()  # or a collection in the child would copy every page
                gc.set_threshold(20_000)  # short-lived children gain nothing from frequent collections
                gc.enable()
                continue
            streams = array.array("i", rights[0][2])
            pid = os.fork()
            if pid == 0:
                child.run(order, details, sandbox, loader, streams, descriptor)
            wire.write(descriptor, wire.pack(_wait(pid, streams, sandbox)))
    except (EOFError, OSError):
        signal.setitimer(signal.ITIMER_REAL, 0)
    # A worker that is alive has removed this already.
    if os.path.exists(setup["home"]):
        os.execl("/bin/rm", "rm", "-rf", setup["home"])
    os._exit(0)


def _sandbox(setup: dict[str, Any]) -> portable.Sandbox:
    if setup["system"] == "linux":
        from judge.execution.inside import linux

        return linux.Sandbox(setup)
    return portable.Sandbox(setup)


def _make_like_a_plain_python(scratch: str) -> None:
    import site

    site.setquit()  # exit() and quit(), which starting without site-packages leaves out
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, PWD=scratch)
    os.environ.pop("OLDPWD", None)
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(RECURSION_LIMIT)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    sys.modules["judge"].__path__ = []  # the public API, and none of what is bundled
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGXCPU, child.report_position)


def _leave_with(worker: int) -> None:
    """Notice a killed worker even while waiting for a child. Timers do not pass to children."""
    supervisor = os.getpid()

    def check(number: int, frame: object) -> None:
        if os.getpid() != supervisor:
            os.kill(os.getpid(), signal.SIGKILL)  # a solution's own alarm, with no handler
        if os.getppid() != worker:
            raise EOFError

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, _ORPHAN_CHECK_SECONDS, _ORPHAN_CHECK_SECONDS)


def _wait(pid: int, streams: "array.array[int]", sandbox: portable.Sandbox) -> tuple[int, float, int]:
    """The child's exit status, CPU seconds and peak memory."""
    try:
        for stream in streams:
            os.close(stream)
        _, status, usage = os.wait4(pid, 0)
    except EOFError:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        raise
    finally:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)  # what it forked, where no seccomp stopped it
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, sandbox.peak_memory_kb(usage)
