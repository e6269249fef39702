"""`judge grade` on 300 LandMines submissions, beside their own CPU time; and on 300 to 3,000 with tiny cases."""

import json
import os
import sqlite3
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from harness import JUDGE, peak_memory_mb, report, timed

SOLUTIONS = Path(__file__).resolve().parent.parent / "solutions/landmines"
MIX = ["rescan", "flood", "twoway", "recursive", "recursive", "vectorised", "dfs", "dfs", "dfs", "dfs"]
TINY = "judge: 1\nname: add\nsignature: {function: add, arguments: {a: int, b: int}, returns: int}\n"
TINY += (
    "groups: {all: {public: true, cases: [" + ", ".join(f"{{a: {n}, b: 1, answer: {n + 1}}}" for n in range(5)) + "]}}"
)


def canvas_zip(name: str, sources: list[str]) -> str:
    with zipfile.ZipFile(name, "w") as archive:
        for number, source in enumerate(sources, 1):
            archive.writestr(f"student{number}_{number}_{9000 + number}_mine.py", f"{source}\nSTUDENT = {number}\n")
    return name


def main() -> None:
    cores, sources = len(os.sched_getaffinity(0)), [(SOLUTIONS / f"{name}.py").read_text() for name in MIX]
    command = [JUDGE, "grade", "landmines", canvas_zip("class.zip", sources * 30), "--out", "out", "--json"]
    started = time.perf_counter()
    students = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["students"]
    seconds, rerun = time.perf_counter() - started, timed(command)
    assert sorted(student["verdict"] for student in students) == ["AC"] * 210 + ["TLE"] * 30 + ["WA"] * 60
    own = sum(student["problems"][0]["cpu_ms"] for student in students) / 1000
    late = "SELECT total(max(0, json_extract(result, '$.cpu_ms') - 1000)) / 1000 FROM results"
    within = own - sqlite3.connect("out/results.sqlite").execute(late).fetchone()[0]
    rows = [
        ("300 submissions", f"{seconds:.0f} s on {cores} cores", "the aim is 300 s on 2", seconds * cores <= 600),
        (
            "against their CPU time",
            f"{seconds * cores / own:.2f}x of {own:.0f} s",
            "1.3x",
            seconds * cores <= 1.3 * own,
        ),
        ("  counting none past the limit", f"{seconds * cores / within:.2f}x of {within:.0f} s", "", True),
        ("an unchanged rerun", f"{rerun:.1f} s", "5 s", rerun < 5),
    ]
    Path("add").mkdir()
    Path("add/problem.yaml").write_text(TINY)
    each, memory = {}, 0.0
    for size in 300, 3000:
        sources = ["def add(a, b): return a - b", *["def add(a, b): return a + b"] * 9] * (size // 10)
        started = time.perf_counter()
        memory = peak_memory_mb([JUDGE, "grade", "add", canvas_zip(f"{size}.zip", sources), "--out", f"out{size}"])
        each[size] = (time.perf_counter() - started) / size
    growth = f"{each[3000] / each[300]:.2f}x ({each[3000] * 1000:.0f} ms against {each[300] * 1000:.0f})"
    rows.append(("each of 3,000, against each of 300", growth, "linear: 1.2x", each[3000] <= 1.2 * each[300]))
    report([*rows, ("memory of all processes at 3,000", f"{memory:.0f} MB", "300 MB", memory < 300)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["JUDGE_CACHE"] = f"{scratch}/cache"
        main()
