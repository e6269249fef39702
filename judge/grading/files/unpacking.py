"""One student's files, with archives opened, within the limits. What is left out is said, with the reason."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.grading.files import archives
from judge.grading.files.archives import Entry, Unreadable
from judge.model.files import HEADERS, MAX_FILE_BYTES, MAX_TREE_FILES, MB, file_suffix
from judge.model.stored_python import NOTEBOOK
from judge.model.text import decode
from judge.specs.notebooks import MAX_NOTEBOOK_BYTES, MAX_NOTEBOOKS, UnusableNotebook, code_of_notebook

MAX_DEPTH = 3
MAX_ARCHIVES = 20
_MAX_PATH_LENGTH = 500
_MAX_NAME_BYTES = 200
_ZIP_SIGNATURE = b"PK\3\4"
_SUFFIXES_THAT_MAY_BE_CODE = ("", ".txt", ".pyw")
_SIGN_OF_PYTHON = re.compile(r"^(def|class) |\bprint\(", re.MULTILINE)
_WHY_NOT_JUDGED = {".html": "is a text entry or a page, which is not judged"}


class SubmittedFile(NamedTuple):
    """A file under the name that its student gave it."""

    name: str
    entry: Entry
    is_outdated: bool = False  # from an earlier attempt
    upload: int = 0  # higher for a later one, where the LMS tells
    other_name: str = ""  # which the student may have given it instead, where the LMS leaves that open


class FileFate(NamedTuple):
    origin: str  # its path in the download
    fate: str  # in words that follow its name


@dataclass(frozen=True)
class File:
    """A file that may be code."""

    path: str  # as the student would know it
    origin: str  # in the download
    data: bytes
    upload: int  # higher for a later one, where the LMS tells
    other_path: str = ""  # which the student may have given it instead
    stored_ending: str = ""  # for a notebook, whose `data` is the Python that is stored for it


class OtherFile(NamedTuple):
    """One that is not code. It has not been read."""

    path: str
    entry: Entry


@dataclass(frozen=True)
class Unpacked:
    files: list[File]
    others: list[OtherFile]
    left_out: list[FileFate]
    troubles: list[str]  # what the student and the instructor should be told
    unjudged: list[str]  # worth saying only if no solution is found


@dataclass(frozen=True)
class _Item:
    """A submitted file, or something inside one that is an archive."""

    path: str
    origin: str
    entry: Entry
    depth: int  # how many archives are around it
    submitted: SubmittedFile


class _LeftOut(NamedTuple):
    origin: str
    fate: str
    trouble: str = ""
    unjudged: str = ""
    other: OtherFile | None = None


def unpack(files: Sequence[SubmittedFile], code_suffixes: Collection[str]) -> Unpacked:
    unpacker = _Unpacker(code_suffixes)
    outcomes = [outcome for file in files for outcome in unpacker.unpack(file)]
    left_out = [outcome for outcome in outcomes if isinstance(outcome, _LeftOut)]
    return Unpacked(
        files=[outcome for outcome in outcomes if isinstance(outcome, File)],
        others=[outcome.other for outcome in left_out if outcome.other],
        left_out=[FileFate(outcome.origin, outcome.fate) for outcome in left_out],
        troubles=[outcome.trouble for outcome in left_out if outcome.trouble],
        unjudged=[outcome.unjudged for outcome in left_out if outcome.unjudged],
    )


class _Unpacker:
    """Counts what one submission has used of the limits."""

    def __init__(self, code_suffixes: Collection[str]) -> None:
        self.code_suffixes = {*code_suffixes, *HEADERS}
        self.bytes_left = MAX_FILE_BYTES
        self.file_count = 0
        self.archive_count = 0
        self.notebook_count = 0

    def unpack(self, file: SubmittedFile) -> Iterator[File | _LeftOut]:
        item = _Item(file.name, file.entry.path, file.entry, depth=0, submitted=file)
        if file.is_outdated:
            yield _unjudged(item, "is from an earlier attempt")
        else:
            yield from self._take(item)

    def _take(self, item: _Item) -> Iterator[File | _LeftOut]:
        try:
            if archives.is_clutter(item.path):
                yield _LeftOut(item.origin, "clutter")
            elif item.entry.refusal:
                raise Unreadable(item.entry.refusal)
            elif not item.path or item.path.endswith("/"):
                return
            elif archives.is_archive(item.path):
                yield from self._open_archive(item)
            elif file_suffix(self._without_added_txt(item.path)) == NOTEBOOK:
                yield self._take_notebook(item)
            elif self._may_be_code(item):
                yield from self._take_possible_code(item)
            else:
                yield _not_code(item)
        except Unreadable as error:
            yield _LeftOut(item.origin, str(error), trouble=f"{item.path or item.origin} {error}")

    def _may_be_code(self, item: _Item) -> bool:
        suffix = file_suffix(item.path)
        return suffix in self.code_suffixes or (suffix in _SUFFIXES_THAT_MAY_BE_CODE and item.entry.size < MB)

    def _take_possible_code(self, item: _Item) -> Iterator[File | _LeftOut]:
        data = self._read(item)
        path = self._without_added_txt(item.path)
        if data.startswith(_ZIP_SIGNATURE):
            yield from self._open_archive(item)
        elif file_suffix(path) in self.code_suffixes or _looks_like_python(path, data):
            self.bytes_left -= len(data)
            self.file_count += 1
            yield File(path, item.origin, data, item.submitted.upload, _other_path(path, item.submitted))
        else:
            yield _not_code(item)

    def _take_notebook(self, item: _Item) -> File:
        """Only its code counts toward the limit on code."""
        self.notebook_count += 1
        if self.notebook_count > MAX_NOTEBOOKS:
            raise Unreadable(f"is past the limit of {MAX_NOTEBOOKS} notebooks")
        if item.entry.size > MAX_NOTEBOOK_BYTES:
            raise Unreadable(f"is past the limit of {MAX_NOTEBOOK_BYTES // MB} MB for a notebook")
        try:
            code = code_of_notebook(item.entry.read(MAX_NOTEBOOK_BYTES))
        except UnusableNotebook as error:
            raise Unreadable(error.cause) from None
        self._check_room(item, len(code.data))
        self.bytes_left -= len(code.data)
        self.file_count += 1
        path = self._without_added_txt(item.path)
        return File(path, item.origin, code.data, item.submitted.upload, _other_path(path, item.submitted), code.ending)

    def _read(self, item: _Item) -> bytes:
        self._check_room(item, item.entry.size)
        return item.entry.read(self.bytes_left)

    def _check_room(self, item: _Item, size: int) -> None:
        if self.file_count >= MAX_TREE_FILES:
            raise Unreadable(f"is past the limit of {MAX_TREE_FILES:,} files")
        if size > self.bytes_left:
            raise Unreadable(f"is past the limit of {MAX_FILE_BYTES // MB} MB of code")
        if not _can_be_stored(item.path):
            raise Unreadable("has too long a name")

    def _without_added_txt(self, path: str) -> str:
        """Notepad saves main.py as main.py.txt."""
        shorter_path = path[: -len(".txt")]
        if file_suffix(path) == ".txt" and file_suffix(shorter_path) in self.code_suffixes:
            return shorter_path
        return path

    def _open_archive(self, item: _Item) -> Iterator[File | _LeftOut]:
        self.archive_count += 1
        if item.depth == MAX_DEPTH:
            raise Unreadable(f"is an archive nested more than {MAX_DEPTH} deep")
        if self.archive_count > MAX_ARCHIVES:
            raise Unreadable(f"is past the limit of {MAX_ARCHIVES} archives")
        if item.entry.size > archives.MAX_ARCHIVE_BYTES:
            raise Unreadable(f"is past the limit of {archives.MAX_ARCHIVE_BYTES // MB} MB for an archive")
        entries = archives.in_archive(item.path, item.entry.read(archives.MAX_ARCHIVE_BYTES))
        yield _LeftOut(item.origin, "is an archive, and was opened")
        folder = os.path.join(os.path.dirname(item.path), archives.stem(os.path.basename(item.path)))
        for entry in entries:
            path = f"{folder}/{entry.path}"
            origin = f"{item.origin}/{entry.path}"
            yield from self._take(replace(item, path=path, origin=origin, entry=entry, depth=item.depth + 1))


def _can_be_stored(path: str) -> bool:
    if len(path) > _MAX_PATH_LENGTH or "\0" in path:
        return False
    return all(len(name.encode()) <= _MAX_NAME_BYTES for name in path.split("/"))


def _looks_like_python(path: str, data: bytes) -> bool:
    return not path.lower().endswith("readme.txt") and bool(_SIGN_OF_PYTHON.search(decode(data)))


def _other_path(path: str, submitted: SubmittedFile) -> str:
    """The stem of a file's name is also that of the folder into which an archive is opened."""
    stem = archives.stem(submitted.name)
    if not (submitted.other_name and path.startswith(stem)):
        return ""
    return archives.stem(submitted.other_name) + path.removeprefix(stem)


def _not_code(item: _Item) -> _LeftOut:
    fate = _WHY_NOT_JUDGED.get(file_suffix(item.path), "is not source code")
    return _unjudged(item, fate)._replace(other=OtherFile(item.path, item.entry))


def _unjudged(item: _Item, fate: str) -> _LeftOut:
    return _LeftOut(item.origin, fate, unjudged=f"{item.path} {fate}")
