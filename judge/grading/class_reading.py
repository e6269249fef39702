"""Reads a class: who is in it, what each handed in, and how each grade is adjusted."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.grading.assignment import Assignment
from judge.grading.files.unpacking import FileFate
from judge.grading.lms.download import open_download
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.student import Student
from judge.grading.marks import marked_absentees
from judge.grading.marks_sheet import MarksSheet, read_marks
from judge.grading.overrides import overridden_absentees
from judge.grading.policy import Adjustments, adjustments_for
from judge.grading.student_lookup import StudentLookup
from judge.grading.teams import with_teams
from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case


@dataclass(frozen=True)
class ClassFiles:
    """The paths that the instructor gave."""

    submissions: Path
    out: Path
    gradebook: Path | None = None


@dataclass(frozen=True)
class SubmittedClass:
    layout: str  # the name of the system that made the download
    students: list[Student]
    adjustments: dict[str, Adjustments]  # by the student's id
    unowned: list[FileFate]
    warnings: list[str]


@contextlib.contextmanager
def open_class(
    assignment: Assignment, possible: float, paths: ClassFiles, gradebook: Gradebook | None
) -> Iterator[SubmittedClass]:
    """The students' files can be read until the context ends. `possible` is the assignment's points."""
    with open_download(find_submissions(paths), _instructors_files(assignment, paths), gradebook) as download:
        teams = with_teams(assignment, download.students, gradebook)
        sheet = read_marks(assignment.marks, assignment.rubric)
        students = teams.students + _absentees(assignment, sheet, StudentLookup(teams.students, gradebook))
        adjustments = adjustments_for(assignment, students, possible, gradebook, sheet.rows)
        warnings = teams.warnings + sheet.warnings + adjustments.warnings
        warnings += _marked_without_work(students, adjustments.by_student)
        yield SubmittedClass(download.layout, students, adjustments.by_student, download.unowned, warnings)


def find_submissions(paths: ClassFiles) -> Path:
    place = display_path(paths.submissions)
    submissions = find_ignoring_case(paths.submissions)
    if submissions is None:
        raise InputError("there is no such zip file or folder", place=place)
    if submissions.resolve() == paths.out.resolve():
        raise InputError("is also the folder for the results", hint="Choose another --out.", place=place)
    return submissions


def _absentees(assignment: Assignment, sheet: MarksSheet, lookup: StudentLookup) -> list[Student]:
    """Those who handed in nothing, and whom staff give points."""
    named = overridden_absentees(assignment, lookup) + marked_absentees(sheet.rows, lookup)
    return list({absentee.row: absentee for absentee in named}.values())


def _marked_without_work(students: list[Student], adjustments: dict[str, Adjustments]) -> list[str]:
    """It may be that the download has only some of the class, such as the late work."""
    labels = [student.label for student in students if not student.files and adjustments[student.id].marks.points]
    if not labels:
        return []
    return [f"these have marks but are not in the download, so their problems count as 0: {'; '.join(labels)}"]


def _instructors_files(assignment: Assignment, paths: ClassFiles) -> set[Path]:
    """They may lie among the submissions, and are no student's."""
    own = [paths.out]
    if paths.gradebook:
        own.append(paths.gradebook)
    if assignment.late and assignment.late.timestamps:
        own.append(assignment.folder / assignment.late.timestamps)
    if isinstance(assignment.teams, str):
        own.append(assignment.folder / assignment.teams)
    if assignment.marks:
        own.append(assignment.marks)
    if assignment.is_from_file:
        own.append(Path(assignment.root.file))
    return {(find_ignoring_case(path) or path).resolve() for path in own}
