import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.classes import CLASS, PROBLEM, RIGHT
from tests.conftest import ROOT, judge, new_context, results, write
from tests.oracles import simulate_landmines
from tests.terms import TWICE


def shell(command, folder=".", **environment):
    return subprocess.run(
        command, shell=True, cwd=folder, capture_output=True, text=True, env=os.environ | environment, timeout=280
    )


def test_a_student_works_from_the_kit_alone():
    assert judge("export", "landmines", "kit").returncode == 0
    wheel = zipfile.ZipFile(next(Path("kit").glob("*.whl")))
    contents = b"".join([*map(wheel.read, wheel.namelist()), *(p.read_bytes() for p in Path("kit").rglob("*.*"))])
    assert not any(secret in contents for secret in (b"outer_mines", b"def corridors", b"def reachable"))
    groups = new_context().load("kit").groups
    assert [(group.name, len(group.cases)) for group in groups] == [("examples", 4), ("small", 34), ("tiny", 300)]
    sizes = [len("\n".join(case.arguments["layout"])) for case in groups[2].cases]
    assert sizes == sorted(sizes)
    assert all(case.answer == simulate_landmines(case.arguments["layout"]) for case in groups[2].cases)

    assert shell("sh setup.sh", "kit").returncode == 0
    assert "NotImplementedError" in shell("head -1 tests.sh | sh", "kit").stdout
    shutil.copy(ROOT / "solutions/landmines/twoway.py", "kit/landmines.py")
    assert "call:     num_clear(['--M'])\n" in shell("sh judge run . landmines.py", "kit").stdout
    some = "awk 'NR < 4 || NR > 36'"
    checked = shell(f"{some} tests.sh | sh", "kit", SOLUTION=str(ROOT / "solutions/landmines/dfs.cpp"))
    assert checked.stdout == shell(f"{some} answers.txt", "kit").stdout
    assert "unknown problem" in shell("sh judge show landmines", "kit").stderr


def test_one_kit_serves_an_assignment_and_shares_its_set_up():
    write(PROBLEM | {"twice/problem.yaml": TWICE})
    settings = "rubric: {style: 10}\nteams: [[CANARY1, CANARY2]]\noverrides: {CANARY1: 5}\nlate: {flat: 10%}"
    write({"hw.yaml": f"assignment: 1\ntitle: Week 1\nproblems: {{./top: 30, ./twice: 20}}\n{settings}"})
    assert judge("export", "hw.yaml", "kit").returncode == 0
    assert judge("export", "./twice", "other kit").returncode == 0
    contents = b"".join(
        path.read_bytes() for path in Path("kit").rglob("*") if path.is_file() and path.suffix != ".whl"
    )
    assert not any(secret in contents for secret in (b"CANARY", b"987654", b"max(values)"))
    assert "That makes 60 points in all." in Path("kit/README.md").read_text()

    write({"kit/top/top.py": RIGHT, "other kit/mine.py": "print(2 * int(input()))"})
    assert shell("sh judge run . top.py", "kit/top").returncode == 0
    assert shell("sh judge run twice ../other*/mine.py", "kit").returncode == 0
    second = shell("sh setup.sh && sh judge run . mine.py", "other kit")
    assert (second.returncode, second.stderr) == (0, "")
    assert not list(Path().rglob("pyvenv.cfg"))


def test_the_tiny_cases_can_be_left_out():
    judge("export", "landmines", "kit", "--no-tiny")
    assert [group.name for group in new_context().load("kit").groups] == ["examples", "small"]
    assert "tiny" not in Path("kit/README.md").read_text()


def test_a_kit_keeps_the_text_form_and_the_checker_but_not_the_solver():
    judge("export", "probability", "kit")
    assert not [path for path in Path("kit").rglob("*") if path.name in ("solver", "problem.py", "positions.py")]
    write({"a.py": "assert open(0).read() == '1 -1\\n#1#\\n'\nprint(.5, 0, .4)"})
    assert (
        results("kit", "a.py", "--case", "examples/1")[0]["cases"][0]["message"] == "cell (0,2): expected 0.5, got 0.4"
    )
    assert results("kit", ROOT / "solutions/probability/enumeration.py", "--group", "tiny")[0]["verdict"] == "AC"


