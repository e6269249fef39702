"""Whom each of an assignment's overrides is for."""

from dataclasses import replace
from typing import NamedTuple

from judge.grading.assignment import Assignment, OverrideSpec
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.student import Student
from judge.grading.student_lookup import StudentLookup
from judge.model.errors import InputError
from judge.specs.nodes import Node


class Override(NamedTuple):
    spec: OverrideSpec
    place: str


class ClassOverrides(NamedTuple):
    by_student: dict[str, Override]  # by id
    warnings: list[str]


def overrides_for(assignment: Assignment, lookup: StudentLookup) -> ClassOverrides:
    by_student: dict[str, Override] = {}
    warnings = []
    for name, spec in assignment.overrides.items():
        node = assignment.root.find("overrides", name)
        meant = lookup.students_called(name, node.place)
        warnings += _unused_setting_warnings(spec, node) + meant.warnings
        for student in meant.students:
            if student.id in by_student:
                raise node.error(f"this is a second override for {student.name}", "Join them.")
            by_student[student.id] = Override(spec, node.place)
    return ClassOverrides(by_student, warnings)


def _unused_setting_warnings(spec: OverrideSpec, node: Node) -> list[str]:
    score_node = node.find("score")
    if spec.score is None and score_node is not node:
        return [f"{score_node.place}: 'score' is empty, and has no effect"]
    if spec.score is not None and spec.problems:
        return [f"{node.place}: 'problems' has no effect on the total, since 'score' sets that"]
    return []


def overridden_absentees(assignment: Assignment, students: list[Student], gradebook: Gradebook) -> list[Student]:
    """Those in the gradebook who handed in nothing, and whom an override gives points."""
    lookup = StudentLookup(students, gradebook)
    matched_lines = {row.line for row in gradebook.match(students).values()}
    taken_ids = {student.id for student in students}
    absentee_by_line: dict[int, Student] = {}
    for name, spec in assignment.overrides.items():
        place = assignment.root.find("overrides", name).place
        gives_points = spec.score is not None or bool(spec.problems)
        if not gives_points or lookup.student([name], place):
            continue
        rows = gradebook.find(name)
        if len(rows) > 1:
            lines = " and ".join(str(row.line) for row in rows)
            raise InputError(f"{name!r} could mean the gradebook's lines {lines}", hint="Use the id.", place=place)
        if rows and rows[0].line not in matched_lines:
            absentee = gradebook.student_in(rows[0])
            if absentee.id in taken_ids:
                absentee = replace(absentee, id=f"{absentee.id} (absent)")
            absentee_by_line[rows[0].line] = absentee
    return list(absentee_by_line.values())
