"""The deduction and probability problems."""

import json

import pytest

from judge import Random
from solutions.deduction.counting import deduce
from tests.conftest import judge, results, write
from tests.test_engine import scattered

FAILS = {
    "deduction": {
        "counting": "",
        "single-rules": "pairs chains total large",
        "pair-rules": "chains total large",
        "enumeration": "singles pairs chains large",
    },
    "probability": {
        "counting": "",
        "local": "region regions outside density long large",
        "unweighted": "regions outside density long large",
        "enumeration": "outside long large",
    },
}


@pytest.mark.parametrize("problem", FAILS)
def test_verify_passes_and_each_known_wrong_solution_fails_just_its_groups(problem):
    done = judge("verify", problem, "--json")
    failed = {
        result["solution"]: " ".join(group["name"] for group in result["groups"] if group["verdict"] != "AC")
        for result in json.loads(done.stdout)["results"]
    }
    assert (failed, done.returncode) == (FAILS[problem], 0)


@pytest.mark.parametrize(
    ("problem", "source", "message"),
    [
        ("deduction", "def deduce(board): return board", "cell (0,1): expected M (a mine), got # (not certain)"),
        ("deduction", "def deduce(board): return board[1:]", "expected 2 rows, got 1"),
        ("deduction", "assert open(0).read() == '-1\\n1#\\n11\\n'\nprint('1M 11')", ""),
        (
            "probability",
            "def mine_probabilities(board): return [[.5, 0, .5 + 2e-9]]",
            "cell (0,2): expected 0.5, got 0.500000002",
        ),
        (
            "probability",
            "def mine_probabilities(board): return [[.5, 0, float('nan')]]",
            "cell (0,2): expected 0.5, got nan",
        ),
        ("probability", "def mine_probabilities(board): return [[.5, 0]]", "row 0: expected 3 cells, got 2"),
        ("probability", "def mine_probabilities(board): return [[.5, 0, .5 + 5e-10]]", ""),
        ("probability", "assert open(0).read() == '1 -1\\n#1#\\n'\nprint(.5, 0, .5)", ""),
        (
            "probability",
            "import mines\ndef mine_probabilities(): pass",
            "ModuleNotFoundError: No module named 'mines' (a.py, line 1)",
        ),
    ],
    ids=range(9),
)
def test_what_a_student_is_told(problem, source, message):
    write({"a.py": source})
    assert results(problem, "a.py", "--case", "examples/1")[0]["cases"][0]["message"] == message


@pytest.mark.parametrize(
    ("problem", "typed", "message"),
    [
        ("deduction", "-1\n##\n##\n#4\n", "stdin:4: no layout fits: the 4 at (2,1) touches too few"),
        ("deduction", "5\n#1#\n", "no layout has a total of 5: the board has room for at most 1"),
        ("deduction", "#1#\n", "stdin:1: total_mines cannot be '#1#'"),
        ("deduction", "1\n#1#\n\n#x#", "stdin:4: cell (1,1) is 'X'"),
        ("deduction", "2\n#,1,,1,#\n1,1,,1,1", "stdin:2: cell (0,2) is empty"),
        ("probability", "1,-1,\n#,1,\n1,1,", "stdin:2: cell (0,2) is empty"),
        ("probability", "1 0.2 #1#", "exactly one of"),
        ("probability", "-1 1.5 #1#", "between 0 and 1"),
    ],
)
def test_a_bad_board_is_refused(problem, typed, message):
    done = judge("solve", problem, stdin=typed)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize("typed", ["1,,\n#,1,0\n1,1,0", "1\t\t\n#\t1\t0\n1\t1\t0", "1, #10, 110", "1 #10 110"])
def test_what_pads_the_total_is_no_cell(typed):
    assert judge("solve", "deduction", stdin=typed).stdout.split() == ["M10", "110"]


def test_an_estimate_is_never_an_answer():
    rows = scattered(Random(1), 60, 60, 0.3, 0.35).rows()
    done = judge("solve", "deduction", stdin="\n".join(["-1", *rows]))
    assert (done.returncode, "too tangled" in done.stderr) == (2, True)
    with pytest.raises(ValueError, match="estimate"):
        deduce(rows, None)
