"""The commands, as their users meet them."""

import fcntl
import json
import os
import pty
import shlex
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from tests.conftest import ADD, JUDGE, ROOT, judge, results, write

REFERENCE = (ROOT / "solutions/landmines/dfs.py").read_text()


def test_a_student_goes_from_a_starter_to_accepted():
    assert judge("new", "landmines", "mine.py").returncode == 0
    first = judge("run", "landmines", "mine.py")
    assert first.returncode == 1
    assert "NotImplementedError: write your solution here" in first.stdout
    Path("mine.py").write_text(REFERENCE)
    assert judge("new", "landmines", "mine.py").returncode == 2
    second = judge("run", "LandMines", "MINE.py")
    assert (second.returncode, second.stderr) == (0, "")
    assert second.stdout.endswith("Accepted: 100 of 100 points.\n")


def test_a_failure_shows_the_smallest_case_and_a_command_that_repeats_it():
    write({"my try.py": "def num_clear(layout):\n    print('seen', layout)\n    return ''.join(layout).count('-')"})
    done = judge("run", "landmines", "my try.py", "--seed", 3)
    feedback = ["call:     num_clear(['--M'])", "expected: 1", "actual:   2", "printed:  seen ['--M']"]
    assert all(line in done.stdout for line in feedback), done.stdout
    again = judge(*shlex.split(done.stdout.split("rerun:")[1].split("\n")[0])[1:])
    assert again.args[-4:] == ["--case", "small/5", "--seed", "3"]
    assert all(line in again.stdout for line in feedback)
    assert done.returncode == again.returncode == 1


def test_the_starter_problem_works():
    assert judge("new", "--problem", "my gaps").returncode == 0
    assert [(r["solution"], r["verdict"]) for r in results("my gaps")] == [
        ("by_sorting", "AC"),
        ("forgets_to_sort", "WA"),
    ]
    assert judge("solve", "my gaps", stdin="9 1 6").stdout == "5\n"
    assert "stdin:2: an item of numbers must be a whole number" in judge("solve", "my gaps", stdin="9\nx").stderr
    assert judge("new", "--problem", "my gaps").returncode == 2


def test_show_prints_public_examples_only():
    write({"p/problem.yaml": ADD + "  open: {public: true, cases: [{a: 111, b: 222, answer: 333}]}\n"})
    assert json.loads(judge("show", "p", "--json").stdout)["examples"] == [
        {"name": "open/1", "input": "111\n222\n", "answer": "333"}
    ]
    shown = judge("show", "landmines").stdout
    assert all(text in shown for text in ("def num_clear(layout: list[str]) -> int", "256 MB", "answer:   21"))


def test_solutions_under_the_current_folder_are_found_without_being_imported():
    bomb = f"open({os.path.abspath('imported')!r}, 'w')\n"
    files = {"mine.py": REFERENCE, "dfs.py": "def num_clear(layout): return 0", "broken/__init__.py": bomb + REFERENCE}
    write(files, "solutions/landmines")
    assert "solutions/landmines/mine.py" in judge("list").stdout
    assert not os.path.exists("imported")
    found = {r["solution"]: r["verdict"] for r in results("landmines", "--case", "small/5")}
    assert (found["mine"], found["dfs"], found["solutions/landmines/dfs.py"]) == ("AC", "AC", "WA")
    assert "could mean" in judge("run", "landmines", "dfs").stderr


def test_a_students_json_py_does_not_harm_the_judge():
    write({"json.py": "raise SystemExit(9)", "pickle.py": "raise SystemExit(9)", "mine.py": REFERENCE})
    for command in [JUDGE], [sys.executable, "-m", "judge"]:
        assert results("landmines", "mine.py", "--group", "examples", command=command)[0]["verdict"] == "AC"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run landmine", "unknown problem 'landmine'. Did you mean 'landmines'?"),
        ("run landmines dsf", "Did you mean 'dfs'?"),
        ("run landmines mien.py", "mien.py: there is no such file. Did you mean 'mine.py'?"),
        ("run mine.py", "Name the problem first"),
        ("run . mine.py", "problem.yaml"),
        ("run landmines --group smal", "Did you mean 'small'?"),
        ("run landmines --case small/999", "unknown case"),
        ("run landmines --report xml", "unknown report"),
        ("run landmines --time-limit nan", "--time-limit"),
        ("run landmines --jobs 0", "--jobs"),
        ("rnu", "Did you mean 'run'?"),
        ("new", "Give either"),
        ("check", "tests.sh: cannot be read"),
    ],
)
def test_bad_usage_exits_2_with_a_suggestion(arguments, words):
    write({"mine.py": ""})
    done = judge(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def on_a_terminal(*arguments, **variables):
    master, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | variables
    with subprocess.Popen([JUDGE, *arguments], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        seen = b""
        try:
            while data := os.read(master, 4096):
                seen += data
        except OSError:
            pass
    os.close(master)
    return seen.decode()


def test_only_a_terminal_gets_colour_and_a_progress_bar():
    arguments = "run", "landmines", "dfs", "--group", "examples"
    seen = on_a_terminal(*arguments)
    assert "\x1b[32m" in seen and "0/4 [" in seen
    assert "\x1b[32m" not in on_a_terminal(*arguments, NO_COLOR="1")
    piped = judge(*arguments)
    assert "\x1b" not in piped.stdout and piped.stderr == ""


def test_json_has_the_contracts_fields():
    document = json.loads(judge("run", "--group", "examples", "--json").stdout)
    assert document["format"] == 1
    assert {"problem", "solution", "verdict", "score", "max_score", "cases"} <= set(document["results"][0])
    case = document["results"][0]["cases"][0]
    assert {"name", "group", "verdict", "message"} <= set(case)
    assert min(case["cpu_ms"], case["wall_ms"], case["memory_kb"]) > 0
