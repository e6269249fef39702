"""What the benchmarks share. Each figure is printed beside its target, and a miss fails the run."""

import contextlib
import os
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil
from tabulate import tabulate

JUDGE = str(Path(sys.executable).with_name("judge"))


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
                peak = max(peak, sum(p.memory_info().rss for p in [judge, *judge.children(recursive=True)]))
            time.sleep(0.02)
        if judge.returncode:
            raise SystemExit("the run failed")
    return peak / 2**20


def report(rows: list[tuple[str, str, str, bool]]) -> None:
    """Rows of: what, the figure, the target, whether it is met."""
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    shown = [(*row[:3], ("met" if row[3] else "MISSED") * bool(row[2])) for row in rows]
    print(tabulate(shown, ["measure", "figure", "target", ""], disable_numparse=True))
    sys.exit(0 if all(row[3] for row in rows) else 1)
