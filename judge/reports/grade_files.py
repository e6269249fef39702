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
        for grade in done.grades:
            text = feedback.as_text(done.title, grade).encode()
            write_file(out / "feedback" / f"{grade.stem}.txt", text)
            archive.writestr(
                f"{grade.student.prefix}feedback.txt" if grade.student.prefix else f"{grade.stem}.txt", text
            )
    write_file(out / "feedback.zip", packed.getvalue())
    write_pages(done, out)
    for stem in done.stale:
        for suffix in ".txt", ".html":
            (out / "feedback" / (Path(stem).name + suffix)).unlink(missing_ok=True)


def _plain(value: float | None) -> object:
    return value if value is None else int(value) if value == int(value) else round(value, 2)
