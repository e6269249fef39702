"""What `judge grade` leaves in its folder."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from judge.grading.class_grades import ClassGrades, StudentGrade
from judge.model.files import write_file
from judge.model.store import Store
from judge.model.tables import as_csv
from judge.reports import feedback
from judge.reports.html.class_pages import write_pages
from judge.reports.html.staff_pages import write_staff_pages


def write_files(grades: ClassGrades, out: Path, cache: Store) -> None:
    write_file(out / "grades.csv", _grade_table(grades))
    write_file(out / "files.csv", as_csv([("file", "student", "fate"), *grades.files]))
    if grades.gradebook:
        write_file(out / "gradebook.csv", grades.gradebook.data)
    _write_feedback(grades, out)
    write_pages(grades, out)
    write_staff_pages(grades, out, cache)
    for stem in grades.stale_file_stems:
        name = Path(stem).name
        for path in (f"feedback/{name}.txt", f"feedback/{name}.html", f"staff/{name}.html"):
            (out / path).unlink(missing_ok=True)


def _grade_table(grades: ClassGrades) -> bytes:
    header = ["id", "name", "late", "verdict", "score", "max_score", "penalty"]
    header += [problem.name for problem in grades.problems]
    header.append("review")
    rows = [_grade_row(graded) for graded in grades.students]
    # These come last, so that the other columns keep their places.
    for title, cells in _optional_columns(grades):
        header.append(f"{title} (marks)" if title in header else title)
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    return as_csv([header, *rows])


def _optional_columns(grades: ClassGrades) -> Iterator[tuple[str, list[object]]]:
    all_grades = [graded.grade for graded in grades.students]
    for index, item in enumerate(grades.assignment.rubric):
        marks = [grade.marks[index].points for grade in all_grades]
        yield item, [feedback.MISSING if points is None else as_cell(points) for points in marks]
    if any(grade.adjustments.adjust for grade in all_grades):
        yield "adjust", [as_cell(grade.adjustments.adjust) for grade in all_grades]
    if any(graded.student.team for graded in grades.students):
        yield "team", [graded.student.team for graded in grades.students]


def _grade_row(graded: StudentGrade) -> list[object]:
    grade = graded.grade
    points = [grade.score, grade.max_score, grade.adjustments.penalty]
    points += [problem_grade.score for problem_grade in grade.problems]
    return [
        graded.student.id,
        graded.student.name,
        "yes" if grade.adjustments.late else "no",
        grade.verdict,
        *map(as_cell, points),
        "; ".join(graded.concerns()),
    ]


def as_cell(points: float | None) -> float | None:
    if points is None:
        return None
    return int(points) if points == int(points) else round(points, 2)


def _write_feedback(grades: ClassGrades, out: Path) -> None:
    """A file for each student, and a zip of them under the names that the LMS takes back."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        # A group gets one file back. What is a member's own is not for the others, so such members come last.
        for graded in sorted(grades.students, key=_personal_remarks):
            text = feedback.as_text(grades.title, graded).encode()
            write_file(out / "feedback" / f"{graded.file_stem}.txt", text)
            prefix = graded.student.prefix
            name = f"{prefix}feedback.txt" if prefix else f"{graded.file_stem}.txt"
            if name not in archive.NameToInfo:
                archive.writestr(name, text)
    write_file(out / "feedback.zip", packed.getvalue())


def _personal_remarks(graded: StudentGrade) -> tuple[bool, int]:
    """It is least for the member whose feedback has only what the whole team's has."""
    if not graded.student.team:
        return False, 0
    adjustments = graded.grade.adjustments
    return bool(adjustments.override), len(adjustments.marks.comment)
