"""The judge's cost per case beside subprocess.run, its start-up time and its memory."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import JUDGE, median_time, peak_memory_mb, report, timed

FEW, MANY, ROUNDS = 20, 1020, 7
SOLUTIONS = {
    "plugin": "def add(a, b):\n    return a + b\n",
    "program": "print(sum(map(int, open(0).read().split())))\n",
}
FORK = "import os, sys\nfor _ in range(int(sys.argv[1])): os.waitpid(os.fork() or os._exit(0), 0)"


def write_problem(folder: Path, cases: int) -> str:
    folder.mkdir()
    listed = "".join(f"      - {{a: {i}, b: 1, answer: {i + 1}}}\n" for i in range(cases))
    (folder / "problem.yaml").write_text(
        "judge: 1\nname: add\nsignature: {function: add, arguments: {a: int, b: int}, returns: int}\n"
        f"imports: [numpy]\ngroups:\n  all:\n    cases:\n{listed}"
    )
    return str(folder)


def write_solution(folder: Path, form: str, prelude: str) -> str:
    path = folder / f"{form}{len(prelude)}.py"
    path.write_text(prelude + SOLUTIONS[form])
    return str(path)


def per_case(folder: Path, few: str, many: str, prelude: str) -> dict[str, float]:
    """Median seconds per extra case. The contenders take turns, so that all meet the same noise."""
    files = {form: write_solution(folder, form, prelude) for form in SOLUTIONS}
    samples: dict[str, list[float]] = {name: [] for name in (*files, "subprocess", "fork")}
    for _ in range(ROUNDS):
        for form, file in files.items():
            short, long = (timed([JUDGE, "run", problem, file, "--jobs", "1"]) for problem in (few, many))
            samples[form].append((long - short) / (MANY - FEW))
        runs = [timed([sys.executable, files["program"]], "1 2") for _ in range(15)]
        samples["subprocess"].append(statistics.median(runs))
        short, long = (timed([sys.executable, "-S", "-c", FORK, str(count)]) for count in (FEW, MANY))
        samples["fork"].append((long - short) / (MANY - FEW))
    return {name: statistics.median(values) for name, values in samples.items()}


def main(folder: Path) -> None:
    os.environ.update(JUDGE_CACHE=str(folder / "cache"), OPENBLAS_NUM_THREADS="1")
    few, many = write_problem(folder / "few", FEW), write_problem(folder / "many", MANY)
    rows = []
    for label, prelude, needed, aim in ("Python", "", 3, 5), ("numpy", "import numpy\n", 15, 25):
        cost = per_case(folder, few, many, prelude)
        for form in SOLUTIONS:
            ratio = cost["subprocess"] / cost[form]
            figure = f"1/{ratio:.1f} ({cost[form] * 1000:.2f} ms against {cost['subprocess'] * 1000:.1f})"
            rows.append((f"extra case, {label} {form}", figure, f"1/{needed}, aim 1/{aim}", ratio >= needed))
        if not prelude:
            floor = f"{cost['plugin'] / cost['fork']:.1f}x ({cost['fork'] * 1000:.2f} ms)"
            rows.append(("a plugin's case, against a bare fork", floor, "", True))

    run = median_time([JUDGE, "run", "landmines", "dfs", "--jobs", "1"])
    rows.append(("run landmines dfs, warm", f"{run:.2f} s", "3 s", run < 3))
    solve = median_time([JUDGE, "solve", "landmines"], "--M- -MM- ---- ----", rounds=21)
    rows.append(("solve landmines", f"{solve:.3f} s", "0.4 s", solve <= 0.4))
    huge, plugin = write_problem(folder / "huge", 10_000), write_solution(folder, "plugin", "")
    memory = peak_memory_mb([JUDGE, "run", huge, plugin, "--jobs", "1", "--json"])
    rows.append(("memory, 10,000 cases", f"{memory:.0f} MB", "200 MB", memory < 200))
    report(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
