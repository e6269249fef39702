"""The cost of a Python case beside another installation's. Usage: versions.py PATH/TO/judge"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import JUDGE, Row, report
from overhead import SOLUTIONS, extra_seconds, run_command, write_problem, write_solution

# Many short rounds, since the machine's speed drifts by more than the difference that is sought.
FEW_CASES = 10
MANY_CASES = 310
ROUNDS = 41


def cost_ratios(other_judge: str, few: str, many: str, solution: str) -> list[float]:
    """One for each round. The two take turns to go first."""
    judges = [other_judge, JUDGE]
    ratios = []
    for _ in range(ROUNDS):
        cost = {}
        for judge in judges:
            cost[judge] = extra_seconds(run_command(judge, few, solution), run_command(judge, many, solution))
        ratios.append(cost[JUDGE] / cost[other_judge])
        judges.reverse()
    return ratios


def main(folder: Path, other_judge: str) -> None:
    os.environ["JUDGE_CACHE"] = str(folder / "cache")
    few = write_problem(folder / "few", FEW_CASES)
    many = write_problem(folder / "many", MANY_CASES)
    rows = []
    for form in SOLUTIONS:
        ratios = cost_ratios(other_judge, few, many, write_solution(folder, form, ""))
        low, median, high = statistics.quantiles(ratios)
        figure = f"{median:.2f}x (quartiles {low:.2f} and {high:.2f})"
        rows.append(Row(f"a Python {form}", figure, "1x", round(median, 2) <= 1))
    report(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1])
