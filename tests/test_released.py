"""What an earlier release stored opens whole, and what it printed as JSON is still printed."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from judge.grading.result_store import open_store
from tests.conftest import ROOT, as_json, judge, results

MEASURED = {"cpu_ms", "wall_ms", "memory_kb", "confinement", "cases_judged"}
# These are for people to read, and may be worded better.
WORDED = {"message", "hint", "arguments", "symptom", "notes"}


@pytest.fixture(autouse=True)
def files_of_the_first_release():
    shutil.copytree(ROOT / "tests/released/0.1.0", ".", dirs_exist_ok=True)


def printed(name):
    return json.loads(Path(f"printed/{name}.json").read_text())


def assert_still_holds(old, new, path="", may_differ=MEASURED | WORDED):
    """Fields may have been added."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), path
        for key in old.keys() - may_differ:
            assert_still_holds(old[key], new[key], f"{path}.{key}", may_differ)
    elif isinstance(old, list):
        assert len(old) == len(new), path
        for index, (old_item, new_item) in enumerate(zip(old, new, strict=True)):
            assert_still_holds(old_item, new_item, f"{path}[{index}]", may_differ)
    else:
        assert old == new, path


def rows(query):
    with contextlib.closing(sqlite3.connect("graded/results.sqlite")) as connection:
        return connection.execute(query).fetchall()


@pytest.mark.parametrize("problem", ["gaps", "mean", "guess"])
def test_a_spec_gives_the_same_cases_and_verdicts(problem):
    report = as_json("run", f"./{problem}")
    assert report["status"] == 0
    assert_still_holds(printed(f"run-{problem}"), report)


def test_stress_finds_the_same_case_and_the_saved_one_is_read():
    [result] = results("./gaps", "forgets_to_sort", "--case", "failures/gaps/f4a8ae8e.in")
    assert (result["verdict"], result["failure"]["expected"], result["failure"]["actual"]) == ("WA", "1", "-1")
    assert_still_holds(printed("stress"), as_json("stress", "./gaps", "forgets_to_sort"), may_differ=MEASURED)


def test_every_result_in_the_store_is_read():
    runs = [run for (run,) in rows("SELECT DISTINCT run FROM results")]
    [(stored,)] = rows("SELECT count(*) FROM results")
    with open_store(Path("graded")) as store:
        assert sum(len(store.recall(run)) for run in runs) == stored > 30
        assert store.damaged_results == 0


def test_an_assignment_and_its_store_give_the_same_grades(confined):
    seed = rows("SELECT value FROM settings WHERE name = 'seed'")
    grades = rows("SELECT * FROM grades")
    table = Path("graded/grades.csv").read_bytes()
    report = as_json("grade", "homework.yaml", "submissions", "--out", "graded")
    assert_still_holds(printed("grade"), report)
    assert rows("SELECT value FROM settings WHERE name = 'seed'") == seed
    assert rows("SELECT * FROM grades") == grades
    assert Path("graded/grades.csv").read_bytes() == table


@pytest.mark.parametrize(("game", "flags"), [("halving-2", ["--problem", "./guess"]), ("safest-1", [])])
def test_a_saved_game_is_shown_the_same(game, flags):
    replayed = judge("replay", f"games/{game}.json", *flags)
    assert (replayed.stdout, replayed.stderr) == (Path(f"printed/{game}.txt").read_text(), "")


def test_a_saved_game_is_played_again_on_the_same_board():
    [result] = results("minesweeper", "safest", "--case", "games/safest-1.json")
    assert (result["verdict"], result["score"]) == ("AC", 1)
    judge("arena", "safest", "--board", "beginner", "--game", 1, "--save", "again")
    old = json.loads(Path("games/safest-1.json").read_text())
    assert_still_holds(old, json.loads(Path("again/safest-1.json").read_text()), may_differ=set())
