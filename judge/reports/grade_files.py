"""What `judge grade` leaves in its folder."""

import io
import zipfile
from pathlib import Path

from judge.model.files import write_file
from judge.model.tables import as_csv
from judge.reports import feedback
from judge.reports.html.class_pages import write_pages
from judge.workflows.grading.grades import Graded


def write_files(done: Graded, out: Path) -> None:
    header = ["id", "name", "late", "verdict", "score", "max_score", "penalty"]
    header += [*(mark.problem.name for mark in done.grades[0].marks), "review"]
    rows = [
        [g.student.id, g.student.name, "yes" if g.terms.late else "no", g.verdict]
        + [_plain(value) for value in (g.score, g.max_score, g.terms.penalty, *(mark.score for mark in g.marks))]
        + ["; ".join(g.concerns())]
        for g in done.grades
    ]
    write_file(out / "grades.csv", as_csv([header, *rows]))
    write_file(out / "files.csv", as_csv([("file", "student", "fate"), *done.files]))
    if done.gradebook:
        write_file(out / "gradebook.csv", done.gradebook_bytes)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        # A group gets one file back. A member's own override is not for the others, so such members come last.
        for grade in sorted(done.grades, key=lambda grade: bool(grade.student.team and grade.terms.override)):
            text = feedback.as_text(done.title, grade).encode()
            write_file(out / "feedback" / f"{grade.stem}.txt", text)
            name = f"{grade.student.prefix}feedback.txt" if grade.student.prefix else f"{grade.stem}.txt"
            if name not in archive.NameToInfo:
                archive.writestr(name, text)
    write_file(out / "feedback.zip", packed.getvalue())
    write_pages(done, out)
    for stem in done.stale:
        for suffix in ".txt", ".html":
            (out / "feedback" / (Path(stem).name + suffix)).unlink(missing_ok=True)


def _plain(value: float | None) -> object:
    return value if value is None else int(value) if value == int(value) else round(value, 2)
