"""Unconfined commands that leave no process behind, even if the judge is killed."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil


class Sessions:
    """Each command gets a session: a process group will not do, since `timeout` and others start their own."""

    def __enter__(self) -> "Sessions":
        self.cancelled = False
        self.folder = tempfile.mkdtemp(prefix="judge-check-")
        reading, self._journal = os.pipe()
        self._guardian = os.fork()
        if self._guardian == 0:
            try:
                os.setsid()
                os.close(self._journal)
                self._guard(reading)
            finally:
                os._exit(0)
        os.close(reading)
        return self

    def __exit__(self, *error: object) -> None:
        os.close(self._journal)
        os.waitpid(self._guardian, 0)

    def _guard(self, reading: int) -> None:
        """Each session is named once as it starts and once as it ends. The pipe closes when the judge goes."""
        running: set[int] = set()
        with open(reading) as journal:
            for line in journal:
                running ^= {int(line)}
        for session in running:
            _kill(session)
        shutil.rmtree(self.folder, ignore_errors=True)

    @contextlib.contextmanager
    def start(self, command: list[str], folder: Path) -> Iterator["subprocess.Popen[bytes]"]:
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(
            command, cwd=folder, stdin=nothing, stdout=pipe, stderr=pipe, start_new_session=True
        ) as process:
            os.write(self._journal, b"%d\n" % process.pid)
            try:
                yield process
            finally:
                _kill(process.pid)
                os.write(self._journal, b"%d\n" % process.pid)


def _kill(session: int) -> None:
    for pid in psutil.pids():
        with contextlib.suppress(OSError):
            if pid and os.getsid(pid) == session:
                os.killpg(os.getpgid(pid), signal.SIGKILL)
