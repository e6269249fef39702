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

from judge.execution.sessions import Sessions
from judge.model.files import MB
from judge.model.results import Verdict
from judge.model.text import excerpt
from judge.specs.checkers import exact
from judge.specs.formats.course import Test

MAX_OUTPUT_BYTES = 8 * MB
_WRITES_A_FILE = re.compile(r">\s*(?!/dev/null)[^&\s]")


@dataclass(frozen=True)
class LineResult:
    test: Test
    verdict: Verdict
    message: str
    actual: str
    stderr: str
    wall_ms: float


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
        stdout, stderr, stopped = _watch(shell, started + seconds, sessions)
    wall_ms = round((time.monotonic() - started) * 1000, 1)
    actual = stdout.decode("utf-8-sig", "surrogateescape")
    verdict: Verdict
    if stopped == "TLE":
        verdict, message = stopped, f"it ran for more than {seconds:g} s"
    elif stopped:
        verdict, message = stopped, f"it wrote more than {MAX_OUTPUT_BYTES // MB} MB"
    elif (difference := exact({}, test.expected, actual)) is None:
        verdict, message = "AC", ""  # as with diff, the exit status alone fails nothing
    elif shell.returncode:
        verdict, message = "RTE", f"it exited with status {shell.returncode}"
    else:
        verdict, message = "WA", difference
    said = stderr.decode(errors="surrogateescape").replace(f"{script}: 1:", "sh:")
    return LineResult(test, verdict, message, excerpt(actual), excerpt(said), wall_ms)


def _watch(
    shell: "subprocess.Popen[bytes]", deadline: float, sessions: Sessions
) -> tuple[bytes, bytes, Verdict | None]:
    assert shell.stdout and shell.stderr
    buffers = {shell.stdout.fileno(): bytearray(), shell.stderr.fileno(): bytearray()}
    open_streams = list(buffers)
    stopped: Verdict | None = None
    while not stopped:
        ended = shell.poll() is not None
        ready = select.select(open_streams, [], [], 0 if ended else 0.02 if open_streams else 0.001)[0]
        for stream in ready:
            if data := os.read(stream, 1 << 16):
                buffers[stream] += data
            else:
                open_streams.remove(stream)
        if ended and not ready:
            break
        if sum(map(len, buffers.values())) > MAX_OUTPUT_BYTES:
            stopped = "OLE"
        elif time.monotonic() > deadline or sessions.cancelled:
            stopped = "TLE"
    stdout, stderr = map(bytes, buffers.values())
    return stdout, stderr, stopped
