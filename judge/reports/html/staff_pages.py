"""The staff's page for each student: the grade, the hidden failures, and the files with the failing lines marked."""

import re
from pathlib import Path
from typing import NamedTuple

from judge.grading.class_grades import ClassGrades, StudentGrade
from judge.grading.files.shown import ShownFile
from judge.grading.grades import Grade, ProblemGrade
from judge.model.files import write_file
from judge.model.results import CaseResult
from judge.model.store import Store
from judge.reports import feedback
from judge.reports import grades as grades_report
from judge.reports.html.listings import Line, lines_of
from judge.reports.html.page import render

_POSITION = r"(?P<position>(?:cell \d+, )?line \d+)"
_IN_PLACE = re.compile(rf"(?P<file>.+?), {_POSITION}")
_IN_TRACEBACK = re.compile(rf'File "(?P<file>[^"\n]+)", {_POSITION}')
_IN_COMPILERS_MESSAGE = re.compile(r"(?P<file>[^:()\n]+\.\w+):(?P<line>\d+)")


class Place(NamedTuple):
    file: str  # from the top of the solution
    position: str


class Listing(NamedTuple):
    file: ShownFile
    lines: list[Line]
    failures: dict[str, list[CaseResult]]  # by the position of their line


class _Neighbours(NamedTuple):
    previous: StudentGrade | None
    next: StudentGrade | None
    next_to_review: StudentGrade | None


def write_staff_pages(grades: ClassGrades, out: Path, cache: Store) -> None:
    students = grades.students
    stems = {graded.student.id: graded.file_stem for graded in students}
    changes = {change.id: change for change in grades.changes or []}
    for number, (graded, neighbours) in enumerate(zip(students, _neighbours(students), strict=True), 1):
        page = render(
            "staff.html",
            title=grades.title,
            graded=graded,
            place_in_class=f"{number:,} of {len(students):,}",
            neighbours=neighbours,
            stems=stems,
            change=changes.get(graded.student.id),
            past_scores=grades.past_scores.get(graded.student.id, []),
            listings=listings_of(graded.grade, cache),
            feedback=feedback,
            report=grades_report,
        )
        write_file(out / "staff" / f"{graded.file_stem}.html", page)


def _neighbours(students: list[StudentGrade]) -> list[_Neighbours]:
    from_the_end = []
    following = None
    next_to_review = None
    for index in reversed(range(len(students))):
        from_the_end.append(_Neighbours(students[index - 1] if index else None, following, next_to_review))
        following = students[index]
        if following.concerns():
            next_to_review = following
    return from_the_end[::-1]


def listings_of(grade: Grade, cache: Store) -> list[Listing]:
    failures_by_file: dict[int, dict[str, list[CaseResult]]] = {}
    for problem_grade in grade.problems:
        for place, failure in _failing_places(problem_grade).items():
            index = _index_of(place.file, problem_grade.problem.name, grade.files)
            if index is not None:
                failures_by_file.setdefault(index, {}).setdefault(place.position, []).append(failure)
    return [
        Listing(file, lines_of(file, cache), failures_by_file.get(index, {})) for index, file in enumerate(grade.files)
    ]


def _failing_places(problem_grade: ProblemGrade) -> dict[Place, CaseResult]:
    """The first failure at each. A wrong answer has no place."""
    failures = [case for case in problem_grade.cases if case.verdict not in ("AC", "WA", "SKIP", "JE")]
    if problem_grade.example and problem_grade.example.verdict != "WA":
        failures.append(problem_grade.example)
    places: dict[Place, CaseResult] = {}
    for failure in failures:
        if place := _place_of(failure):
            places.setdefault(place, failure)
    return places


def _place_of(failure: CaseResult) -> Place | None:
    frames = list(_IN_TRACEBACK.finditer(failure.details.traceback)) if failure.details else []
    if found := _IN_PLACE.fullmatch(failure.error_place) or (frames[-1] if frames else None):
        return Place(found["file"], found["position"])
    if found := _IN_COMPILERS_MESSAGE.search(failure.error_place or failure.message):
        return Place(found["file"].strip(), f"line {found['line']}")
    return None


def _index_of(name: str, problem: str, files: list[ShownFile]) -> int | None:
    """The judge names a file from the top of the solution, which may be a folder of the submission."""
    fitting = [
        index for index, file in enumerate(files) if problem in file.judged_for and f"/{file.path}".endswith(f"/{name}")
    ]
    return min(fitting, key=lambda index: len(files[index].path), default=None)
