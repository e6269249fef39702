"""The worker's handle on a supervisor, which starts a confined child for each request."""

import contextlib
import io
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from judge.execution.inside import wire
from judge.execution.launch import launch
from judge.execution.process import Process
from judge.execution.system import System
from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.jobs import Limits
from judge.model.store import write_tree

Input = bytes | Path | Literal["dialogue"] | None
"""A child's stdin: given in full, fed as it goes, or nothing."""


class Supervisor:
    """Its children may read `files`, under `root`, and write in `scratch`. `kind` picks what else they may do."""

    def __init__(
        self, system: System, files: Tree, kind: Literal["python", "command", "compiler"], **setup: Any
    ) -> None:
        self.system, self.kind = system, kind
        self.home = Path(tempfile.mkdtemp(prefix="judge-")).resolve()
        self.root, self.scratch = str(self.home / "solution"), str(self.home / "scratch")
        self.process, self.control = launch(python=kind == "python")
        with self.closed_on_error():
            write_tree(files, Path(self.root), executable=kind == "command")
            os.mkdir(self.scratch, 0o700)
            if "uid" in system.layers:
                self.home.chmod(0o711)
            setup |= {"kind": kind, "system": system.name, "layers": system.layers, "filter": system.filter(kind)}
            setup |= {"worker": os.getpid(), "home": str(self.home), "root": self.root, "scratch": self.scratch}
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
        (stdout, their_stdout), (stderr, their_stderr) = os.pipe(), os.pipe()
        theirs = [their_channel, their_stdout, their_stderr]
        process = Process(self.system, limits, self.control.fileno(), channel, stdout, stderr, self.kind, self.home)
        try:
            try:
                if stdin == "dialogue":
                    reading, writing = os.pipe()
                    theirs.append(reading)
                    process.talk_on(writing)
                elif stdin is not None:
                    with (
                        self.system.input_file() as file,
                        stdin.open("rb") if isinstance(stdin, Path) else io.BytesIO(stdin) as given,
                    ):
                        shutil.copyfileobj(given, file)
                        file.seek(0)
                        theirs.append(os.dup(file.fileno()))
                request = wire.pack((order, ((limits.time, limits.memory, limits.output), list(command))))
                socket.send_fds(self.control, [request], theirs)
            finally:
                for stream in theirs:
                    os.close(stream)
            yield process
        finally:
            process.close()
        self._empty_scratch()

    def _empty_scratch(self) -> None:
        # The folder itself stays, since the Landlock rules are tied to it.
        os.chmod(self.scratch, 0o700)
        for name in os.listdir(self.scratch):
            _remove(f"{self.scratch}/{name}")

    def close(self) -> str:
        """End the supervisor. Returns its last words, if it crashed."""
        if self.process.returncode is not None:
            return ""
        _remove(str(self.home))
        self.control.close()
        try:
            said = self.process.communicate(timeout=1)[0]
        except subprocess.TimeoutExpired:
            self.process.kill()
            said = b""
            self.process.wait()
        return said.decode(errors="replace").strip().rpartition("\n")[2]


def _remove(path: str) -> None:
    try:
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        else:
            os.unlink(path)
    except (OSError, RecursionError):
        # A solution can make folders that are closed to their owner, or nested too deep for shutil.
        for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
            subprocess.run([*command, path], stderr=subprocess.DEVNULL, check=False)
