import csv
import os
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from tests.classes import CLASS, EXPECTED, NAMES, PROBLEM, RIGHT, download, scores, write_class, zipped
from tests.conftest import JUDGE, ROOT, as_json, judge, write

pytestmark = pytest.mark.usefixtures("confined")
GROUPS = "examples", "secret", "large"
GRADE = "grade", "top", "class.zip", "--out", "out"


def grade(students, *more, assignment=None):
    write(PROBLEM | {f"class/{name}": text for name, text in students.items()})
    write({"hw.yaml": assignment} if assignment else {})
    return as_json("grade", "hw.yaml" if assignment else "top", "class", "--out", "out", *more)


def feedback(name):
    return Path(f"out/feedback/{name}.txt").read_text()


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("layout", NAMES)
def test_a_class_gets_its_known_scores(layout, cache):
    write_class(layout)
    # The layouts share one result store, so that only the first judges the slow solutions.
    out = cache / "layouts"
    done = as_json("grade", "top", "class.zip", "--out", out)
    assert (done["status"], done["layout"], scores(done)) == (0, layout.partition("-")[0], EXPECTED)
    assert {student["name"] for student in done["students"] if student["review"]} == {"empty", "essay"}
    assert {row["name"]: float(row["score"]) for row in rows(out / "grades.csv")} == {
        name: score for name, (_, score) in EXPECTED.items()
    }
    assert set(download(layout)) <= {row["file"] for row in rows(out / "files.csv")}
    taken_back = zipfile.ZipFile(out / "feedback.zip").namelist()
    assert len(taken_back) == len(CLASS)
    if layout.startswith(("canvas", "moodle")):
        assert NAMES[layout].format(name="right", number=101, file="feedback.txt") in taken_back


