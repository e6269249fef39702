"""One student's files, with archives opened, within the limits. What is left out is said, with the reason."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from judge.grading.files import archives
from judge.grading.files.archives import Entry, Unreadable
from judge.grading.lms.layouts import Student, SubmittedFile
from judge.model.files import HEADERS, MAX_FILE_BYTES, MAX_TREE_FILES, MB, file_suffix
from judge.model.text import decode

MAX_DEPTH = 3
MAX_ARCHIVES = 20
_MAYBE_CODE = ("", ".txt", ".pyw")
_CODE = r"(?m)^(def|class) |\bprint\("
_EXPLAINED = {
    ".html": "is a text entry or a page, which is not judged",
    ".ipynb": "is a notebook, which is not judged: export it as a .py file",
}


@dataclass(frozen=True)
class File:
    path: str  # as the student would know it
    origin: str  # in the download
    data: bytes
    upload: int  # higher for a later one, where the LMS tells
    other_path: str = ""  # which the student may have given it instead


@dataclass
class Unpacked:
    files: list[File] = field(default_factory=list)  # those that may be code
    left_out: list[tuple[str, str]] = field(default_factory=list)  # each one's origin, and why
    troubles: list[str] = field(default_factory=list)  # what the student and the instructor should be told
    unjudged: list[str] = field(default_factory=list)  # worth saying only if no solution is found


def unpack(student: Student, code: Collection[str]) -> Unpacked:
    """`code` holds the endings of source files."""
    unpacking = _Unpacking(code)
    for handed in student.files:
        if handed.is_outdated:
            unpacking.done.left_out.append((handed.entry.path, "is from an earlier attempt"))
            unpacking.done.unjudged.append(f"{handed.name} is from an earlier attempt")
        else:
            unpacking.handed = handed
            unpacking.take(handed.name, handed.entry.path, handed.entry, 0)
    return unpacking.done


class _Unpacking:
    handed: SubmittedFile  # the file that is being taken

    def __init__(self, code: Collection[str]) -> None:
        self.code, self.done = {*code, *HEADERS}, Unpacked()
        self.room = MAX_FILE_BYTES
        self.archives = 0

    def take(self, path: str, origin: str, entry: Entry, depth: int) -> None:
        done, suffix = self.done, file_suffix(path)
        try:
            if archives.is_clutter(path):
                done.left_out.append((origin, "clutter"))
            elif entry.refusal:
                raise Unreadable(entry.refusal)
            elif not path or path.endswith("/"):
                return
            elif archives.is_archive(path):
                self._open(path, origin, entry, depth)
            elif suffix in self.code or (suffix in _MAYBE_CODE and entry.size < MB):
                self._keep(path, origin, entry, depth)
            else:
                self._pass_over(path, origin)
        except Unreadable as error:
            done.left_out.append((origin, str(error)))
            done.troubles.append(f"{path or origin} {error}")

    def _keep(self, path: str, origin: str, entry: Entry, depth: int) -> None:
        if len(self.done.files) >= MAX_TREE_FILES:
            raise Unreadable(f"is past the limit of {MAX_TREE_FILES:,} files")
        if entry.size > self.room:
            raise Unreadable(f"is past the limit of {MAX_FILE_BYTES // MB} MB of code")
        if len(path) > 500 or any(len(part.encode()) > 200 for part in path.split("/")) or "\0" in path:
            raise Unreadable("has too long a name")
        data = entry.read(self.room)
        if data.startswith(b"PK\3\4"):
            self._open(path, origin, entry, depth)
            return
        inner = path[:-4]
        restored = (
            inner if file_suffix(path) == ".txt" and file_suffix(inner) in self.code else path
        )  # as Notepad saves it
        if file_suffix(restored) not in self.code and (
            path.lower().endswith("readme.txt") or not re.search(_CODE, decode(data))
        ):
            self._pass_over(path, origin)
            return
        self.room -= len(data)
        self.done.files.append(File(restored, origin, data, self.handed.upload, self._other_path(restored)))

    def _other_path(self, path: str) -> str:
        """The stem of a file's name is also that of the folder into which an archive is opened."""
        stem = archives.stem(self.handed.name)
        if not (self.handed.other_name and path.startswith(stem)):
            return ""
        return archives.stem(self.handed.other_name) + path.removeprefix(stem)

    def _pass_over(self, path: str, origin: str) -> None:
        why = _EXPLAINED.get(file_suffix(path), "is not source code")
        self.done.left_out.append((origin, why))
        self.done.unjudged.append(f"{path} {why}")

    def _open(self, path: str, origin: str, entry: Entry, depth: int) -> None:
        self.archives += 1
        if depth == MAX_DEPTH:
            raise Unreadable(f"is an archive nested more than {MAX_DEPTH} deep")
        if self.archives > MAX_ARCHIVES:
            raise Unreadable(f"is past the limit of {MAX_ARCHIVES} archives")
        if entry.size > archives.MAX_ARCHIVE_BYTES:
            raise Unreadable(f"is past the limit of {archives.MAX_ARCHIVE_BYTES // MB} MB for an archive")
        inside = archives.in_archive(path, entry.read(archives.MAX_ARCHIVE_BYTES))
        self.done.left_out.append((origin, "is an archive, and was opened"))
        folder = os.path.join(os.path.dirname(path), archives.stem(os.path.basename(path)))
        for each in inside:
            self.take(f"{folder}/{each.path}", f"{origin}/{each.path}", each, depth + 1)
