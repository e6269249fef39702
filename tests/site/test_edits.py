"""Edits in the middle of a term never change a grade in silence."""

import base64
import io
import re
import zipfile

import pytest

from tests.conftest import as_json
from tests.site.courses import DOUBLE, NOT_PYTHON, RIGHT, assignment, marks_form, replace_in
from tests.site.visitors import until

SUM = """\
judge: 1
name: sum
groups:
  examples:
    points: 100
    public: true
    cases:
      - {input: "1 2", answer: "3"}
"""


@pytest.fixture(scope="module")
def site(serving):
    assignments = {name: assignment(name, "rubric: {style: 10}\nteams: [[119, 120]]") for name in ("rubric", "teams")}
    assignments |= {name: assignment(name, "counts: best") for name in ("grown", "hw")}
    assignments["renamed"] = assignment("renamed", problems="{./double: 60, ./sum: 40}")
    files = {"other/problem.yaml": DOUBLE.replace("double", "other"), "sum/problem.yaml": SUM}
    with serving(assignments, files) as site:
        yield site


def mark(site, name, person, points):
    site.program(person).judged(name, RIGHT)
    staff, path = site.visitor("ta"), site.student_page(name, person)
    staff.post(path, "mark", marks_form(staff.get(path), mark_style=points))


def exported_scores(site, name):
    zipfile.ZipFile(io.BytesIO(site.visitor("ta").get(f"/staff/assignments/{name}/folder.zip").data)).extractall()
    graded = as_json("grade", f"{name}/assignment.yaml", f"{name}/submissions", "--out", "graded")
    return {student["id"]: student["score"] for student in graded["students"]}


def test_a_mark_that_no_longer_fits_the_rubric_stops_counting_and_staff_are_told(site):
    mark(site, "rubric", "101", "7.5")
    mark(site, "rubric", "102", "4")
    with site.editing("rubric"):
        replace_in(site.folder / "rubric.yaml", "style: 10", "style: 5")
    assert (
        "For 1 student, the mark for style is above its maximum"
        in site.visitor("ta").get("/staff/assignments/rubric/grades").text
    )
    assert "No score: no mark for style" in site.visitor("ta").get(site.student_page("rubric", "101")).text
    assert exported_scores(site, "rubric") == {"101": None, "102": 104}
    with site.editing("rubric"):
        replace_in(site.folder / "rubric.yaml", "style: 5", "Style: 10")
    assert (
        "For 2 students, the mark for style is not in the rubric"
        in site.visitor("ta").get("/staff/assignments/rubric").text
    )


def test_one_who_joins_a_marked_team_has_its_marks(site):
    mark(site, "teams", "101", "7")
    with site.editing("teams"):
        replace_in(site.folder / "teams.yaml", "[119, 120]", "[101, 102]")
    assert "107 of 110 points" in site.visitor("ta").get(site.student_page("teams", "102")).text
    assert exported_scores(site, "teams") == {"101": 107, "102": 107}


def test_after_a_problem_is_added_earlier_submissions_keep_their_results(site):
    program = site.program("103")
    best = program.judged("grown", RIGHT, "double.py")["id"]
    program.judged("grown", NOT_PYTHON, "double.py")
    with site.editing("grown"):
        replace_in(site.folder / "grown.yaml", "./double: 100", "./double: 60, ./other: 40")
    result = program.submission(best)
    assert (result["verdict"], result["score"], result["max_score"], result["counts"]) == ("AC", 60, 60, True)
    assert "A problem was added after this was judged." in result["feedback"]
    grades = site.visitor("ta").get("/staff/assignments/grown/grades").text
    assert "The problems have changed since 2 submissions" in grades
    assert "1 student: waiting for a regrade" in grades
    folder = zipfile.ZipFile(io.BytesIO(site.visitor("ta").get("/staff/assignments/grown/folder.zip").data))
    assert b"the scores may differ" in folder.read("grown/README.txt")


def test_earlier_uploads_are_found_under_a_problems_old_name(site):
    student, staff, path = site.visitor("107"), site.visitor("prof"), "/staff/assignments/renamed/regrade"
    files = {("files-double", "a.py"): RIGHT, ("files-sum", "b.py"): "print(sum(map(int, input().split())))"}
    student.judged(student.post("/assignments/renamed", "hand-in", files=files))

    with site.editing("renamed"):
        replace_in(site.folder / "sum/problem.yaml", "name: sum", "name: total")
    assert "put total in the file's name" in staff.finished_regrade(path).text
    with site.editing("renamed"):
        replace_in(site.folder / "renamed.yaml", "./sum: 40", "./sum: {points: 40, file: sum}")
    staff.post(path, "apply", {"regrade": staff.finished_regrade(path).value_of("regrade")})
    assert site.program("107").submissions("renamed")[0]["score"] == 100


def test_work_never_passes_to_another_student_and_a_lost_id_is_told(site):
    site.program("104").judged("hw", RIGHT)
    staff, roster, row = site.visitor("ta"), site.folder / "roster.csv", "104,Student 104,s104@example.edu,\n"
    replace_in(roster, row, "104,Someone Else,else@example.edu,\n")
    until(lambda: "roster.csv:7: the id 104 has work by Student 104" in staff.get("/").text)
    assert "Someone Else" not in staff.get("/staff/people").text
    replace_in(roster, "104,Someone Else", "904,Someone Else")
    until(lambda: "The roster no longer has the ids of 1 student who handed in." in staff.get("/").text)
    replace_in(roster, "904,Someone Else,else@example.edu,\n", row)
    until(lambda: "no longer has" not in staff.get("/").text)


@pytest.mark.parametrize(
    ("gradebook", "filled_rows"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,hw (55)\n    Points Possible,,,,,100\n"
            '"105, Student",106,105,a,A,\n"Name, Other",9,00106,b,A,\n"107, Student",105,107,c,A,\n',
            ['"105, Student",106,105,a,A,100', '"Name, Other",9,00106,b,A,100', '"107, Student",105,107,c,A,'],
        ),
        (
            "First name,Last name,ID number,Institution,Department,Email address,"
            "Assignment: hw (Real),Course total (Real)\n"
            "Student,105,,,,s105@example.edu,-,-\n",
            ["Student,105,,,,s105@example.edu,100,-"],
        ),
    ],
    ids=["Canvas, with another name", "Moodle's whole gradebook"],
)
def test_rows_of_a_gradebook_are_found(site, gradebook, filled_rows):
    for person in ("105", "106"):
        site.program(person).judged("hw", RIGHT)
    page = site.visitor("ta").post(
        "/staff/assignments/hw/grades", "gradebook", files={("gradebook", "g.csv"): gradebook}
    )
    filled = base64.b64decode(re.search(r'base64,([^"]*)', page.html)[1]).decode()
    assert filled.splitlines()[-len(filled_rows) :] == filled_rows