def test_the_same_scores_after_a_kill_and_on_a_loaded_machine():
    write_class()
    load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())]
    try:
        with subprocess.Popen([JUDGE, *GRADE], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
            log = Path("out/results.sqlite-wal")
            while first.poll() is None and not (log.exists() and b'"AC"' in log.read_bytes()):
                time.sleep(0.01)
            first.kill()
        resumed = as_json(*GRADE)
    finally:
        for process in load:
            process.kill()
            process.wait()
    assert (first.returncode, scores(resumed)) == (-signal.SIGKILL, EXPECTED)
    store = sqlite3.connect("out/results.sqlite")
    [(kept,)] = store.execute("SELECT count(*) FROM results WHERE json_extract(result, '$.group') IN (?, ?, ?)", GROUPS)
    store.close()
    assert 0 < resumed["cases_judged"] < kept


def test_a_rerun_judges_only_what_changed():
    assert grade({"a.py": RIGHT})["cases_judged"] == 4
    assert grade({})["cases_judged"] == 0
    assert grade({"b.py": RIGHT + "# late"})["cases_judged"] == 4
    spec = Path("top/problem.yaml")
    spec.write_text(spec.read_text().replace("answer: 987654", "answer: 2").replace("points: 20", "points: 10"))
    Path("class/a.py").unlink()
    done = as_json("grade", "top", "class", "--out", "out")
    assert (done["cases_judged"], scores(done), Path("out/feedback/a.txt").exists()) == (1, {"b": ("WA", 60)}, False)


def test_the_seed_is_private_and_stays():
    def seed(out):
        judge("grade", "top", "class", "--out", out)
        with sqlite3.connect(f"{out}/results.sqlite") as store:
            found = store.execute("SELECT value FROM settings WHERE name = 'seed'").fetchone()[0]
        store.close()
        return found

    write(PROBLEM | {"class/a.py": RIGHT})
    assert seed("one") == seed("one") != seed("two")


def test_feedback_gives_no_hidden_case_away():
    leak = "def top(values):\n    print(values)\n    assert len(values) == 3, values\n    return max(values)"
    done = grade({"leak.py": leak, "last.py": CLASS["wrong"][1], "only.py": "def top(v): return max(v) % 987654"})
    assert scores(done) == {"leak": ("RTE", 20), "last": ("WA", 20), "only": ("WA", 70)}
    assert not any("987654" in path.read_text() for path in Path("out/feedback").iterdir())
    assert "AssertionError: [1]" in feedback("leak")
    assert "call:     top([2, 1])\n  expected: 2\n  actual:   1" in feedback("last")
    assert "only on hidden cases" in feedback("only")


def test_a_time_near_the_limit_is_measured_again_and_flagged():
    near = "import time\ndef top(v):\n    while len(v) == 2 and time.process_time() < 0.45: pass\n    return max(v)"
    done = grade({"near.py": near})
    [student] = done["students"]
    assert (student["verdict"], student["score"], done["cases_judged"]) == ("TLE", 70, 5)
    assert student["review"][0].startswith("near the time limit")
    assert grade({})["cases_judged"] == 0


def test_a_slow_first_measurement_costs_nothing():
    grade({"a.py": RIGHT})
    with sqlite3.connect("out/results.sqlite") as store:
        store.execute("UPDATE results SET result = json_set(json_remove(result, '$.checksum'), '$.cpu_ms', 500.0)")
    store.close()
    done = grade({})
    [student] = done["students"]
    assert (student["verdict"], student["score"], student["review"], done["warnings"]) == ("AC", 100, [], [])


def test_je_is_never_a_zero_and_is_judged_again():
    write(PROBLEM | {"class/a.py": RIGHT, "class/b.c": "int main() {}", "book.csv": "id,top\na,\nb,7\n"})
    words = "grade", "top", "class", "--out", "out", "--gradebook", "book.csv"
    done = as_json(*words, env={"PATH": "/nowhere"})
    assert (done["status"], scores(done)) == (3, {"a": ("AC", 100), "b": ("JE", None)})
    assert (rows("out/grades.csv")[1]["score"], Path("out/gradebook.csv").read_text()) == ("", "id,top\na,100\nb,7\n")
    assert scores(as_json(*words))["b"] == ("WA", 0)


def test_one_student_cannot_read_anothers_files():
    spy = f"""
        import glob
        def top(values):
            for path in [{os.path.abspath("class/a.py")!r}, *glob.glob("/tmp/judge-*/solution/a.py")]:
                try: exec(open(path).read(), scope := {{}})
                except OSError: continue
                return scope["top"](values)
            return 0
    """
    assert scores(grade({"a.py": RIGHT, "spy.py": spy})) == {"a": ("AC", 100), "spy": ("WA", 0)}


def test_it_refuses_without_confinement(monkeypatch):
    write(PROBLEM | {"class/a.py": RIGHT})
    monkeypatch.setenv("JUDGE_WITHOUT", "landlock")
    done = judge("grade", "top", "class", "--out", "out")
    assert (done.returncode, "--unconfined" in done.stderr, Path("out").exists()) == (2, True, False)
    assert scores(grade({}, "--unconfined")) == {"a": ("AC", 100)}


def test_an_assignment_with_two_problems():
    assignment = """
        assignment: 1
        problems: {./top: 10, add: {points: 30, file: sum}}
        languages: [Python]
        late: {per_day: 10%, most: 25%, due: 2026-10-02 23:59, timestamps: times.csv, extensions: {c: 2 days}}
        overrides: {d: {problems: {add: 15}, reason: half}, e: 33, nobody: 1}
    """
    adding = "print(sum(map(int, open(0).read().split())))"
    write({"add/1.in": "1 2", "add/1.ans": "3"})
    write({"times.csv": "id,submitted\na,2026-10-02 23:59:58\nb,2026-10-09 00:00\nc,2026-10-05 01:00\nd,2026-10-01\n"})
    files = {f"{name}/{file}": text for name in "abc" for file, text in (("x.py", RIGHT), ("Sum.py", adding))}
    done = grade(files | {"d/x.py": RIGHT, "d/y.py": adding, "e/sum.c": "int main() {}"}, assignment=assignment)
    found = {each["id"]: (each["score"], each["max_score"], each["late"]) for each in done["students"]}
    assert found == {
        "a": (40, 40, False),
        "b": (30, 40, True),
        "c": (36, 40, True),
        "d": (25, 40, False),
        "e": (33, 40, False),
    }
    assert "7 days at 10%, at most 25%" in feedback("b")
    assert "nothing says which problem y.py is for; put sum in the file's name" in feedback("d")
    assert "sum.c is in c; allowed: python" in feedback("e")


def test_names_stay_text_and_namesakes_stay_apart():
    names = "=cmd|x_1_assignsubmission_file", "Same Name_2_assignsubmission_file", "Same Name_3_assignsubmission_file"
    done = grade({f"{name}/a.py": RIGHT for name in (*names, "\x1b[2J_4_assignsubmission_file")})
    assert [row["name"] for row in rows("out/grades.csv")] == ["\\x1b[2J", "'=cmd|x", "Same Name", "Same Name"]
    assert len({student["feedback"] for student in done["students"]}) == 4
    assert "\x1b" not in judge("grade", "top", "class", "--out", "out").stdout


def test_the_example_class_with_a_copy_of_a_bundled_solution():
    example = ROOT / "examples/class"
    files = {path.name: path.read_bytes() for path in (example / "submissions").iterdir()}
    copied = (ROOT / "solutions/landmines/flood.py").read_text().replace("unvisited", "left").split('"""')[2]
    write({"class.zip": zipped(files | {"istudent_109_5009_a.py": copied})})
    words = "--gradebook", example / "gradebook.csv", "--similarity", "--seed", 1
    done = as_json("grade", example / "homework.yaml", "class.zip", "--out", "out", *words)
    assert [student["score"] for student in done["students"]] == [50, 45, 0, 0, 0, 5, 45, 0, 0]
    assert done["students"][-1]["review"] == ["the same code as your solution flood, solutions/landmines/flood.py"]
    assert {tuple(pair["names"]) for pair in done["similar"]} == {("astudent", "bstudent"), ("istudent", "flood")}
    assert done["clusters"][0]["students"] == ["103", "104", "109"]
    assert done["gradebook"]["written"] == 9


def test_the_starter_is_no_evidence_of_copying():
    common = "".join(f"def helper{n}(a, b):\n    return [x * {n} for x in range(a) if x % b > {n}]\n" for n in range(9))
    students = {"a.py": common + RIGHT, "b.py": common + "def top(v): return max(v)"}
    assert len(grade(students, "--similarity")["similar"]) == 1
    write({"top/starters/s.py": common})
    assert grade(students, "--similarity")["similar"] == []


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"class.zip": b"PK\3\4 cut short"}, "class.zip: is not a folder or a zip file"),
        ({"class.zip": zipped({})}, "class.zip: holds no submissions"),
        ({"out": "a file"}, "out: cannot be made a folder"),
        ({"out/results.sqlite": "not a database" * 20}, "results.sqlite: cannot be used"),
    ],
    ids=range(4),
)
def test_bad_input(files, message):
    write(PROBLEM | {"class.zip": zipped({"a.py": RIGHT})} | files)
    done = judge(*GRADE)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_a_store_of_a_later_format_is_refused_and_kept():
    grade({"a.py": RIGHT})
    store = sqlite3.connect("out/results.sqlite")
    store.execute("PRAGMA user_version = 3")
    store.close()
    before = Path("out/results.sqlite").read_bytes()
    done = judge("grade", "top", "class", "--out", "out")
    assert (done.returncode, "has format 3" in done.stderr) == (2, True)
    assert Path("out/results.sqlite").read_bytes() == before


