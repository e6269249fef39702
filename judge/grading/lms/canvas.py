"""Canvas. A download is flat, with names like NAME[_LATE]_USER_UPLOAD_FILE.

Both NAME and FILE may hold numbers of their own, so some names can be read in two ways.
"""

import re
import statistics
from collections import Counter, defaultdict
from typing import NamedTuple

from judge.grading.files.archives import Entry
from judge.grading.files.unpacking import SubmittedFile
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.sheet import Sheet, first_number, titles_in
from judge.grading.lms.student import Download, Student, with_distinct_ids
from judge.grading.lms.system import LMS, MatchedFile
from judge.grading.roster import Person, Roster, name_keys
from judge.model.tables import Row

_ANONYMOUS_USER = r"(?P<anonymous_late>LATE_)?anon_(?P<anonymous_id>[^\W_]+)"
_NAMED_USER = r"(?P<name>[^/]*?)(?P<late>_LATE|_late(?=_\d))?_(?P<id>[1-9]\d*)"
_UPLOAD = r"(?:(?P<upload>[1-9]\d{0,30})_|(?=(?:text|link)\.html$))"  # a text entry has no number
_FILE_PATTERN = re.compile(rf"(?P<prefix>(?:{_ANONYMOUS_USER}|{_NAMED_USER})_{_UPLOAD})(?P<file>.+)", re.DOTALL)
_UPLOAD_AND_FILE = re.compile(rf"{_UPLOAD}(?P<file>.+)", re.DOTALL)
_ANONYMOUS_NAME = "anonymous "
_LEAST_NAMES_IN_A_SERIES = 3

# Canvas adds -1, -2 and so on to a name that the student has uploaded before.
_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_REPEAT_SUFFIX = re.compile(rf"-(?:(?P<count>\d{{1,3}})|{_UUID})(?=\.[^./]+$|$)")
_MAX_REPEAT_COUNT = 7  # after which it adds a UUID

_MAX_GROUP_DIGITS = 4  # as in team_2026
_GROUP_WORD = re.compile(r"team|gr(ou|u)p|[eé]quip|pair|squad|section|lab\b")

_COLUMN_ID = re.compile(r"\(\d+\)$")
_ASSIGNMENT_HEADER = re.compile(r"(?P<title>.*?) *\(\d+\)")  # as in "Homework (1234)"


class _Reading(NamedTuple):
    """One way to read a name in the download."""

    name: str
    id: str
    late: bool
    upload: int  # 0 for a text entry
    file: str
    prefix: str  # of the name under which Canvas takes feedback back
    doubt: str = ""


class _Upload(NamedTuple):
    reading: _Reading
    entry: Entry


class _FileNames(NamedTuple):
    """What the student may have called a file."""

    likely: str
    possible: str = ""


class Canvas(LMS):
    name = "canvas"
    file_pattern = _FILE_PATTERN
    download_precedence = 30  # another system's names may fit its pattern too
    gradebook_precedence = 10
    marks_late_files = True

    def count_own_paths(self, paths: list[str]) -> int:
        """Such names can come about by chance, so they must be at least half of all, and not be a mere series."""
        matches = [match for match in map(self.match, paths) if match]
        if 2 * len(matches) < len(paths) or _are_a_series(matches):
            return 0
        return len(matches)

    def read_download(self, files: list[MatchedFile], gradebook: Gradebook | None) -> Download:
        readings = _read_names([file.match for file in files], self._enrolled(gradebook))
        uploads = [_Upload(reading, file.entry) for reading, file in zip(readings, files, strict=True)]
        name_counts = Counter(_file_key(reading) for reading in readings)
        uploads_by_student: dict[tuple[str, str], list[_Upload]] = defaultdict(list)
        for upload in sorted(uploads, key=lambda upload: -upload.reading.upload):
            uploads_by_student[upload.reading.id, upload.reading.name].append(upload)
        students = [self._student(newest_first, name_counts) for newest_first in uploads_by_student.values()]
        return Download(self.name, with_distinct_ids(students))

    def _enrolled(self, gradebook: Gradebook | None) -> Roster[Student]:
        """The gradebook's students by name, and also by id if the ids are Canvas's."""
        if gradebook is None:
            return Roster([])
        has_canvas_ids = gradebook.system is self
        students = [gradebook.student_in(row) for row in gradebook.sheet.student_rows]
        return Roster(Person(student, [student.id] if has_canvas_ids else [], student.name) for student in students)

    def _student(self, newest_first: list[_Upload], name_counts: Counter[tuple[str, str]]) -> Student:
        newest = newest_first[0].reading
        return Student(
            newest.id,
            newest.name,
            self.name,
            late=any(upload.reading.late for upload in newest_first),
            prefix=newest.prefix,
            files=[_submitted_file(upload, name_counts) for upload in newest_first],
            doubt=newest.doubt,
        )

    def is_header(self, row: Row, next_row: Row | None) -> bool:
        titles = titles_in(row)
        has_usual_columns = "student" in titles and "section" in titles
        has_assignment = any(_COLUMN_ID.search(title) for title in titles)
        return "id" in titles and (has_usual_columns or has_assignment)

    def is_setting_row(self, header: Row, row: Row) -> bool:
        return not row[titles_in(header).index("id")]

    def own_ids_in(self, sheet: Sheet, row: Row) -> list[str]:
        return [sheet.cell(row, "id")]

    def assignment_title(self, header_cell: str) -> str | None:
        match = _ASSIGNMENT_HEADER.fullmatch(header_cell)
        return match["title"] if match else None

    def is_reserved_title(self, title: str) -> bool:
        """Only an assignment has a number after its title, so any title will do."""
        return False

    def possible_points(self, sheet: Sheet, column: int) -> float | None:
        return first_number([row[column] for row in sheet.setting_rows])

    def trusts_id_in_other_gradebook(self, row: Row, gradebook: Gradebook) -> bool:
        """Canvas's numbers mean nothing in another LMS. A table made by hand may have them in place of names."""
        return not gradebook.system.has_own_ids and not gradebook.name_in(row)

    def notes_on_grade(self, student: Student, enrolled_name: str) -> list[str]:
        is_anonymous = student.name.startswith(_ANONYMOUS_NAME)
        if student.team or not enrolled_name or is_anonymous or name_keys(student.name) & name_keys(enrolled_name):
            return []
        return [
            f"{student.name} may be a group. Canvas names only one member, {enrolled_name},"
            " so list the others under 'teams' in the assignment"
        ]


