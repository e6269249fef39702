"""Marks that staff give by hand, and `adjust`."""

from pathlib import Path

import pytest

from tests.conftest import judge, write
from tests.terms import (
    CANVAS,
    HALF_RIGHT,
    RIGHT,
    canvas_files,
    column_in,
    feedback_of,
    grade,
    refusal,
    scores_by_id,
    set_up,
    table_in,
)

pytestmark = pytest.mark.usefixtures("confined")
RUBRIC = "rubric: {style: 10, tests: 5}\nmarks: marks.csv\n"


@pytest.fixture(autouse=True)
def two_students(in_empty_folder):
    set_up(canvas_files(a=RIGHT, b=HALF_RIGHT), RUBRIC)
    write({"book.csv": CANVAS})


def test_a_blank_sheet_is_written_once_and_never_replaced():
    report = grade()
    assert (report["status"], scores_by_id(report)) == (0, {"101": None, "102": None})
    assert table_in("marks.csv") == [
        {"id": "101", "name": "astudent", "style": "", "tests": "", "comment": ""},
        {"id": "102", "name": "bstudent", "style": "", "tests": "", "comment": ""},
    ]
    write({"marks.csv": "id,style,tests\n101,1,2\n"} | canvas_files(c=RIGHT))
    grade()
    assert Path("marks.csv").read_text() == "id,style,tests\n101,1,2\n"


def test_a_rubric_alone_gets_a_sheet_named_after_the_assignment():
    set_up({}, "rubric: {style: 10}")
    grade()
    assert [row["id"] for row in table_in("hw-marks.csv")] == ["101", "102"]


def test_a_missing_mark_is_not_a_zero():
    write({"marks.csv": "id,style,tests,comment\n101,0,0,\n102,8,,Good names\n"})
    report = grade("--gradebook", "book.csv")
    assert scores_by_id(report) == {"101": 100, "102": None}
    assert [student["max_score"] for student in report["students"]] == [115, 115]
    assert column_in("out/gradebook.csv", "Homework 1 (7)") == ["100", "", "", ""]
    assert "bstudent is left as it was: no mark for tests" in report["gradebook"]["notes"]
    assert [(row["score"], row["tests"]) for row in table_in("out/grades.csv")] == [("100", "0"), ("", "missing")]
    feedback = feedback_of("bstudent_102")
    assert "There is no score yet, since staff have not marked tests." in feedback
    assert "Good names" in feedback
    assert "Good names" not in feedback_of("astudent_101")


@pytest.mark.parametrize(
    "data",
    [
        'id,style,tests,comment\n101,7.5,5,"Très bien, merci"\n'.encode(),
        "\ufeffID;Style;TESTS;Comment\r\n\r\n101;7,5;5;Très bien, merci\r\n;;;\r\n".encode(),
        "comment\ttests\tstyle\tid\r\nTrès bien, merci\t5.00\t7.5\t101.0\r\n".encode("utf-16"),
        'Marks, week 3\rid,style (10),tests [5],comments\r101,7.5/10,5,"Très bien, merci"\r'.encode("cp1252"),
        "sep=;\nname;style;tests;comment\nastudent; 7,5 ;5;Très bien, merci\n".encode(),
    ],
    ids=range(5),
)
def test_a_sheet_reads_the_same_however_it_was_saved(data):
    write({"marks.csv": data})
    report = grade()
    student = report["students"][0]
    assert (student["score"], student["comment"], report["warnings"]) == (112.5, "Très bien, merci", [])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("101,11,5,", "marks.csv:2: the mark 11 for style is not from 0 to 10"),
        ("101,1,1,\n102,-1,5,", "marks.csv:3: the mark -1 for style is not from 0 to 10"),
        ("101,good,5,", "marks.csv:2: 'good' is not a mark for style"),
        ("101,nan,5,", "marks.csv:2: 'nan' is not a mark for style"),
        ("101,4/5,5,", "marks.csv:2: '4/5' is not a mark for style"),
        ("101,1,1,\n\n999,1,1,", "marks.csv:4: no student fits '999'"),
        ("101,1,1,\n101,2,2,", "marks.csv:3: 101 has marks already, at marks.csv:2"),
        ("101,7,5,5,fine", "marks.csv:2: this row has more cells than the header"),
        (",1,1,", "marks.csv:2: this row names no student"),
    ],
    ids=range(9),
)
def test_a_bad_row_is_named_before_anything_is_judged(rows, message):
    write({"marks.csv": f"id,style,tests,comment\n{rows}\n"})
    assert message in refusal()
    assert not Path("out").exists()


