"""Gives every member of a team the team's submission, also one who handed in nothing."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from judge.grading.assignment import Assignment
from judge.grading.lateness import submission_times
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.student import Student, sorted_by_name
from judge.grading.lms.system import system_of
from judge.grading.roster import id_key
from judge.grading.student_lookup import StudentLookup
from judge.grading.team_lists import HEADER_HINT, ListedMember, ListedTeam, listed_teams
from judge.grading.times import read_time
from judge.model.errors import InputError


class ClassWithTeams(NamedTuple):
    students: list[Student]
    warnings: list[str]


class _Latest(NamedTuple):
    student: Student
    evidence: str  # empty if nothing tells


def with_teams(assignment: Assignment, students: list[Student], gradebook: Gradebook | None) -> ClassWithTeams:
    listed = listed_teams(assignment, gradebook)
    if not listed:
        return ClassWithTeams(students, [])
    builder = _TeamBuilder(assignment, students, gradebook)
    student_by_id = {student.id: student for student in students}
    for team in listed:
        student_by_id |= {member.id: member for member in builder.members_of(team)}
    return ClassWithTeams(sorted_by_name(student_by_id.values()), builder.warnings)


class _TeamBuilder:
    def __init__(self, assignment: Assignment, students: list[Student], gradebook: Gradebook | None) -> None:
        self.lookup = StudentLookup(students, gradebook)
        self.gradebook = gradebook
        self.rows = gradebook.match(students) if gradebook else {}
        self.is_own_list = assignment.teams is not None  # and not the gradebook's
        self.times = submission_times(assignment, self.lookup)
        self.rows_in_doubt = {student.row for student in students if student.doubt and student.row}
        self.with_chosen_files = _with_chosen_files(assignment, self.lookup)
        self.first_places: dict[str, str] = {}  # where each member is listed, by their id
        self.warnings: list[str] = []

    def members_of(self, team: ListedTeam) -> list[Student]:
        """As they are graded. There are none if no member handed in."""
        members = self._find_members(team)
        submitters = _with_distinct_files(members)
        if not submitters:
            if self.is_own_list and members:
                self.warnings.append(f"{team.place}: no member of this team handed in anything")
            return []
        chosen = [member for member in submitters if member.id in self.with_chosen_files]
        latest = _Latest(chosen[0], "") if len(chosen) == 1 else self._latest(submitters)
        name = team.name or "+".join(member.id for member in members)
        note = _note_on_several(name, submitters, latest) if len(submitters) > 1 and len(chosen) != 1 else ""
        return [self._as_member(member, name, latest.student, note) for member in members]

    def _find_members(self, team: ListedTeam) -> list[Student]:
        members: dict[str, Student] = {}
        for listed in team.members:
            member = self._find(listed)
            if member.row in self.rows_in_doubt or member.id in members:
                continue
            if first_place := self.first_places.get(id_key(member.id)):
                hint = HEADER_HINT if listed.may_be_no_student else "Keep one."
                cause = f"{member.label} is in another team already, at {first_place}"
                raise InputError(cause, hint=hint, place=listed.place)
            self.first_places[id_key(member.id)] = listed.place
            members[member.id] = member
        return list(members.values())

    def _find(self, listed: ListedMember) -> Student:
        # A second number, such as the registrar's, may be another student's in the download.
        ids = listed.ids[:1] if self.lookup.ids_are_numbers else listed.ids
        names = [*ids, listed.name] if listed.name else ids
        if student := self.lookup.student(names, listed.place):
            return student
        for name in names[:1] if names[0].isdigit() else names:
            if absentee := self.lookup.absentee(name, listed.place):
                return absentee
        return self._unknown(listed, names[0])

    def _unknown(self, listed: ListedMember, student_id: str) -> Student:
        """One who handed in nothing, and whom no gradebook has."""
        if listed.may_be_no_student and (self.gradebook or (self.lookup.ids_are_numbers and not student_id.isdigit())):
            raise InputError(f"no student is called {student_id[:80]!r}", hint=HEADER_HINT, place=listed.place)
        if self.lookup.student([student_id], listed.place):
            cause = f"{student_id} is another student in the download, and not {listed.name}"
            raise InputError(cause, hint="Correct the id or the name.", place=listed.place)
        if self.gradebook:
            self.warnings.append(f"{listed.place}: {student_id!r} is in neither the download nor the gradebook")
        student_id = re.sub(r"^(\d+)[.,]0+$", r"\1", student_id)  # as a spreadsheet may save it
        return Student(student_id, listed.name or student_id, self.lookup.students[0].layout)

    def _latest(self, submitters: list[Student]) -> _Latest:
        """By the first kind of evidence that all of them have, and that singles one out."""
        kinds_of_evidence: dict[str, Callable[[Student], Any]] = {
            "its submission time": lambda student: self.times.get(student.id),
            "its time in the gradebook": self._time_in_gradebook,
            "its upload's number": lambda student: max(file.upload for file in student.files) or None,
            "its files' dates": _file_time,
        }
        for evidence, value_of in kinds_of_evidence.items():
            values = [value_of(student) for student in submitters]
            if len(values) > 1 and None not in values and values.count(max(values)) == 1:
                return _Latest(submitters[values.index(max(values))], evidence)
        return _Latest(submitters[0], "")

    def _time_in_gradebook(self, student: Student) -> datetime | None:
        if self.gradebook and student.id in self.rows:
            written = self.gradebook.system.time_in(self.gradebook.sheet, self.rows[student.id])
            with contextlib.suppress(InputError):
                return read_time(written, "", None)
        return None

    def _as_member(self, member: Student, team: str, submitter: Student, note: str) -> Student:
        # Canvas names a team's files after the team, and not after the member whose id they have.
        row = self.rows.get(member.id)
        enrolled_name = self.gradebook.name_in(row) if self.gradebook and row else ""
        return replace(
            member,
            name=enrolled_name or member.name,
            team=submitter.team or team,
            team_number=submitter.team_number,
            handed_in_by="" if submitter.team else submitter.id,
            files=submitter.files,
            superseded=[] if member.files is submitter.files else member.files,
            late=submitter.late,
            submitted=submitter.submitted,
            doubt=member.doubt or submitter.doubt,
            team_note=note,
        )


def _with_chosen_files(assignment: Assignment, lookup: StudentLookup) -> set[str]:
    """The ids of those for whom an override names a file, which makes theirs the submission that counts."""
    names = [name for name, override in assignment.overrides.items() if override.files]
    students = [lookup.student([name], assignment.root.find("overrides", name).place) for name in names]
    return {student.id for student in students if student}


def _with_distinct_files(members: list[Student]) -> list[Student]:
    """Those who handed in. Members whom the LMS gave one folder count once."""
    by_files = {id(member.files): member for member in reversed(members) if member.files}
    return list(reversed(by_files.values()))


def _file_time(student: Student) -> datetime | None:
    if not system_of(student).keeps_file_times:
        return None
    return max((file.entry.modified for file in student.files if file.entry.modified), default=None)


def _note_on_several(team: str, submitters: list[Student], latest: _Latest) -> str:
    choice = f"the latest by {latest.evidence}" if latest.evidence else "though nothing tells which is the latest"
    return f"{len(submitters)} members of the team {team} handed in; that of {latest.student.label} counts, {choice}"
