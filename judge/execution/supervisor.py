"""The worker's handle on a supervisor, which starts a confined child for each request."""

import contextlib
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from judge.execution import scratch
from judge.execution.inside import wire
from judge.execution.inside.portable import MAX_THREADS, RUNTIME_THREADS
from judge.execution.launch import launch
from judge.execution.meter import Meter
from judge.execution.process import Process
from judge.execution.system import System
from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.limits import USUAL_STACK, Limits
from judge.model.longtext import byte_chunks
from judge.model.store import write_tree


class Pipes(NamedTuple):
    """Ends of pipes that become a child's own stdin and stdout. The caller's stay open."""

    stdin: int
    stdout: int


Input = bytes | Path | Pipes | Literal["dialogue"] | None
"""A child's stdin: given in full, joined to another child, fed as it goes, or nothing."""

_MAX_DEEP_STACK = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2  # no thread could start with more


def stack_for(limits: Limits) -> int:
    return min(limits.stack, _MAX_DEEP_STACK)


class Supervisor:
    """Its children may read `files`, under `root`, and write in `scratch`. `kind` picks what else they may do."""

    def __init__(
        self,
        system: System,
        files: Tree,
        kind: Literal["python", "command", "compiler"],
        fatal: bool = False,
        **setup: Any,
    ) -> None:
        """If `fatal`, a child that tries to start a process or to use the network is ended with SIGSYS."""
        self.system, self.kind = system, kind
        self.threads = 1 + MAX_THREADS + (RUNTIME_THREADS if setup.get("own_proc") else 0)
        self.home = Path(tempfile.mkdtemp(prefix="judge-")).resolve()
        self.root, self.scratch = str(self.home / "solution"), str(self.home / "scratch")
        self.process, self.control, parent = launch(python=kind == "python")
        with self.closed_on_error():
            write_tree(files, Path(self.root), executable=kind == "command")
            os.mkdir(self.scratch, 0o700)
            if "uid" in system.layers:
                self.home.chmod(0o711)
            setup |= {"kind": kind, "system": system.name, "layers": system.layers, "stack": USUAL_STACK}
            setup["filter"] = system.filter(kind, fatal)
            setup |= {"parent": parent, "home": str(self.home), "root": self.root, "scratch": self.scratch}
            self.control.sendall(wire.pack(setup))

    @contextlib.contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            said = self.close()
            if isinstance(error, (JudgeError, OSError, EOFError)) and said:
                raise JudgeError(f"the supervisor could not start: {said}") from None
            raise

    def load(self, plan: dict[str, Any]) -> None:
        self.control.sendall(wire.pack(("load", plan)))
        if problem := wire.receive(self.control.fileno()):
            raise JudgeError(problem)

    @contextlib.contextmanager
    def start(
        self, limits: Limits, stdin: Input = None, order: str = "exec", command: Sequence[str] = ()
    ) -> Iterator[Process]:
        """What the child wrote in `scratch` lasts until the context ends."""
        channel, their_channel = (end.detach() for end in socket.socketpair())
        stdout, their_stdout = (None, os.dup(stdin.stdout)) if isinstance(stdin, Pipes) else os.pipe()
        stderr, their_stderr = os.pipe()
        theirs = [their_channel, their_stdout, their_stderr]
        our_stdin = None
        try:
            if stdin is not None:
                our_stdin, their_stdin = self._open_stdin(stdin)
                theirs.append(their_stdin)
            allowance = limits.time, limits.memory, limits.output, stack_for(limits), limits.deep
            socket.send_fds(self.control, [wire.pack((order, (allowance, list(command))))], theirs)
        except BaseException:
            _close_all([channel, stdout, stderr, our_stdin])
            raise
        finally:
            _close_all(theirs)
        # All else is done while the supervisor forks.
        meter = Meter(self.system, limits, self.kind == "compiler", self.threads, self.scratch)
        process = Process(meter, self.control.fileno(), channel, stdout, stderr, self.kind, self.home)
        if our_stdin is not None and stdin == "dialogue":
            process.talk_on(our_stdin)
        else:
            process.input_file = our_stdin
        try:
            yield process
        finally:
            process.close()
        # Without seccomp, it may have changed the folder's own mode.
        if not (process.left_nothing and "seccomp" in self.system.layers):
            scratch.empty(self.scratch)

    def _open_stdin(self, stdin: bytes | Path | Pipes | Literal["dialogue"]) -> tuple[int | None, int]:
        """The judge's end, if it keeps one, and the child's."""
        if isinstance(stdin, Pipes):
            return None, os.dup(stdin.stdin)
        if isinstance(stdin, str):
            reading, writing = os.pipe()
            return writing, reading
        file = self.system.input_file()
        try:
            for chunk in byte_chunks(stdin) if isinstance(stdin, Path) else [stdin]:
                wire.write(file, chunk)
            os.lseek(file, 0, os.SEEK_SET)
            return os.dup(file), file
        except BaseException:
            os.close(file)
            raise

    def close(self) -> str:
        """End the supervisor. Returns its last words, if it crashed."""
        if self.process.returncode is not None:
            return ""
        scratch.remove(str(self.home))
        self.control.close()
        try:
            said = self.process.communicate(timeout=1)[0]
        except subprocess.TimeoutExpired:
            self.process.kill()
            said = b""
            self.process.wait()
        return said.decode(errors="replace").strip().rpartition("\n")[2]


def _close_all(descriptors: Sequence[int | None]) -> None:
    for descriptor in descriptors:
        if descriptor is not None:
            os.close(descriptor)