def test_a_column_that_counts_for_nothing_is_reported():
    write({"marks.csv": "id,stlye,tests\n101,5,5\n"})
    assert grade()["warnings"] == [
        "marks.csv:1: there is no column for style; add one",
        "marks.csv:1: the column 'stlye' is not in the rubric, so it counts for nothing",
    ]


def test_one_who_handed_in_nothing_can_be_marked():
    write({"marks.csv": "id,style,tests\n104,3,1\n"})
    report = grade("--gradebook", "book.csv")
    assert scores_by_id(report)["104"] == 4
    assert report["warnings"] == [
        "these have marks but are not in the download, so their problems count as 0: D, Student (104)"
    ]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,style (20)\n101,7", "marks.csv:1: this heading marks style out of 20, and the rubric out of 10"),
        ("id,name,style\n101,B Student,7", "marks.csv:2: 101 is astudent, but this row says B Student"),
    ],
    ids=range(2),
)
def test_a_sheet_that_contradicts_the_class_or_the_rubric(sheet, message):
    write({"marks.csv": sheet})
    assert message in refusal()


def test_an_item_takes_no_other_columns_name_in_the_table():
    set_up({}, "rubric: {score: 10}\nmarks: marks.csv")
    write({"marks.csv": "id,score\n101,7\n"})
    grade()
    first_row = table_in("out/grades.csv")[0]
    assert (first_row["score"], first_row["score (marks)"]) == ("107", "7")


def test_a_name_that_is_a_formula_stays_text_and_its_row_is_read_back():
    set_up({"=1+1/twice.py": RIGHT}, RUBRIC, folder="plain")
    grade(folder="plain")
    assert [row["id"] for row in table_in("marks.csv")] == ["'=1+1"]
    Path("marks.csv").write_bytes(Path("marks.csv").read_bytes().replace(b",,,", b",1,2,\x1b[2Jhi"))
    assert scores_by_id(grade(folder="plain")) == {"=1+1": 103}
    assert "\x1b" not in feedback_of("1_1")


def test_adjust_stays_relative_and_a_final_score_that_is_outlived_is_reported():
    set_up(canvas_files(a=HALF_RIGHT), "overrides:\n  101: {adjust: -5, reason: no comments}\n  102: 70\n")
    first = grade()
    assert (scores_by_id(first), first["warnings"]) == ({"101": 55, "102": 70}, [])
    write(canvas_files(a=RIGHT, b=RIGHT), "class")
    for _ in range(2):
        report = grade()
        assert scores_by_id(report) == {"101": 95, "102": 70}
        [warning] = report["warnings"]
        assert warning.startswith("hw.yaml:6: bstudent (102) still has the final score 70")
        assert "from 60 to 100" in warning
    set_up({}, "overrides: {102: {score: 70, reason: copied}}")
    assert grade()["warnings"] == []


def test_adjust_beside_a_final_score_is_reported():
    set_up({}, "overrides: {101: {score: 5, adjust: 1}}")
    assert grade()["warnings"] == ["hw.yaml:4: 'adjust' has no effect on the total, since 'score' sets that"]


def test_adjust_never_makes_a_score_negative():
    set_up({}, "overrides: {102: {adjust: -500}}")
    assert scores_by_id(grade())["102"] == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("overrides: {101: -5}", "'adjust: -5'"),
        ("rubric: {ID: 5}", "hw.yaml:4: the sheet of marks cannot have a column 'ID'"),
        ("rubric: {style: 5}\nmarks: out/grades.csv", "out/grades.csv: would be overwritten"),
    ],
    ids=range(3),
)
def test_settings_that_are_refused(settings, message):
    set_up({}, settings)
    assert message in refusal()


def test_the_terminal_shows_what_is_missing():
    write({"marks.csv": "id,style,tests\n101,9,4\n"})
    lines = judge("grade", "hw.yaml", "class", "--out", "out").stdout.splitlines()
    assert lines[4].split() == ["bstudent", "(102)", "WA", "60", "missing", "missing", "?"]
    assert "1 without a score until their marks are in marks.csv" in lines[-2]
