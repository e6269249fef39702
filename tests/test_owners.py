"""A grade reaches the right student: groups in Moodle and Canvas, Canvas's suffixes, and overrides."""

import csv
import zipfile
from pathlib import Path

import pytest

from judge.grading.files import archives
from judge.grading.lms.download import recognise
from tests.conftest import as_json, judge, write
from tests.test_submissions import described

pytestmark = pytest.mark.usefixtures("confined")
PROBLEM = {"twice/1.in": "21", "twice/1.ans": "42"}
RIGHT, WRONG = "print(2 * int(input()))", "print(input())"
HEADER = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)\n"
PEOPLE = {11: "Student A", 12: "Student B", 13: "Student C", 14: "Student D"}
CANVAS = "Student,ID,SIS Login ID,Section,twice (7)\n Points Possible,,,,100\n"
CANVAS += '"A, Student",2,sa,1,\n"B, Student",103,sb,1,\n"C, Student",104,sc,1,\n'


def worksheet(*groups, header=HEADER, submitted="-"):
    rows = zip(PEOPLE.items(), groups, strict=True)
    return header + "".join(f'Participant {n},{name},x,"{group}",,100.00,{submitted}\n' for (n, name), group in rows)


def folders(**sources):
    return {f"{name}_assignsubmission_file/main.py": source for name, source in sources.items()}


def entered(files, book, settings=""):
    """The gradebook's grades in order, and what the command says."""
    write(files, "class")
    write(PROBLEM | {"book.csv": book, "hw.yaml": f"assignment: 1\nproblems: [./twice]\n{settings}"})
    report = as_json("grade", "hw.yaml", "class", "--out", "out", "--gradebook", "book.csv")
    rows = list(csv.reader(Path("out/gradebook.csv").read_text().splitlines()))
    column = rows[0].index(report["gradebook"]["column"])
    return [row[column] for row in rows[1:] if "Points Possible" not in row[0]], report


TEAMS = folders(**{"Red team_11": RIGHT, "Blue team_12": WRONG})


@pytest.mark.parametrize("header", [HEADER, "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Geändert\n"])
def test_a_moodle_groups_grade_goes_to_its_members(header):
    grades, _ = entered(TEAMS, worksheet("Blue team", "Red team", "Red team", "Blue team", header=header))
    assert grades == ["0", "100", "100", "0"]
    assert sorted(zipfile.ZipFile("out/feedback.zip").namelist()) == [
        "Blue team_12_assignsubmission_file/feedback.txt",
        "Red team_11_assignsubmission_file/feedback.txt",
    ]


def test_group_names_as_moodle_cleans_them():
    files = folders(**{"Ramp;D 1_12": RIGHT, "C++_13": WRONG, "C#_14": RIGHT, "Default group": WRONG})
    assert entered(files, worksheet("R&D: 1", "C++", "C#", "Default group"))[0] == ["100", "0", "100", "0"]


@pytest.mark.parametrize(
    "book",
    [
        worksheet("", "", "", ""),
        worksheet("Green", "Green", "Green", "Green"),
        worksheet("Red team", "Red_team", "", ""),
        "id,twice\n11,\n12,\n13,\n14,\n",
    ],
    ids=["no groups", "other groups", "two groups with one folder name", "numbers alone"],
)
def test_a_moodle_number_alone_decides_nothing(book):
    grades, report = entered(TEAMS, book)
    assert grades == [""] * 4
    assert [name.count("team") for name in report["gradebook"]["without_row"]] == [1, 1]


def test_moodle_names_that_do_fit():
    files = folders(
        **{"A Student_11": RIGHT, "Group 1-Student B_12": WRONG, "Participant_13": RIGHT, "Student A_14": RIGHT}
    )
    grades, report = entered(files, worksheet("", "", "", ""))
    assert grades == ["100", "0", "100", ""]
    assert any("participant 14 is Student D" in line for student in report["students"] for line in student["review"])


def test_overrides_and_times_follow_the_person_and_not_the_groups_number():
    book = worksheet("Blue team", "Red team", "Red team", "Blue team", submitted="2026-10-03 10:00")
    settings = "overrides: {12: 70, Blue team: 5}\nlate: {flat: 10, due: 2026-10-02, timestamps: book.csv}"
    grades, report = entered(TEAMS, book, settings)
    assert grades == ["5", "70", "90", "5"]
    assert report["warnings"] == [
        "hw.yaml:3: 12 is taken for Student B. For the group with that number, write Blue team"
    ]


@pytest.mark.parametrize("times", ["id,name,time\n11,Red team,2026-10-09", "name,time\nred team,2026-10-09"])
def test_a_groups_time_is_its_members(times):
    write({"t.csv": times})
    files = folders(**{"Red team_11": RIGHT, "Blue team_12": RIGHT})
    book = worksheet("Blue team", "Red team", "Red team", "Blue team")
    assert entered(files, book, "late: {flat: 10, due: 2026-10-02, timestamps: t.csv}")[0] == ["100", "90", "90", "100"]


def test_a_time_with_one_students_id_and_anothers_name_is_no_ones():
    write(
        {"t.csv": "id,name,Start time,Completion time\n2,Student B,2026-10-01,2026-10-09\n104,,2026-10-01,2026-10-09"}
    )
    files = dict.fromkeys(["astudent_2_900_a.py", "bstudent_103_901_a.py", "cstudent_104_902_a.py"], RIGHT)
    grades, report = entered(files, CANVAS, "late: {flat: 10, due: 2026-10-02, timestamps: t.csv}")
    assert (grades, report["warnings"][0].startswith("t.csv:2")) == (["100", "100", "90"], True)


