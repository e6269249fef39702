"""The worker's handle on one solution's supervisor."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec

from judge.execution import messages
from judge.execution.inside import wire
from judge.execution.launch import launch
from judge.execution.packages import package_files
from judge.execution.process import Process
from judge.execution.system import System
from judge.model.errors import JudgeError
from judge.model.files import MB, Tree
from judge.model.jobs import Definition, Limits, Source
from judge.model.signature import Signature
from judge.model.store import Store, write_tree

COMPILE_LIMITS = Limits(time=10, memory=1024 * MB, output=64 * MB)
# Standard modules that do nothing but define things, and so may be imported ahead of time.
_PRELOADABLE = frozenset(
    """__future__ abc array asyncio bisect cmath collections concurrent contextlib copy dataclasses datetime
    decimal enum fileinput fractions functools graphlib heapq io itertools logging math numbers operator
    pathlib pprint queue random re statistics string struct tempfile textwrap threading typing""".split()  # noqa: SIM905
)


class Supervisor:
    """Compiles a solution once, then starts a confined child for each case."""

    def __init__(self, system: System, store: Store, source: Source, problem: Definition) -> None:
        self.system = system
        self.files = store.get(source.files, Tree)
        self.home = Path(tempfile.mkdtemp(prefix="judge-")).resolve()
        self.scratch = str(self.home / "scratch")
        self.process, self.control = launch()
        try:
            self._set_up(source, problem.signature, problem.move)
            self.survey = self._survey()
            if not self.survey.error:
                libraries = {name: str(store.folder(tree) / name) for name, tree in source.libraries.items()}
                self._load(problem.imports, libraries)
        except BaseException as error:
            said = self.close()
            if isinstance(error, (JudgeError, OSError, EOFError)) and said:
                raise JudgeError(f"the supervisor could not start: {said}") from None
            raise

    def _set_up(self, source: Source, signature: Signature, move: Signature | None) -> None:
        write_tree(self.files, self.home / "solution")
        os.mkdir(self.scratch, 0o700)
        if "uid" in self.system.layers:
            self.home.chmod(0o711)
        setup = {
            "system": self.system.name,
            "layers": self.system.layers,
            "filter": self.system.filter,
            "worker": os.getpid(),
            "home": str(self.home),
            "root": str(self.home / "solution"),
            "scratch": self.scratch,
            "package": source.package,
            "entry": source.entry,
            "attribute": source.attribute,
            "function": signature.function,
            "arguments": list(signature.arguments),
            "aliases": signature.aliases,
            "optional": list(signature.optional),
            "move": move and (move.function, list(move.arguments)),
        }
        self.control.sendall(wire.pack(setup))

    def _survey(self) -> messages.Survey:
        with self._start("survey", COMPILE_LIMITS, None) as process:
            reply, outcome = process.receive(), process.finish()
        if isinstance(reply, messages.Value):
            return msgspec.convert(reply.value, messages.Survey)
        cause = f"it passed the {outcome.breach} limit" if outcome.breach else "it crashed the compiler"
        return messages.Survey(error=(f"the code could not be compiled: {cause}", "", 0))

    def _load(self, imports: list[str], libraries: dict[str, str]) -> None:
        used = {name.partition(".")[0] for name in self.survey.imports}
        grants = dict(libraries)
        # What a library imports is not surveyed, so it gets all that the problem allows.
        for name in set(imports if libraries else used.intersection(imports)) - sys.stdlib_module_names:
            grants.update(package_files(name))
        known = _PRELOADABLE | {*imports, *libraries}
        wanted = {*used, *self.survey.imports}
        if "numpy" in used and self.survey.mentions_random:
            wanted.add("numpy.random")
        preload = sorted(n for n in wanted if n.partition(".")[0] in known and not n.endswith("__main__"))
        plan = {"grants": grants, "preload": preload, "code": self.survey.code, "entry": self.survey.entry}
        self.control.sendall(wire.pack(("load", plan)))
        if problem := wire.receive(self.control.fileno()):
            raise JudgeError(problem)

    def start(self, limits: Limits, stdin: bytes | None = None, order: str = "") -> AbstractContextManager[Process]:
        return self._start(order or ("plugin" if self.survey.plugin else "program"), limits, stdin)

    @contextlib.contextmanager
    def _start(self, order: str, limits: Limits, stdin: bytes | None) -> Iterator[Process]:
        channel, their_channel = (end.detach() for end in socket.socketpair())
        (stdout, their_stdout), (stderr, their_stderr) = os.pipe(), os.pipe()
        theirs = [their_channel, their_stdout, their_stderr]
        process = Process(self.system, limits, self.control.fileno(), channel, [stdout, stderr])
        try:
            try:
                if stdin is not None:
                    with self.system.input_file() as file:
                        file.write(stdin)
                        file.seek(0)
                        theirs.append(os.dup(file.fileno()))
                request = wire.pack((order, (limits.time, limits.memory, limits.output)))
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
