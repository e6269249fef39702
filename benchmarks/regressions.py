"""A short form of each benchmark's work, beside another installation. Usage: regressions.py PATH/TO/judge [ROUNDS]"""

import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import dialogue
import grading
import overhead
import stress
from harness import JUDGE, Row, report

ALLOWED_RATIO = 1.1
BOARD = "--M- -MM- ---- ----"
# {out} is a new folder each time, and {kept} the same one.
WORK = {
    "solve, 10 times": "solve landmines",
    "500 Python cases": "run ./many plugin0.py --jobs 1",
    "500 C++ cases": "run ./many one.cpp --jobs 1",
    "run landmines dfs": "run landmines dfs",
    "a dialogue": "run ./negate negate/solution.c",
    "stress, 300 cases": "stress ./add one.py --against two.py --cases 300 --jobs 1",
    "stress to a shrunk failure": "stress landmines flood --against twoway --jobs 1",
    "stress with a validator": "stress probability unweighted --jobs 1",
    "100 expert games": "arena champion --games 100 --fresh",
    "grade 10 on LandMines": "grade landmines class.zip --out {out} --seed 1",
    "grade 100 on tiny cases": "grade ./tiny tiny.zip --out {out} --seed 1",
    "grade 100 again": "grade ./tiny tiny.zip --out {kept} --seed 1",
}


class Cost(NamedTuple):
    wall: float
    cpu: float  # of all its processes


def write_files() -> None:
    overhead.write_problem(Path("many"), 500)
    overhead.write_solution(Path(), "plugin", "")
    stress.write_programs()
    Path("negate").mkdir()
    dialogue.write_problem(Path("negate"))
    Path("tiny").mkdir()
    Path("tiny/problem.yaml").write_text(grading.TINY_SPEC)
    grading.canvas_zip("tiny.zip", grading.TINY_MIX * 10)
    grading.canvas_zip("class.zip", [(grading.SOLUTIONS / f"{name}.py").read_text() for name in grading.MIX])


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(judge: str, home: str, work: str) -> Cost:
    """`home` holds that installation's cache and results."""
    arguments = shlex.split(work.format(out=tempfile.mkdtemp(dir=home), kept=f"{home}/kept"))
    environment = os.environ | {"JUDGE_CACHE": f"{home}/cache"}
    started = time.perf_counter()
    cpu_before = cpu_seconds()
    for _ in range(10 if arguments[0] == "solve" else 1):
        finished = subprocess.run([judge, *arguments], input=BOARD.encode(), capture_output=True, env=environment)
        if finished.returncode > 1:
            raise SystemExit(finished.stderr.decode())
    return Cost(time.perf_counter() - started, cpu_seconds() - cpu_before)


def compare(name: str, homes: dict[str, str], other_judge: str, rounds: int) -> Row:
    judges = [other_judge, JUDGE]
    for judge in judges:
        cost_of(judge, homes[judge], WORK[name])  # to warm the cache
    wall_ratios = []
    cpu_ratios = []
    for _ in range(rounds):
        costs = {judge: cost_of(judge, homes[judge], WORK[name]) for judge in judges}
        wall_ratios.append(costs[JUDGE].wall / costs[other_judge].wall)
        cpu_ratios.append(costs[JUDGE].cpu / costs[other_judge].cpu)
        judges.reverse()
    wall = statistics.median(wall_ratios)
    figure = f"{wall:.2f}x the time, {statistics.median(cpu_ratios):.2f}x the CPU time"
    return Row(name, figure, f"{ALLOWED_RATIO}x", wall <= ALLOWED_RATIO)


def main(other_judge: str, rounds: int) -> None:
    write_files()
    homes = {judge: tempfile.mkdtemp(dir=".") for judge in (other_judge, JUDGE)}
    report([compare(name, homes, other_judge, rounds) for name in WORK])


if __name__ == "__main__":
    other = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(other, int(sys.argv[2]) if sys.argv[2:] else 5)
