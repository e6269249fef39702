"""A tested solution's console. The test sees what it prints, and supplies what it reads."""

import builtins
import io
import os
import sys
import warnings
from typing import Any

from judge.execution.inside import wire
from judge.execution.inside.relay.peer import Peer

_MAX_WARNINGS = 100


class _Tee(io.RawIOBase):
    """The worker gets the output too, to hold it to the limit, and to show it after a hang."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.unsent = bytearray()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.descriptor

    def write(self, data: Any) -> int:
        wire.write(self.descriptor, bytes(data))
        self.unsent += data
        return len(data)

    def take(self) -> str:
        text = self.unsent.decode(errors="replace")
        self.unsent.clear()
        return text


class _TestsInput(io.TextIOBase):
    def __init__(self, peer: Peer) -> None:
        self.peer = peer

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> Any:
        return self.peer.request("stdin", "read", size)

    def readline(self, size: int | None = -1) -> Any:
        return self.peer.request("stdin", "readline", size)


class Console:
    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.tees = [_Tee(1), _Tee(2)]
        self.streams = [io.TextIOWrapper(io.BufferedWriter(tee), "utf-8", "backslashreplace") for tee in self.tees]
        self.warnings: list[list[str]] = []
        self.first_environment = dict(os.environ)
        self.real_print = print
        self.is_print_patched = False
        sys.stdout, sys.stderr = self.streams
        sys.stdin = _TestsInput(peer)
        builtins.input = self._input
        warnings.showwarning = self._keep_warning
        warnings.simplefilter("always")

    def take(self) -> list[Any]:
        """Stdout, stderr and the warnings since the last time. Empty if there is nothing."""
        for stream in self.streams:
            if not stream.closed:
                stream.flush()
        stdout, stderr = self.tees
        if not (stdout.unsent or stderr.unsent or self.warnings):
            return []
        kept_warnings, self.warnings = self.warnings, []
        return [stdout.take(), stderr.take(), kept_warnings]

    def _input(self, *prompt: Any) -> Any:
        """The error is made here, so that it counts as the solution's."""
        lines = self.peer.request("input", *prompt)
        if not lines:
            raise EOFError("EOF when reading a line")
        return lines[0]

    def follow(self, folder: str, is_print_patched: bool, variables: tuple[tuple[str, str], ...]) -> None:
        """Takes over the test's working folder, its mock for print, and the environment variables that it has set."""
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(self.first_environment | dict(variables))
        if is_print_patched != self.is_print_patched:
            self.is_print_patched = is_print_patched
            builtins.print = self._print_in_test if is_print_patched else self.real_print

    def _print_in_test(self, *values: Any, **options: Any) -> None:
        if options.get("file") is None:
            self.peer.request("print", *values, **options)
        else:
            self.real_print(*values, **options)

    def _keep_warning(self, message: Any, category: type, *place: Any, **options: Any) -> None:
        if len(self.warnings) < _MAX_WARNINGS:
            built_in = next(base for base in category.__mro__ if base.__module__ == "builtins")
            self.warnings.append([built_in.__name__, str(message)])
