"""tests.sh and answers.txt, and `judge check`."""

import json
import os

import pytest

from judge.specs.problem import NO_OVERRIDES
from judge.specs.textform import for_diff
from judge.workflows.solve import solve
from tests import course_files
from tests.conftest import ROOT, judge, new_context, write

LINES = (ROOT / "tests.sh").read_text().splitlines()
ANSWERS = (ROOT / "answers.txt").read_text().splitlines()


def test_the_files_are_what_the_oracles_give():
    for name, text in course_files.texts().items():
        assert (ROOT / name).read_text() == text, "run: python -m tests.course_files"
    assert len(LINES) == len(ANSWERS) >= 100
    assert sum(len(line) > 50_000 for line in LINES) >= 5


def test_the_reference_passes_and_says_whose_pass_it_is():
    """On a sample, with each problem's first line and the longest. The next test has them all."""
    chosen = [i for i, line in enumerate(LINES) if i % 10 == 0 or "--announce" in line or len(line) > 90_000]
    write({"tests.sh": "\n".join(LINES[i] for i in chosen), "answers.txt": "\n".join(ANSWERS[i] for i in chosen)})
    os.symlink(ROOT / "bin", "bin")
    done = judge("check", "--time-limit", 60)
    assert (done.returncode, done.stdout) == (0, f"All {len(chosen)} tests match.\n")
    for problem in ("landmines", "deduction", "probability"):
        assert f"REFERENCE for {problem}, not your code" in done.stderr
    assert "unconfined" in done.stderr


@pytest.mark.parametrize("name", ["landmines", "deduction", "probability"])
def test_the_reference_gives_every_answer(name):
    own = [(line, answer) for line, answer in zip(LINES, ANSWERS, strict=True) if f"bin/try {name}" in line]
    texts = [line.removeprefix("echo ").partition(" | ")[0].replace("'", "") for line, _ in own]
    with new_context() as context:
        problem = context.load(name)
        found = [solve(context, problem, problem.reference, text, NO_OVERRIDES, 6) for text in texts]
    assert [for_diff(result.value) for result in found] == [answer for _, answer in own] != []


@pytest.mark.parametrize(
    ("source", "starts"),
    [
        ("def num_clear(layout):\n    print('debug')\n    return 1", ["1", "1"]),
        ("def num_clear(layout):\n    raise ValueError('two\\nlines')", ["RTE: ValueError"] * 2),
        ("def num_clear(layout):\n    return 1 // (layout[0] == '-M-')", ["RTE: Zero", "1"]),
        (None, ["no answer"] * 2),
    ],
    ids=range(4),
)
def test_a_students_file_gives_one_line_per_test(source, starts):
    write({"two.sh": "\n".join(LINES[:2])} | ({"my file.py": source} if source else {}))
    path = os.path.abspath("my file.py")
    done = judge(os.path.abspath("two.sh"), command=["sh"], cwd=ROOT, env={"LANDMINES": path})
    assert all(line.startswith(start) for line, start in zip(done.stdout.splitlines(), starts, strict=True))
    assert done.stderr.count(f"running your landmines solution, {path}") == 1


def test_check_gives_each_line_its_own_verdict():
    lines = {
        "echo 1": "AC",
        "echo 2": "WA",
        "echo debug; echo 1": "WA",
        "./no-such-program": "RTE",
        "sleep 100": "TLE",
        "yes": "OLE",
        "cat; sleep 100 & printf '1\\r\\n'": "AC",
        "printf '\\033[2J\\377'": "WA",
        f"echo {'x' * 200_000} | cut -c1 | tr x 1": "AC",
    }
    write({"tests.sh": "\n".join(lines), "answers.txt": "1\n" * len(lines)})
    done = judge("check", "--time-limit", 2, "--json")
    assert [test["verdict"] for test in json.loads(done.stdout)["tests"]] == list(lines.values())
    table = judge("check", "tests.sh", "answers.txt", "--time-limit", 2)
    assert "\\x1b[2J\\xff" in table.stdout and table.stdout.endswith("3 of 9 tests match.\n")
    assert done.returncode == table.returncode == 1


def test_check_reads_files_as_people_save_them():
    tests = b"\xef\xbb\xbf#!/bin/sh\r\n\r\necho a  b\r\n  echo 2\r\n"
    write({"Tests.sh": tests, "answers.txt": "a b\r\n\r\n2 \r\n\r\n".encode("utf-16")})
    assert judge("check").stdout == "All 2 tests match.\n"


def test_check_keeps_a_blank_answer_and_lines_that_share_a_file_in_order():
    write({"tests.sh": "sleep 0.3; echo 1 > kept\ncat kept\n", "answers.txt": "\n1\n"})
    assert judge("check").returncode == 0


def test_check_refuses_files_of_different_lengths():
    write({"tests.sh": "echo 1\necho 2\n", "answers.txt": "1\n"})
    done = judge("check")
    assert done.returncode == 2
    assert "answers.txt: has 1 answer, but tests.sh has 2 tests" in done.stderr


@pytest.mark.parametrize(("problem", "solution"), [("deduction", "single-rules"), ("probability", "local")])
def test_each_problem_has_its_own_variable(problem, solution):
    own = [index for index, line in enumerate(LINES) if f"try {problem}" in line][:3]
    write({"some.sh": "\n".join(LINES[index] for index in own)})
    variables = {problem.upper(): f"solutions/{problem}/{solution}.py"}
    printed = judge(os.path.abspath("some.sh"), command=["sh"], cwd=ROOT, env=variables).stdout.splitlines()
    assert {line == ANSWERS[index] for line, index in zip(printed, own, strict=True)} == {True, False}
