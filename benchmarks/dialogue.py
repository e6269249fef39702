"""A long dialogue under the judge, beside the same two programs joined by plain pipes."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import JUDGE, Row, report

ROUND_TRIPS = 250_000
ROUNDS = 5
ACCEPTED = 42  # the interactor's exit status
INTERACTOR = r"""
#include <stdio.h>
int main(int count, char **arguments) {
    int left, reply;
    if (fscanf(fopen(arguments[1], "r"), "%d", &left) != 1) return 1;
    for (; left > 0; left--) {
        printf("%d\n", left);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != -left) return 43;
    }
    return 42;
}
"""
SOLUTION = r"""
#include <stdio.h>
int main(void) {
    for (int asked; scanf("%d", &asked) == 1; fflush(stdout)) printf("%d\n", -asked);
}
"""
SPEC = """
judge: 1
name: negate
limits: {time: 60s}
checker_program: {path: interactor.c, protocol: interactive}
groups: {all: {cases: [{input_file: rounds.in, answer: ""}]}}
"""


def by_plain_pipes(folder: Path, cores: set[int]) -> float:
    def pin_to_cores() -> None:
        os.sched_setaffinity(0, cores)

    started = time.perf_counter()
    pipe = subprocess.PIPE
    interactor = [folder / "interactor", folder / "rounds.in"]
    asking = subprocess.Popen(interactor, stdin=pipe, stdout=pipe, preexec_fn=pin_to_cores)
    answering = subprocess.Popen(folder / "solution", stdin=asking.stdout, stdout=asking.stdin, preexec_fn=pin_to_cores)
    if (asking.wait(), answering.wait()) != (ACCEPTED, 0):
        raise SystemExit("the dialogue failed")
    return time.perf_counter() - started


def by_the_judge(folder: Path) -> tuple[float, float]:
    """Seconds for the case, and for the whole command."""
    started = time.perf_counter()
    finished = subprocess.run([JUDGE, "run", folder, folder / "solution.c", "--json"], capture_output=True, check=True)
    command_seconds = time.perf_counter() - started
    case = json.loads(finished.stdout)["results"][0]["cases"][0]
    return case["wall_ms"] / 1000, command_seconds


def write_problem(folder: Path) -> None:
    (folder / "problem.yaml").write_text(SPEC)
    (folder / "rounds.in").write_text(f"{ROUND_TRIPS}\n")
    for name, source in ("interactor", INTERACTOR), ("solution", SOLUTION):
        (folder / f"{name}.c").write_text(source)
        subprocess.run(["gcc", "-O2", "-o", folder / name, folder / f"{name}.c"], check=True)


def main(folder: Path) -> None:
    os.environ["JUDGE_CACHE"] = str(folder / "cache")
    write_problem(folder)
    by_the_judge(folder)  # to compile
    cores = os.sched_getaffinity(0)
    judge_times: dict[str, list[float]] = {"the case": [], "the whole command": []}
    pipe_times: dict[str, list[float]] = {"on any core": [], "on one core": []}
    for _ in range(ROUNDS):
        case_seconds, command_seconds = by_the_judge(folder)
        judge_times["the case"].append(case_seconds)
        judge_times["the whole command"].append(command_seconds)
        pipe_times["on any core"].append(by_plain_pipes(folder, cores))
        pipe_times["on one core"].append(by_plain_pipes(folder, {min(cores)}))
    rows = []
    for measure in judge_times:
        for placement in pipe_times:
            judge = statistics.median(judge_times[measure])
            pipes = statistics.median(pipe_times[placement])
            figure = f"{judge / pipes:.2f}x ({judge:.2f} s against {pipes:.2f})"
            rows.append(Row(f"{measure}, against pipes {placement}", figure, "1.5x", judge <= 1.5 * pipes))
    report(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
