"""What a student does on the site, and with `judge submit`."""

import contextlib
import io
import json
import re
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.classes import zipped
from tests.conftest import as_json, judge, write
from tests.site.courses import (
    DOUBLE,
    HIDDEN_INPUT,
    NOT_PYTHON,
    RIGHT,
    RIGHT_IN_PUBLIC,
    WRONG,
    ZONE,
    assignment,
    from_now,
)
from tests.site.visitors import until

HALF = DOUBLE.replace("double", "half").replace("Twice", "Half").replace("{n: 1, answer: 2}", "{n: 4, answer: 2}")
HALF = HALF.replace("{n: 2, answer: 4}", "{n: 6, answer: 3}").replace("15542468", "3885617")
RIGHT_HALF = "def half(n):\n    return n // 2\n"
LATE_POLICY = "late: {per_day: 10%, most: 50%}"


@pytest.fixture(scope="module")
def site(serving):
    assignments = {
        "hw": assignment("Homework", "due: 2099-07-01 23:59\nteams: {Red: [119, 120]}"),
        "best": assignment("Best counts", "counts: best"),
        "late": assignment("Overdue", f"due: {from_now(hours=-30)}\n{LATE_POLICY}"),
        "closed": assignment("Closed", f"due: {from_now(days=-3)}\ncloses: {from_now(days=-1)}\n{LATE_POLICY}"),
        "two": assignment("Two tries", "attempts: 2"),
        "hourly": assignment("Hourly", "attempts: 1 per hour"),
        "exam": assignment("Exam", "hidden_verdicts: when-published\ncounts: best"),
        "quiz": assignment("Quiz", "hidden_verdicts: when-published\nattempts: 9", "{./double: 60, ./sealed: 40}"),
        "pair": assignment("Two problems", problems="{./double: 60, ./half: 40}"),
    }
    with serving(assignments, {"half/problem.yaml": HALF, "sealed/1.in": "31337", "sealed/1.ans": "1"}) as site:
        yield site


def submit(site, person, *arguments):
    return judge(*arguments, env={"JUDGE_SERVER": site.address, "JUDGE_TOKEN": site.program(person).token})


def notebook(code):
    cell = {"cell_type": "code", "source": code, "metadata": {}, "outputs": [], "execution_count": None}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def test_the_first_page_has_deadlines_on_the_courses_clock_and_ones_standing(site):
    student = site.visitor("101")
    assert re.search(
        r"Homework Due Wed 1 Jul 2099, 23:59 IST , in [\d,]+ days Nothing handed in", student.get("/").text
    )
    student.judged(student.hand_in("hw", RIGHT_IN_PUBLIC))
    assert re.search(r"Homework Due .*? days RTE 40 of 100", student.get("/").text)


def test_a_statement_is_rendered_with_examples_starters_and_a_kit(site):
    student = site.visitor("101")
    page = student.get("/assignments/hw")
    assert "Return <strong>twice</strong> <code>n</code>." in page.html
    assert re.search(r"examples/1: input .*1 answer 2", page.text)
    starter = student.get(re.search(r'href="([^"]*/starters/[^"]*\.py)"', page.html)[1])
    assert "def double(n" in starter.html
    kit = zipfile.ZipFile(io.BytesIO(student.get("/assignments/hw/kit.zip").data))
    assert "hw/README.md" in kit.namelist()
    assert not any(HIDDEN_INPUT.encode() in kit.read(name) for name in kit.namelist())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.py", RIGHT),
        ("Mine (2).PY", b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode()),
        ("work.zip", zipped({"work/main.py": "from helper import double\n", "work/helper.py": RIGHT})),
        ("work.ipynb", notebook(RIGHT)),
    ],
    ids=["file", "windows", "zip", "notebook"],
)
def test_each_form_of_upload_is_judged(site, name, content):
    student = site.visitor("102")
    assert "AC 100 of 100 accepted" in student.judged(student.hand_in("hw", content, name)).text


def test_pasted_code_is_judged_in_its_language(site):
    student = site.visitor("102")
    fields = {"code-double": "function double(n) {\r\n  return 2 * n;\r\n}", "language-double": "javascript"}
    page = student.judged(student.post("/assignments/hw", "hand-in", fields))
    assert "AC 100 of 100" in page.text
    assert "double.js judged for double" in page.text


