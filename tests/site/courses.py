"""A small course, with solutions to its problem. A hidden case has HIDDEN_INPUT, which no student may ever see."""

import html
import re
import textwrap
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from tests.conftest import ROOT, write

ZONE = "Asia/Kolkata"
HIDDEN_INPUT = "7771234"
DOUBLE = f"""\
judge: 1
name: double
title: Twice a number
signature: {{function: double, arguments: {{n: int}}, returns: int}}
limits: {{time: 3s, memory: 256MB}}
groups:
  examples:
    points: 40
    public: true
    cases:
      - {{n: 1, answer: 2}}
      - {{n: 2, answer: 4}}
  secret:
    points: 60
    cases:
      - {{n: {HIDDEN_INPUT}, answer: 15542468}}
"""
CHECKED = DOUBLE + "checker: own\n"
HOOK = """
from judge import hookimpl

@hookimpl
def judge_checkers():
    return dict(own=check)
"""
RIGHT = "def double(n):\n    return 2 * n\n"
WRONG = "def double(n):\n    return 2\n"
RIGHT_IN_PUBLIC = "def double(n):\n    print(n)\n    assert n < 100, n\n    return 2 * n\n"
NOT_PYTHON = "def double(n:\n"
STUDENTS = [str(number) for number in range(101, 121)]


def slow(seconds, tag=""):
    """Right, after this much CPU time on each case. A tag keeps it out of the cache."""
    return f"import time\ndef double(n):  # {tag}\n    while time.process_time() < {seconds}: pass\n    return 2 * n\n"


def from_now(**span):
    return f"{datetime.now(ZoneInfo(ZONE)) + timedelta(**span):%Y-%m-%d %H:%M}"


def assignment(title, extra="", problems="{./double: 100}"):
    return f"assignment: 1\ntitle: {title}\nproblems: {problems}\n{textwrap.dedent(extra)}\n"


def write_course(folder, assignments=None, files=None, extra=""):
    assignments = assignments or {"hw": assignment("Homework")}
    roster = ["id,name,email,role", "prof,The Instructor,prof@example.edu,instructor", "ta,The Assistant,,assistant"]
    roster += [f"{student},Student {student},s{student}@example.edu," for student in STUDENTS]
    listed = ", ".join(f"{name}.yaml" for name in assignments)
    course = f"course: 1\ntitle: Test course\ntimezone: {ZONE}\nroster: roster.csv\nassignments: [{listed}]\n{extra}"
    own_files = {"course.yaml": course, "roster.csv": "\n".join(roster) + "\n", "double/problem.yaml": DOUBLE}
    own_files["double/statement.md"] = "# The task\n\nReturn **twice** `n`.\n"
    write(own_files | {f"{name}.yaml": text for name, text in assignments.items()} | (files or {}), folder)
    return Path(folder)


def replace_in(path, old, new):
    """In one step, as an editor saves."""
    text = path.read_text()
    assert old in text
    draft = path.with_name(".draft")
    draft.write_text(text.replace(old, new))
    draft.replace(path)


def guessing_game():
    """The example extension's game, with a public group and a hidden one."""
    folder = ROOT / "examples/extension/judge_extras/guess"
    spec = (folder / "problem.yaml").read_text().partition("groups:")[0]
    groups = "groups:\n  open: {points: 10, games: 20, public: true}\n  closed: {points: 10, games: 30}\n"
    return {"guess/problem.yaml": spec + groups, "guess/kit.py": (folder / "problem.py").read_text()}


def guesser(highest):
    """It halves the numbers up to `highest`, and so finds just those."""
    halving = (ROOT / "examples/extension/judge_extras/guess/solutions/halving.py").read_text()
    return halving.replace("self.high = highest", f"self.high = {highest}")


def marks_form(page, **changes):
    """The fields of the marking form on a student's page, as a browser would send them."""
    form = re.search(r'(?s)<form id="marking".*?</form>', page.html)[0]
    fields = {
        name: html.unescape(value) for name, value in re.findall(r'<input[^>]* name="([^"]*)" value="([^"]*)"', form)
    }
    fields["comment"] = html.unescape(re.search(r'(?s)name="comment"[^>]*>\n(.*?)</textarea>', form)[1])
    return fields | {name.replace("_", "-"): value for name, value in changes.items()}
