"""Moodle. A download has a folder, or a prefix, like NAME_NUMBER_assignsubmission_file for each submission.

The number may be a participant's or a group's, and only the gradebook tells which. Its headers are localised.
"""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace

from judge.grading.files.unpacking import SubmittedFile
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.sheet import Sheet, first_number, is_number, titles_in
from judge.grading.lms.student import Download, Student, with_distinct_ids
from judge.grading.lms.system import LMS, MatchedFile
from judge.grading.roster import id_key, name_keys, names_agree
from judge.model.errors import InputError
from judge.model.tables import Row

_OWNER = r"(?P<name>[^/]*?)(?:_(?P<id>\d+))?"
_FILE_PATTERN = re.compile(
    rf"(?P<prefix>{_OWNER}_assignsubmission_(?:file|onlinetext|comments)(?:_?/|_))(?P<file>.*)", re.DOTALL
)
_PREFIX_END_OF_TEXT = re.compile(r"_(?:onlinetext|comments)(?P<separator>_?/?)$")
_DEFAULT_GROUP_NUMBER = "0"  # its folder has none
_ENTITY_WITHOUT_AMPERSAND = re.compile(r"(?<!&)(amp|lt|gt|quot);")
_NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/]""")

_PARTICIPANT = re.compile(r"[^\d@]+\d+")  # as in "Participant 12"
_MAXIMUM_GRADE = re.compile(r"\d+[.,]\d\d")
_LEAST_COLUMNS = 5
_IDENTIFIER_COLUMN = 0
_NAME_COLUMN = 1
_FIRST_MAXIMUM_COLUMN = 3  # the identifier, the name and the grade come before it
_TIME_TITLE = "last modified (submission)"
_IN_PLACE_OF_A_GROUP = ("default group", "not a member of any group", "member of more than one group")

_Groups = dict[str, list[Row]]
"""The rows of each group's members, by the group's name."""


class Moodle(LMS):
    name = "moodle"
    file_pattern = _FILE_PATTERN
    download_precedence = 10
    gradebook_precedence = 20
    numbers_groups_like_students = True
    ids_last_a_term = False

    def read_download(self, files: list[MatchedFile], gradebook: Gradebook | None) -> Download:
        files_by_folder: dict[tuple[str, str], list[MatchedFile]] = defaultdict(list)
        for file in files:
            number = file.match["id"] or _DEFAULT_GROUP_NUMBER
            files_by_folder[number, file.match["name"]].append(file)
        students = [self._student(number, name, own_files) for (number, name), own_files in files_by_folder.items()]
        return Download(self.name, with_distinct_ids(students))

    def _student(self, number: str, name: str, files: list[MatchedFile]) -> Student:
        feedback_prefix = _PREFIX_END_OF_TEXT.sub(r"_file\g<separator>", files[0].match["prefix"])
        submitted_files = [SubmittedFile(match["file"], entry) for match, entry in files]
        return Student(number, name, self.name, prefix=feedback_prefix, files=submitted_files)

    def with_owners(self, students: list[Student], gradebook: Gradebook) -> list[Student]:
        """Each member of a group takes the group's place. A folder that is no one's keeps its own, with a doubt."""
        folders = [student for student in students if student.layout == self.name]
        owners = [student for student in students if student.layout != self.name]
        folder_counts = Counter(_as_folder_name(folder.name) for folder in folders)
        groups_by_folder = _groups_by_folder_name(gradebook, set(folder_counts))
        for folder in folders:
            folder_name = _as_folder_name(folder.name)
            groups = groups_by_folder.get(folder_name, {})
            owners += _owners_of(folder, groups, gradebook, is_name_shared=folder_counts[folder_name] > 1)
        return _with_doubles_in_doubt(owners)

    def is_header(self, row: Row, next_row: Row | None) -> bool:
        titles = titles_in(row)
        if "identifier" in titles:
            return True
        if len(titles) < _LEAST_COLUMNS or re.search(r"\d", titles[_IDENTIFIER_COLUMN]):
            return False
        return next_row is not None and _is_participant(next_row)

    def name_in(self, sheet: Sheet, row: Row) -> str:
        name = sheet.name_in(row)
        return row[_NAME_COLUMN] if name is None else name

    def own_ids_in(self, sheet: Sheet, row: Row) -> list[str]:
        return re.findall(r"\d+$", _identifier(sheet, row))

    def team_in(self, sheet: Sheet, row: Row) -> str:
        """A worksheet has this column only if the assignment is handed in by groups."""
        group = sheet.cell(row, "group") if "group" in sheet.titles else ""
        return "" if is_no_group(group) else group

    def time_in(self, sheet: Sheet, row: Row) -> str:
        return sheet.cell(row, _TIME_TITLE) if _TIME_TITLE in sheet.titles else ""

    def fixed_grade_column(self, sheet: Sheet) -> int:
        """In any language, the grade comes just before the maximum, which is the same for all."""
        if "scale" in sheet.titles:
            raise InputError("is graded on a scale, not in points", hint="Change that in Moodle.", place=sheet.place)
        if "grade" in sheet.titles:
            return sheet.titles.index("grade")
        for column in reversed(range(_FIRST_MAXIMUM_COLUMN, len(sheet.titles))):
            values = {row[column] for row in sheet.student_rows}
            if len(values) == 1 and is_number(values.pop()):
                return column - 1
        raise InputError("has no Grade column", hint="Name it with --column.", place=sheet.place)

    def possible_points(self, sheet: Sheet, column: int) -> float | None:
        maximum_column = sheet.column("maximum grade")
        if maximum_column is None:
            maximum_column = column + 1
        return first_number([row[maximum_column] for row in sheet.student_rows])

    def rows_in_own_gradebook(self, student: Student, gradebook: Gradebook) -> list[Row]:
        row = _participant_row(student, gradebook)
        return [row] if row else []

    def trusts_id_in_other_gradebook(self, row: Row, gradebook: Gradebook) -> bool:
        """Moodle's numbers mean nothing elsewhere, and may match by chance."""
        return False


