"""The folder that `--out` names: what may be replaced in it, and what its feedback files are called."""

import re
import sys
from collections import Counter
from pathlib import Path

from judge.grading import result_store
from judge.grading.lms.student import Student
from judge.model.errors import InputError
from judge.model.files import display_path
from judge.model.report_files import ReportKind, is_foreign

_RECOGNISABLE_REPORTS: dict[str, ReportKind] = {"index.html": "page", "grades.csv": "table of grades"}
_TABLES = ("grades.csv", "gradebook.csv", "files.csv")
_MAX_STEM_BYTES = 150


def was_used(out: Path) -> bool:
    return (out / "grades.csv").exists() or (out / result_store.FILE_NAME).exists()


def check_nothing_is_lost(out: Path, gradebook: Path | None) -> None:
    """`--out .` must not cost a course its own index.html or gradebook.csv."""
    if gradebook and gradebook.resolve() in {(out / name).resolve() for name in _TABLES}:
        raise InputError("would be overwritten", hint="Keep your export outside --out.", place=display_path(gradebook))
    foreign = [out / name for name, kind in _RECOGNISABLE_REPORTS.items() if is_foreign(out / name, kind)]
    if not was_used(out):
        names = ["files.csv", "feedback.zip"]
        if gradebook:
            names.append("gradebook.csv")
        foreign += [out / name for name in names if (out / name).exists()]
        foreign += [path for path in out.glob("feedback/*") if path.suffix in (".txt", ".html")]
    if foreign:
        hint = "Move it away, or choose another --out."
        raise InputError("might be replaced, and the judge did not write it", hint=hint, place=display_path(foreign[0]))


def feedback_stems(students: list[Student]) -> dict[str, str]:
    """By the student's id. They are safe on any file system, and differ also where letter case does not count."""
    stems = {}
    uses = Counter[str]()
    for student in students:
        stem = _safe_stem(student.name if student.name == student.id else f"{student.name}_{student.id}")
        uses[stem.casefold()] += 1
        copy = uses[stem.casefold()]
        stems[student.id] = stem if copy == 1 else f"{stem}~{copy}"
    return stems


def _safe_stem(label: str) -> str:
    stem = re.sub(r"[^\w.-]+", "_", label).strip("._-")
    encoding = sys.getfilesystemencoding()
    return stem.encode(encoding, "ignore")[:_MAX_STEM_BYTES].decode(encoding, "ignore") or "student"
