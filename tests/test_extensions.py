"""One broken plugin never takes the others down."""

import json
import os
import shutil

import pytest

from tests.conftest import ROOT, judge, write

HOOK = "from judge import hookimpl\n@hookimpl\n"


def install(entry_points, files):
    """The environment of a judge that sees one more installed package."""
    record = {"x-1.dist-info/METADATA": "Name: x\nVersion: 1\n", "x-1.dist-info/entry_points.txt": entry_points}
    write(record | files, "site")
    return {"PYTHONPATH": os.path.abspath("site")}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import no_such_module", "No module named"),
        ("raise SystemExit(1)", "SystemExit"),
        (HOOK + "def judge_problems(): 1 / 0", "failed in judge_problems: ZeroDivisionError"),
        (HOOK + "def judge_problems(): return 5", "failed in judge_problems: TypeError"),
        (HOOK + "def judge_problem(): return []", "is it judge_problems?"),
        (HOOK + "def judge_problems(surplus): return []", "surplus"),
    ],
    ids=range(6),
)
def test_a_broken_extension_is_named_once_and_passed_over(source, words):
    environment = install("[judge.extensions]\nbad = bad\n", {"bad.py": source})
    done = judge("run", "landmines", "dfs", "--group", "examples", env=environment)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert "the extension 'bad'" in done.stderr and words in done.stderr


def test_a_broken_problem_leaves_the_others_listed():
    source = HOOK + "def judge_problems(): return [__file__ + '/../broken']"
    environment = install("[judge.extensions]\nmore = more\n", {"more.py": source, "broken/problem.yaml": "judge: ["})
    done = judge("list", env=environment)
    assert "landmines" in done.stdout
    assert "broken is left out: site/broken/problem.yaml:1" in done.stderr


def test_installed_solutions_are_never_imported_by_the_judge():
    points = "[judge.solutions]\nlandmines.one = pack.inner:answer\nlandmines.gone = nowhere\nlandmines.bad = bad\n"
    only_in_a_child = "import sys\nassert 'judge.cli' not in sys.modules\n"
    files = {"pack/__init__.py": only_in_a_child, "pack/inner.py": "def answer(grid): return 1", "bad.py": "def ("}
    done = judge("run", "landmines", "bad", "one", "--case", "examples/1", "--json", env=install(points, files))
    assert [result["verdict"] for result in json.loads(done.stdout)["results"]] == ["CE", "AC"]
    assert done.stderr == "judge: the solution 'landmines.gone' is left out: nowhere cannot be found\n"


def test_a_language_is_a_few_lines():
    if not shutil.which("perl"):
        pytest.skip("perl is not installed")
    documented = (ROOT / "docs/languages.md").read_text().split("```python\n")[1].split("```")[0]
    environment = install("[judge.extensions]\nperl = more\n", {"more.py": f"from judge import *\n{documented}"})
    write({"one.pl": "print 1;"})
    assert judge("run", "landmines", "one.pl", "--case", "examples/1", env=environment).returncode == 0
