"""pytest --judge, run as a user would run it."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests import classes
from tests.conftest import ADD, judge, write

WRONG = classes.CLASS["wrong"][1]


@pytest.fixture(autouse=True)
def top():
    write(classes.PROBLEM | {"top/solutions/last.py": WRONG})
    spec = Path("top/problem.yaml")
    spec.write_text(spec.read_text().replace("{right: reference}", "{right: reference, last: WA}"))


def run_pytest(*words, **options):
    return judge("-v", "-rs", *words, command=[sys.executable, "-m", "pytest"], **options)


def outcomes(finished):
    return dict(re.findall(r"(?m)^(\S+::\S+) ([A-Z]+)", finished.stdout))


def test_each_solution_is_held_to_its_expected_verdict():
    write({"add/problem.yaml": ADD, "add/solutions/plus.py": "def add(a, b): return a + b"})
    finished = run_pytest("--judge", "top", "--judge=./add", "--judge", "top")
    expected = {"judge:top::right": "PASSED", "judge:top::last": "PASSED", "judge:./add::plus": "PASSED"}
    assert (finished.returncode, outcomes(finished)) == (0, expected)
    assert "collected 3 items" in finished.stdout


def test_a_failure_shows_the_feedback_and_no_traceback():
    write({"top/solutions/unlisted.py": WRONG, "top/solutions/last.py": classes.RIGHT})
    finished = run_pytest("--judge", "top")
    assert (finished.returncode, list(outcomes(finished).values())) == (1, ["PASSED", "FAILED", "FAILED"])
    assert "last: expected WA, got AC" in finished.stdout
    assert "call:     top([2, 1])" in finished.stdout
    assert "rerun:    judge run top unlisted --case secret/1" in finished.stdout
    assert "pytest_plugin" not in finished.stdout


def test_it_goes_with_other_tests_and_with_selection():
    write({"test_own.py": "import os\ndef test_last_of_mine():\n    os.chdir('/')"})
    finished = run_pytest("--judge", "top", "-k", "last")
    assert outcomes(finished) == {"test_own.py::test_last_of_mine": "PASSED", "judge:top::last": "PASSED"}


def test_it_goes_with_xdist():
    finished = run_pytest("--judge", "top", "-n", 2)
    assert (finished.returncode, "2 passed" in finished.stdout) == (0, True)


def test_a_file_with_the_name_of_a_solution_is_not_judged_in_its_place():
    write({"right": "not the problem's"})
    assert run_pytest("--judge", "top").returncode == 0


def test_a_solution_without_its_toolchain_is_skipped():
    write({"top/solutions/fast.rs": "fn main() {}"})
    Path("tools").mkdir()
    Path("tools/rm").symlink_to(shutil.which("rm"))
    finished = run_pytest("--judge", "top", env={"PATH": str(Path("tools").absolute())})
    assert (finished.returncode, outcomes(finished)["judge:top::fast.rs"]) == (0, "SKIPPED")
    assert "rustc" in finished.stdout


def test_a_bad_problem_is_one_message():
    write({"add/problem.yaml": ADD.replace("limits", "limts")})
    finished = run_pytest("--judge", "add", "--judge", "landmine")
    assert finished.returncode == pytest.ExitCode.INTERRUPTED
    assert "add/problem.yaml:4: unknown key 'limts'" in finished.stdout
    assert "unknown problem 'landmine'. Did you mean 'landmines'?" in finished.stdout
    assert "Traceback" not in finished.stdout and "pytest_plugin" not in finished.stdout


def test_without_the_flag_it_does_nothing():
    write({"test_own.py": "import sys\ndef test_nothing_is_loaded():\n    assert 'judge.api' not in sys.modules"})
    assert outcomes(run_pytest()) == {"test_own.py::test_nothing_is_loaded": "PASSED"}
