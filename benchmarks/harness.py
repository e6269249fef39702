"""What the benchmarks share. Each figure is printed beside its target, and a miss fails the run."""

import contextlib
import os
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil
from tabulate import tabulate

JUDGE = str(Path(sys.executable).with_name("judge"))
_MEMORY_POLL_SECONDS = 0.02


class Row(NamedTuple):
    measure: str
    figure: str
    target: str = ""  # none, for a figure that only informs
    is_met: bool = True

    @property
    def outcome(self) -> str:
        if not self.target:
            return ""
        return "met" if self.is_met else "MISSED"


def timed(command: list[str], stdin: str = "") -> float:
    """Wall seconds for a command that must succeed."""
    started = time.perf_counter()
    subprocess.run(command, input=stdin.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def median_time(command: list[str], stdin: str = "", rounds: int = 7) -> float:
    timed(command, stdin)  # to warm the caches
    return statistics.median(timed(command, stdin) for _ in range(rounds))


def peak_memory_mb(command: list[str]) -> float:
    """The most that the judge and all its processes held together. Shared pages count in each."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as judge:
        while judge.poll() is None:
            with contextlib.suppress(psutil.Error):
                processes = [judge, *judge.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in processes))
            time.sleep(_MEMORY_POLL_SECONDS)
        if judge.returncode:
            raise SystemExit("the run failed")
    return peak / 2**20


def report(rows: list[Row]) -> None:
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    table = [(row.measure, row.figure, row.target, row.outcome) for row in rows]
    print(tabulate(table, ["measure", "figure", "target", ""], disable_numparse=True))
    sys.exit(0 if all(row.is_met for row in rows) else 1)
