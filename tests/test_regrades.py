"""A regrade says who changed and why, and earlier runs are kept."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

import judge as api
from tests.conftest import ROOT, as_json, judge, write
from tests.terms import HALF_RIGHT, RIGHT, TWICE, canvas_files, column_in, grade, refusal, scores_by_id, set_up

pytestmark = pytest.mark.usefixtures("confined")


def rows(query, folder="out"):
    with contextlib.closing(sqlite3.connect(f"{folder}/results.sqlite")) as connection:
        return connection.execute(query).fetchall()


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def changes(report):
    return {change["id"]: (change["before"], change["after"], *change["why"]) for change in report["changes"]}


def test_a_term_with_the_example_class():
    shutil.copytree(ROOT / "examples/class", ".", dirs_exist_ok=True)
    for folder in ("problems/landmines", "solutions/landmines"):
        shutil.copytree(ROOT / folder, folder)
    edit("homework.yaml", "  landmines: 50", "  ./problems/landmines: 40")
    edit("homework.yaml", "overrides:", "rubric: {style: 10}\nteams: [[101, 109]]\noverrides:\n  104: {adjust: -2}")
    edit("problems/landmines/problem.yaml", "answer: 12", "answer: 13")
    command = ["grade", "homework.yaml", "submissions", "--out", "hw3", "--gradebook", "gradebook.csv"]

    first = as_json(*command)
    assert first["changes"] == []
    assert any("is the answer to landmines's examples/" in warning for warning in first["warnings"])
    assert {id for id, score in scores_by_id(first).items() if score is not None} == {"107"}

    sheet = Path("homework-marks.csv")
    blank_rows = sheet.read_text(encoding="utf-8-sig").splitlines()
    filled_rows = [row if row.startswith("109") else row.removesuffix(",,") + ",8,Clear" for row in blank_rows[1:]]
    sheet.write_text("\n".join([blank_rows[0], *filled_rows]))
    marked = as_json(*command)
    assert marked["cases_judged"] == 0
    before = scores_by_id(marked)
    assert None not in before.values()
    assert changes(marked)["109"] == (None, before["101"], "style was marked 8")

    edit("problems/landmines/problem.yaml", "answer: 13", "answer: 12")
    regraded = as_json(*command)
    after = scores_by_id(regraded)
    assert (after["101"], after["109"], after["102"], after["107"]) == (48, 48, 43, 45)
    assert {id: change[:2] for id, change in changes(regraded).items()} == {
        id: (before[id], after[id]) for id in after if before[id] != after[id]
    }
    assert "the cases or the points of examples changed" in changes(regraded)["101"][2]
    assert "the cases or the points of examples changed" in Path("hw3/index.html").read_text()
    assert rows("SELECT score FROM run_grades WHERE id = '101' ORDER BY run", "hw3") == [
        (None,),
        (before["101"],),
        (48,),
    ]

    exported = column_in("hw3/gradebook.csv", "Homework 3 (9003)")
    assert [float(cell) for cell in exported] == [round(after[str(id)], 2) for id in range(101, 110)]
    assert judge("totals", "hw3", "--gradebook", "gradebook.csv").returncode == 0
    assert Path("totals/gradebook.csv").read_bytes() == Path("hw3/gradebook.csv").read_bytes()
    assert judge("export", "homework.yaml", "kit", "--no-tiny").returncode == 0
    assert "style, 10 points" in Path("kit/README.md").read_text()


def test_each_cause_is_named():
    set_up(canvas_files(a=HALF_RIGHT, b=HALF_RIGHT, c=RIGHT))
    grade()
    assert grade()["changes"] == []

    shutil.rmtree("class")
    set_up(canvas_files(a=RIGHT, b=HALF_RIGHT, d=RIGHT), "overrides: {102: {adjust: 3}}")
    assert changes(grade()) == {
        "101": (60, 100, "twice went from 60 to 100: other code was judged (WA became AC)"),
        "102": (60, 63, "the adjustment went from 0 to 3"),
        "103": (100, None, "no longer among the submissions"),
        "104": (None, 100, "new in this run"),
    }

    write({"twice/problem.yaml": TWICE.replace("'5000', answer: '10000'", "'5', answer: '10'")})
    done = judge("grade", "hw.yaml", "class", "--out", "out")
    assert (
        "1 score changed since the last run\n  bstudent (102): 63 -> 103; twice went from 60 to 100:"
        " the cases or the points of large changed (WA became AC)\n"
    ) in done.stdout


def test_a_run_that_fails_is_not_compared_with():
    set_up(canvas_files(a=HALF_RIGHT))
    grade()
    set_up(canvas_files(a=RIGHT))
    Path("out/files.csv").unlink()
    Path("out/files.csv").mkdir()
    assert "files.csv: cannot be written" in refusal()
    Path("out/files.csv").rmdir()
    assert changes(grade())["101"][:2] == (60, 100)


def test_the_api_has_the_changes():
    set_up(canvas_files(a=HALF_RIGHT))
    assert not api.grade("hw.yaml", "class", out="out").changes
    set_up(canvas_files(a=RIGHT))
    [change] = api.grade("hw.yaml", "class", out="out").changes
    assert (change.id, change.before, change.after) == ("101", 60, 100)


def test_a_store_of_format_1_becomes_the_first_run():
    shutil.copytree(ROOT / "tests/released/0.1.0", ".", dirs_exist_ok=True)
    assert rows("PRAGMA user_version", "graded") == [(1,)]
    old_grades = rows("SELECT * FROM grades ORDER BY id", "graded")
    old_results = set(rows("SELECT * FROM results", "graded"))
    edit("homework.yaml", "score: 80", "score: 85")
    report = as_json("grade", "homework.yaml", "submissions", "--out", "graded")
    assert {id: change[:2] for id, change in changes(report).items()} == {"104": (80, 85)}
    assert rows("PRAGMA user_version", "graded") == [(2,)]
    assert [row[1:-1] for row in rows("SELECT * FROM run_grades WHERE run = 1 ORDER BY id", "graded")] == old_grades
    assert old_results <= set(rows("SELECT * FROM results", "graded"))


def test_a_damaged_record_of_a_run_costs_no_grade():
    set_up(canvas_files(a=HALF_RIGHT))
    grade()
    with contextlib.closing(sqlite3.connect("out/results.sqlite")) as connection, connection:
        connection.execute("UPDATE run_grades SET details = '{'")
    set_up(canvas_files(a=RIGHT))
    assert changes(grade())["101"][:2] == (60, 100)
