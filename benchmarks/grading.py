"""`judge grade` on 300 LandMines submissions, beside their own CPU time; and on 300 to 3,000 with tiny cases."""

import json
import os
import sqlite3
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from harness import JUDGE, Row, peak_memory_mb, report, timed

SOLUTIONS = Path(__file__).resolve().parent.parent / "solutions/landmines"
MIX = ["rescan", "flood", "twoway", "recursive", "recursive", "vectorised", "dfs", "dfs", "dfs", "dfs"]
TINY_CASES = ", ".join(f"{{a: {number}, b: 1, answer: {number + 1}}}" for number in range(5))
TINY_SPEC = (
    "judge: 1\nname: add\nsignature: {function: add, arguments: {a: int, b: int}, returns: int}\n"
    f"groups: {{all: {{public: true, cases: [{TINY_CASES}]}}}}"
)
TINY_MIX = ["def add(a, b): return a - b"] + ["def add(a, b): return a + b"] * 9
SECONDS_PAST_LIMIT = "SELECT total(max(0, json_extract(result, '$.cpu_ms') - 1000)) / 1000 FROM results"


def canvas_zip(name: str, sources: list[str]) -> str:
    with zipfile.ZipFile(name, "w") as archive:
        for number, source in enumerate(sources, 1):
            archive.writestr(f"student{number}_{number}_{9000 + number}_mine.py", f"{source}\nSTUDENT = {number}\n")
    return name


def landmines_class() -> list[Row]:
    sources = [(SOLUTIONS / f"{name}.py").read_text() for name in MIX]
    command = [JUDGE, "grade", "landmines", canvas_zip("class.zip", sources * 30), "--out", "out", "--json"]
    started = time.perf_counter()
    students = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["students"]
    seconds = time.perf_counter() - started
    rerun_seconds = timed(command)
    assert sorted(student["verdict"] for student in students) == ["AC"] * 210 + ["TLE"] * 30 + ["WA"] * 60

    cores = len(os.sched_getaffinity(0))
    core_seconds = seconds * cores
    student_cpu = sum(student["problems"][0]["cpu_ms"] for student in students) / 1000
    [past_limit] = sqlite3.connect("out/results.sqlite").execute(SECONDS_PAST_LIMIT).fetchone()
    within_limit = student_cpu - past_limit
    against_cpu = f"{core_seconds / student_cpu:.2f}x of {student_cpu:.0f} s"
    return [
        Row("300 submissions", f"{seconds:.0f} s on {cores} cores", "the aim is 300 s on 2", core_seconds <= 600),
        Row("against their CPU time", against_cpu, "1.3x", core_seconds <= 1.3 * student_cpu),
        Row("  counting none past the limit", f"{core_seconds / within_limit:.2f}x of {within_limit:.0f} s"),
        Row("an unchanged rerun", f"{rerun_seconds:.1f} s", "5 s", rerun_seconds < 5),
    ]


def grade_tiny_class(students: int) -> tuple[float, float]:
    """Milliseconds per student, and the peak MB."""
    sources = TINY_MIX * (students // len(TINY_MIX))
    started = time.perf_counter()
    memory = peak_memory_mb([JUDGE, "grade", "add", canvas_zip(f"{students}.zip", sources), "--out", f"out{students}"])
    return 1000 * (time.perf_counter() - started) / students, memory


def growing_class() -> list[Row]:
    Path("add").mkdir()
    Path("add/problem.yaml").write_text(TINY_SPEC)
    small_ms, _ = grade_tiny_class(300)
    large_ms, memory = grade_tiny_class(3000)
    growth = f"{large_ms / small_ms:.2f}x ({large_ms:.0f} ms against {small_ms:.0f})"
    return [
        Row("each of 3,000, against each of 300", growth, "linear: 1.2x", large_ms <= 1.2 * small_ms),
        Row("memory of all processes at 3,000", f"{memory:.0f} MB", "300 MB", memory < 300),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["JUDGE_CACHE"] = f"{scratch}/cache"
        report([*landmines_class(), *growing_class()])
