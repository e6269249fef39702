"""An assignment's terms for each student: the late penalty, and any override."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo

from dateutil import tz

from judge.grading import times
from judge.grading.assignment import Assignment, LateSpec, OverrideSpec
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.layouts import Student
from judge.grading.roster import Roster, names_agree
from judge.model.errors import InputError
from judge.model.files import find_ignoring_case
from judge.model.text import count_of
from judge.specs.nodes import Node

_MINUTE = "%Y-%m-%d %H:%M"


@dataclass
class Adjustments:
    late: bool
    penalty: float = 0
    why: str = ""  # the penalty's arithmetic, or why there is none
    doubt: str = ""
    override: OverrideSpec | None = None
    place: str = ""  # of the override


def overridden_absentees(assignment: Assignment, students: list[Student], book: Gradebook) -> list[Student]:
    """Those in the gradebook who handed in nothing, and whom an override gives points."""
    policy = _Policy(assignment, students, 0, lambda warning: None, book)
    present = {row.line for row in book.match(students).values()}
    ids = {student.id for student in students}
    absent: dict[int, Student] = {}
    for who, override in assignment.overrides.items():
        place = assignment.root.find("overrides", who).place
        if (override.score is None and not override.problems) or policy.student([who], place):
            continue
        if len(rows := book.find(who)) > 1:
            lines = " and ".join(str(row.line) for row in rows)
            raise InputError(f"{who!r} could mean the gradebook's lines {lines}", hint="Use the id.", place=place)
        if rows and rows[0].line not in present:
            student = book.student(rows[0])
            absent[rows[0].line] = replace(student, id=f"{student.id} (absent)") if student.id in ids else student
    return list(absent.values())


def terms_for(
    assignment: Assignment,
    students: list[Student],
    possible: float,
    notify: Callable[[str], None],
    book: Gradebook | None = None,
) -> dict[str, Adjustments]:
    """By student id. A percentage is of the `possible` points."""
    policy = _Policy(assignment, students, possible, notify, book)
    terms = {student.id: Adjustments(student.late) for student in students}
    for who, override in assignment.overrides.items():
        node = assignment.root.find("overrides", who)
        if override.score is None and node.find("score") is not node:
            notify(f"{node.find('score').place}: 'score' is empty, and has no effect")
        if override.score is not None and override.problems:
            notify(f"{node.place}: 'problems' has no effect on the total, since 'score' sets that")
        for student in policy.students_called(who, node.place):
            if terms[student.id].override:
                raise node.error(f"this is a second override for {student.name}", "Join them.")
            terms[student.id].override, terms[student.id].place = override, node.place
    if assignment.late:
        handed_in = {student.id: terms[student.id] for student in students if student.files or not student.row}
        policy.apply(assignment.late, handed_in)
    return terms


class _Policy:
    def __init__(
        self,
        assignment: Assignment,
        students: list[Student],
        possible: float,
        notify: Callable[[str], None],
        book: Gradebook | None,
    ) -> None:
        self.students = students
        self.possible = possible
        self.notify = notify
        self.folder = assignment.folder
        self.node = assignment.root.find("late")
        self.roster = Roster((student, [student.id], student.name) for student in students)
        self.book = book
        rows = book.match(students) if book else {}
        self.by_line = {rows[student.id].line: student for student in students if student.id in rows}

    def students_called(self, who: str, place: str) -> list[Student]:
        """One student, or the members of a group."""
        if student := self.student([who], place):
            if team := next((each.team for each in self.students if each.team_number == who), ""):
                self.notify(f"{place}: {who} is taken for {student.name}. For the group with that number, write {team}")
            return [student]
        members = self.members([who])
        if not members:
            remedy = "" if self.book else ". For one who handed in nothing, add --gradebook"
            self.notify(f"{place}: no submission is from {who!r}, so this has no effect{remedy}")
        return members

    def members(self, names: list[str]) -> list[Student]:
        """Of the group that has one of these names."""
        folded = {name.casefold() for name in names}
        return [student for student in self.students if student.team and student.team.casefold() in folded]

    def student(self, names: list[str], place: str) -> Student | None:
        """A row that has an id is never matched by its name, which might be a namesake's."""
        has_id = (
            len(names) > 1 and any(name.isdigit() for name in names) and any(s.id.isdigit() for s in self.students[:1])
        )
        for find in (self.roster.with_id, self.roster.with_name)[: 1 if has_id else 2]:
            for name in names:
                if len(found := find(name)) > 1:
                    ids = " and ".join(student.id for student in found)
                    raise InputError(f"{name!r} could mean {ids}", hint="Use the id.", place=place)
                if found:
                    return None if self._names_another(names, found[0]) else found[0]
        rows = self.book.find(names[0]) if self.book and names else []
        return self.by_line.get(rows[0].line) if len(rows) == 1 else None

    def _names_another(self, names: list[str], student: Student) -> bool:
        """Whether a row with this student's number has someone else's name. In Moodle, it may be a group's number."""
        written = [name for name in names if " " in name]
        if not written or any(names_agree(student.name, name) for name in written):
            return False
        return student.layout == "moodle" or any(self.roster.with_name(name) for name in written)

    def apply(self, late: LateSpec, terms: dict[str, Adjustments]) -> None:
        node = self.node
        if (late.flat is None) == (late.per_day is None):
            raise node.error("a late policy has either 'flat' or 'per_day'", "Write it like 'flat: 10%'.")
        if not late.due and (late.per_day or late.timestamps):
            raise node.error("this needs a due time", "Add one, as in 'due: 2026-10-02 23:59'.")
        key = "flat" if late.flat else "per_day"
        rate = self.points(late.flat or late.per_day or "", node.find(key))
        most = self.points(late.most, node.find("most")) if late.most else math.inf
        extended: dict[str, tuple[str, str]] = {}
        for who, text in late.extensions.items():
            extension = node.find("extensions", who)
            for student in self.students_called(who, extension.place):
                if extended.setdefault(student.id, (text, extension.place))[0] != text:
                    raise extension.error(f"this is a second extension for {student.name}", "Keep one.")
        if not late.due:
            for unused, value in ("timezone", late.timezone), ("dates", late.dates):
                if value:
                    self.notify(f"{node.find(unused).place}: '{unused}' has no effect, since there is no 'due'")
            for text, place in set(extended.values()):
                if re.search(r"\d", text):
                    self.notify(f"{place}: without 'due', this extension excuses any lateness, not just {text}")
                elif text.lower() in ("no", "false", "none", "null"):
                    self.notify(f"{place}: any entry here excuses the LATE mark, even {text!r}. Remove it")
            if all(student.layout != "canvas" for student in self.students):
                self.notify(
                    f"{node.place}: only Canvas marks files LATE, so no one is penalised; add 'due' and 'timestamps'"
                )
            for number, own in terms.items():
                if own.late and number in extended:
                    own.late, own.why = False, "marked late, but excused by an extension"
                elif own.late:
                    own.penalty = min(rate, most)
                    own.why = f"marked late: {late.flat}" + (f", at most {late.most}" if most < rate else "")
            return
        day_first = None if late.dates is None else late.dates == "day-first"
        due = times.read_time(late.due, node.find("due").place, day_first)
        zone = self.zone(late) or due.tzinfo
        due, handed = times.in_zone(due, zone, ""), self.submitted(late, zone, day_first)
        for number, own in terms.items():
            deadline = due
            if number in extended:
                text, place = extended[number]
                span = times.read_span(text)
                deadline = (
                    due + span
                    if span is not None
                    else times.in_zone(times.read_time(text, place, day_first), zone, place)
                )
                if deadline < due:
                    self.notify(f"{place}: this extension ends before the due time, {due:{_MINUTE}}")
            if number not in handed:
                own.doubt = "has no submission time, so no late penalty was applied"
                continue
            days = max(0, math.ceil((handed[number] - deadline) / timedelta(days=1)))
            own.late, own.penalty = days > 0, min(most, rate * (days if late.per_day else bool(days)))
            when = f"submitted {handed[number]:{_MINUTE}}, due {deadline:{_MINUTE}}" + " by extension" * (
                deadline != due
            )
            cost = f"{count_of(days, 'day')} at {late.per_day}" if late.per_day else late.flat
            own.why = (
                f"{when}: {cost}{f', at most {late.most}' * (own.penalty == most)}"
                if days
                else when * (deadline != due)
            )

    def points(self, text: str, node: Node) -> float:
        match = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?(%|points?|pts?)?", text.strip().lower())
        if not match:
            raise node.error(
                f"{text!r} is not a penalty", "Write a share of the possible points, like 10%, or points, like 5."
            )
        return float(match[1].replace(",", ".")) * (self.possible / 100 if match[2] == "%" else 1)

    def zone(self, late: LateSpec) -> tzinfo | None:
        zone = tz.gettz(late.timezone) if late.timezone else None
        if late.timezone and not zone:
            raise self.node.find("timezone").error(
                f"unknown time zone {late.timezone!r}", "Write it like Europe/Paris."
            )
        return zone

    def submitted(self, late: LateSpec, zone: tzinfo | None, day_first: bool | None) -> dict[str, datetime]:
        """The latest time in the file, or else the one in Blackboard's file names."""
        named = {student.id: student.submitted.replace(second=0) for student in self.students if student.submitted}
        if not late.timestamps:
            if not named:
                raise self.node.find("due").error("this download has no times", "Add 'timestamps: FILE.csv'.")
            return named
        if not (path := find_ignoring_case(self.folder / late.timestamps)):
            raise self.node.find("timestamps").error(
                f"there is no {late.timestamps}", "The path is relative to the assignment."
            )
        listed, unmatched = dict[str, datetime](), []
        for names, time, place in times.read_timestamps(path, day_first):
            owners = self.members(names) or list(filter(None, [self.student(names, place)]))
            for student in owners:
                local = times.in_zone(time, zone, place)
                listed[student.id] = max(local, listed.get(student.id, local))
            if not owners:
                unmatched.append(place)
        if unmatched and len(named | listed) < len(self.students):
            self.notify(f"{unmatched[0]}: this row, and {len(unmatched) - 1:,} more, fit no one who submitted")
        return named | listed
