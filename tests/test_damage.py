"""Damaged caches and stores, full scratch folders, and files that are not the judge's to replace."""

import contextlib
import os
import shutil
import sqlite3
from pathlib import Path

import pytest

from tests.classes import PROBLEM, RIGHT
from tests.conftest import as_json, judge, results, run_case, write

GRADE = "grade", "top", "class", "--out", "out"
LONG = {
    "p/problem.yaml": """
        judge: 1
        name: p
        libraries: [lib]
        groups: {g: {cases: [{input_file: big.in}], generate: [{with: make}]}}
        solutions: {ref: reference}
    """,
    "p/problem.py": "import judge, lib\n@judge.hookimpl\ndef judge_generators(): return {'make': lib.make}",
    "p/lib/__init__.py": "def make(random): return {'input': '9'}",
    "p/big.in": "9" + " " * 9000,
    "p/solutions/ref.py": "print(*range(int(input()) * 25_000))",
}


def as_a_folder(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"9", b"8")),
        Path.unlink,
        as_a_folder,
    ],
    ids=["emptied", "cut", "altered", "removed", "a folder"],
)
@pytest.mark.parametrize("pattern", ["*", "*.py", "*.pyc", "files/*"])
def test_every_cache_entry_heals(monkeypatch, tmp_path, damage, pattern):
    monkeypatch.setenv("JUDGE_CACHE", str(tmp_path / "cache"))
    write(LONG | {"a.py": "print(*range(225_000))"})
    assert results("p", "a.py")[0]["verdict"] == "AC"
    entries = [path for path in Path("cache").rglob(pattern) if path.is_file()]
    assert entries
    for path in entries:
        damage(path)
    assert results("p", "a.py")[0]["verdict"] == "AC"


@pytest.fixture
def graded(confined):
    write(PROBLEM | {"class/a.py": RIGHT})
    assert judge(*GRADE, "--seed", 7).returncode == 0
    return Path("out/results.sqlite")


@pytest.mark.parametrize("lost", [1, 1000, 4096])
def test_a_cut_store_is_named_and_left_alone(graded, lost):
    cut = graded.read_bytes()[:-lost]
    graded.write_bytes(cut)
    done = judge(*GRADE)
    assert (done.returncode, "out/results.sqlite: " in done.stderr, graded.read_bytes()) == (2, True, cut)


@pytest.mark.parametrize("damaged", ["substr(result, 9)", """replace(result, '"score":1.0', '"score":0.0')"""])
def test_a_damaged_result_is_judged_again(graded, damaged):
    with contextlib.closing(sqlite3.connect(graded)) as store, store:
        store.execute(f"UPDATE results SET result = {damaged} WHERE result LIKE '%secret/1%'")
    done = as_json(*GRADE)
    assert (done["cases_judged"], done["students"][0]["score"]) == (1, 100)
    assert done["warnings"] == ["out/results.sqlite had damaged results, which were judged again"]


def with_another_seed(path):
    with contextlib.closing(sqlite3.connect(path)) as store, store:
        store.execute("UPDATE settings SET value = '6' WHERE name = 'seed'")


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b""), Path.unlink, with_another_seed], ids=range(3))
def test_a_lost_seed_is_named(graded, damage):
    assert as_json(*GRADE)["warnings"] == []
    damage(graded)
    [warning] = as_json(*GRADE)["warnings"]
    assert "its seed was lost; a new one was drawn, so grades may change" in warning


def test_the_class_page_says_that_it_is_for_staff(graded):
    assert "For staff only: this page shows hidden cases" in Path("out/index.html").read_text()


def writing(statement):
    return f"import os, tempfile, time\ndef add(a, b):\n    {statement}\n    return 9"


@pytest.mark.parametrize(
    "statement",
    [
        "for n in range(70): open(f'{n}', 'wb').write(bytes(2**20))",
        "for n in range(10_001): open(f'{n}', 'w')",
        "os.makedirs('a/b'); [open(f'a/b/{n}', 'wb').write(bytes(2**20)) for n in range(400)]; time.sleep(9)",
        "[open(f'{n}', 'wb').write(bytes(2**20)) for n in range(40)];"
        " held = [tempfile.TemporaryFile() for _ in range(40)];"
        " [file.write(bytes(2**20)) for file in held]; time.sleep(9)",
    ],
    ids=["bytes", "files", "in a folder", "without a name"],
)
def test_a_full_scratch_folder_is_ole(statement):
    result = run_case(writing(statement))
    assert (result.verdict, result.message) == (
        "OLE",
        "its working folder held more than 64 MB, or 10,000 files and folders",
    )


def test_a_scratch_folder_may_be_filled_to_its_cap():
    assert run_case(writing("for n in range(64): open(f'{n}', 'wb').write(bytes(2**20))")).verdict == "AC"


def test_a_solution_is_given_no_path_to_the_problem(confined, cache, tmp_path):
    source = """
        import contextlib, os, sys
        def add(a, b):
            known = [os.getcwd(), __file__, *sys.argv, *sys.orig_argv, *sys.path, *os.environ.values()]
            for link in [f"/proc/self/fd/{n}" for n in range(64)] + [f"/proc/PID/{name}" for name in ("cwd", "exe")]:
                with contextlib.suppress(OSError):
                    known.append(os.readlink(link))
            print(*known)
            return os.path.exists("/proc/PID/cwd/problem/problem.yaml") + sum("PLACE" in each for each in known)
    """
    result = run_case(source.replace("PID", str(os.getpid())).replace("PLACE", tmp_path.parent.name))
    assert (result.message, "/scratch" in result.details.printed) == ("expected 9, got 0", True)


@pytest.mark.parametrize(
    ("flag", "content"),
    [("--html", "<!doctype html><p>My site</p>"), ("--html", "<svg/>"), ("--junit", "<?xml version='1.0'?><project/>")],
)
def test_a_report_replaces_only_its_own_kind(flag, content):
    write(PROBLEM | {"theirs": content})
    assert (judge("run", "top", flag, "theirs").returncode, Path("theirs").read_text()) == (2, content)
    assert [judge("run", "top", flag, "ours").returncode for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["index.html", "grades.csv", "gradebook.csv", "feedback.zip", "feedback/a.txt"])
def test_grade_replaces_only_its_own_files(graded, name):
    shutil.rmtree("out")
    write({f"out/{name}": "the instructor's own", "book.csv": "id,top\na,\n"})
    done = judge(*GRADE, "--gradebook", "book.csv")
    assert (done.returncode, f"out/{name}: might be replaced" in done.stderr, len(os.listdir("out"))) == (2, True, 1)
