"""Whom each of an assignment's overrides is for."""

from typing import NamedTuple

from judge.grading.assignment import Assignment, OverrideSpec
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
    own: dict[str, Override] = {}
    of_teams: dict[str, Override] = {}
    warnings = []
    for name, spec in assignment.overrides.items():
        node = assignment.root.find("overrides", name)
        meant = lookup.students_called(name, node.place)
        warnings += _unused_setting_warnings(spec, node) + meant.warnings
        by_student = own if lookup.student([name], node.place) else of_teams
        for student in meant.students:
            if student.id in by_student:
                raise node.error(f"this is a second override for {student.name}", "Join them.")
            by_student[student.id] = Override(spec, node.place)
    joined = {student_id: _joined(of_teams[student_id], own[student_id]) for student_id in own.keys() & of_teams.keys()}
    return ClassOverrides(of_teams | own | joined, warnings)


def _joined(of_team: Override, own: Override) -> Override:
    """Adjustments add up. In all else, a member's own override wins."""
    team = of_team.spec
    member = own.spec
    if team.score is not None and member.score is None and (member.adjust or member.problems):
        hint = "Give this member a 'score' too."
        raise InputError(f"this has no effect under the team's score, at {of_team.place}", hint=hint, place=own.place)
    spec = OverrideSpec(
        score=team.score if member.score is None else member.score,
        adjust=team.adjust + member.adjust,
        problems=team.problems | member.problems,
        files=team.files | member.files,
        reason="\n".join(filter(None, [team.reason, member.reason])),
    )
    return Override(spec, own.place)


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
