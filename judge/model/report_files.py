"""Where a report may be written. A slip such as `--html index.html` must not cost a file."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from judge.model.errors import InputError
from judge.model.files import display_path

ReportKind = Literal["page", "JUnit report", "table of grades", "table of ranks", "table of totals"]
_START_BYTES = 200
_END_BYTES = 2**18


class _Signs(NamedTuple):
    """Patterns for what every release has written at a report's start, and near its end."""

    start: bytes
    end: bytes = b""


_SIGNS: dict[ReportKind, _Signs] = {
    "page": _Signs(start=rb"<!doctype html>", end=rb"<footer>plugjudge [\w.]+</footer>"),
    "JUnit report": _Signs(start=rb"<\?xml version='1.0' encoding='utf-8'\?>\n<testsuites tests="),
    "table of grades": _Signs(start=rb"\W*id\W+name\W+late\W+verdict\W+score\W"),
    "table of ranks": _Signs(start=rb"\W*rank\W+best_rank\W+worst_rank\W"),
    "table of totals": _Signs(start=rb"\W*id\W+name\W+total\W+max_total\W"),
}


def check_report_path(path: Path, kind: ReportKind) -> None:
    """Raise InputError unless the report may be written there. Call it before any work is done."""
    place = display_path(path)
    if str(path) == "-" or path.is_dir():
        raise InputError("is not a file", hint="Name one, such as report.html.", place=str(path))
    nearest_existing = next(filter(os.path.exists, [path, *path.absolute().parents]))
    if nearest_existing != path and not nearest_existing.is_dir():
        raise InputError(f"cannot be written, since {display_path(nearest_existing)} is a file", place=place)
    if not os.access(nearest_existing, os.W_OK):
        raise InputError("cannot be written: permission denied", place=place)
    if is_foreign(path, kind):
        hint = f"Only a {kind} that the judge wrote is replaced. Name another file."
        raise InputError("exists, and is not a report", hint=hint, place=place)


def is_foreign(path: Path, kind: ReportKind) -> bool:
    """Whether the file holds something other than what the judge wrote."""
    size = path.stat().st_size if path.is_file() else 0
    if size == 0:
        return False
    try:
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
            file.seek(max(0, size - _END_BYTES))
            end = file.read()
    except PermissionError:
        return True
    signs = _SIGNS[kind]
    return not (re.match(signs.start, start) and re.search(signs.end, end))
