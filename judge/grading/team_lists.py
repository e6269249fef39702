"""Who is in which team, as the assignment, a CSV file or the gradebook lists them."""

import os
import re
from collections import defaultdict
from typing import NamedTuple

from judge.grading.assignment import Assignment
from judge.grading.lms import moodle
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.sheet import Sheet, titles_in
from judge.grading.student_columns import MAX_HEADER_ROW, names_in, student_columns
from judge.model.errors import InputError
from judge.model.files import find_ignoring_case
from judge.model.tables import Row, Table, read_table, without_guard
from judge.specs.nodes import Node

HEADER_HINT = "Start the file with the header: id,team"
_NO_TEAM = ("", "-", "--", "–", "n/a", "#n/a", "na", "none", "no team", "no group", "solo", "alone")  # noqa: RUF001
_TEAM_TITLES_BEST_FIRST = (r"(team|group)([ _]?name)?s?", r"(team|group)[ _]?(id|number|no\.?|#)")
_MEMBER_TITLE = re.compile(r"(member|partner)s?|(member|partner|student|id)[ _]?(id)?[ _#]*(\d+|[a-f]\b)([ _]id)?")
_SEVERAL_NUMBERS = re.compile(r"\d+([ ;,+]+\d+)+")


class ListedMember(NamedTuple):
    ids: list[str]  # the best first; in a list of members, the one may be a name
    name: str  # empty unless a column has it
    place: str
    may_be_no_student: bool = False  # no header says that the cell is a member's


class ListedTeam(NamedTuple):
    name: str  # may be empty
    members: list[ListedMember]
    place: str


def listed_teams(assignment: Assignment, gradebook: Gradebook | None) -> list[ListedTeam]:
    """The assignment's own teams take the place of the gradebook's."""
    node = assignment.root.find("teams")
    match assignment.teams:
        case None:
            return _in_gradebook(gradebook) if gradebook else []
        case str(file_name):
            path = find_ignoring_case(assignment.folder / os.path.expanduser(file_name))
            if path is None:
                raise node.error(f"there is no {file_name}", "The path is relative to the assignment.")
            return _in_table(read_table(path))
        case dict(named):
            return [_in_assignment(name, members, node.find(name)) for name, members in named.items()]
        case unnamed:
            return [_in_assignment("", members, node.find(index)) for index, members in enumerate(unnamed)]


def _in_assignment(name: str, members: list[str], node: Node) -> ListedTeam:
    listed = [ListedMember([member], "", node.find(index).place) for index, member in enumerate(members)]
    return ListedTeam(name, listed, node.place)


def _in_gradebook(gradebook: Gradebook) -> list[ListedTeam]:
    members_by_team = defaultdict(list)
    for row in gradebook.sheet.student_rows:
        if team := gradebook.system.team_in(gradebook.sheet, row):
            student = gradebook.student_in(row)
            members_by_team[team].append(
                ListedMember([student.id], student.name, f"{gradebook.table.place}:{row.line}")
            )
    return [ListedTeam(team, members, members[0].place) for team, members in members_by_team.items()]


def _in_table(table: Table) -> list[ListedTeam]:
    """It has a row for each student, or else one for each team."""
    rows = table.filled_rows()
    for index, header in enumerate(rows[:MAX_HEADER_ROW]):
        titles = titles_in(header)
        sheet = Sheet(header, rows[index + 1 :], [], table.place)
        team_column = _team_column(titles)
        if member_columns := [column for column, title in enumerate(titles) if _MEMBER_TITLE.fullmatch(title)]:
            return _by_team_rows(sheet, team_column, member_columns)
        about_teams = [column for column, title in enumerate(titles) if re.search("team|group", title)]
        if team_column is not None and (columns := student_columns(titles, about_teams)):
            return _by_student_rows(sheet, team_column, columns)
    if not rows:
        raise InputError("lists no teams", hint=HEADER_HINT, place=f"{table.place}:1")
    return [_without_header(row, f"{table.place}:{row.line}") for row in rows]


def _team_column(titles: list[str]) -> int | None:
    for pattern in _TEAM_TITLES_BEST_FIRST:
        for column, title in enumerate(titles):
            if re.fullmatch(pattern, title):
                return column
    return None


def _by_student_rows(sheet: Sheet, team_column: int, columns: list[int]) -> list[ListedTeam]:
    id_columns = [column for column in columns if not re.search(r"(?<!user)(?<!user )name$", sheet.titles[column])]
    teams: dict[str, ListedTeam] = {}
    for row in sheet.student_rows:
        team_name = without_guard(row[team_column])
        if team_name.casefold() in _NO_TEAM or moodle.is_no_group(team_name):
            continue
        place = f"{sheet.place}:{row.line}"
        ids = [without_guard(cell) for cell in names_in(row, id_columns)]
        name = without_guard(sheet.name_in(row) or "").strip()
        if not (ids or name):
            raise InputError(f"this row of {team_name} names no student", place=place)
        team = teams.setdefault(team_name.casefold(), ListedTeam(team_name, [], place))
        team.members.append(ListedMember(ids, name, place))
    return list(teams.values())


def _by_team_rows(sheet: Sheet, team_column: int | None, member_columns: list[int]) -> list[ListedTeam]:
    """Rows that have the same team's name are one team."""
    teams: dict[str | int, ListedTeam] = {}
    for row in sheet.student_rows:
        place = f"{sheet.place}:{row.line}"
        name = "" if team_column is None else without_guard(row[team_column])
        cells = [row[column] for column in member_columns] + row.cells[len(sheet.titles) :]
        team = teams.setdefault(name.casefold() or row.line, ListedTeam(name, [], place))
        team.members.extend(ListedMember([member], "", place) for cell in cells for member in _members_in(cell))
    return list(teams.values())


def _without_header(row: Row, place: str) -> ListedTeam:
    members = [member for cell in row.cells for member in _members_in(cell)]
    return ListedTeam("", [ListedMember([member], "", place, may_be_no_student=True) for member in members], place)


def _members_in(cell: str) -> list[str]:
    if _SEVERAL_NUMBERS.fullmatch(cell) and not re.fullmatch(r"\d+,0+", cell):
        return re.findall(r"\d+", cell)
    return [without_guard(member.strip()) for member in cell.split(";") if member.strip()]