def _are_a_series(matches: list[re.Match[str]]) -> bool:
    """Whether they differ only where Canvas has the upload's number, as do hw_1_101_main.py and hw_1_102_main.py."""
    if len(matches) < _LEAST_NAMES_IN_A_SERIES:
        return False
    return len({(match["id"], match["file"]) for match in matches}) == 1


def _submitted_file(upload: _Upload, name_counts: Counter[tuple[str, str]]) -> SubmittedFile:
    reading = upload.reading
    names = _file_names(reading.file)
    # A download holds one attempt, so two files that would lose their suffixes to one name have had them all along.
    if name_counts[_file_key(reading)] > 1:
        names = _FileNames(likely=reading.file, possible=names.likely)
    return SubmittedFile(names.likely, upload.entry, upload=reading.upload, other_name=names.possible)


def _file_key(reading: _Reading) -> tuple[str, str]:
    """This is the same for two files of one student that seem to have had the same name."""
    return reading.id, _file_names(reading.file).likely.casefold()


def _file_names(file: str) -> _FileNames:
    suffix = _REPEAT_SUFFIX.search(file)
    if not suffix:
        return _FileNames(file)
    bare_name = file[: suffix.start()] + file[suffix.end() :]
    count = suffix["count"]
    if not count:
        return _FileNames(bare_name)
    if count.startswith("0") or int(count) > _MAX_REPEAT_COUNT:
        return _FileNames(likely=file, possible=bare_name)
    return _FileNames(likely=bare_name, possible=file)


def _read_names(matches: list[re.Match[str]], enrolled: Roster[Student]) -> list[_Reading]:
    """A name that can be read in two ways is read as fits the gradebook, and the rest of the download."""
    alternatives = [(_as_person(match), _as_group(match)) for match in matches]
    evidence = _Evidence([person for person, group in alternatives if group is None], enrolled)
    return [person if group is None else evidence.choose(person, group) for person, group in alternatives]


def _as_person(match: re.Match[str]) -> _Reading:
    user_id = match["id"] or match["anonymous_id"]
    return _Reading(
        name=match["name"] or _ANONYMOUS_NAME + user_id,
        id=user_id,
        late=bool(match["late"] or match["anonymous_late"]),
        upload=int(match["upload"] or 0),
        file=match["file"],
        prefix=match["prefix"] if match["upload"] else "",
    )


def _as_group(match: re.Match[str]) -> _Reading | None:
    """Read it as the file of a group whose name ends in a number, if that can be done."""
    person = _as_person(match)
    rest = _UPLOAD_AND_FILE.fullmatch(person.file)
    if person.late or match["anonymous_id"] or not person.upload or not rest:
        return None
    return _Reading(
        name=f"{person.name}_{person.id}",
        id=match["upload"],
        late=False,
        upload=int(rest["upload"] or 0),
        file=rest["file"],
        prefix=f"{person.prefix}{rest['upload']}_" if rest["upload"] else "",
    )


class _Evidence:
    """What the gradebook, and the names that can be read in only one way, say of the other names."""

    def __init__(self, certain: list[_Reading], enrolled: Roster[Student]) -> None:
        self.enrolled = enrolled
        self.known_users = {(reading.name, reading.id) for reading in certain}
        self.id_lengths = [len(reading.id) for reading in certain]
        self.upload_lengths = [len(str(reading.upload)) for reading in certain if reading.upload]

    def choose(self, person: _Reading, group: _Reading) -> _Reading:
        """The strongest evidence comes first."""
        if self.enrolled.with_name(person.name) or (person.name, person.id) in self.known_users:
            return person
        is_person_enrolled = bool(self.enrolled.with_id(person.id))
        is_group_enrolled = bool(self.enrolled.with_id(group.id))
        if (group.name, group.id) in self.known_users or (is_group_enrolled and not is_person_enrolled):
            return group
        # Canvas has many more uploads than users, and a group's own number is small.
        is_group_impossible = len(person.id) > _MAX_GROUP_DIGITS or 0 < group.upload < person.upload
        if is_group_impossible or self._misfit(person) < self._misfit(group):
            return person
        if len(person.id) < len(group.id) and (_GROUP_WORD.search(person.name) or not group.upload):
            return group
        if is_person_enrolled and not is_group_enrolled:
            return person
        if self._misfit(group) < self._misfit(person) and len(person.id) < _MAX_GROUP_DIGITS:
            return group
        doubt = f"its name can be read as user {person.id}'s, or as the group {group.name}'s under user {group.id}"
        return person._replace(doubt=doubt)

    def _misfit(self, reading: _Reading) -> float:
        """By how many digits its numbers differ from those of the names that are certain."""
        misfit = 0.0
        if self.id_lengths:
            misfit += abs(len(reading.id) - statistics.median(self.id_lengths))
        if reading.upload and self.upload_lengths:
            misfit += abs(len(str(reading.upload)) - statistics.median(self.upload_lengths))
        return misfit


SYSTEM = Canvas()
