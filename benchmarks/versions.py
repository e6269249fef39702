"""The cost of a Python case beside another installation's. Usage: versions.py PATH/TO/judge"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import JUDGE, report, timed
from overhead import SOLUTIONS, write_problem, write_solution

# Many short rounds, since the machine's speed drifts by more than the difference that is sought.
FEW, MANY, ROUNDS = 10, 310, 41


def main(folder: Path, other: str) -> None:
    os.environ["JUDGE_CACHE"] = str(folder / "cache")
    few, many = write_problem(folder / "few", FEW), write_problem(folder / "many", MANY)
    rows = []
    for form in SOLUTIONS:
        file = write_solution(folder, form, "")
        ratios = []
        for number in range(ROUNDS):
            cost = {}
            for judge in (JUDGE, other) if number % 2 else (other, JUDGE):
                short, long = (timed([judge, "run", problem, file, "--jobs", "1"]) for problem in (few, many))
                cost[judge] = long - short
            ratios.append(cost[JUDGE] / cost[other])
        low, middle, high = statistics.quantiles(ratios)
        rows.append(
            (f"a Python {form}", f"{middle:.2f}x (quartiles {low:.2f} and {high:.2f})", "1x", round(middle, 2) <= 1)
        )
    report(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1])
