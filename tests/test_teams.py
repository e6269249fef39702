"""Every member of a team gets its grade and its feedback."""

import os
from pathlib import Path

import pytest

from tests.conftest import write
from tests.terms import (
    CANVAS,
    HALF_RIGHT,
    RIGHT,
    WRONG,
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
WORKSHEET = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)
Participant 11,Student A,x,Red,,100.00,"Friday, 2 October 2026, 9:00 PM"
Participant 12,Student B,x,Red,,100.00,"Friday, 2 October 2026, 8:00 AM"
Participant 13,Student C,x,Red,,100.00,-
Participant 14,Student D,x,Default group,,100.00,-
"""


def test_a_member_who_handed_in_nothing_gets_the_grade_and_the_feedback():
    set_up(canvas_files(a=HALF_RIGHT, c=RIGHT), "teams: [[101, 104]]")
    write({"book.csv": CANVAS})
    report = grade("--gradebook", "book.csv")
    assert scores_by_id(report) == {"101": 60, "103": 100, "104": 60}
    assert column_in("out/gradebook.csv", "Homework 1 (7)") == ["60", "", "100", "60"]
    [absent] = [student for student in report["students"] if student["id"] == "104"]
    feedback = Path("out", absent["feedback"]).read_text()
    assert "your team, with A, Student (101)" in feedback
    assert "large (hidden)  WA" in feedback
    assert {row["id"]: row["team"] for row in table_in("out/grades.csv")} == {
        "101": "101+104",
        "103": "",
        "104": "101+104",
    }


def test_a_member_needs_no_gradebook():
    set_up(canvas_files(a=HALF_RIGHT), "teams: {Red: [101, 108]}")
    report = grade()
    assert {(each["id"], each["team"], each["score"]) for each in report["students"]} == {
        ("101", "Red", 60),
        ("108", "Red", 60),
    }


@pytest.mark.parametrize(
    "data",
    [
        b"id,team\n101,Red\n102,Red\n103,\n",
        b"\xef\xbb\xbfTeam;ID\r\n\r\nRed;101\r\nred;102.0\r\n",
        "ID\tGroup name\r\n101\tRöd\r\n102\tRöd\r\n".encode("utf-16"),
        "Teams, autumn\nid,name,team\n101,,Röd\n102,,Röd\n".encode("cp1252"),
        b"team,member 1,member 2\nRed,101,102\n",
        b'team,members\nRed,"101, 102"\n',
        b"101,102\n",
    ],
    ids=range(7),
)
def test_a_team_file_reads_the_same_however_it_was_saved(data):
    set_up(canvas_files(a=HALF_RIGHT, c=RIGHT), "teams: teams.csv")
    write({"teams.csv": data})
    assert scores_by_id(grade()) == {"101": 60, "102": 60, "103": 100}


@pytest.mark.parametrize(("sources", "score"), [({"a": WRONG, "b": RIGHT}, 100), ({"b": RIGHT, "a": WRONG}, 0)])
def test_the_latest_submission_counts_and_the_team_is_listed(sources, score):
    set_up(canvas_files(**sources), "teams: [[101, 102]]")
    report = grade()
    assert scores_by_id(report) == {"101": score, "102": score}
    assert all("2 members of the team 101+102 handed in" in each["review"][0] for each in report["students"])
    earlier, later = (f"{letter}student" for letter in sources)
    fates = {row["file"].partition("_")[0]: row["fate"] for row in table_in("out/files.csv")}
    assert fates == {earlier: "not used, since a teammate's submission counts", later: "judged for twice"}


def test_in_a_plain_folder_the_newest_files_count():
    set_up({"a/twice.py": RIGHT, "b/twice.py": WRONG}, "teams: [[a, b]]")
    os.utime("class/b/twice.py", (1e9, 1e9))
    assert scores_by_id(grade()) == {"a": 100, "b": 100}
    assert "The files that a handed in count, and not your own." in feedback_of("b")


def test_a_moodle_worksheets_groups_are_teams():
    files = {"Student A_11_assignsubmission_file/a.py": HALF_RIGHT, "Student B_12_assignsubmission_file/a.py": RIGHT}
    set_up(files)
    write({"book.csv": WORKSHEET})
    assert scores_by_id(grade("--gradebook", "book.csv")) == {"11": 60, "12": 60, "13": 60}
    assert [row["Grade"] for row in table_in("out/gradebook.csv")] == ["60", "60", "60", ""]


def test_one_members_marks_serve_the_team_unless_another_has_a_row():
    set_up(canvas_files(a=RIGHT, d=RIGHT), "teams: [[101, 102], [103, 104]]\nrubric: {style: 10}\nmarks: marks.csv")
    write({"marks.csv": "id,style,comment\n102,7,Tidy\n103,2,Did little\n104,9,\n"})
    report = grade()
    assert scores_by_id(report) == {"101": 107, "102": 107, "103": 102, "104": 109}
    comments = {student["id"]: student["comment"] for student in report["students"]}
    assert comments == {"101": "Tidy", "102": "Tidy", "103": "Did little", "104": ""}


def test_a_member_gets_no_mark_where_the_teammates_differ():
    set_up(canvas_files(a=RIGHT), "teams: [[101, 102, 103]]\nrubric: {style: 10}\nmarks: marks.csv")
    write({"marks.csv": "id,style\n101,7\n102,3\n"})
    assert scores_by_id(grade()) == {"101": 107, "102": 103, "103": None}


def test_an_override_is_for_one_member():
    set_up(canvas_files(a=RIGHT), "teams: [[101, 102]]\noverrides: {102: {adjust: -5, reason: PRIVATE}}")
    assert scores_by_id(grade()) == {"101": 100, "102": 95}
    assert "PRIVATE" not in feedback_of("astudent_101")


def test_a_team_is_as_late_as_the_submission_that_counts():
    set_up({"astudent_LATE_101_5001_twice.py": RIGHT}, "teams: [[101, 102]]\nlate: {flat: 10%}")
    assert scores_by_id(grade()) == {"101": 90, "102": 90}


def test_a_teammates_earlier_upload_does_not_date_the_one_that_counts():
    late = "late: {per_day: 10, due: 2026-10-02, timestamps: times.csv}"
    set_up(canvas_files(a=WRONG, b=RIGHT), f"teams: [[101, 102]]\n{late}")
    write({"times.csv": "id,submitted\n101,2026-10-01 10:00\n"})
    assert all("has no submission time" in " ".join(each["review"]) for each in grade()["students"])


def test_an_override_chooses_whose_submission_counts():
    set_up(canvas_files(a=RIGHT, b=WRONG), "teams: [[101, 102]]\noverrides: {101: {files: {twice: twice.py}}}")
    assert [(each["score"], each["review"]) for each in grade()["students"]] == [(100, []), (100, [])]


def test_a_teams_override_and_a_members_add_up():
    set_up(canvas_files(a=HALF_RIGHT), "teams: {Red: [101, 102]}\noverrides: {Red: {adjust: 5}, 101: {adjust: -2}}")
    assert scores_by_id(grade()) == {"101": 63, "102": 65}
    set_up({}, "teams: {Red: [101, 102]}\noverrides: {Red: 50, 101: {adjust: -2}}")
    assert "this has no effect under the team's score" in refusal()


def test_a_dash_is_no_team():
    set_up(canvas_files(a=RIGHT, b=WRONG, c=HALF_RIGHT, d=WRONG), "teams: teams.csv")
    write({"teams.csv": "id,team\n101,-\n102,-\n103,None\n104,none\n"})
    assert scores_by_id(grade()) == {"101": 100, "102": 0, "103": 60, "104": 0}


def test_similarity_reports_no_teammates():
    steps = "".join(f"    total = total + part({n}) if total > {n} else total - {n} * 0\n" for n in range(9))
    source = (
        f"def part(n):\n    return 0\n\ndef main():\n    total = int(input())\n{steps}    print(2 * total)\nmain()\n"
    )
    set_up(canvas_files(a=source, b=source, c=source), "teams: [[101, 102]]")
    assert [sorted(pair["ids"]) for pair in grade("--similarity")["similar"]] == [["102", "103"]]


@pytest.mark.parametrize(
    ("settings", "data", "message"),
    [
        ("teams: [[101, 102], [102, 103]]", "", "hw.yaml:4: 102 is in another team already, at hw.yaml:4"),
        ("teams: teams.csv", "id,team\n101,a\n101,b\n", "teams.csv:3: astudent (101) is in another team already"),
        ("teams: teams.csv", "", "teams.csv:1: lists no teams"),
        ("teams: nowhere.csv", "", "hw.yaml:4: there is no nowhere.csv"),
        ("teams: teams.csv", "who,with\n101,102\n", "teams.csv:1: no student is called 'who'"),
    ],
    ids=range(5),
)
def test_a_bad_list_of_teams_names_its_line(settings, data, message):
    set_up(canvas_files(a=RIGHT), settings)
    write({"teams.csv": data})
    assert message in refusal()
    assert not Path("out").exists()