@pytest.mark.parametrize(
    ("files", "fields", "points"),
    [
        ({("files-double", "main.py"): RIGHT, ("files-half", "main.py"): RIGHT_HALF}, {}, 100),
        ({("files-half", "main.py"): RIGHT_HALF}, {}, 40),
        ({("files-half", "double.py"): RIGHT_HALF}, {"code-double": RIGHT, "language-double": "python"}, 100),
        ({("files", "all.zip"): zipped({"double.py": RIGHT, "half.py": RIGHT_HALF})}, {}, 100),
    ],
    ids=["same names", "only one", "misnamed and pasted", "zip"],
)
def test_each_of_several_problems_has_its_own_field(site, files, fields, points):
    student = site.visitor("102")
    page = student.judged(student.post("/assignments/pair", "hand-in", fields, files))
    assert f"score {points} of 100" in page.text
    assert ("a problem is missing" in page.text) == (points < 100)


def test_a_refused_form_says_why_and_keeps_the_pasted_code(site):
    student = site.visitor("102")
    assert (
        student.post("/assignments/hw", "hand-in").error
        == "There is nothing to hand in. Choose a file, or paste your code."
    )
    fields = {"code-double": "\nif x < 1:\n\tpass", "language-double": "python"}
    page = student.post("/assignments/hw", "hand-in", fields, {("files", "mine.py"): RIGHT})
    assert (page.status, page.error) == (
        400,
        "There are both a file and pasted code for Twice a number. Hand in one of them.",
    )
    assert ">\n\nif x &lt; 1:\n\tpass</textarea>" in page.html


def test_the_receipt_has_the_time_of_arrival_whatever_the_sender_claims(site):
    student = site.visitor("103")
    student.headers = {"X-Judge-Arrival": "0", "Date": "Thu, 01 Jan 1970 00:00:00 GMT"}
    before = datetime.now(timezone.utc)
    receipt = student.hand_in("hw", RIGHT)
    arrived = datetime.fromisoformat(re.search(r'Received on <time datetime="([^"]*)"', receipt.html)[1])
    assert before <= arrived <= datetime.now(timezone.utc)
    assert f"{arrived.astimezone(ZoneInfo(ZONE)):%Y, %H:%M:%S} IST" in receipt.text


def test_a_request_that_is_repeated_is_one_submission(site):
    program = site.program("104")
    with ThreadPoolExecutor(4) as threads:
        ids = set(threads.map(lambda _: program.hand_in("hw", RIGHT, key="once").json["id"], range(4)))
    assert [each["id"] for each in program.submissions("hw")] == list(ids)
    assert program.hand_in("hw", WRONG, key="once").json["id"] not in ids


@pytest.mark.parametrize("code", [WRONG, RIGHT_IN_PUBLIC, NOT_PYTHON], ids=["WA", "hidden RTE", "CE"])
def test_the_feedback_is_that_of_grade(site, code):
    write({"submissions/105/mine.py": code})
    judge("grade", site.folder / "best.yaml", "submissions", "--out", "graded")
    [from_grade] = [path.read_text() for path in Path("graded/feedback").glob("*.txt")]
    from_site = site.program("105").judged("best", code)["feedback"]
    assert from_site.partition("\n\n")[2] == from_grade.partition("\n\n")[2] != ""


@pytest.mark.parametrize(("name", "counting"), [("hw", [False, False, True]), ("best", [False, True, False])])
def test_every_submission_is_listed_with_the_one_that_counts(site, name, counting):
    program = site.program("106")
    ids = [program.judged(name, code)["id"] for code in (RIGHT_IN_PUBLIC, RIGHT, WRONG)]
    listed = program.submissions(name)
    assert [(each["id"], each["score"], each["counts"]) for each in listed] == list(
        zip(ids, [40, 100, 0], counting, strict=True)
    )
    page = site.visitor("106").get(f"/assignments/{name}")
    assert re.findall(r'<tr class="counts">\s*<th scope="row"><a href="/submissions/(\d+)', page.html) == [
        str(ids[counting.index(True)])
    ]


def test_a_team_shares_its_submissions(site):
    first = site.program("119").judged("hw", RIGHT)
    assert [(each["id"], each["counts"]) for each in site.program("120").submissions("hw")] == [(first["id"], True)]
    assert "from Student 119" in site.visitor("120").get(f"/submissions/{first['id']}").text
    site.program("120").judged("hw", WRONG)
    assert [(each["score"], each["counts"]) for each in site.program("119").submissions("hw")] == [
        (100, False),
        (0, True),
    ]
    assert site.program("120").submissions("best") == []


