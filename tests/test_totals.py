"""`judge totals` joins several graded folders."""

import shutil
from pathlib import Path

import pytest

from tests.conftest import ROOT, as_json, judge, write
from tests.terms import CANVAS, HALF_RIGHT, RIGHT, WRONG, canvas_files, column_in, grade, set_up, table_in

pytestmark = pytest.mark.usefixtures("confined")


def graded(number, files, settings="", *flags):
    set_up(files, settings, title=f"Homework {number}", folder=f"class{number}")
    grade(*flags, folder=f"class{number}", out=f"hw{number}")


def totals(*arguments):
    report = as_json("totals", *arguments)
    return {student["id"]: student["total"] for student in report["students"]}


def moodle_files(*students):
    return {f"{name}_{number}_assignsubmission_file/twice.py": source for name, number, source in students}


def worksheet(*students):
    rows = "".join(f"Participant {number},{name},{email},x,,100.00\n" for name, number, email in students)
    return "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n" + rows


@pytest.fixture
def two_homeworks():
    graded(1, canvas_files(a=RIGHT, b=HALF_RIGHT, d=RIGHT))
    write({"marks.csv": "id,style\n101,5\n103,1\n", "book.csv": CANVAS})
    graded(2, canvas_files(a=HALF_RIGHT, c=WRONG, d=RIGHT), "rubric: {style: 10}\nmarks: marks.csv")


def test_nothing_handed_in_adds_nothing_but_a_missing_mark_leaves_no_total(two_homeworks):
    stores = [path.read_bytes() for path in Path().glob("hw?/results.sqlite")]
    done = judge("totals", "hw1", "hw2", "--gradebook", "book.csv")
    assert [list(row.values()) for row in table_in("totals/totals.csv")] == [
        ["101", "astudent", "165", "210", "100", "65", ""],
        ["102", "bstudent", "60", "210", "60", "", ""],
        ["103", "cstudent", "1", "210", "", "1", ""],
        ["104", "dstudent", "", "210", "100", "missing", "no mark for style in hw2"],
    ]
    assert done.stdout.splitlines()[3].split() == ["bstudent", "(102)", "60", "-", "60"]
    assert column_in("totals/gradebook.csv", "Homework 1 (7)") == ["100", "60", "", "100"]
    assert column_in("totals/gradebook.csv", "Homework 2 (8)") == ["65", "", "1", ""]
    assert [path.read_bytes() for path in Path().glob("hw?/results.sqlite")] == stores


def test_columns_can_be_named_for_each_folder_or_for_the_total(two_homeworks):
    judge("totals", "hw1", "hw2", "--gradebook", "book.csv", "--column", "term")
    assert column_in("totals/gradebook.csv", "Term (9)") == ["165", "60", "1", ""]
    assert column_in("totals/gradebook.csv", "Homework 1 (7)") == [""] * 4
    judge("totals", "hw1", "hw2", "--gradebook", "book.csv", "--column", "Homework 2", "--column", "Homework 1")
    assert column_in("totals/gradebook.csv", "Homework 2 (8)") == ["100", "60", "", "100"]


def test_one_who_is_excused_gets_no_total(two_homeworks):
    write({"book.csv": CANVAS.replace("102,sb,1,,,", "102,sb,1,,EX,")})
    report = as_json("totals", "hw1", "hw2", "--gradebook", "book.csv", "--column", "term")
    assert column_in("totals/gradebook.csv", "Term (9)") == ["165", "", "1", ""]
    assert report["students"][1]["review"] == "an excusal from hw2"


def test_no_one_who_may_own_an_unsettled_submission_gets_a_total():
    write({"book.csv": CANVAS})
    graded(1, {"team_102_103_9002_twice.py": RIGHT}, "", "--gradebook", "book.csv")
    graded(2, canvas_files(b=RIGHT, c=RIGHT))
    assert totals("hw1", "hw2") == {"102": None, "103": None, "102 in hw1": None}


def test_the_column_that_grade_filled_is_taken_again():
    write({"book.csv": CANVAS})
    graded(1, canvas_files(a=RIGHT), "", "--gradebook", "book.csv", "--column", "Term")
    judge("totals", "hw1", "--gradebook", "book.csv")
    assert Path("totals/gradebook.csv").read_bytes() == Path("hw1/gradebook.csv").read_bytes()