def test_a_kit_for_a_game():
    judge("export", "minesweeper", "kit")
    assert not list(Path("kit").rglob("solver"))
    bot, words = ROOT / "solutions/minesweeper/single-point.py", [f"--case=beginner/{n}" for n in range(1, 9)]
    in_kit, bundled = (
        [case["score"] for case in results(problem, bot, *words)[0]["cases"]] for problem in ("kit", "minesweeper")
    )
    assert (in_kit, set(bundled)) == (bundled, {0, 1})


def test_a_kit_of_text_cases_has_no_hidden_one():
    spec = "judge: 1\nname: p\ngroups:\n  a: {public: true, cases: [{input: 'none\\ é', answer: '010'}]}\n"
    write({"p/problem.yaml": spec + "  b: {cases: [{input: CANARY, answer: CANARY}]}", "a.py": "print('010')"})
    judge("export", "p", "kit")
    assert not any(b"CANARY" in path.read_bytes() for path in Path("kit").rglob("*.*"))
    assert (results("kit", "a.py")[0]["score"], Path("kit/inputs/1.in").read_text()) == (1, "none\\ é")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"kit/mine.py": ""}, "kit: exists already"),
        (
            {"top/problem.py": PROBLEM["top/problem.py"].replace("judge_validate", "judge_write_input")},
            "Move it to kit.py",
        ),
        ({"top/kit.py": PROBLEM["top/problem.py"]}, "kit.py has generators"),
    ],
    ids=range(3),
)
def test_a_kit_that_cannot_be_made(files, message):
    write(PROBLEM | files)
    done = judge("export", "top", "kit")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@pytest.fixture(scope="module")
def autograder():
    """A scratch root, laid out and set up as Gradescope does."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        write(PROBLEM | {"hw.yaml": "assignment: 1\nproblems: {./top: 10}\nlanguages: [python]"}, root / "private")
        assert judge("export", "hw.yaml", "up", "--gradescope", cwd=root / "private").returncode == 0
        with zipfile.ZipFile(root / "private/up/autograder.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        shutil.rmtree(root / "private")
        shutil.copy(root / "source/run_autograder", root)
        done = shell("bash source/setup.sh", root)
        assert done.returncode == 0, done.stderr
        yield root


def submit(root, files, **environment):
    shutil.rmtree(root / "submission", ignore_errors=True)
    write(files, root / "submission")
    assert shell("bash run_autograder", root, **environment).returncode == 0
    return json.loads((root / "results/results.json").read_text())


@pytest.mark.parametrize("without", ["", "landlock"])
def test_the_autograder_runs_for_real(autograder, without):
    assert submit(autograder, {"x/any.py": RIGHT}, JUDGE_WITHOUT=without)["score"] == 10
    done = submit(autograder, {"a.py": CLASS["wrong"][1]}, JUDGE_WITHOUT=without)
    assert [(test["name"], test["score"], test["visibility"]) for test in done["tests"]] == [
        *[("examples", 2, "visible"), ("secret", 0, "after_published"), ("large", 0, "after_published")]
    ]
    assert ("987654" in json.dumps(done), "WA" in done["output"], done["score"]) == (False, False, 2)
    assert {part["output_format"] for part in (done, *done["tests"])} == {"text"}
    if not without or os.geteuid() == 0:
        for path, mode in ("source/bundle.pickle", "rb"), ("results/canary", "w"):
            spy = f"def top(values):\n    open({str(autograder / path)!r}, {mode!r})\n    return max(values)"
            assert "PermissionError" in submit(autograder, {"a.py": spy}, JUDGE_WITHOUT=without)["tests"][0]["output"]


def test_the_autograder_always_writes_results(autograder):
    nothing = submit(autograder, {"essay.pdf": ""})
    assert (nothing["score"], "no source file" in nothing["output"]) == (0, True)
    stopped = submit(autograder, {"a.py": CLASS["looping"][1]}, AUTOGRADER_SECONDS="0.5")
    assert ("score" in stopped, "did not finish" in stopped["output"]) == (False, True)
