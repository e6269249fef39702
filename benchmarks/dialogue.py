"""A long dialogue under the judge, beside the same two programs joined by plain pipes."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import JUDGE, report

ROUND_TRIPS, ROUNDS = 250_000, 5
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
    def place() -> None:
        os.sched_setaffinity(0, cores)

    started = time.perf_counter()
    pipe = subprocess.PIPE
    asking = subprocess.Popen([folder / "interactor", folder / "rounds.in"], stdin=pipe, stdout=pipe, preexec_fn=place)
    answering = subprocess.Popen([folder / "solution"], stdin=asking.stdout, stdout=asking.stdin, preexec_fn=place)
    if (asking.wait(), answering.wait()) != (42, 0):
        raise SystemExit("the dialogue failed")
    return time.perf_counter() - started


def by_the_judge(folder: Path) -> tuple[float, float]:
    """Seconds for the case, and for the whole command."""
    started = time.perf_counter()
    done = subprocess.run([JUDGE, "run", folder, folder / "solution.c", "--json"], capture_output=True, check=True)
    whole = time.perf_counter() - started
    return json.loads(done.stdout)["results"][0]["cases"][0]["wall_ms"] / 1000, whole


def main(folder: Path) -> None:
    os.environ["JUDGE_CACHE"] = str(folder / "cache")
    (folder / "problem.yaml").write_text(SPEC)
    (folder / "rounds.in").write_text(f"{ROUND_TRIPS}\n")
    for name, source in ("interactor", INTERACTOR), ("solution", SOLUTION):
        (folder / f"{name}.c").write_text(source)
        subprocess.run(["gcc", "-O2", "-o", folder / name, folder / f"{name}.c"], check=True)
    by_the_judge(folder)  # to compile
    cores = os.sched_getaffinity(0)
    rounds = [
        (*by_the_judge(folder), by_plain_pipes(folder, cores), by_plain_pipes(folder, {min(cores)}))
        for _ in range(ROUNDS)
    ]
    case, command, free, pinned = map(statistics.median, zip(*rounds, strict=True))
    rows = [
        (
            f"{what}, against pipes {how}",
            f"{ours / theirs:.2f}x ({ours:.2f} s against {theirs:.2f})",
            "1.5x",
            ours <= 1.5 * theirs,
        )
        for what, ours in (("the case", case), ("the whole command", command))
        for how, theirs in (("on any core", free), ("on one core", pinned))
    ]
    report(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
