"""What a learning management system supplies, and how the systems are found.

To add one, write a file in this folder with a subclass of `LMS`, and end it with `SYSTEM = YourSystem()`.
Its download needs `name` and `file_pattern`, and its gradebook `is_header`. The rest has defaults, which read titles
such as "ID", "Name" and "Homework [Total Pts: 100]". For other titles, override `own_ids_in`, `name_in`,
`assignment_title` and `possible_points`.
"""

import functools
import importlib
import pkgutil
import re
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from judge.grading import lms
from judge.grading.files.archives import Entry
from judge.grading.files.unpacking import SubmittedFile
from judge.grading.lms.sheet import NUMBER, Sheet, first_number, is_id_title
from judge.grading.lms.student import Download, Student, with_distinct_ids
from judge.model.tables import Row

if TYPE_CHECKING:
    from judge.grading.lms.gradebook import Gradebook

_NAME_OR_TOTAL_TITLE = r"name$|^(weighted )?total$"
_POINTS_IN_TITLE = rf"\[[^\]:]*: *({NUMBER})"  # as in "Homework [Total Pts: 100]"


class MatchedFile(NamedTuple):
    """A file of a download whose path fits the system's `file_pattern`."""

    match: re.Match[str]
    entry: Entry


class LMS:
    """All that is particular to one LMS. The rest of the judge asks it, and never tests for its name."""

    name: str
    """The name in lower case. It is the `layout` of the system's students and downloads."""

    # The download

    file_pattern: re.Pattern[str] | None = None
    """The whole path of a student's file in a download. Its group `id` tells one student from another."""

    download_precedence = 0
    """If a download fits several systems equally well, the one with the lowest number is taken."""

    marks_late_files = False
    """Whether the download says who was late, so that a flat penalty needs no due time. See `read_download`."""

    numbers_groups_like_students = False
    """Whether a group may have the same number as a student who is not in it."""

    keeps_file_times = False
    """Whether a file's date in a download is when it was handed in, and not when the download was made."""

    ids_last_a_term = True
    """Whether a student has the same id in the download of every assignment."""

    def match(self, path: str) -> re.Match[str] | None:
        return self.file_pattern.fullmatch(path) if self.file_pattern else None

    def count_own_paths(self, paths: list[str]) -> int:
        """How many of the files and folders at the top of a download show that this system made it."""
        return sum(1 for path in paths if self.match(path))

    def read_download(self, files: list[MatchedFile], gradebook: "Gradebook | None") -> Download:
        """Say whose each file is. The default reads the groups `id`, `name` and `file` of the pattern.

        If the system `marks_late_files`, a student is late when the group `late` matches in any of their files.
        """
        files_by_student: dict[tuple[str, str], list[MatchedFile]] = defaultdict(list)
        for file in files:
            files_by_student[file.match["id"], file.match["name"]].append(file)
        students = []
        for (student_id, name), own_files in files_by_student.items():
            is_late = self.marks_late_files and any(match["late"] for match, _ in own_files)
            submitted_files = [SubmittedFile(match["file"], entry) for match, entry in own_files]
            students.append(Student(student_id, name, self.name, late=is_late, files=submitted_files))
        return Download(self.name, with_distinct_ids(students))

    def with_owners(self, students: list[Student], gradebook: "Gradebook") -> list[Student]:
        """Correct the download's students by a gradebook, as by putting a group's members in its place."""
        return students

    # The gradebook

    gradebook_precedence = 0
    """If a header fits several systems, the one with the lowest number is taken."""

    has_own_ids = True
    """Whether its download and its gradebook name a student by the same id."""

    marks_assignment_columns = True
    """Whether an assignment's column can be told from other data. If not, only an empty column is guessed."""

    def is_header(self, row: Row, next_row: Row | None) -> bool:
        """Whether this row is the header of one of this system's gradebooks."""
        return False

    def is_setting_row(self, header: Row, row: Row) -> bool:
        """Whether this row describes the columns, and is no student's."""
        return False

    def name_in(self, sheet: Sheet, row: Row) -> str:
        return sheet.name_in(row) or ""

    def own_ids_in(self, sheet: Sheet, row: Row) -> list[str]:
        """The ids in this row by which the system's own download may name the student."""
        return sheet.ids_in(row)

    def team_in(self, sheet: Sheet, row: Row) -> str:
        """The team with which this student hands in, if the gradebook says so."""
        return ""

    def time_in(self, sheet: Sheet, row: Row) -> str:
        """When this student handed in, as it is written, if the gradebook says so."""
        return ""

    def fixed_grade_column(self, sheet: Sheet) -> int | None:
        """The column that takes the grades, if the system exports a gradebook for one assignment only."""
        return None

    def assignment_columns(self, sheet: Sheet) -> dict[int, str]:
        """The columns that may take grades, each with the title of its assignment."""
        columns = {}
        for column, cell in enumerate(sheet.header.cells):
            title = self.assignment_title(cell)
            if title is not None and not self.is_reserved_title(title.casefold()):
                columns[column] = title
        return columns

    def assignment_title(self, header_cell: str) -> str | None:
        """The title without what the system adds to it, or None if the column is no assignment's."""
        return header_cell if header_cell and "\n" not in header_cell else None

    def is_reserved_title(self, title: str) -> bool:
        """Whether a column with this title, in lower case, holds an id, a name or a total."""
        return is_id_title(title) or bool(re.search(_NAME_OR_TOTAL_TITLE, title))

    def possible_points(self, sheet: Sheet, column: int) -> float | None:
        """What the column's grades are out of, if the gradebook says."""
        return first_number(re.findall(_POINTS_IN_TITLE, sheet.header[column]))

    # A student of this system's download, in a gradebook

    def rows_in_own_gradebook(self, student: Student, gradebook: "Gradebook") -> list[Row]:
        return gradebook.by_own_id.with_id(student.id)

    def trusts_id_in_other_gradebook(self, row: Row, gradebook: "Gradebook") -> bool:
        """Whether a row that has a student's id is theirs, although it does not have their name."""
        return True

    def notes_on_grade(self, student: Student, enrolled_name: str) -> list[str]:
        """What the instructor should know of a grade that was entered in this system's own gradebook."""
        return []


@functools.cache
def all_systems() -> tuple[LMS, ...]:
    """The `SYSTEM` of each module in this package that has one."""
    names = [module.name for module in pkgutil.iter_modules(lms.__path__)]
    modules = [importlib.import_module(f"{lms.__name__}.{name}") for name in names]
    return tuple(module.SYSTEM for module in modules if hasattr(module, "SYSTEM"))


def system_of(student: Student) -> LMS:
    return next(system for system in all_systems() if system.name == student.layout)
