"""A problem's own code: generation, caching, scoring, and JE when it fails."""

import json
import subprocess
from pathlib import Path

import pytest

from judge import Random
from tests.conftest import JUDGE, judge, new_context, results, write

SPEC = """\
judge: 1
name: halves
signature: {function: split, arguments: {n: int}, returns: "list[int]"}
checker: sums
groups:
  strict: {points: 30, generate: [{with: upto, most: 1000, count: 12}]}
  lenient: {points: 60, scoring: each, cases: [{n: 1}, {n: 2}, {n: 3}]}
solutions: {good: reference}
"""
CODE = """\
import os
from judge import hookimpl

def upto(random, most):
    with open(os.environ.get("TALLY", os.devnull), "a") as tally:
        tally.write(".")
    print("a setter's debugging print")
    return {"n": random.randint(1, most)}

def sums(arguments, expected, actual):
    return None if sum(actual) == arguments["n"] else "the parts do not add up"

@hookimpl
def judge_generators():
    return {"upto": upto}

@hookimpl
def judge_checkers():
    return {"sums": sums}
"""
GOOD = "def split(n): return [n // 2, n - n // 2]"
CHECK = '    return None if sum(actual) == arguments["n"] else "the parts do not add up"'


@pytest.fixture(autouse=True)
def problem(in_empty_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE", str(tmp_path / "cache"))
    write({"problem.yaml": SPEC, "problem.py": CODE, "solutions/good.py": GOOD}, "p")
    write({"odd.py": "def split(n): return [n, n % 2]", "other.py": "def split(n): return [0, n]"})


def verdicts(result):
    return [(case["name"], case["verdict"], case["message"]) for case in result["cases"]]


def test_a_custom_checker_accepts_another_right_answer():
    assert [(r["verdict"], r["score"]) for r in results("p", "other.py")] == [("AC", 90)]


def test_scoring_and_skipping_do_not_depend_on_jobs():
    runs = [results("p", "odd.py", "--jobs", jobs)[0] for jobs in (1, 2, 7)]
    assert verdicts(runs[0]) == verdicts(runs[1]) == verdicts(runs[2])
    assert runs[0]["failure"] == runs[1]["failure"] == runs[2]["failure"]
    strict = [case["verdict"] for case in runs[0]["cases"][:12]]
    first = strict.index("WA")
    assert first < 11 and strict == ["AC"] * first + ["WA"] + ["SKIP"] * (11 - first)
    assert [case["verdict"] for case in runs[0]["cases"][12:]] == ["WA", "AC", "WA"]
    assert (runs[0]["score"], runs[0]["max_score"], runs[0]["failure"]["input"]) == (20, 90, "1")


@pytest.mark.parametrize(("expect", "status"), [("{strict: WA, lenient: WA}", 0), ("{strict: WA}", 1), ("TLE", 1)])
def test_listed_solutions_are_held_to_their_expected_verdicts(expect, status):
    write({"p/problem.yaml": SPEC.replace("reference}", f"reference, odd: {{path: ../odd.py, expect: {expect}}}}}")})
    assert judge("run", "p").returncode == status
    assert judge("run", "p", "odd").returncode == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (CHECK, "    return 1 / 0", "the checker 'sums' failed at problem.py:11: ZeroDivisionError"),
        (CHECK, "    return False", "must return None"),
        (CHECK, "    raise SystemExit(0)", "SystemExit"),
        (CHECK, "    while True: pass", "ran for more than 0.5 s at problem.py:11"),
        (CHECK, "    return sum(range(10**13))", "worker died"),
        (CHECK, "    os._exit(0)", "worker died"),
        ('{"n": random', '{"m": random', "the keys n"),
        ("import os", "import os(", "SyntaxError"),
        ("import os", "import os\ndef judge_validate(arguments): pass", "judge_validate lacks @hookimpl"),
        ("def judge_checkers", "def judge_chekers", "is it judge_checkers?"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_problem_is_je_and_has_no_score(old, new, words):
    write({"p/problem.py": CODE.replace(old, new)})
    done = judge("run", "p", "other.py", "--json", "--group", "strict", "-j", 1, env={"JUDGE_HOOK_SECONDS": "0.5"})
    [result] = json.loads(done.stdout)["results"]
    assert (done.returncode, result["verdict"], result["score"]) == (3, "JE", None)
    assert words in result["cases"][0]["message"]


@pytest.mark.parametrize("body", ["return False", "1 / 0"])
def test_a_validator_that_fails_on_a_listed_case_is_not_passed_over(body):
    write({"p/problem.py": f"{CODE}@hookimpl\ndef judge_validate(arguments): {body}"})
    done = judge("run", "p", "--group", "lenient")
    assert (done.returncode, "the validator failed" in done.stderr) == (3, True)


def test_a_validator_cannot_change_a_case():
    write({"p/problem.py": CODE + "@hookimpl\ndef judge_validate(arguments): arguments['n'] = 0"})
    assert [group["verdict"] for group in results("p", "odd.py")[0]["groups"]] == ["WA", "WA"]


def test_a_broken_reference_is_je_until_it_is_mended():
    write({"p/solutions/good.py": "def split(n): return 1 / 0"})
    assert "the reference gets RTE" in results("p", "other.py")[0]["cases"][0]["message"]
    write({"p/solutions/good.py": GOOD})
    assert results("p", "other.py")[0]["verdict"] == "AC"


def test_the_reference_is_not_bound_by_a_lower_time_limit():
    write({"p/solutions/good.py": "import time\nwhile time.process_time() < 0.4: pass\n" + GOOD})
    assert results("p", "other.py", "--time-limit", 0.2, "--case", "lenient/1")[0]["verdict"] == "AC"


def test_cases_are_cached_by_content_and_damage_is_repaired(monkeypatch, tmp_path):
    monkeypatch.setenv("TALLY", str(tmp_path / "tally"))

    def generated(*arguments):
        Path("tally").write_text("")
        assert results("p", *arguments)[0]["verdict"] == "AC"
        return len(Path("tally").read_text())

    assert [generated(), generated(), generated("--seed", 1)] == [12, 0, 12]
    write({"p/problem.py": CODE + "# changed"})
    assert generated() == 12
    for entry in Path("cache").glob("*/??/*"):
        entry.write_bytes(entry.read_bytes()[:-1] + b"?")
    assert generated() == 12


def test_a_changed_reference_changes_the_answers():
    write({"p/problem.yaml": SPEC.replace("checker: sums\n", "")})
    assert results("p", "other.py")[0]["verdict"] == "WA"
    write({"p/solutions/good.py": Path("other.py").read_text()})
    assert results("p", "other.py")[0]["verdict"] == "AC"


def test_parallel_runs_share_a_cold_cache():
    runs = [subprocess.Popen([JUDGE, "run", "p", "other.py"], stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4


def test_an_unusable_cache_costs_only_a_notice():
    done = judge("run", "p", "--group", "lenient", env={"JUDGE_CACHE": "odd.py/cache"})
    assert done.returncode == 0
    assert "nothing is kept" in done.stderr


def test_libraries_follow_the_listed_file_and_not_its_name():
    using = "from kit.parts import split"
    write({"kit/__init__.py": "", "kit/parts.py": GOOD, "p/solutions/good.py": using, "good.py": using})
    write({"p/problem.yaml": SPEC.replace("good: reference", "good: {reference: true, libraries: [../kit]}")})
    assert [r["verdict"] for r in results("p", "good", "p/solutions/good.py", "good.py")] == ["AC", "AC", "CE"]


def test_a_module_that_is_taken_from_a_library_is_imported_before_the_cases():
    using = """
        import os
        from kit import early, taken
        from kit.parts import split

        assert early.importer != os.getpid()
        assert taken == "the attribute, and not the module"
        if __name__ == "__main__":
            from kit import script
    """
    write({"kit/script.py": "raise SystemExit('it is a script')"})
    write({"kit/__init__.py": "taken = 'the attribute, and not the module'", "kit/taken.py": "", "kit/parts.py": GOOD})
    write({"kit/early.py": "import os\nimporter = os.getpid()", "p/solutions/good.py": using})
    write({"p/problem.yaml": SPEC.replace("good: reference", "good: {reference: true, libraries: [../kit]}")})
    assert [result["verdict"] for result in results("p", "good")] == ["AC"]


def test_a_problem_without_python_or_a_signature():
    spec = """
        judge: 1
        name: third
        checker: {with: float, tolerance: 0.01}
        groups: {all: {cases: [{input: 1 3, answer: 0.33}]}}
    """
    write({"t/problem.yaml": spec, "a.py": "a, b = input().split()\nprint(int(a) / int(b))", "b.py": "print('nan')"})
    assert [r["verdict"] for r in results("t", "a.py", "b.py")] == ["AC", "WA"]


def test_adding_an_entry_changes_no_other_case():
    def seeds():
        return [case.seed for case in new_context().load("p").groups[0].cases]

    before = seeds()
    write({"p/problem.yaml": SPEC.replace("generate: [", "generate: [{with: upto, most: 5}, ")})
    assert seeds()[1:] == before
    assert len(set(before)) == 12


def test_the_random_source_is_pinned():
    assert Random(42).random() == 0.6394267984578837  # the Mersenne Twister's well-known first draw
    random = Random(1)
    assert [random.randint(0, 99) for _ in range(5)] == [57, 16, 43, 30, 69]
    assert random.randint(0, 10**30) == 467047556906875339481138117046
    assert random.sample(range(10), 4) == [2, 0, 5, 8]


def test_the_random_source_is_uniform():
    random, counts = Random(0), {}
    for _ in range(6000):
        items = [0, 1, 2]
        random.shuffle(items)
        counts[tuple(items)] = counts.get(tuple(items), 0) + 1
    assert len(counts) == 6
    assert sum((seen - 1000) ** 2 / 1000 for seen in counts.values()) < 20.5  # chi-squared, p = 0.001
