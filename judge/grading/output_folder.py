"""The folder that `--out` names: what may be replaced in it, and what its feedback files are called."""

import itertools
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
_MAX_PAGES_CHECKED = 20
_KEEP_EXPORT_OUTSIDE = "Keep your export outside --out."
TOURNAMENT_TABLE = "ranks.csv"
TOTALS_TABLE = "totals.csv"


def was_used(out: Path) -> bool:
    return (out / "grades.csv").exists() or (out / result_store.FILE_NAME).exists()


def check_nothing_is_lost(out: Path, gradebook: Path | None, marks: Path | None) -> None:
    """`--out .` must not cost a course its own index.html or gradebook.csv."""
    own_tables = {(out / name).resolve() for name in _TABLES}
    _refuse_if_among(gradebook, own_tables, _KEEP_EXPORT_OUTSIDE)
    _refuse_if_among(marks, own_tables, "Give the sheet of marks another name.")
    if (out / TOURNAMENT_TABLE).exists():
        raise InputError("holds a tournament", hint="Choose another --out.", place=display_path(out))
    foreign = [out / name for name, kind in _RECOGNISABLE_REPORTS.items() if is_foreign(out / name, kind)]
    # A folder that an earlier release graded into may have a staff/ of the course's own.
    first_staff_pages = itertools.islice(out.glob("staff/*.html"), _MAX_PAGES_CHECKED)
    foreign += [path for path in first_staff_pages if is_foreign(path, "page")]
    if not was_used(out):
        names = ["files.csv", "feedback.zip"]
        if gradebook:
            names.append("gradebook.csv")
        foreign += [out / name for name in names if (out / name).exists()]
        foreign += [path for path in out.glob("feedback/*") if path.suffix in (".txt", ".html")]
    _refuse(foreign)


def check_tournament_loses_nothing(out: Path) -> None:
    """A tournament has a seed and pages of its own, which must not take the place of those of a graded class."""
    if (out / "grades.csv").exists() or result_store.has_results(out):
        raise InputError("holds a graded class", hint="Choose another --out.", place=display_path(out))
    foreign = [out / TOURNAMENT_TABLE] if is_foreign(out / TOURNAMENT_TABLE, "table of ranks") else []
    foreign += [path for path in (out / "index.html", *out.glob("feedback/*.html")) if is_foreign(path, "page")]
    if (out / "feedback.zip").exists() and not (out / result_store.FILE_NAME).exists():
        foreign.append(out / "feedback.zip")
    _refuse(foreign)


def check_totals_lose_nothing(out: Path, gradebook: Path | None) -> None:
    if (out / result_store.FILE_NAME).exists():
        raise InputError("holds results of its own", hint="Choose another --out.", place=display_path(out))
    _refuse_if_among(gradebook, {(out / "gradebook.csv").resolve()}, _KEEP_EXPORT_OUTSIDE)
    foreign = [out / TOTALS_TABLE] if is_foreign(out / TOTALS_TABLE, "table of totals") else []
    if gradebook and (out / "gradebook.csv").exists() and not (out / TOTALS_TABLE).exists():
        foreign.append(out / "gradebook.csv")
    _refuse(foreign)


def outdated_gradebook(out: Path, gradebook: Path | None) -> list[str]:
    """A warning, if an earlier run filled in a gradebook and this one does not."""
    filled = out / "gradebook.csv"
    if gradebook or not filled.exists():
        return []
    return [f"{display_path(filled)} is not from this run; --gradebook makes it anew"]


def _refuse_if_among(given: Path | None, written: set[Path], hint: str) -> None:
    if given and given.resolve() in written:
        raise InputError("would be overwritten", hint=hint, place=display_path(given))


def _refuse(foreign: list[Path]) -> None:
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