def test_a_late_upload_shows_its_cost_and_waits_to_be_confirmed(site):
    student = site.visitor("107")
    cost = "It is late, which costs 20 of 100 points"
    assert cost in student.get("/assignments/late").text
    question = student.hand_in("late", RIGHT)
    assert cost in question.text
    assert site.program("107").submissions("late") == []
    receipt = student.post(question.path, "confirm", {"key": question.value_of("key")})
    assert "AC 80 of 100 accepted late" in student.judged(receipt).text
    assert re.search(r"arrived on (.*? IST)", question.text)[1] in receipt.text

    question = student.hand_in("late", WRONG)
    assert "It takes the place of your earlier submission, even if it scores less." in question.text
    student.hand_in("late", NOT_PYTHON)
    assert "another upload" in student.post(question.path, "confirm", {"key": question.value_of("key")}).error
    assert "was not handed in" in student.post(question.path, "cancel").text
    assert "No late upload is waiting" in student.post(question.path, "confirm", {"key": question.value_of("key")}).text
    assert len(site.program("107").submissions("late")) == 1


def test_a_closed_assignment_takes_nothing(site):
    assert 'name="files"' not in site.visitor("107").get("/assignments/closed").html
    assert site.visitor("107").hand_in("closed", RIGHT).error.startswith("This assignment closed on ")
    assert site.program("107").hand_in("closed", RIGHT).json["error"].startswith("this assignment closed on ")


def test_attempts_are_limited_in_all_and_a_ce_uses_none(site):
    program = site.program("108")
    assert [program.judged("two", code)["verdict"] for code in (NOT_PYTHON, WRONG, NOT_PYTHON)] == ["CE", "WA", "CE"]
    assert "You have 1 of 2 attempts left." in site.visitor("108").get("/assignments/two").text
    with ThreadPoolExecutor(5) as threads:
        statuses = sorted(threads.map(lambda _: program.hand_in("two", RIGHT).status, range(5)))
    assert statuses == [201, 400, 400, 400, 400]
    site.drain()
    assert "There are no attempts left." in site.visitor("108").get("/assignments/two").text


def test_an_hourly_limit_says_when_the_next_is_allowed(site):
    first = site.program("109").judged("hourly", WRONG)
    allowed = datetime.fromtimestamp(datetime.fromisoformat(first["received"]).timestamp() + 3601, ZoneInfo(ZONE))
    refusal = rf"he next attempt is allowed on .*{allowed:%H:%M:%S} IST, in (59|60) minutes"
    assert re.search(refusal, site.program("109").hand_in("hourly", RIGHT).json["error"])
    assert re.search(refusal, site.visitor("109").get("/assignments/hourly").text)
    site.rows(f"update course_submission set arrival = arrival - 3602 where id = {first['id']}")
    assert site.program("109").hand_in("hourly", RIGHT).status == 201


def test_hidden_verdicts_can_wait_for_publishing_and_nothing_tells_of_them(site):
    def seen(person, codes):
        results = [site.program(person).judged("exam", code) for code in codes]
        pages = [site.visitor(person).get(f"/submissions/{results[0]['id']}").text.partition("mine.py judged for")[0]]
        pages += [site.visitor(person).get("/assignments/exam").text]
        told = json.dumps([pages, results, site.program(person).submissions("exam")])
        # Whole words only: the site's port may have the same digits in it.
        return re.sub(rf'\b{person}\b|Submission \d+|"id": \d+|\d\d:\d\d[\d:.]*', "", told)

    assert seen("110", [RIGHT, RIGHT_IN_PUBLIC]) == seen("111", [RIGHT_IN_PUBLIC, RIGHT])
    assert [
        (each["verdict"], each["score"], each["max_score"]) for each in site.program("111").submissions("exam")
    ] == [("AC", 40, 40)] * 2
    site.visitor("prof").post("/staff/assignments/exam/grades", "publish")
    listed = site.program("111").submissions("exam")
    assert [(each["verdict"], each["score"], each["counts"]) for each in listed] == [
        ("RTE", 40, False),
        ("AC", 100, True),
    ]


def test_a_ce_that_depends_on_a_hidden_input_tells_nothing_while_it_is_withheld(site):
    def seen(person, guess):
        files = {
            "double.py": f"n = int(input())\nif n < 100 or n % 10 != {guess}:\n    import nothing\n",
            "sealed.py": f"if int(input()) % 10 != {guess}:\n    import nothing\n",
        }
        results = [site.program(person).judged("quiz", code, name) for name, code in files.items()]
        attempts = re.search(r"You have \d of 9", site.visitor(person).get("/assignments/quiz").text)[0]
        return [(each["verdict"], each["max_score"], each["feedback"]) for each in results], attempts

    assert seen("115", 0) == seen("116", 4) == seen("117", 7)


