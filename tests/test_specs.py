"""Reading specs: what is accepted, and how the rest is refused."""

import json
import subprocess
import sys

import jsonschema
import pytest
import yaml

from judge import InputError
from judge.judging.problem_checks import check_problem
from tests.conftest import ROOT, judge, new_context, write

SPEC = """\
judge: 1
name: grids
signature: {function: num_clear, arguments: {layout: "list[str]"}, returns: int}
limits: {time: 500ms, memory: 64MB}
groups:
  listed:
    points: 10
    cases:
      - answer: 3
        layout:
          - "-M-"
          - "-M-"
          - "--M"
  made:
    generate: [{with: sparse, cells: 100, count: 2}]
solutions: {good: reference}
"""
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)


def load(text):
    code = {path.name: path.read_bytes() for path in (ROOT / "problems/landmines").glob("*.py")}
    write({"problem.yaml": text, "solutions/good.py": (ROOT / "solutions/landmines/dfs.py").read_bytes(), **code}, "p")
    with new_context() as context:
        problem = context.load("p")
        check_problem(context, problem)
    return problem


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("limits:", "limts:", 4, "unknown key 'limts'. Did you mean 'limits'?"),
        ("points: 10", "pionts: 10", 7, "Did you mean 'points'?"),
        ("answer: 3", "anwser: 3", 9, "Did you mean 'answer'?"),
        ("time: 500ms", "time:500ms", 4, "Put a space after the colon"),
        ("  made:", "  listed:", 14, "duplicate key 'listed', first used on line 6"),
        ("points: 10", "points: ten", 7, "points must be a number, not 'ten'"),
        ("points: 10", "points: -1", 7, "at least 0"),
        ("points: 10", "scoring: any", 7, "Choose from: all, each"),
        ("answer: 3", "answer: 3.5", 9, "answer must be a whole number"),
        ("answer: 3", "answer: true", 9, "answer must be a whole number"),
        ("name: grids\n", "", 1, "lacks the key 'name'"),
        ("name: grids", "name: ../x", 2, "cannot be a name"),
        ("judge: 1", "judge: 2", 1, "upgrade"),
        ("500ms", "soon", 4, "like 1s or 500ms"),
        ("64MB", "0", 4, "like 256MB"),
        ("solutions:", "languages: {pyton: {time: 2}}\nsolutions:", 16, "Did you mean 'python'?"),
        ("list[str]", "list[string]", 3, "unknown type 'string'"),
        ('"list[str]"', "list[str]", 3, "quote any text"),
        ("function: num_clear", "function: num-clear", 3, "not a Python name"),
        ('"--M"', '"--"', 13, "row 2 has length 2, but row 0 has length 3. Make every row"),
        ('"--M"', '"-*M"', 13, "row 2 has '*' in column 1"),
        ('"--M"', "#-M", 13, "starts with #"),
        ('layout:\n          - "-M-"', 'layout:\n          - "MM-"', 11, "mine at (0,0)"),
        ('"--M"', "-" * 49_995, 10, "50,001 cells"),
        ("with: sparse", "with: sprase", 15, "Did you mean 'sparse'?"),
        ("cells: 100", "cels: 100", 15, "Did you mean 'cells'?"),
        ("cells: 100", "cells: many", 15, "cells must be of type int"),
        ("cells: 100, ", "", 15, "needs the parameter 'cells'"),
        ("count: 2", "count: 1000000000", 15, "more than 100,000 cases"),
        ("count: 2", "count: 0", 15, "at least 1"),
        ("{good: reference}", "{goood: reference}", 16, "Did you mean 'good'?"),
        ("{good: reference}", "{good: refrence}", 16, "Did you mean 'reference'?"),
        ("{good: reference}", "{good: {expect: {mad: WA}, reference: true}}", 16, "Did you mean 'made'?"),
        ("{good: reference}", "{good: AC}", 15, "there is no reference"),
        ("solutions:", "checker: flaot\nsolutions:", 16, "Did you mean 'float'?"),
        ("solutions:", "checker: {with: float, tolerence: 1}\nsolutions:", 16, "Did you mean 'tolerance'?"),
        ("    points: 10", "\tpoints: 10", 7, "not tabs"),
        ("  made:", "---\n  made:", 14, "second document"),
        ("name: grids", "name: !!python/object/apply:os.getcwd []", 2, "tags"),
        ("name: grids", "name: &a [*a]", 2, "no finished anchor"),
        ("name: grids", "name: " + "[" * 100, 2, "nested more than"),
        ("name: grids", "name: gr\x07ids", 2, "not allowed"),
        ("name: grids\n", BOMB, 8, "aliases expanded"),
        (SPEC, "# nothing\n", 1, "empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_spec_is_refused_with_its_line(old, new, line, words):
    assert old in SPEC
    with pytest.raises(InputError) as refusal:
        load(SPEC.replace(old, new))
    assert str(refusal.value).startswith(f"p/problem.yaml:{line}: ")
    assert words in str(refusal.value)


@pytest.mark.parametrize(("old", "new", "line"), [("limits:", "limts:", 4), ("cells: 100", "cells: 50001", 15)])
def test_the_command_prints_one_line_and_exits_2(old, new, line):
    load(SPEC)
    write({"p/problem.yaml": SPEC.replace(old, new)})
    done = judge("run", "p")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith(f"judge: p/problem.yaml:{line}: ")


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + SPEC.replace("\n", "\r\n").encode(),
        SPEC.encode("utf-16"),
        SPEC.replace("  ", "\xa0 ").replace(": ", ":\xa0"),
        ("# café\n" + SPEC).encode("cp1252"),
        "---\n" + SPEC.replace("\n", "  \n\n") + "...\n",
        SPEC.replace("limits", "Limits").replace("64MB", "64 mb").replace("500ms", "0.5").replace("ref", "Ref"),
        SPEC.replace('"-M-"', "&row -M-", 1).replace('"-M-"', "*row").replace('"--M"', "--M"),
    ],
    ids=range(7),
)
def test_a_spec_as_people_save_it_means_the_same(saved):
    def meaning(problem):
        return problem.digest, [(c.arguments, c.answer, c.seed) for g in problem.groups for c in g.cases]

    assert meaning(load(saved)) == meaning(load(SPEC))


