"""The students of a class, as a download or a gradebook names them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from judge.grading.files.unpacking import FileFate, SubmittedFile


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    layout: str  # the name of the system that the id is from
    late: bool = False
    submitted: datetime | None = None
    prefix: str = ""  # of the name under which the LMS takes feedback back
    files: list[SubmittedFile] = field(default_factory=list)
    team: str = ""  # the team whose files these are
    team_number: str = ""  # the team's own number, where the LMS gives it one
    handed_in_by: str = ""  # the id of the member whose files count for the team, where the download tells
    superseded: list[SubmittedFile] = field(default_factory=list)  # their own, if a teammate's count instead
    team_note: str = ""  # for the instructor, if several members handed in
    row: int | None = None  # the line in the gradebook, for one who is known from there
    doubt: str = ""  # why it is not certain whose files these are; then no grade is entered

    @property
    def has_own_files(self) -> bool:
        """False for a member whose files a teammate handed in."""
        return self.handed_in_by in ("", self.id)

    @property
    def label(self) -> str:
        if self.id == self.name or self.id.endswith(f"({self.name})"):
            return self.id
        return f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Download:
    layout: str  # the name of the system that made it
    students: list[Student]
    unowned: list[FileFate] = field(default_factory=list)  # files that are no student's work


def sorted_by_name(students: Iterable[Student]) -> list[Student]:
    return sorted(students, key=lambda student: (student.name.casefold(), student.id))


def with_distinct_ids(students: list[Student]) -> list[Student]:
    """Students who share an id get their names added to it."""
    id_counts = Counter(student.id for student in students)
    return [
        replace(student, id=f"{student.id} ({student.name})") if id_counts[student.id] > 1 else student
        for student in students
    ]
