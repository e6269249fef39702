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
from judge.grading.overrides import overridden_absentees
from judge.grading.policy import Adjustments, adjustments_for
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
    place = display_path(paths.submissions)
    submissions = find_ignoring_case(paths.submissions)
    if submissions is None:
        raise InputError("there is no such zip file or folder", place=place)
    if submissions.resolve() == paths.out.resolve():
        raise InputError("is also the folder for the results", hint="Choose another --out.", place=place)
    with open_download(submissions, _instructors_files(assignment, paths), gradebook) as download:
        students = list(download.students)
        if gradebook:
            students += overridden_absentees(assignment, download.students, gradebook)
        adjustments = adjustments_for(assignment, students, possible, gradebook)
        yield SubmittedClass(download.layout, students, adjustments.by_student, download.unowned, adjustments.warnings)


def _instructors_files(assignment: Assignment, paths: ClassFiles) -> set[Path]:
    """They may lie among the submissions, and are no student's."""
    own = [paths.out]
    if paths.gradebook:
        own.append(paths.gradebook)
    if assignment.late and assignment.late.timestamps:
        own.append(assignment.folder / assignment.late.timestamps)
    if assignment.is_from_file:
        own.append(Path(assignment.root.file))
    return {path.resolve() for path in own}