def test_withheld_points_are_out_of_the_public_groups_and_a_real_ce_is_told(site):
    program = site.program("118")
    uploads = [{"double.py": RIGHT}, {"double.py": RIGHT, "sealed.py": "print(1)"}, {"sealed.py": "print("}]
    results = [program.judged("quiz", zipped(files), "work.zip") for files in uploads]
    assert [(each["score"], each["max_score"]) for each in results] == [(24, 24), (24, 24), (0, 24)]
    assert "all its cases are hidden" in results[1]["feedback"]
    assert "SyntaxError" in results[2]["feedback"]
    page = site.visitor("118").get("/assignments/quiz")
    assert "You have 7 of 9 attempts left" in page.text
    kit = zipfile.ZipFile(io.BytesIO(site.visitor("118").get("/assignments/quiz/kit.zip").data))
    assert "quiz/double/problem.yaml" in kit.namelist()


def test_an_empty_file_is_refused_and_a_worse_upload_says_what_it_replaces(site):
    program = site.program("118")
    program.judged("hw", RIGHT)
    assert program.hand_in("hw", "\n").json["error"].startswith("mine.py has nothing in it")
    assert (
        "An earlier one got more points, and no longer counts." in program.judged("hw", b"PK", "essay.docx")["feedback"]
    )


def test_submit_sends_again_if_the_site_dies_before_its_receipt(site):
    write({"mine.py": RIGHT})
    site.program("117")
    web = site.child("web")
    with ThreadPoolExecutor() as threads:
        with contextlib.closing(sqlite3.connect(site.folder / "site/site.sqlite", timeout=60)) as database:
            database.execute("begin immediate")
            submitting = threads.submit(submit, site, "117", "submit", "hw", "mine.py")
            until(lambda: any(each.status == "ESTABLISHED" for each in web.net_connections()))
            time.sleep(3.5)
            web.kill()
        assert submitting.result().returncode == 0
    assert len(site.program("117").submissions("hw")) == 1


def test_submit_waits_and_prints_the_verdict(site):
    write({"mine.py": WRONG, "work/main.py": "from helper import double\n", "work/helper.py": RIGHT})
    done = submit(site, "112", "submit", "hw", "mine.py")
    assert done.returncode == 1
    assert re.match(
        rf"Submission (\d+) was received on .* IST.\n{site.address}/submissions/\1\n\nHomework: WA, 0 of 100\n",
        done.stdout,
    )
    assert "call:     double(2)" in done.stdout
    done = submit(site, "112", "submit", "HW", "work", "--json")
    fields = {name: json.loads(done.stdout)[name] for name in ("state", "verdict", "score", "max_score")}
    assert (done.returncode, fields) == (0, {"state": "done", "verdict": "AC", "score": 100, "max_score": 100})
    assert re.search(r"WA +0 of 100\n.*AC +100 of 100 +counts", submit(site, "112", "submissions", "hw").stdout)


def test_submit_can_stop_at_the_receipt_and_tells_a_late_cost(site):
    write({"mine.py": RIGHT})
    done = submit(site, "113", "submit", "late", "mine.py", "--no-wait", "--json")
    assert "It is late, which costs 20 of 100 points" in done.stderr
    assert site.program("113").verdict_on(json.loads(done.stdout)["id"])["score"] == 80
    listed = as_json("submissions", "late", "--server", site.address, env={"JUDGE_TOKEN": site.program("113").token})
    assert [(each["state"], each["late"]) for each in listed["submissions"]] == [("done", True)]


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        ("hww mine.py", {}, "unknown assignment 'hww'. Did you mean 'hw'?"),
        ("hw yours.py", {}, "yours.py: there is no such file"),
        ("hw big.py", {}, "an upload may be 16 MB at most"),
        (
            "hw mine.py",
            {"JUDGE_TOKEN": "pj_0"},
            "the site does not know this token. Make a new one at http://127.0.0.1:",
        ),
        ("hw mine.py", {"JUDGE_TOKEN": ""}, "JUDGE_TOKEN: is not set"),
        ("hw mine.py", {"JUDGE_SERVER": ""}, "no site is named"),
    ],
)
def test_submit_says_what_is_wrong(site, arguments, env, message):
    write({"mine.py": RIGHT, "big.py": b"#" * (17 << 20)})
    done = judge(
        "submit", *arguments.split(), env={"JUDGE_SERVER": site.address, "JUDGE_TOKEN": site.program("114").token} | env
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_ones_own_upload_can_be_downloaded_as_it_was(site):
    content = b"\xff\xfe" + RIGHT.encode("utf-16-le")
    receipt = site.visitor("114").hand_in("hw", content)
    assert (
        zipfile.ZipFile(io.BytesIO(site.visitor("114").get(f"{receipt.path}/files.zip").data)).read("mine.py")
        == content
    )