def test_moodles_numbers_join_no_one():
    graded(1, moodle_files(("Student A", 11, RIGHT), ("Student B", 12, WRONG)))
    graded(2, moodle_files(("Student B", 11, HALF_RIGHT), ("Student A", 12, RIGHT)))
    assert totals("hw1", "hw2") == {"Student A": 200, "Student B": 60}
    write({"book.csv": worksheet(("Student B", 11, ""), ("Student A", 31, ""))})
    report = as_json("totals", "hw1", "hw2", "--gradebook", "book.csv")
    assert [row["Grade"] for row in table_in("totals/gradebook.csv")] == ["30", "100"]
    assert "the ids of 2 students differ between the folders" in report["warnings"][0]


def test_namesakes_are_joined_by_email_or_not_at_all():
    first = moodle_files(("Student A", 11, RIGHT), ("Student A", 12, WRONG))
    second = moodle_files(("Student A", 21, WRONG), ("Student A", 22, HALF_RIGHT))
    graded(1, first)
    graded(2, second)
    assert totals("hw1", "hw2") == dict.fromkeys(["11 in hw1", "12 in hw1", "21 in hw2", "22 in hw2"])
    write({"1.csv": worksheet(("Student A", 11, "x@example.org"), ("Student A", 12, "y@example.org"))})
    write({"2.csv": worksheet(("Student A", 21, "y@example.org"), ("Student A", 22, "X@example.org"))})
    graded(1, first, "", "--gradebook", "1.csv")
    graded(2, second, "", "--gradebook", "2.csv")
    assert totals("hw1", "hw2") == {"x@example.org": 160, "y@example.org": 0}


def test_namesakes_with_different_canvas_ids_stay_apart():
    graded(1, {"astudent_101_5001_twice.py": RIGHT})
    graded(2, {"astudent_102_5002_twice.py": HALF_RIGHT})
    assert totals("hw1", "hw2") == {"101": 100, "102": 60}


def test_a_plain_folder_joins_a_download_by_id_or_name():
    graded(1, canvas_files(a=RIGHT, b=RIGHT))
    graded(2, {"101/twice.py": HALF_RIGHT, "Student B/twice.py": RIGHT})
    assert totals("hw1", "hw2") == {"101": 160, "102": 200}


def test_a_folder_of_the_first_release_is_read_and_left_as_it_was():
    shutil.copytree(ROOT / "tests/released/0.1.0/graded", "hw1")
    store = Path("hw1/results.sqlite").read_bytes()
    graded(2, canvas_files(a=HALF_RIGHT))
    expected = {row["id"]: float(row["score"]) for row in table_in("hw1/grades.csv")}
    expected["101"] += 60
    assert totals("hw1", "hw2") == expected
    assert Path("hw1/results.sqlite").read_bytes() == store
    # Its numbers may be Moodle's, so they find no one in a gradebook.
    write({"book.csv": "id,name,term\n103,Student X,\n7,C Student,\n"})
    judge("totals", "hw1", "--gradebook", "book.csv", "--column", "term")
    assert [row["term"] for row in table_in("totals/gradebook.csv")] == ["", "60"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hw1 nowhere", "nowhere: there is no such folder"),
        ("hw1 class1", "class1: holds no finished run of 'judge grade'"),
        ("hw1 ./hw1/", "hw1: is named twice"),
        ("hw1 --out hw1", "hw1: holds results of its own"),
        ("hw1 --column Term", "--column needs --gradebook"),
        ("hw1 --gradebook gradebook.csv --out .", "gradebook.csv: would be overwritten"),
        ("hw1 --out mine", "mine/totals.csv: might be replaced"),
        ("hw1 copy --gradebook gradebook.csv", "both hw1 and copy would fill the column 'Homework 1 (7)'"),
        ("hw1 --gradebook gradebook.csv --column Term --column Term", "2 columns are named for 1 folder"),
    ],
    ids=range(9),
)
def test_what_is_refused(arguments, message):
    graded(1, canvas_files(a=RIGHT))
    shutil.copytree("hw1", "copy")
    write({"gradebook.csv": CANVAS, "mine/totals.csv": "my own"})
    done = judge("totals", *arguments.split())
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not Path("totals").exists()