def test_what_might_be_a_wrong_grade_is_brought_to_notice():
    files = {"section/a/x.py": RIGHT, "section/b/x.py": RIGHT, "two/x.py": CLASS["wrong"][1], "two/y.py": "input()"}
    files |= {"clash.zip": zipped({"x.py": "import h\n" + RIGHT, "x.py/h.py": ""})}
    write(PROBLEM)
    write({"p/problem.yaml": Path("top/problem.yaml").read_text().replace("answer: 3", "answer: 4")})
    for name in "problem.py", "solutions":
        Path("p", name).symlink_to(Path("top", name).absolute())
    done = grade(files, assignment="assignment: 1\nproblems: [./p]\nlate: {flat: 1}\noverrides: {clash: 850}")
    assert [(each["verdict"], each["review"][:1] and each["review"][0][:28]) for each in done["students"]] == [
        *[("CE", []), ("WA", "this may be the work of seve"), ("WA", "x.py was judged, and not y.p")]
    ]
    told = "only Canvas marks", "top's examples/1 right?", "more than the possible"
    assert all(words in warning for words, warning in zip(told, done["warnings"], strict=True))


def test_a_project_with_a_folder_of_headers():
    files = {"src/main.c": '#include "u.h"\nint main() { show(); }', "include/u.h": "void show();"}
    files |= {"src/u.c": '#include <stdio.h>\nvoid show() { puts("3"); }', "tests/test_u.c": "#include <missing.h>"}
    assert scores(grade({f"a/{name}": text for name, text in files.items()})) == {"a": ("WA", 20)}
