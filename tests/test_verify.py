"""Each check on a problem that is broken for it. The bundled problems are verified beside their other tests."""

import json

import pytest

from judge.workflows.verify.mutations import mutants
from tests.conftest import as_json, judge, results, write

SPEC = """\
judge: 1
name: p
signature: {function: top, arguments: {values: "list[int]"}, returns: int}
limits: {time: 2s}
groups:
  examples: {cases: [{values: [1, 3, 2], answer: 3}]}
  more: {generate: [{with: make, n: 6, count: 4}]}
solutions: {right: reference, also: AC, first: {expect: WA}}
"""
CODE = """\
from judge import hookimpl
def make(random, n):
    return {"values": [random.randint(1, 1000) for _ in range(n)]}
@hookimpl
def judge_generators():
    return {"make": make}
@hookimpl
def judge_validate(arguments):
    assert arguments["values"] and min(arguments["values"]) >= 1
@hookimpl
def judge_checkers():
    return {"lax": lambda arguments, expected, actual: "too high" if actual > expected else None}
"""
SOUND = {
    "p/problem.yaml": SPEC,
    "p/problem.py": CODE,
    "p/solutions/right.py": "def top(values):\n    return max(values)",
    "p/solutions/also.py": "def top(values):\n    return sorted(values)[-1]",
    "p/solutions/first.py": "def top(values):\n    return values[0]",
}
DRAW = "random.randint(1, 1000)"


def burning(seconds):
    return f"import time\ndef top(values):\n    while len(values) == 3 and time.process_time() < {seconds}: pass\n    return max(values)"  # noqa: E501


def statuses(done):
    return {check["name"]: check["status"] for check in done["checks"] if check["status"] != "ok"}


def test_a_sound_problem_passes_every_check():
    write(SOUND)
    done = as_json("verify", "p")
    assert (done["status"], statuses(done), len(done["checks"])) == (0, {}, 8)
    assert 0.1 <= done["suggested_time_limits"]["python"] < 2


@pytest.mark.parametrize(
    ("check", "status", "changes"),
    [
        ("valid", "failed", {"p/problem.py": CODE.replace(DRAW, "0")}),
        ("valid", "failed", {"p/problem.yaml": SPEC.replace("[1, 3, 2]", "[0, 3]")}),
        ("valid", "warning", {"p/problem.py": CODE.replace("@hookimpl\ndef judge_validate", "def unused")}),
        ("repeatable", "failed", {"p/problem.py": CODE.replace(DRAW, "__import__('random').randint(1, 1000)")}),
        ("repeatable", "failed", {"p/problem.py": CODE.replace(DRAW, f"{DRAW} + hash('a') % 10**6")}),
        ("examples", "failed", {"p/problem.yaml": SPEC.replace("answer: 3", "answer: 2")}),
        ("accepted", "failed", {"p/solutions/also.py": "def top(values): return min(values)"}),
        ("known-wrong", "failed", {"p/solutions/first.py": SOUND["p/solutions/right.py"]}),
        ("known-wrong", "failed", {"p/problem.yaml": SPEC.replace("{expect: WA}", "{expect: {more: WA}}")}),
        ("checker", "failed", {"p/problem.yaml": SPEC + "checker: lax"}),
        ("time limit", "failed", {"p/problem.yaml": SPEC.replace("2s", "0.4s"), "p/solutions/also.py": burning(0.22)}),
        (
            "time limit",
            "failed",
            {"p/problem.yaml": SPEC.replace("2s", "0.4s").replace("WA", "TLE"), "p/solutions/first.py": burning(0.45)},
        ),
        ("varied", "warning", {"p/problem.py": CODE.replace("range(n)]", "range(n)] + [5000]")}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_check_can_fail(check, status, changes):
    write(SOUND | changes)
    done = as_json("verify", "p")
    assert (statuses(done).get(check), done["status"]) == (status, int(status == "failed"))


def test_a_checker_that_accepts_empty_text_fails():
    spec = (
        "judge: 1\nname: p\nchecker: prefix\ngroups: {a: {cases: [{input: '1', answer: '1'}]}}\nsolutions: {echo: AC}"
    )
    code = "from judge import hookimpl\n@hookimpl\ndef judge_checkers():\n"
    code += "    return {'prefix': lambda _, e, a: None if e.startswith(a.strip()) else 'no'}"
    write({"p/problem.yaml": spec, "p/problem.py": code, "p/solutions/echo.py": "print(input())"})
    done = judge("verify", "p")
    assert (done.returncode, "a/1: empty output is accepted" in done.stdout) == (1, True)


def test_the_game_is_verified():
    done = as_json("verify", "minesweeper")
    assert (done["status"], statuses(done), len(done["results"])) == (0, {}, 5)


def test_mutation_finds_a_case_worth_adding_and_that_case_kills_the_mutant():
    right = "def top(values):\n    return max(values) if values[1:] else sum(values)"
    write(SOUND | {"p/solutions/right.py": right, "p/problem.py": CODE.replace("range(n)", "range(n if n > 5 else 2)")})
    done = as_json("verify", "p", "--mutate")
    found = {each["after"]: each["case"] for each in done["survivors"]}
    assert (done["status"], found) == (1, {"values[2:]": {"values": [1, 1], "answer": 1}, "values[0:]": None})
    write({"p/problem.yaml": SPEC.replace("answer: 3}", f"answer: 3}}, {json.dumps(found['values[2:]'])}")})
    write({"mutant.py": right.replace("[1:]", "[2:]")})
    assert results("p", "mutant.py")[0]["verdict"] == "WA"


def test_mutants_differ_in_one_place_and_leave_annotations_alone():
    made = mutants("def f(a: list[0], b):\n    assert a < 9\n    return min(a) < b + 1")
    assert {mutant.after for mutant in made} == {
        *("min(a) <= b + 1", "min(a) != b + 1", "max(a)", "b - 1", "b + 2", "b + 0")
    }
