"""A problem of unit tests under `show`, `verify`, `grade` and `export`."""

import json
import sys
import zipfile
from pathlib import Path

from tests.conftest import as_json, judge, results, write
from tests.test_unit_tests import write_starter


def test_the_other_commands_on_a_problem_with_only_tests():
    write_starter()
    assert "The problem is sound." in judge("verify", "./p").stdout
    shown = judge("show", "./p").stdout
    assert "Python only: a module that unit tests import as stack" in shown
    assert "test_hidden" not in shown
    for command in ("stress", "scale", "solve"):
        done = judge(command, "./p", "with_a_list")
        assert (done.returncode, "is judged only by unit tests" in done.stderr) == (2, True)
    assert "only Python" in judge("new", "./p", "mine.cpp").stderr
    judge("new", "./p", "mine.py")
    assert "class EmptyError(Exception):" in Path("mine.py").read_text()
    [result] = results("./p", "mine.py", "--group", "examples")
    assert result["failure"]["message"].startswith("NotImplementedError")


def test_students_learn_nothing_of_hidden_tests():
    write_starter()
    hidden = """
        from stack import Stack

        def test_canary_name():
            stack = Stack()
            stack.push(open("canary.txt").read())
            assert stack.pop() == "canary value"
    """
    write({"p/test_hidden.py": hidden, "p/canary.txt": "canary value"})
    right = Path("p/solutions/with_a_list.py").read_text()
    leaky = right.replace("self.items.append(item)", "print(item); assert len(item) < 2, item; self.items.append(item)")
    write({"subs/ann/stack.py": right, "subs/ann/scratch.py": "print(input())", "subs/bob/stack.py": leaky})

    def scores():
        return [
            student["score"] for student in as_json("grade", "./p", "subs", "--out", "out", "--unconfined")["students"]
        ]

    assert scores() == [100, 40]
    assert judge("export", "./p", "kit").returncode == 0
    for_students = [path for folder in ("out/feedback", "kit") for path in Path(folder).rglob("*") if path.is_file()]
    assert {"test_examples.py", "stack.py"} < {path.name for path in for_students}
    assert [path for path in for_students if path.suffix != ".whl" and "canary" in path.name + path.read_text()] == []
    assert results("./kit", "subs/ann/stack.py")[0]["score"] == 40

    assert judge("export", "./p", "upload", "--gradescope").returncode == 0
    zipfile.ZipFile("upload/autograder.zip").extractall("source")
    write({"submission/stack.py": leaky, "results/results.json": ""})
    for action in ("prepare", "grade"):
        judge(action, Path.cwd(), command=[sys.executable, "-m", "judge.cli.autograder"])
    report = Path("results/results.json").read_text()
    assert (json.loads(report)["score"], "canary" in report) == (40, False)

    write({"p/canary.txt": "changed"})
    assert scores() == [40, 40]


def test_a_kit_has_only_the_data_of_the_fixtures_that_public_tests_use():
    write_starter()
    conftest = """
        import pathlib, pytest
        HERE = pathlib.Path(__file__).parent
        SECRETS = HERE / "secret.txt"

        @pytest.fixture
        def secrets(): return SECRETS.read_text()

        @pytest.fixture
        def text(): return (HERE / "open.txt").read_text()

        @pytest.fixture
        def words(text): return text.split()
    """
    write({"conftest.py": conftest, "secret.txt": "a", "open.txt": "b"}, "p")
    write({"test_examples.py": "def test_a(words): assert words", "test_hidden.py": "def test_a(secrets): pass"}, "p")
    assert "secret.txt is left out" in judge("export", "./p", "kit").stderr
    assert [path.name for path in Path("kit").glob("*.txt")] == ["open.txt"]
    assert results("./p", "kit/stack.py")[0]["score"] == 100


def test_a_kit_is_refused_if_a_public_test_imports_a_hidden_one():
    write_starter()
    write({"p/test_examples.py": "import test_hidden\ndef test_a(): pass"})
    done = judge("export", "./p", "kit")
    assert (done.returncode, "it imports test_hidden.py" in done.stderr) == (2, True)
