"""Another learning management system is one more file."""

import sys
from pathlib import Path

import pytest

from judge.extensions import Extensions
from judge.grading import lms
from judge.grading.assignment import load_assignment
from judge.grading.files import archives
from judge.grading.lms.download import recognise
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.system import all_systems
from judge.grading.policy import adjustments_for
from tests.conftest import write

SLATE = r"""
    import re

    from judge.grading.lms.system import LMS

    class Slate(LMS):
        name = "slate"
        file_pattern = re.compile(r"(?P<id>\d+)~(?P<name>[^~]+)~(?P<late>LATE~)?(?P<file>.+)")
        marks_late_files = True

        def is_header(self, row, next_row):
            return row[0] == "Slate number"

        def own_ids_in(self, sheet, row):
            return [row[0]]

    SYSTEM = Slate()
"""
GRADEBOOK = "Slate number,Name,Quiz,Homework\n8,Student B,1,{}\n7,Student A,2,{}\n"


@pytest.fixture
def slate(monkeypatch):
    write({"systems/slate.py": SLATE})
    monkeypatch.setattr(lms, "__path__", [*lms.__path__, str(Path("systems").absolute())])
    all_systems.cache_clear()
    yield
    all_systems.cache_clear()
    del sys.modules["judge.grading.lms.slate"]
    del lms.slate


def test_a_new_system_is_one_file(slate):
    write({"class/7~ann~main.py": "", "class/7~ann~util.py": "", "class/8~bo~LATE~main.py": ""})
    write({"book.csv": GRADEBOOK.format("", ""), "hw.yaml": "assignment: 1\nproblems: [landmines]\noverrides: {8: 5}"})
    gradebook = Gradebook(Path("book.csv"), None, ["homework"])

    download = recognise(archives.in_folder(Path("class"), set()), False, gradebook)
    assert download.layout == "slate"
    assert [student.label for student in download.students] == ["ann (7)", "bo (8)"]
    assert [student.late for student in download.students] == [False, True]
    assert [file.name for file in download.students[0].files] == ["main.py", "util.py"]

    adjustments = adjustments_for(load_assignment("hw.yaml", Extensions()), download.students, 100, gradebook)
    assert adjustments.by_student["8"].override.score == 5

    filled = gradebook.fill(download.students, {"7": 90, "8": 5}, 100)
    assert filled.data.decode() == GRADEBOOK.format(5, 90)


def test_the_bundled_systems_are_found():
    assert [system.name for system in all_systems()] == ["blackboard", "canvas", "moodle", "plain"]
