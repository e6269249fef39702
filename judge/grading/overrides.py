"""Whom each of an assignment's overrides is for."""

from typing import NamedTuple

from judge.grading.assignment import Assignment, OverrideSpec
from judge.grading.lms.student import Student
from judge.grading.student_lookup import StudentLookup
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
    if spec.score is None:
        return []
    unused = [key for key, value in {"problems": spec.problems, "adjust": spec.adjust}.items() if value]
    return [f"{node.place}: '{key}' has no effect on the total, since 'score' sets that" for key in unused]


def overridden_absentees(assignment: Assignment, lookup: StudentLookup) -> list[Student]:
    """Those in the gradebook who handed in nothing, and whom an override gives points."""
    absentees = []
    for name, spec in assignment.overrides.items():
        place = assignment.root.find("overrides", name).place
        gives_points = spec.score is not None or bool(spec.problems) or spec.adjust > 0
        if gives_points and not lookup.student([name], place) and (absentee := lookup.absentee(name, place)):
            absentees.append(absentee)
    return absentees
