"""A warm, clean interpreter that forks one confined child per case.

It runs no solution code, and no input, output or answer passes through it: the worker hands
it the descriptors on which the child talks to the worker directly.
"""

import _socket
import contextlib
import gc
import os
import signal
import sys
from typing import Any, NoReturn

from judge.execution.inside import portable, wire

_ORPHAN_CHECK_SECONDS = 0.1
_REHEARSALS = 12
_ATTACHMENT_BYTES = 64  # room for the descriptors that come with an order
_ALLOCATIONS_PER_COLLECTION = 20_000  # short-lived children gain nothing from frequent collections


def serve(descriptor: int, standard_paths: list[str]) -> None:
    """Follow the worker's orders on the socket `descriptor`, until the worker has gone."""
    control = _socket.socket(fileno=descriptor)
    setup = wire.receive(descriptor)
    sandbox_class = _sandbox_class(setup["system"])
    role_class = _role_class(setup["kind"])
    sys.path[:] = standard_paths
    _narrow_the_package()
    sandbox = sandbox_class(setup)
    role = role_class(setup, sandbox)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _end_with_parent(setup["parent_pid"])
    sandbox.seal()
    _rehearse(sandbox)
    try:
        while True:
            header, attachments, _, _ = control.recvmsg(wire.HEADER_BYTES, _ATTACHMENT_BYTES)
            order, details = wire.receive(descriptor, header)
            if order == "load":
                wire.write(descriptor, wire.pack(role.load(details)))
                _prepare_for_forking(sandbox, role)
                continue
            _, _, packed_streams = attachments[0]
            streams = memoryview(packed_streams).cast("i").tolist()
            pid = os.fork()
            if pid == 0:
                _run_child(order, details, sandbox, role, streams, descriptor)
            wire.write(descriptor, wire.pack(_reap_child(pid, streams, sandbox)))
    except (EOFError, OSError):
        signal.setitimer(signal.ITIMER_REAL, 0)
    # A worker that is alive has removed this already.
    if os.path.exists(setup["home"]):
        os.execl("/bin/rm", "rm", "-rf", setup["home"])
    os._exit(0)


def _narrow_the_package() -> None:
    """A solution gets the names of `judge` that are loaded already, and none of what is bundled."""
    package: Any = sys.modules["judge"]
    package.__path__ = []
    package.__all__ = ["InputError", "Language", "Random", "hookimpl"]


def _prepare_for_forking(sandbox: portable.Sandbox, role: Any) -> None:
    """Do now what would make each Python child copy pages."""
    _rehearse(role)
    any_allowance = portable.Allowance(0, 0, 0, 0, False)
    _look_up_attributes(sandbox, role, role.loader, role.loader.adapter, any_allowance)
    gc.freeze()  # or a collection in the child would copy every page
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    gc.enable()


def _rehearse(part: Any) -> None:
    """Cold code writes to its caches as it first runs, and each child would have to copy those pages."""
    for _ in range(_REHEARSALS):
        part.rehearse()


def _look_up_attributes(*parts: object) -> None:
    """The first look-up of each writes to the interpreter's cache, which would cost each child a page."""
    for part in parts:
        for name in dir(part):
            if not name.startswith("__"):
                getattr(part, name)


def _sandbox_class(system: str) -> type[portable.Sandbox]:
    if system == "linux":
        from judge.execution.inside import linux

        return linux.Sandbox
    return portable.Sandbox


def _role_class(kind: str) -> Any:
    """A role is what a child does once it is confined. Only the one that is needed is imported."""
    if kind == "python":
        from judge.execution.inside.python import PythonRole

        return PythonRole
    from judge.execution.inside.command import CommandRole

    return CommandRole


def _run_child(
    order: str, details: Any, sandbox: portable.Sandbox, role: Any, streams: list[int], channel: int
) -> NoReturn:
    """Confine this process, say so, and only then touch the solution."""
    status = 1
    limits, arguments = details
    allowance = portable.Allowance(*limits)
    try:
        # The channel takes the place of the supervisor's socket, which closes that.
        for stream, target in zip(streams, (channel, 1, 2, 0)):  # noqa: B905
            os.dup2(stream, target, target != channel)  # exec closes only the channel
            os.close(stream)
        try:
            sandbox.enter(allowance)
        except OSError as error:
            wire.send_broken(channel, str(error))
            raise
        # Only the first message can speak for the sandbox, so a solution cannot claim a JE.
        wire.write(channel, wire.frame(b'["Ready",%d]' % os.getpid()))
        status = role.serve(order, arguments, allowance, channel)
    finally:
        os._exit(status)


def _end_with_parent(parent_pid: int) -> None:
    """Notice a killed worker even while waiting for a child. Timers do not pass to children."""
    supervisor_pid = os.getpid()

    def check_parent(signal_number: int, frame: object) -> None:
        if os.getpid() != supervisor_pid:
            os.kill(os.getpid(), signal.SIGKILL)  # a solution's own alarm, with no handler
        if os.getppid() != parent_pid:
            raise EOFError

    signal.signal(signal.SIGALRM, check_parent)
    signal.setitimer(signal.ITIMER_REAL, _ORPHAN_CHECK_SECONDS, _ORPHAN_CHECK_SECONDS)


def _reap_child(pid: int, streams: list[int], sandbox: portable.Sandbox) -> tuple[int, float, int]:
    """Wait for the child. Returns the fields of an ExitReport: its status, CPU seconds and peak memory."""
    try:
        for stream in streams:
            os.close(stream)
        _, status, usage = os.wait4(pid, 0)
    except (EOFError, KeyboardInterrupt):  # the worker has gone, or wants this process to end
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        raise
    finally:
        if sandbox.may_fork:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL)  # what it forked
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, sandbox.peak_memory_kb(usage)
