import os
from pathlib import Path

import pytest

import judge as api
from judge.specs.siblings import sibling_modules
from tests.classes import PROBLEM, RIGHT, scores
from tests.conftest import ADD, ROOT, as_json, judge, results, run_case, write

USES_PLUS = "\ndef add(a, b): return plus(a, b)"
PLUS = "def plus(a, b): return a + b"
CANARY = "print('CANARY')\ndef top(values): return max(values)"


def run_with(siblings, source, **options):
    write(siblings)
    return run_case(source, **options)


def taken(source):
    return sibling_modules(Path("mine.py").resolve(), source, [], lambda path: "")


@pytest.mark.parametrize(
    ("source", "siblings"),
    [
        ("from one import plus", {"one.py": "import math, two as t; plus = t.plus", "two.py": PLUS}),
        ("from a.b import c\nplus = c.plus", {"a/b/c.py": "from ..d import plus", "a/d.py": PLUS}),
        ("from a import *\nplus = b.plus", {"a/__init__.py": "__all__ = ['b']", "a/b.py": PLUS}),
        ("from a import (\n  b,  # )\n  c,\n)\nplus = c.plus", {"a/b.py": "", "a/c.py": PLUS}),
        ("import importlib\nplus = importlib.import_module('one').plus", {"one.py": PLUS}),
        ("def plus(a, b):\n    import one\n    return one.plus(a, b)", {"one.py": PLUS.encode("utf-16")}),
        ("try:\n    from one import plus\nexcept ImportError:\n    from .one import plus", {"one.py": PLUS}),
        ("from queue import plus", {"queue.py": PLUS}),
        (
            "import queue\nplus = lambda a, b: queue.Queue().plus(a, b)",
            {"queue.py": "class Queue:\n    def plus(self, a, b): return a + b"},
        ),
    ],
)
def test_modules_beside_the_file_are_part_of_it(source, siblings):
    result = run_with(siblings, source + USES_PLUS)
    assert result.verdict == "AC", result


def test_a_program_a_star_import_and_the_api():
    write({"p/problem.yaml": ADD, "one.py": PLUS, "two.py": "from one import plus" + USES_PLUS})
    write(
        {"program.py": "import one\nprint(one.plus(*map(int, open(0).read().split())))", "star.py": "from two import *"}
    )
    assert judge("solve", "./p", "program.py", stdin="1\n2\n").stdout == "3\n"
    assert api.run("./p", "star.py").verdict == "AC"


def test_a_crash_in_a_helper_is_shown_there():
    result = run_with({"one.py": "\ndef plus(a, b): return a / 0"}, "from one import plus" + USES_PLUS)
    assert result.error_place == "one.py, line 2"


def test_only_what_is_imported_is_taken():
    write(dict.fromkeys(["one.py", "remark.py", "quoted.py", "a/__init__.py", "a/b.py", "a/c.py", "a/notes.txt"], ""))
    source = "import one, a.b  # import remark\n'''\nimport quoted\n'''\nprint('import quoted')"
    assert sorted(taken(source)) == ["a/__init__.py", "a/b.py", "one.py"]


def test_nothing_else_can_be_read(confined):
    write({"one.py": PLUS, "canary.py": "CANARY", "canary.txt": "CANARY"})
    source = f"""
        import os
        from one import plus

        def add(a, b):
            assert sorted(os.listdir(os.path.dirname(__file__))) == ["mine.py", "one.py"]
            return open({os.path.abspath("canary.txt")!r}).read()
    """
    assert "PermissionError" in run_case(source).message


@pytest.mark.parametrize(
    ("source", "siblings"),
    [
        ("import random\nplus = lambda a, b: random.randint(a + b, a + b)", {"random.py": "1 / 0"}),
        ("from operator import add as plus", {"operator.py": "def add(a, b): return 0"}),
        ("import numpy as np\nplus = lambda a, b: np.add(a, b)", {"numpy.py": "def add(a, b): return 0"}),
        ("import random\nfrom math import *\n" + PLUS, {"random/a.py": "", "math.py": "(", "judge.py": "("}),
        ("try:\n    import local\nexcept ImportError:\n    pass\n" + PLUS, {"local.py": "1 / 0"}),
        (PLUS + "\nif __name__ == '__main__':\n    import broken, huge", {"broken.py": "(", "huge.py": b"#" * 2**25}),
    ],
)
def test_what_passed_alone_still_passes(source, siblings):
    result = run_with(siblings, source + USES_PLUS)
    assert result.verdict == "AC", result


