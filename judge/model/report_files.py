"""Where a report may be written. A slip such as `--html index.html` must not cost a file."""

import os
import re
from pathlib import Path
from typing import Literal

from judge.model.errors import InputError
from judge.model.files import display_path

ReportKind = Literal["page", "JUnit report", "table of grades"]
_PEEK_BYTES = 2**18
# What every release has written, as a pattern for a file's start and one for its end.
_SIGNS: dict[ReportKind, tuple[bytes, bytes]] = {
    "page": (rb"<!doctype html>", rb"<footer>plugjudge [\w.]+</footer>"),
    "JUnit report": (rb"<\?xml version='1.0' encoding='utf-8'\?>\n<testsuites tests=", b""),
    "table of grades": (rb"\W*id\W+name\W+late\W+verdict\W+score\W", b""),
}


def check_report_path(path: Path, kind: ReportKind) -> None:
    """Before any work is done."""
    place = display_path(path)
    nearest = next(each for each in (path, *path.absolute().parents) if os.path.exists(each))
    if str(path) == "-" or path.is_dir():
        raise InputError("is not a file", hint="Name one, such as report.html.", place=str(path))
    if nearest != path and not nearest.is_dir():
        raise InputError(f"cannot be written, since {display_path(nearest)} is a file", place=place)
    if not os.access(nearest, os.W_OK):
        raise InputError("cannot be written: permission denied", place=place)
    if is_foreign(path, kind):
        hint = f"Only a {kind} that the judge wrote is replaced. Name another file."
        raise InputError("exists, and is not a report", hint=hint, place=place)


def is_foreign(path: Path, kind: ReportKind) -> bool:
    """Whether the file holds something other than what the judge wrote."""
    if not path.is_file() or not (size := path.stat().st_size):
        return False
    start, end = _SIGNS[kind]
    try:
        with path.open("rb") as file:
            head = file.read(200)
            file.seek(max(0, size - _PEEK_BYTES))
            return not (re.match(start, head) and re.search(end, file.read()))
    except PermissionError:
        return True
