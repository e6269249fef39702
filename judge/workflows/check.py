"""`judge check`: a course's tests.sh, line by line against its answers.txt. The lines run unconfined."""

import os
import re
import select
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from judge.execution.sessions import Sessions
from judge.model.files import MB
from judge.model.results import Verdict
from judge.model.text import excerpt
from judge.specs.checkers import exact
from judge.specs.formats.course import Test

MAX_OUTPUT_BYTES = 8 * MB
_WRITES_A_FILE = re.compile(r">\s*(?!/dev/null)[^&\s]")
_READ_BYTES = 64 * 1024
_OUTPUT_POLL_SECONDS = 0.02
_EXIT_POLL_SECONDS = 0.001


@dataclass(frozen=True)
class LineResult:
    test: Test
    verdict: Verdict
    message: str
    actual: str
    stderr: str
    wall_ms: float


class _Output(NamedTuple):
    stdout: bytes
    stderr: bytes
    limit_passed: Verdict | None


def may_share_files(tests: list[Test]) -> bool:
    return any(_WRITES_A_FILE.search(test.command) for test in tests)


def check(
    tests: list[Test], folder: Path, seconds: float, jobs: int, advance: Callable[[int], object]
) -> list[LineResult]:
    results = []
    with Sessions() as sessions, ThreadPoolExecutor(jobs) as threads:
        try:
            for result in threads.map(lambda test: _run_line(test, folder, seconds, sessions), tests):
                results.append(result)
                advance(1)
        finally:
            sessions.cancelled = True
            threads.shutdown(cancel_futures=True)
    return results


def _run_line(test: Test, folder: Path, seconds: float, sessions: Sessions) -> LineResult:
    # A line may be longer than one argument can be, so it goes through a file.
    script = Path(sessions.folder, f"line-{test.line}.sh")
    script.write_text(test.command + "\n", encoding="utf-8")
    started = time.monotonic()
    with sessions.start(["sh", str(script)], folder) as shell:
        output = _collect_output(shell, started + seconds, sessions)
    wall_ms = round((time.monotonic() - started) * 1000, 1)
    actual = output.stdout.decode("utf-8-sig", "surrogateescape")
    stderr = output.stderr.decode(errors="surrogateescape").replace(f"{script}: 1:", "sh:")

    def result(verdict: Verdict, message: str) -> LineResult:
        return LineResult(test, verdict, message, excerpt(actual), excerpt(stderr), wall_ms)

    if output.limit_passed == "TLE":
        return result("TLE", f"it ran for more than {seconds:g} s")
    if output.limit_passed == "OLE":
        return result("OLE", f"it wrote more than {MAX_OUTPUT_BYTES // MB} MB")
    difference = exact({}, test.expected, actual)
    if difference is None:
        return result("AC", "")  # as with diff, the exit status alone fails nothing
    if shell.returncode:
        return result("RTE", f"it exited with status {shell.returncode}")
    return result("WA", difference)


def _collect_output(shell: "subprocess.Popen[bytes]", deadline: float, sessions: Sessions) -> _Output:
    assert shell.stdout and shell.stderr
    stdout = bytearray()
    stderr = bytearray()
    open_streams = {shell.stdout.fileno(): stdout, shell.stderr.fileno(): stderr}
    limit_passed: Verdict | None = None
    while not limit_passed:
        has_exited = shell.poll() is not None
        if has_exited:
            timeout = 0.0
        elif open_streams:
            timeout = _OUTPUT_POLL_SECONDS
        else:
            timeout = _EXIT_POLL_SECONDS
        ready, _, _ = select.select(list(open_streams), [], [], timeout)
        for stream in ready:
            if data := os.read(stream, _READ_BYTES):
                open_streams[stream].extend(data)
            else:
                del open_streams[stream]
        if has_exited and not ready:
            break
        if len(stdout) + len(stderr) > MAX_OUTPUT_BYTES:
            limit_passed = "OLE"
        elif time.monotonic() > deadline or sessions.cancelled:
            limit_passed = "TLE"
    return _Output(bytes(stdout), bytes(stderr), limit_passed)