def test_a_file_named_after_a_standard_module_still_gets_that_module():
    source = "import heapq, one\ndef add(a, b): return one.plus(*heapq.nlargest(2, [a, b])) // 0"
    result = run_with({"one.py": PLUS}, source, name="heapq.py")
    assert (result.error, result.error_place) == ("ZeroDivisionError", "heapq.py, line 2")


@pytest.mark.parametrize(
    "source",
    ["import a" + ".a" * 400_000, "from " * 200_000, "from a import (" * 70_000, "'\\" * 500_000, "try:\n" * 200_000],
    ids=["dots", "from", "brackets", "quotes", "try"],
)
def test_a_hostile_file_is_searched_to_its_end(source):
    os.symlink(".", "a")
    os.mkfifo("pipe.py")
    assert taken(f"import pipe\n{source}") == {}


@pytest.mark.parametrize(
    ("file", "statement"),
    [
        ("top/mine.py", "import problem"),
        ("top/mine.py", "import secret"),
        ("top/mine.py", "from solutions import right"),
        ("top/solutions/mine.py", "import right"),
        ("mine.py", "import top.solutions.right"),
        ("mine.py", "import top.secret"),
        ("mine.py", "from library import tool"),
        ("mine.py", "import linked"),
        ("mine.py", "from linked_folder import right"),
        ("mine.py", "import helper"),
    ],
)
def test_the_problems_files_are_refused(file, statement):
    write(PROBLEM | dict.fromkeys(["top/secret.py", "library/__init__.py", "library/tool.py"], CANARY))
    write({"top/solutions/right.py": CANARY, "helper.py": "import linked", file: f"{statement}\n{RIGHT}"})
    write({"top/problem.yaml": PROBLEM["top/problem.yaml"].rstrip() + "\n        libraries: [../library]\n"})
    os.symlink("top/solutions/right.py", "linked.py")
    os.symlink("top/solutions", "linked_folder")
    [result] = results("./top", file, "--group", "examples")
    assert (result["verdict"], "CANARY" in str(result)) == ("CE", False)
    assert "the problem" in result["failure"]["message"]
    assert result["failure"]["message"].endswith(("mine.py, line 1)", "helper.py, line 1)"))


def test_a_bundled_solution_and_a_link_out_of_the_folder_are_refused():
    write({"elsewhere.py": CANARY, "work/mine.py": "from dfs import num_clear", "work/other.py": "import out"})
    os.symlink(ROOT / "solutions/deduction/counting.py", "work/dfs.py")
    os.symlink("../elsewhere.py", "work/out.py")
    assert "dfs.py belongs to the problem" in judge("solve", "landmines", "work/mine.py", stdin="--M").stderr
    assert "leads out of the solution's folder" in judge("solve", "landmines", "work/other.py", stdin="--M").stderr


def test_helpers_work_in_a_kit_and_its_code_stays_the_problems():
    assert judge("export", "landmines", "kit").returncode == 0
    write({"kit/helper.py": (ROOT / "solutions/landmines/dfs.py").read_text()})
    write({"kit/landmines.py": "from helper import num_clear", "kit/spy.py": "import rules"})
    os.symlink("code/kit.py", "kit/rules.py")
    assert results("./kit", "kit/landmines.py")[0]["verdict"] == "AC"
    assert "rules.py belongs to the problem" in results("./kit", "kit/spy.py")[0]["failure"]["message"]


def test_a_student_cannot_import_a_classmate(confined):
    write(PROBLEM | {"class/ann.py": RIGHT, "class/bob.py": "import ann\ndef top(values): return ann.top(values)"})
    assert scores(as_json("grade", "top", "class", "--out", "out")) == {"ann": ("AC", 100), "bob": ("CE", 0)}