def test_a_group_may_be_named_after_a_member():
    assert entered(folders(**{"Student A_11": RIGHT}), worksheet("Student A", "Student A", "", ""))[0] == [
        "100",
        "100",
        "",
        "",
    ]


def test_a_canvas_group_of_another_section_is_no_ones():
    assert entered({"team_2_555_9002_main.py": WRONG}, CANVAS)[0] == ["", "", ""]


def test_the_file_that_the_assignment_names_wins():
    write(PROBLEM | {"hw.yaml": "assignment: 1\nproblems: {./twice: {file: part1}}"})
    write({"a_1_91_part1.py": RIGHT, "a_1_92_main.py": WRONG}, "class")
    assert as_json("grade", "hw.yaml", "class", "--out", "out")["students"][0]["score"] == 100


@pytest.mark.parametrize("who", ["104", "sc", "Student C"])
def test_an_override_for_one_who_is_only_in_the_gradebook(who):
    settings = f'overrides:\n  {who}: {{score: 80, reason: "one\\ntwo"}}\nlate: {{flat: 5}}'
    grades, report = entered({"astudent_2_900_a.py": RIGHT}, CANVAS, settings)
    assert (grades, report["warnings"]) == (["100", "", "80"], [])
    assert "From the instructor:\n  one\n  two\n" in Path("out/feedback/C_Student_104.txt").read_text()


@pytest.mark.parametrize("override", ["+2", "{score: +2}", "{Score: -5}", "{problems: {twice: +2.5}}"])
def test_a_signed_score_is_refused(override):
    write(
        PROBLEM | {"class/a.py": RIGHT, "hw.yaml": f"assignment: 1\nproblems: [./twice]\noverrides:\n  a: {override}"}
    )
    process = judge("grade", "hw.yaml", "class", "--out", "out")
    assert (process.returncode, "hw.yaml:4: the score" in process.stderr, "ambiguous" in process.stderr) == (
        2,
        True,
        True,
    )


def test_a_canvas_group_is_not_the_user_with_its_number():
    grades, report = entered({"team_2_103_9002_main.py": RIGHT, "astudent_2_9001_2024_a.py": WRONG}, CANVAS)
    assert grades == ["0", "100", ""]
    assert "team_2 may be a group" in report["gradebook"]["notes"][0]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("team_2_103_9002_a.py", [("103", "a.py")]),
        ("owls_12_103_9002_a.py doe_104_9003_a.py", [("104", "a.py"), ("103", "a.py")]),
        (
            "team_1_101_9001_a.py team_2_102_9002_a.py team_3_103_9003_a.py",
            [(n, "a.py") for n in ("101", "102", "103")],
        ),
        ("team_2_LATE_103_9002_7_a.py", [("103", "7_a.py")]),
        ("team_2_103_text.html", [("103", "text.html")]),
        ("doe_104_9003_01_a.py", [("104", "01_a.py")]),
        ("doe_48213_7712001_202312345_a.py", [("48213", "202312345_a.py")]),
        ("doe_9102_7712090_2026123_a.py roe_480213_7712001_a.py", [("9102", "2026123_a.py"), ("480213", "a.py")]),
        ("doe_104_9003_3_a.py", [("104", "3_a.py")]),
        ("doe_104_9003_20261002_a.py roe_105_9004_a.py", [("104", "20261002_a.py"), ("105", "a.py")]),
    ],
)
def test_numbers_in_canvas_names(names, expected):
    write(dict.fromkeys(names.split(), ""), "class")
    students = recognise(archives.in_folder(Path("class"), set()), False).students
    assert [(student.id, student.files[0].name) for student in students if not student.doubt] == expected


def test_a_canvas_name_that_fits_two_users_gets_no_grade():
    book = CANVAS.replace(",2,", ",102,")
    grades, report = entered({"owls_102_103_9002_a.py": RIGHT}, book)
    assert (grades, "can be read as user 102's" in report["students"][0]["review"][0]) == (["", "", ""], True)


UUID = "3f2b8c1e-5a4d-4e6f-9b7a-1c2d3e4f5a6b"


def test_canvas_suffixes():
    names = [f"a-{UUID}.py", "b-7.py", "c-8.py", "d-01.py", "e-1.py", "e-2.py", f"f-1-{UUID}.py"]
    [(*_, paths)] = described({f"doe_13_{900 - index}_{name}": "" for index, name in enumerate(names)})
    assert paths == ["a.py", "b.py", "c-8.py", "d-01.py", "e-1.py", "e-2.py", "f-1.py"]


def test_a_name_may_really_end_in_a_number():
    write(PROBLEM | {"same/1.in": "1", "same/1.ans": "1"})
    write(
        {"hw.yaml": "assignment: 1\nproblems: {./twice: {points: 6, file: part-1}, ./same: {points: 4, file: part-2}}"}
    )
    files = {"a_1_91_part-1.py": RIGHT, "b_2_92_part-1-1.py": RIGHT, "b_2_93_part-2.py": WRONG}
    files |= {"c_3_94_part-1-3.py": "import util\n" + RIGHT, "c_3_95_util-12.py": ""}
    write(files, "class")
    students = as_json("grade", "hw.yaml", "class", "--out", "out")["students"]
    assert [(student["score"], student["problems"][0]["file"]) for student in students] == [
        (6, "part-1.py"),
        (10, "part-1.py"),
        (6, "part-1.py"),
    ]


def test_a_pypy_line_does_not_cost_the_marks_where_only_python_is_allowed():
    grades, _ = entered({"astudent_2_900_a.py": f"#!/usr/bin/env pypy3\n{RIGHT}"}, CANVAS, "languages: [python]")
    assert grades[0] == "100"
