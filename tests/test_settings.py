"""A setting that cannot be honoured gets a warning with its line, and the file still opens."""

import zipfile

import pytest

from tests.conftest import ADD, ROOT, as_json, judge, new_context, write

TEXT = "judge: 1\nname: t\ngroups: {g: {cases: [{input: '1', answer: '1'}]}}\n"
FILES = {"p/solutions/a.py": "print(input())", "p/d.py": "", "p/lib/__init__.py": ""}


@pytest.mark.parametrize(
    ("spec", "key", "line"),
    [
        (TEXT + "limits: {move: 1s}", "move", 4),
        (TEXT + "statement: nowhere.md", "statement", 4),
        (TEXT + "code: lib", "code", 4),
        (TEXT + "size: n", "size", 4),
        (TEXT + "libraries: [lib]", "libraries", 4),
        (TEXT + "languages: {python: {flags: -O}}", "flags", 4),
        (TEXT + "languages: {cpp: {includes: A.cpp}}", "includes", 4),
        (TEXT + "languages:\n  CPP: {time: 1}\n  cpp: {time: 2}", "CPP", 5),
        (ADD + "languages: {python: {driver: d.py}}", "driver", 11),
        (TEXT.replace("answer: '1'", "answer: '1', worth: 5"), "worth", 3),
        (TEXT + "solutions: {a: {expect: WA, required: [TLE]}}", "expect", 4),
        (TEXT + "solutions: {a: {entry: b.py}}", "entry", 4),
        (TEXT + "solutions: {a: {sets_time: true}}", "sets_time", 4),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_key_without_effect(spec, key, line):
    write(FILES | {"p/problem.yaml": spec})
    done = judge("show", "p")
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert done.stderr.startswith(f"judge: p/problem.yaml:{line}: '{key}' has no effect, since ")


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "problems").iterdir()))
def test_the_bundled_problems_get_no_warning(name):
    assert new_context().load(name).warnings == []


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{with: make, count: 2}", "make's own count keeps its default"),
        ("{with: make, odd: no}", "odd as the text 'no'"),
    ],
)
def test_a_parameter_that_does_not_arrive_as_meant(entry, words):
    code = "import judge\n@judge.hookimpl\ndef judge_generators():\n"
    code += "    return {'make': lambda random, count=1, odd=False: {'input': '1'}}"
    spec = f"judge: 1\nname: t\nsolutions: {{a: reference}}\ngroups: {{g: {{generate: [{entry}]}}}}"
    write(FILES | {"p/problem.yaml": spec, "p/problem.py": code})
    done = judge("run", "p")
    assert (done.returncode, words in done.stderr) == (0, True)


@pytest.mark.parametrize("flags", ["--move-limit 1", "--language c"])
def test_a_flag_without_effect(flags):
    write(FILES | {"p/problem.yaml": TEXT})
    done = judge("run", "p", *flags.split())
    assert (done.returncode, done.stderr.startswith(f"judge: {flags.split()[0]} has no effect")) == (0, True)


def graded(settings, spec=TEXT):
    write({"p/problem.yaml": spec, "class/a_LATE_1_90_a.py": "print(input())", "t.csv": "id,time\n1,2026-10-01"})
    write({"hw.yaml": f"assignment: 1\nproblems: {{./p: 100}}\n{settings}"})
    return "grade", "hw.yaml", "class", "--out", "out"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("late: {flat: 5, timezone: UTC}", "hw.yaml:3: 'timezone' has no effect"),
        ("late: {flat: 5, extensions: {1: 2 days}}", "excuses any lateness, not just 2 days"),
        (
            "late: {flat: 5, due: 2026-10-02, timestamps: t.csv, extensions: {1: 2025-10-03}}",
            "ends before the due time",
        ),
        ("overrides: {1: {score: 5, problems: {t: 9}}}", "'problems' has no effect on the total"),
        ("overrides: {7: 100}", "add --gradebook"),
        ("overrides:\n  1:\n    score: #80", "hw.yaml:5: 'score' is empty"),
        ("late: {flat: 5, extensions: {1: no}}", "excuses the LATE mark, even 'no'"),
    ],
    ids=range(7),
)
def test_an_assignments_key_without_effect(confined, settings, words):
    [warning] = as_json(*graded(settings))["warnings"]
    assert words in warning


def test_a_cap_holds_for_a_flat_penalty_too(confined):
    assert as_json(*graded("late: {flat: 30%, most: 10}"))["students"][0]["score"] == 90


@pytest.mark.parametrize(
    ("settings", "spec", "words"),
    [
        ("late: {flat: 5, extensions: {1: 1 day, a: 2 days}}", TEXT, "a second extension"),
        ("", TEXT.replace("{cases", "{points: 0, cases"), "even a right solution would get 0 of 100"),
        ("overrides: {1: {problems: {./p: 10, t: 20}}}", TEXT, "t is given twice"),
    ],
    ids=range(3),
)
def test_what_would_give_a_wrong_grade_is_refused(confined, settings, spec, words):
    done = judge(*graded(settings, spec))
    assert (done.returncode, words in done.stderr) == (2, True)


@pytest.mark.parametrize(("flags", "seconds"), [([], 570), (["--timeout", "2370"], 2370)])
def test_an_autograders_timeout(flags, seconds):
    write({"p/problem.yaml": TEXT})
    assert judge("export", "p", "up", "--gradescope", *flags).returncode == 0
    assert (
        f'timeout "${{AUTOGRADER_SECONDS:-{seconds}}}"'
        in zipfile.ZipFile("up/autograder.zip").read("run_autograder").decode()
    )


def test_a_languages_own_time_holds_beside_a_derived_limit():
    spec = TEXT + "limits: {time: {factor: 1, step: 0.1}}\nlanguages: {python: {time: 5s}}\nsolutions: {a: AC}"
    write(
        FILES | {"p/problem.yaml": spec, "b.py": "import time\nwhile time.process_time() < 0.5: pass\nprint(input())"}
    )
    assert judge("run", "p", "b.py").returncode == 0
