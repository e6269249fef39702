"""Whose each submission is, by the gradebook. In a Moodle download, a number may be a participant's or a group's."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.layouts import Student
from judge.grading.roster import id_key
from judge.model.tables import Row


def with_owners(students: list[Student], book: Gradebook) -> list[Student]:
    """Each member of a group takes the group's place. A folder that is no one's keeps its own, with a doubt."""
    folders = [student for student in students if student.layout == "moodle"]
    if not folders:
        return students
    teams = _teams(book, folders)
    uses = Counter(_as_folder_name(folder.name) for folder in folders)
    owners = [student for student in students if student.layout != "moodle"]
    for folder in folders:
        key = _as_folder_name(folder.name)
        groups = teams.get(key, {})
        own_row = book.participant(folder)
        # A group may be named after a member who has its number too.
        is_member = any(row is own_row for members in groups.values() for row in members)
        is_namesake = own_row and book.name(own_row).casefold() == folder.name.casefold()
        if own_row and (not groups or (is_namesake and not is_member)):
            owners.append(replace(folder, id=_number(folder), row=own_row.line))
        elif len(groups) == 1 and uses[key] == 1:
            [members] = groups.values()
            owners += [replace(book.student(row), **_shared_by(folder)) for row in members]
        elif groups:
            owners.append(_unowned(folder, "more than one group has this name"))
        elif book.kind == "moodle":
            owners.append(_unowned(folder, _why_no_ones(folder, book)))
        else:
            owners.append(folder)
    return sorted(_without_doubles(owners), key=lambda student: (student.name.casefold(), student.id))


def _shared_by(folder: Student) -> dict[str, Any]:
    return {
        "layout": folder.layout,
        "team": folder.name,
        "team_number": _number(folder),
        "files": folder.files,
        "prefix": folder.prefix,
    }


def _number(folder: Student) -> str:
    return folder.id.partition(" ")[0]


def _teams(book: Gradebook, folders: list[Student]) -> dict[str, dict[str, list[Row]]]:
    """The rows of each group, by its folder's name and then by its own, since two may come to one."""
    teams: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    if (column := _group_column(book, {_as_folder_name(folder.name) for folder in folders})) is not None:
        for row in book.rows:
            if row[column]:
                teams[_as_folder_name(row[column])][row[column]].append(row)
    return teams


def _group_column(book: Gradebook, folder_names: set[str]) -> int | None:
    """Its header is localised, so failing "Group", it is the one that has the most folders' names."""
    if "group" in book.titles:
        return book.titles.index("group")
    if book.kind != "moodle":
        return None
    others = [index for index in range(1, len(book.titles)) if any(row[index] != book.name(row) for row in book.rows)]
    hits = {index: len(folder_names & {_as_folder_name(row[index]) for row in book.rows}) for index in others}
    best = max(hits, key=lambda index: hits[index], default=None)
    return best if best is not None and hits[best] else None


def _as_folder_name(name: str) -> str:
    """Moodle escapes a group's name for HTML, and then drops what a file's name may not hold."""
    unescaped = re.sub(r"(?<!&)(amp|lt|gt|quot);", "", html.unescape(name))
    plain = re.sub(r"""[&<>"`|':\\/]""", "", unescaped.replace("_", " "))
    return " ".join(unicodedata.normalize("NFC", plain).casefold().split())


def _why_no_ones(folder: Student, book: Gradebook) -> str:
    number = _number(folder)
    holders = [book.name(row) for row in book.rows if id_key(book.student(row).id) == id_key(number)]
    whose = f"participant {number} is {holders[0]}" if holders else f"there is no participant {number}"
    return f"in the gradebook, {whose}, and no group has this name"


def _unowned(folder: Student, why: str) -> Student:
    """Its number is another's, or no one's, so it must not pass for that in an override either."""
    return replace(folder, id=f"{_number(folder)} ({folder.name})", doubt=why)


def _without_doubles(students: list[Student]) -> list[Student]:
    """One who has a folder of their own and a group's too is left to the instructor."""
    rows = Counter(student.row for student in students)
    doubt = "has more than one submission in the download"
    return [
        replace(each, id=f"{each.id} ({each.team or each.name})", doubt=doubt)
        if each.row and rows[each.row] > 1
        else each
        for each in students
    ]
