"""The same long jobs on local workers, and on as many Dask workers on loopback. Arguments pick commands."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import JUDGE, report, timed

ROUNDS = 3
JOBS = {
    "arena, 2,000 expert games": "arena champion --games 2000 --fresh",
    "stress, 6,000 cases": "stress landmines vectorised --cases 6000",
}


@contextlib.contextmanager
def dask(workers: int) -> Iterator[str]:
    command, started = str(Path(sys.executable).with_name("dask")), []
    local = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        "at.json",
    ]
    try:
        for words in ["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * workers:
            environment = os.environ | {"JUDGE_CACHE": os.path.abspath(f"cache{len(started)}")}
            started.append(subprocess.Popen([command, *words, *local], env=environment, stderr=subprocess.DEVNULL))
            time.sleep(3)
        yield json.loads(Path("at.json").read_text())["address"]
    finally:
        for process in started:
            process.kill()
            process.wait()
        Path("at.json").unlink(missing_ok=True)


def main() -> None:
    rows, cores = [], len(os.sched_getaffinity(0))
    for name, words in JOBS.items():
        if sys.argv[1:] and words.split()[0] not in sys.argv[1:]:
            continue
        local, remote = [], []
        for _ in range(ROUNDS):  # the cluster is down during the local run, since even an idle one uses CPU time
            local.append(timed([JUDGE, *words.split()]))
            with dask(cores) as address:
                remote.append(timed([JUDGE, *words.split(), "--cluster", address]))
        own, theirs = statistics.median(local), statistics.median(remote)
        rows.append((name, f"{theirs / own - 1:+.0%} ({theirs:.0f} s against {own:.0f})", "+15%", theirs <= 1.15 * own))
    report(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["JUDGE_CACHE"] = f"{scratch}/cache"
        main()