def test_text_stays_text():
    rows = ["no", "010", "---", "-", "1e3", "null", "~"]
    head = 'judge: 1\nname: t\nsignature: {function: f, arguments: {rows: "list[str]"}, returns: int}\n'
    case = "groups:\n g:\n  cases:\n  - answer: 010\n    rows:\n" + "".join(f"    - {row}\n" for row in rows)
    write({"t/problem.yaml": head + case})
    [loaded] = new_context().load("t").groups[0].cases
    assert (loaded.arguments, loaded.answer) == ({"rows": rows}, 10)


def test_the_published_schema_is_current_and_agrees_with_the_loader():
    printed = subprocess.check_output([sys.executable, "-m", "judge.specs.schema"], text=True)
    assert (ROOT / "docs/problem.schema.json").read_text() == printed
    schema = json.loads(printed)
    for path in [*ROOT.glob("problems/*/problem.yaml"), *ROOT.glob("examples/**/problem.yaml")]:
        jsonschema.validate(yaml.safe_load(path.read_text()), schema)
    for old, new in ("limits:", "limts:"), ("points: 10", "points: ten"), ("with: ", "using: "):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(yaml.safe_load(SPEC.replace(old, new)), schema)


def test_a_name_that_the_locale_cannot_spell():
    write({"p/problem.yaml": "judge: 1\nname: Naë\ngroups: {a: {cases: [{input: '1', answer: '1'}]}}"})
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = judge("show", "./p", env=ascii_locale, cwd=".")
    assert (done.returncode, done.stdout.split()[0]) == (0, "Naë")
