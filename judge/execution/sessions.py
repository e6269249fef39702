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
        read_end, self._journal = os.pipe()
        self._guardian_pid = os.fork()
        if self._guardian_pid == 0:
            try:
                os.setsid()
                os.close(self._journal)
                self._guard(read_end)
            finally:
                os._exit(0)
        os.close(read_end)
        return self

    def __exit__(self, *error: object) -> None:
        os.close(self._journal)
        os.waitpid(self._guardian_pid, 0)

    def _guard(self, read_end: int) -> None:
        """Wait, in the guardian process, for the judge to go, and then end the sessions that it left.

        The journal names each session once as it starts and once as it ends.
        """
        running: set[int] = set()
        with open(read_end) as journal:
            for line in journal:
                running ^= {int(line)}
        for session in running:
            _kill_session(session)
        shutil.rmtree(self.folder, ignore_errors=True)

    @contextlib.contextmanager
    def start(self, command: list[str], folder: Path) -> Iterator["subprocess.Popen[bytes]"]:
        with subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            self._tell_guardian(process.pid)
            try:
                yield process
            finally:
                _kill_session(process.pid)
                self._tell_guardian(process.pid)

    def _tell_guardian(self, session: int) -> None:
        os.write(self._journal, b"%d\n" % session)


def _kill_session(session: int) -> None:
    for pid in psutil.pids():
        with contextlib.suppress(OSError):
            if pid and os.getsid(pid) == session:
                os.killpg(os.getpgid(pid), signal.SIGKILL)
