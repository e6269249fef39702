"""`judge stress` beside the usual shell loop, and what `judge scale` makes of rescanning.

With the argument `brute`: the references against brute force on 10,000 small cases each.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import JUDGE, report, timed

ROOT = Path(__file__).resolve().parent.parent
ROUNDS, FEW, MANY, LOOPS = 5, 20, 520, 100
PYTHON = {
    "gen.py": "import random, sys\nrandom.seed(int(sys.argv[1]))\nprint(*random.sample(range(10**6), 2))",
    "one.py": "a, b = map(int, open(0).read().split())\nprint(a + b)",
    "two.py": "print(sum(map(int, open(0).read().split())))",
}
_MAIN = "#include <iostream>\n#include <random>\nint main(int, char** argv) {{ {} }}\n"
CPP = {
    "gen.cpp": _MAIN.format("std::mt19937 r(atoi(argv[1])); std::cout << r() % 1000000 << ' ' << r() % 1000000;"),
    "one.cpp": _MAIN.format("long a, b; std::cin >> a >> b; std::cout << a + b << '\\n';"),
    "two.cpp": _MAIN.format("long s = 0, x; while (std::cin >> x) s += x; std::cout << s << '\\n';"),
}
SPEC = {
    "add/problem.yaml": "judge: 1\nname: add\nsignature: {function: add, arguments: {a: int, b: int}, returns: int}\n"
    "groups: {all: {cases: [{a: 1, b: 1, answer: 2}]}}",
    "add/problem.py": "from judge import hookimpl\n@hookimpl\ndef judge_generators():\n"
    "    return {'pair': lambda random: {'a': random.randint(1, 10**6), 'b': random.randint(1, 10**6)}}",
}
SLICES = """\
def num_clear(layout):
    columns = ["".join(column) for column in zip(*layout)]
    cleared, stack = {(0, 0)}, [(0, 0)]
    while stack:
        r, c = stack.pop()
        rays = layout[r][c + 1 :], layout[r][:c], columns[c][r + 1 :], columns[c][:r]
        for ray, cell in zip(rays, [(r, c + 1), (r, c - 1), (r + 1, c), (r - 1, c)]):
            if ray and "M" not in ray and cell not in cleared:
                cleared.add(cell)
                stack.append(cell)
    return len(cleared)
"""
Row = tuple[str, str, str, bool]


def ask(*words: str) -> Any:
    return json.loads(subprocess.run([JUDGE, *words, "--json"], stdout=subprocess.PIPE, check=False).stdout)


def beside_the_loop(label: str, files: list[str], commands: list[str], needed: float) -> list[Row]:
    """The cost of an extra case, with the contenders taking turns."""
    gen, one, two = commands
    loop = f"for i in $(seq {LOOPS}); do {gen} $i >in; {one} <in >o1; {two} <in >o2; diff -w o1 o2 || exit 1; done"
    forms = {
        "generator in problem.py": ["add", files[1], "--against", files[2]],
        "--generator": [files[1], "--against", files[2], "--generator", files[0]],
    }
    samples: dict[str, list[float]] = {name: [] for name in (*forms, "loop")}
    for _ in range(ROUNDS + 1):
        samples["loop"].append(timed(["bash", "-c", loop]) / LOOPS)
        for form, words in forms.items():
            short, long = (timed([JUDGE, "stress", *words, "--jobs", "1", "--cases", str(n)]) for n in (FEW, MANY))
            samples[form].append((long - short) / (MANY - FEW))
    rate = {name: 1 / statistics.median(values[1:]) for name, values in samples.items()}
    return [
        (
            f"{label}, {form}",
            f"{rate[form] / rate['loop']:.2f}x ({rate[form]:.0f} cases/s against {rate['loop']:.0f})",
            f"{needed}x",
            rate[form] >= needed * rate["loop"],
        )
        for form in forms
    ]


def speed() -> list[Row]:
    for name, text in (PYTHON | CPP | SPEC | {"slices.py": SLICES}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    for name in CPP:
        subprocess.run(["g++", "-O2", name, "-o", name.removesuffix(".cpp")], check=True)
    rows = beside_the_loop("Python", list(PYTHON), [f"{sys.executable} {name}" for name in PYTHON], 4)
    rows += beside_the_loop("C++", list(CPP), [f"./{name.removesuffix('.cpp')}" for name in CPP], 1)
    for words in (
        "landmines flood",
        "landmines flood --against twoway",
        "deduction pair-rules",
        "probability unweighted",
    ):
        started = time.perf_counter()
        assert ask("stress", *words.split(), "--jobs", "1")["failure"]["shrunk"]
        seconds = time.perf_counter() - started
        rows.append((f"a shrunk failure: {words}", f"{seconds:.1f} s", "5 s", seconds <= 5))
    reference, rescan, slices = (ask("scale", "landmines", name)["exponent"] for name in ("dfs", "rescan", "slices.py"))
    return [
        *rows,
        ("exponent of the reference", f"{reference}", "1.3 or less", reference <= 1.3),
        ("exponent of rescan", f"{rescan}", "1.7 or more", rescan >= 1.7),
        ("exponent of a rescan by slices", f"{slices}", "above 1.3", slices > 1.3),
    ]


def brute() -> list[Row]:
    simulation = "\n\ndef num_clear(layout):\n    return simulate_landmines(layout)\n"
    Path("simulation.py").write_text((ROOT / "tests/oracles.py").read_text() + simulation)
    rows = []
    for problem, reference, against, cells in (
        ("landmines", "dfs", "simulation.py", "64"),
        ("deduction", "counting", "enumeration", "16"),
        ("probability", "counting", "enumeration", "16"),
    ):
        done = ask("stress", problem, reference, "--against", against, "--cells", cells, "--cases", "14000")
        figure = f"{done['cases_tried']:,} cases, {'a' if done['failure'] else 'no'} failure"
        rows.append((problem, figure, "10,000, none", done["cases_tried"] >= 10_000 and not done["failure"]))
    return rows


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["JUDGE_CACHE"] = f"{scratch}/cache"
        report(brute() if sys.argv[1:] == ["brute"] else speed())
