"""A quick problem, and helpers for the tests of teams, marks, regrades and totals."""

import csv
from pathlib import Path

from tests.conftest import as_json, judge, write

TWICE = """
    judge: 1
    name: twice
    groups:
      small: {points: 60, public: true, cases: [{input: '21', answer: '42'}]}
      large: {points: 40, cases: [{input: '5000', answer: '10000'}]}
"""
RIGHT = "print(2 * int(input()))"
HALF_RIGHT = "print(2 * int(input()) % 100)"  # earns 60
WRONG = "print(input())"
CANVAS = """\
Student,ID,SIS Login ID,Section,Homework 1 (7),Homework 2 (8),Term (9)
 Points Possible,,,,,,
"A, Student",101,sa,1,,,
"B, Student",102,sb,1,,,
"C, Student",103,sc,1,,,
"D, Student",104,sd,1,,,
"""


def canvas_files(**sources):
    """Student a has the id 101, b has 102, and so on. The later a student is named, the later they handed in."""
    return {
        f"{letter}student_{101 + ord(letter) - ord('a')}_{5001 + order}_twice.py": source
        for order, (letter, source) in enumerate(sources.items())
    }


def set_up(files, settings="", title="Homework 1", folder="class"):
    write(files, folder)
    write({"twice/problem.yaml": TWICE})
    Path("hw.yaml").write_text(f"assignment: 1\ntitle: {title}\nproblems: [./twice]\n{settings}")


def grade(*flags, folder="class", out="out"):
    return as_json("grade", "hw.yaml", folder, "--out", out, *flags)


def refusal(*flags):
    done = judge("grade", "hw.yaml", "class", "--out", "out", *flags)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stdout + done.stderr
    return done.stderr.splitlines()[-1]


def scores_by_id(report):
    return {student["id"]: student["score"] for student in report["students"]}


def table_in(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column_in(path, title):
    """Of a Canvas gradebook, without its row of points."""
    return [row[title] for row in table_in(path)[1:]]


def feedback_of(stem):
    return Path(f"out/feedback/{stem}.txt").read_text()
