"""Tells which grades in several graded folders are one student's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.grading.lms import plain
from judge.grading.lms.student import Student
from judge.grading.lms.system import all_systems
from judge.grading.roster import id_key, name_keys, names_agree
from judge.grading.run_records import GradeRecord

_NAMESAKES = "another student has this name, and nothing tells whose each grade is"


@dataclass(eq=False)
class TermStudent:
    grades: dict[int, GradeRecord] = field(default_factory=dict)  # by the index of the folder
    doubt: str = ""  # about whose grades these are; then none is entered
    is_joined_by_name: bool = False

    @property
    def name(self) -> str:
        """Canvas names a team's files after the team, so a grade earned alone is preferred."""
        return min(self.grades.values(), key=lambda grade: bool(grade.details and grade.details.team)).name

    @property
    def emails(self) -> set[str]:
        return {email for grade in self.grades.values() for email in _emails(grade)}

    @property
    def id_of_unknown_system(self) -> str:
        """Format 1 does not say whose id it is. It may be Moodle's, unless it is the same in several folders."""
        ids = {grade.id for grade in self.grades.values()}
        return ids.pop() if len(ids) == 1 and not any(map(_layout, self.grades.values())) else ""

    def as_student(self) -> Student:
        """Under an id that a gradebook may know."""
        grades = list(self.grades.values())
        lasting = [grade for grade in grades if _has_lasting_id(grade)]
        if lasting:
            best = min(lasting, key=lambda grade: _layout(grade) == plain.SYSTEM.name)
            return Student(best.id, self.name, _layout(best), doubt=self.doubt)
        if self.emails:
            return Student(min(self.emails), self.name, plain.SYSTEM.name, doubt=self.doubt)
        if self.id_of_unknown_system and len(grades) > 1:
            return Student(self.id_of_unknown_system, self.name, plain.SYSTEM.name, doubt=self.doubt)
        return Student(self.name, self.name, plain.SYSTEM.name, doubt=self.doubt)


class _Key(NamedTuple):
    sort: str
    value: str


def join_students(folders: list[list[GradeRecord]]) -> list[TermStudent]:
    """By email address, or else by an id that lasts a term, or else by a name that no one else has."""
    students: list[TermStudent] = []
    by_key: dict[_Key, list[TermStudent]] = defaultdict(list)
    for index, grades in enumerate(folders):
        name_counts = Counter(key for grade in grades for key in name_keys(grade.name))
        # Those who are known for sure come first, so that no namesake takes their place.
        known = {grade.id: _surely_known(grade, by_key) for grade in grades}
        for grade in sorted(grades, key=lambda grade: known[grade.id] is None):
            student = known[grade.id]
            if student is None or index in student.grades:
                is_name_shared = any(name_counts[key] > 1 for key in name_keys(grade.name))
                student = _by_name(grade, index, by_key, is_name_shared)
            if not student.grades:
                students.append(student)
            student.grades[index] = grade
            for key in _keys(grade):
                if student not in by_key[key]:
                    by_key[key].append(student)
    return students


def _surely_known(grade: GradeRecord, by_key: dict[_Key, list[TermStudent]]) -> TermStudent | None:
    for key in _keys(grade):
        for student in by_key.get(key, []):
            if key.sort == "email" or (key.sort == "id" and _is_same_id(grade, student)):
                return student
    return None


def _by_name(
    grade: GradeRecord, index: int, by_key: dict[_Key, list[TermStudent]], is_name_shared: bool
) -> TermStudent:
    """The only one who may be meant, or else a new student."""
    if grade.details and grade.details.doubt:
        return TermStudent(doubt=grade.details.doubt)
    namesakes = {student: None for key in _keys(grade) if key.sort == "name" for student in by_key.get(key, [])}
    earlier = [student for student in namesakes if min(student.grades) < index]
    candidates = [student for student in earlier if not _is_someone_else(grade, student)]
    if not candidates:
        return TermStudent()
    if len(candidates) == 1 and not is_name_shared and index not in candidates[0].grades:
        candidates[0].is_joined_by_name = True
        return candidates[0]
    for student in candidates:
        if index not in student.grades:
            student.doubt = _NAMESAKES
    return TermStudent(doubt=_NAMESAKES)


def _keys(grade: GradeRecord) -> list[_Key]:
    """The surest first."""
    if grade.details and grade.details.doubt:
        return []
    keys = [_Key("email", email) for email in sorted(_emails(grade))]
    keys.append(_Key("id", id_key(grade.id)))
    return keys + [_Key("name", key) for key in sorted(name_keys(grade.name))]


def _is_same_id(grade: GradeRecord, student: TermStudent) -> bool:
    """Ids from different systems may be equal by chance, so then the names must not differ."""
    for other in student.grades.values():
        if id_key(other.id) != id_key(grade.id):
            continue
        both_last = _has_lasting_id(grade) and _has_lasting_id(other)
        has_no_name = grade.name == grade.id or other.name == other.id
        if both_last and (_layout(grade) == _layout(other) or has_no_name):
            return True
        if names_agree(grade.name, other.name):
            return True
    return False


def _is_someone_else(grade: GradeRecord, student: TermStudent) -> bool:
    """Of one who shares neither an email address nor an id with the grade."""
    if _emails(grade) and student.emails:
        return True
    is_from_an_lms = _has_lasting_id(grade) and _layout(grade) != plain.SYSTEM.name
    return is_from_an_lms and any(_layout(other) == _layout(grade) for other in student.grades.values())


def _layout(grade: GradeRecord) -> str:
    """Empty in a store of format 1."""
    return grade.details.layout if grade.details else ""


def _emails(grade: GradeRecord) -> set[str]:
    return {email.casefold() for email in grade.details.emails} if grade.details else set()


def _has_lasting_id(grade: GradeRecord) -> bool:
    return any(system.name == _layout(grade) and system.ids_last_a_term for system in all_systems())
