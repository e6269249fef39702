"""Blackboard. A download has every attempt, as TITLE_USERNAME_attempt_TIME_FILE, and a receipt for each attempt."""

import os
import re
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from judge.grading.files.archives import Unreadable
from judge.grading.files.unpacking import FileFate, SubmittedFile
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.sheet import Sheet, titles_in
from judge.grading.lms.student import Download, Student
from judge.grading.lms.system import LMS, MatchedFile
from judge.model.tables import Row
from judge.model.text import decode

_FILE_PATTERN = re.compile(
    r"(?P<id>[^/]+?)"  # the assignment's title and the username
    r"_attempt_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:_(?P<file>.+)|\.txt)",  # a receipt has no name of its own
    re.DOTALL,
)
_TIME_FORMAT = "%Y-%m-%d-%H-%M-%S"
_MAX_RECEIPT_BYTES = 2**16
# As in "Name: Jane Doe (jdoe)", where the first word is localised.
_RECEIPT_HEADING = re.compile(r"\s*[^:\n]{1,20}: *(?P<name>.{1,200}) \((?P<username>\S{1,100})\)")
_COLUMN_ID = re.compile(r"\|\d+$")
_ASSIGNMENT_HEADER = re.compile(r"(?P<title>.*?) *\[.*\] *\|\d+")  # as in "Homework [Total Pts: 100 Score] |1344236"


class _Person(NamedTuple):
    username: str
    name: str


class Blackboard(LMS):
    name = "blackboard"
    file_pattern = _FILE_PATTERN
    download_precedence = 20
    gradebook_precedence = 30

    def read_download(self, files: list[MatchedFile], gradebook: Gradebook | None) -> Download:
        receipts = [file for file in files if not file.match["file"]]
        people = _people(files, receipts)
        files_by_username: dict[str, list[MatchedFile]] = defaultdict(list)
        for file in sorted(files, key=lambda file: file.match["time"], reverse=True):
            files_by_username[people[file.match["id"]].username].append(file)
        students = [self._student(newest_first, people) for newest_first in files_by_username.values()]
        unowned = [FileFate(receipt.entry.path, "Blackboard's receipt") for receipt in receipts]
        return Download(self.name, students, unowned)

    def _student(self, newest_first: list[MatchedFile], people: dict[str, _Person]) -> Student:
        newest = newest_first[0].match
        person = people[newest["id"]]
        files = [
            SubmittedFile(match["file"], entry, is_outdated=match["time"] != newest["time"])
            for match, entry in newest_first
            if match["file"]
        ]
        return Student(person.username, person.name, self.name, submitted=_read_time(newest["time"]), files=files)

    def is_header(self, row: Row, next_row: Row | None) -> bool:
        titles = titles_in(row)
        return "username" in titles and any(_COLUMN_ID.search(title) for title in titles)

    def own_ids_in(self, sheet: Sheet, row: Row) -> list[str]:
        return [sheet.cell(row, "username")]

    def assignment_title(self, header_cell: str) -> str | None:
        match = _ASSIGNMENT_HEADER.fullmatch(header_cell)
        return match["title"] if match else None


def _people(files: list[MatchedFile], receipts: list[MatchedFile]) -> dict[str, _Person]:
    """Who each TITLE_USERNAME is. Both parts may hold underscores, so a receipt has the last word."""
    prefixes = [file.match["id"] for file in files]
    title = os.path.commonprefix(prefixes).rpartition("_")[0]  # noqa: RUF071
    people = {}
    for prefix in prefixes:
        username = prefix.removeprefix(f"{title}_")
        people[prefix] = _Person(username, name=username)
    for receipt in receipts:
        if person := _person_on(receipt):
            people[receipt.match["id"]] = person
    return people


def _person_on(receipt: MatchedFile) -> _Person | None:
    try:
        text = decode(receipt.entry.read(_MAX_RECEIPT_BYTES))
    except Unreadable:
        return None
    heading = _RECEIPT_HEADING.match(text)
    if heading and receipt.match["id"].endswith(f"_{heading['username']}"):
        return _Person(heading["username"], heading["name"])
    return None


def _read_time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, _TIME_FORMAT)
    except ValueError:
        return None


SYSTEM = Blackboard()