def is_no_group(name: str) -> bool:
    """Whether it is what a worksheet says of one who has no group of their own."""
    return name.casefold().startswith(_IN_PLACE_OF_A_GROUP)


def _is_participant(row: Row) -> bool:
    """Whether the row has a localised "Participant 12", with a maximum grade beside it."""
    identifier = row[_IDENTIFIER_COLUMN]
    if not _PARTICIPANT.fullmatch(identifier) or identifier[0].islower():
        return False
    return any(_MAXIMUM_GRADE.fullmatch(cell) for cell in row.cells)


def _identifier(sheet: Sheet, row: Row) -> str:
    return sheet.cell(row, "identifier") if "identifier" in sheet.titles else row[_IDENTIFIER_COLUMN]


def _number(folder: Student) -> str:
    """Its id without the name that is added where two folders have one number."""
    return folder.id.partition(" ")[0]


def _participant_row(folder: Student, gradebook: Gradebook) -> Row | None:
    """The row with both the number and the name of a folder. A group's number may be anyone's."""
    if gradebook.system is not SYSTEM:
        return None
    for row in gradebook.by_own_id.with_id(_number(folder)):
        anonymous_name = _identifier(gradebook.sheet, row).rstrip("0123456789")
        if names_agree(folder.name, gradebook.name_in(row)) or name_keys(folder.name) & name_keys(anonymous_name):
            return row
    return None


def _owners_of(folder: Student, groups: _Groups, gradebook: Gradebook, is_name_shared: bool) -> list[Student]:
    """`groups` are those whose folders would have this one's name."""
    row = _participant_row(folder, gradebook)
    if row and _is_participants_own(folder, row, groups, gradebook):
        return [replace(folder, id=_number(folder), row=row.line)]
    if len(groups) == 1 and not is_name_shared:
        [member_rows] = groups.values()
        return [_as_member(gradebook.student_in(member_row), folder) for member_row in member_rows]
    if groups:
        return [_unowned(folder, "more than one group has this name")]
    if gradebook.system is SYSTEM:
        return [_unowned(folder, _why_unowned(folder, gradebook))]
    return [folder]


def _is_participants_own(folder: Student, row: Row, groups: _Groups, gradebook: Gradebook) -> bool:
    """A group may be named after a member who has its number too."""
    if not groups:
        return True
    is_member = any(row in member_rows for member_rows in groups.values())
    is_namesake = gradebook.name_in(row).casefold() == folder.name.casefold()
    return is_namesake and not is_member


def _as_member(student: Student, folder: Student) -> Student:
    return replace(
        student,
        layout=folder.layout,
        team=folder.name,
        team_number=_number(folder),
        files=folder.files,
        prefix=folder.prefix,
    )


def _unowned(folder: Student, doubt: str) -> Student:
    """Its number is another's, or no one's, so it must not pass for that in an override either."""
    return replace(folder, id=f"{_number(folder)} ({folder.name})", doubt=doubt)


def _why_unowned(folder: Student, gradebook: Gradebook) -> str:
    number = _number(folder)
    for row in gradebook.sheet.student_rows:
        if id_key(gradebook.student_in(row).id) == id_key(number):
            return f"in the gradebook, participant {number} is {gradebook.name_in(row)}, and no group has this name"
    return f"in the gradebook, there is no participant {number}, and no group has this name"


def _with_doubles_in_doubt(students: list[Student]) -> list[Student]:
    """One who has a folder of their own and a group's too is left to the instructor."""
    row_counts = Counter(student.row for student in students)
    checked = []
    for student in students:
        if student.row and row_counts[student.row] > 1:
            distinct_id = f"{student.id} ({student.team or student.name})"
            student = replace(student, id=distinct_id, doubt="has more than one submission in the download")
        checked.append(student)
    return checked


def _groups_by_folder_name(gradebook: Gradebook, folder_names: set[str]) -> dict[str, _Groups]:
    """The names of two groups may come to one folder's name."""
    column = _group_column(gradebook, folder_names)
    if column is None:
        return {}
    groups_by_folder: dict[str, _Groups] = defaultdict(dict)
    for row in gradebook.sheet.student_rows:
        if group_name := row[column]:
            groups = groups_by_folder[_as_folder_name(group_name)]
            groups.setdefault(group_name, []).append(row)
    return groups_by_folder


def _group_column(gradebook: Gradebook, folder_names: set[str]) -> int | None:
    """Failing one headed "Group", it is the column that has the most folders' names."""
    sheet = gradebook.sheet
    if "group" in sheet.titles or gradebook.system is not SYSTEM:
        return sheet.column("group")
    folder_counts = {}
    for column in range(_IDENTIFIER_COLUMN + 1, len(sheet.titles)):
        is_name_column = all(row[column] == gradebook.name_in(row) for row in sheet.student_rows)
        folders_named = folder_names & {_as_folder_name(row[column]) for row in sheet.student_rows}
        if folders_named and not is_name_column:
            folder_counts[column] = len(folders_named)
    return max(folder_counts, key=lambda column: folder_counts[column], default=None)


def _as_folder_name(name: str) -> str:
    """Moodle escapes a group's name for HTML, and then drops what a file's name may not hold."""
    name = _ENTITY_WITHOUT_AMPERSAND.sub("", html.unescape(name))
    name = _NOT_IN_FILE_NAMES.sub("", name.replace("_", " "))
    words = unicodedata.normalize("NFC", name).casefold().split()
    return " ".join(words)


SYSTEM = Moodle()
