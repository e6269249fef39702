"""What `judge grade` leaves in its folder."""

import io
import zipfile
from pathlib import Path

from judge.grading.class_grades import ClassGrades, StudentGrade
from judge.model.files import write_file
from judge.model.tables import as_csv
from judge.reports import feedback
from judge.reports.html.class_pages import write_pages


def write_files(grades: ClassGrades, out: Path) -> None:
    write_file(out / "grades.csv", _grade_table(grades))
    write_file(out / "files.csv", as_csv([("file", "student", "fate"), *grades.files]))
    if grades.gradebook:
        write_file(out / "gradebook.csv", grades.gradebook.data)
    _write_feedback(grades, out)
    write_pages(grades, out)
    for stem in grades.stale_file_stems:
        for suffix in (".txt", ".html"):
            (out / "feedback" / (Path(stem).name + suffix)).unlink(missing_ok=True)


def _grade_table(grades: ClassGrades) -> bytes:
    header = ["id", "name", "late", "verdict", "score", "max_score", "penalty"]
    header += [problem.name for problem in grades.problems]
    header.append("review")
    return as_csv([header, *map(_grade_row, grades.students)])


def _grade_row(graded: StudentGrade) -> list[object]:
    grade = graded.grade
    points = [grade.score, grade.max_score, grade.adjustments.penalty]
    points += [problem_grade.score for problem_grade in grade.problems]
    return [
        graded.student.id,
        graded.student.name,
        "yes" if grade.adjustments.late else "no",
        grade.verdict,
        *map(_as_cell, points),
        "; ".join(graded.concerns()),
    ]


def _as_cell(points: float | None) -> float | None:
    if points is None:
        return None
    return int(points) if points == int(points) else round(points, 2)


def _write_feedback(grades: ClassGrades, out: Path) -> None:
    """A file for each student, and a zip of them under the names that the LMS takes back."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        # A group gets one file back. A member's own override is not for the others, so such members come last.
        for graded in sorted(grades.students, key=_is_member_with_override):
            text = feedback.as_text(grades.title, graded).encode()
            write_file(out / "feedback" / f"{graded.file_stem}.txt", text)
            prefix = graded.student.prefix
            name = f"{prefix}feedback.txt" if prefix else f"{graded.file_stem}.txt"
            if name not in archive.NameToInfo:
                archive.writestr(name, text)
    write_file(out / "feedback.zip", packed.getvalue())


def _is_member_with_override(graded: StudentGrade) -> bool:
    return bool(graded.student.team and graded.grade.adjustments.override)
