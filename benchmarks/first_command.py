"""`judge run` with no arguments and a warm cache, beside another installation. Usage: first_command.py PATH/TO/judge"""

import json
import os
import statistics
import subprocess
import sys
import tempfile

from harness import JUDGE, Row, report
from regressions import cost_of

ROUNDS = 3


def warm_up(judge: str, home: str) -> set[tuple[str, str]]:
    """Returns the problem and the name of each solution that it judges."""
    output = subprocess.check_output([judge, "run", "--json"], env=os.environ | {"JUDGE_CACHE": f"{home}/cache"})
    return {(result["problem"], result["solution"]) for result in json.loads(output)["results"]}


def main(other_judge: str) -> None:
    homes = {judge: tempfile.mkdtemp(dir=".") for judge in (other_judge, JUDGE)}
    solutions = {judge: warm_up(judge, home) for judge, home in homes.items()}
    seconds: dict[str, list[float]] = {judge: [] for judge in homes}
    for _ in range(ROUNDS):
        for judge, home in homes.items():
            seconds[judge].append(cost_of(judge, home, "run").wall)
    ours = statistics.median(seconds[JUDGE])
    theirs = statistics.median(seconds[other_judge])
    figure = f"{ours / theirs:.2f}x ({ours:.1f} s against {theirs:.1f})"
    differences = ", ".join(map("/".join, sorted(solutions[JUDGE] ^ solutions[other_judge])))
    report([Row("judge run", figure, "0.5x", ours <= theirs / 2), Row("judged by only one", differences or "none")])


if __name__ == "__main__":
    other = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(other)
