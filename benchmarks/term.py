"""A regrade of 300 students after a change of marks alone, and the time that the class page of 3,000 takes to open."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from grading import MIX, SOLUTIONS, TINY_MIX, TINY_SPEC, canvas_zip
from harness import JUDGE, Row, report, timed
from playwright.sync_api import sync_playwright

ROUNDS = 5
AFTER_NEXT_PAINT = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def write_marks(students: int, style: int) -> None:
    rows = "".join(f"{number},{style},Comment {number}\n" for number in range(1, students + 1))
    Path("marks.csv").write_text(f"id,style,comment\n{rows}")


def grade_command(problem: str, sources: list[str]) -> list[str]:
    Path("hw.yaml").write_text(f"assignment: 1\nproblems: [{problem}]\nrubric: {{style: 10}}\nmarks: marks.csv\n")
    return [JUDGE, "grade", "hw.yaml", canvas_zip("class.zip", sources), "--out", f"out{len(sources)}", "--json"]


def regrade() -> list[Row]:
    command = grade_command("landmines", [(SOLUTIONS / f"{name}.py").read_text() for name in MIX] * 30)
    first_seconds = timed(command)
    times = []
    for style in range(ROUNDS):
        write_marks(300, style)
        started = time.perf_counter()
        printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        times.append(time.perf_counter() - started)
        assert (printed["cases_judged"], len(printed["changes"])) == (0, 300)
    seconds = statistics.median(times)
    figure = f"{seconds:.1f} s, {seconds / first_seconds:.1%} of the first run"
    return [Row("a regrade of 300 after new marks", figure, "5 s", seconds < 5)]


def class_page() -> list[Row]:
    """Every score has changed, so the page lists each student twice."""
    Path("add").mkdir()
    Path("add/problem.yaml").write_text(TINY_SPEC)
    command = grade_command("./add", TINY_MIX * 300)
    for style in (1, 2):
        write_marks(3000, style)
        timed(command)
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(ROUNDS):
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            started = time.perf_counter()
            page.goto(Path("out3000/index.html").absolute().as_uri())
            page.evaluate(AFTER_NEXT_PAINT)
            times.append(time.perf_counter() - started)
            assert page.locator("#class tbody tr").count() == 3000
            page.close()
    seconds = statistics.median(times)
    return [Row("opening the class page of 3,000", f"{seconds:.2f} s", "2 s", seconds < 2)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["JUDGE_CACHE"] = f"{scratch}/cache"
        report([*regrade(), *class_page()])
