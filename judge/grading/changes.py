"""Whose score differs between two runs, and why."""

from dataclasses import dataclass
from typing import NamedTuple

from judge.grading.run_records import GradeDetails, GradeRecord, ProblemRecord, RunRecord, RunSetup, SetScore
from judge.model.text import number


@dataclass(frozen=True)
class Change:
    """The fields are the keys of `changes[]` in `grade --json`."""

    id: str
    name: str
    before: float | None  # None if the student had no score, or was not there
    after: float | None
    why: list[str]


class _Setups(NamedTuple):
    before: RunSetup
    after: RunSetup


def changes_between(before: RunRecord, after: RunRecord) -> list[Change]:
    earlier = {grade.id: grade for grade in before.grades}
    changes = []
    for grade in after.grades:
        old = earlier.pop(grade.id, None)
        old_score = old.score if old else None
        if grade.score != old_score:
            why = _why(old, grade, before.setup, after.setup) if old else [_why_new(grade)]
            changes.append(Change(grade.id, grade.name, old_score, grade.score, why))
    gone = [old for old in earlier.values() if old.score is not None]
    return changes + [Change(old.id, old.name, old.score, None, ["no longer among the submissions"]) for old in gone]


def moved_while_unmarked(before: RunRecord | None, after: RunRecord) -> list[str]:
    """The names of those whose judged points moved, though they have no score in either run."""
    earlier = {grade.id: grade for grade in before.grades if grade.score is None} if before else {}
    unscored = [grade for grade in after.grades if grade.score is None and grade.id in earlier]
    return [grade.name for grade in unscored if _judged(earlier[grade.id]) not in (_judged(grade), {})]


def _judged(grade: GradeRecord) -> dict[str, float | None]:
    return {name: problem.judged for name, problem in grade.details.problems.items()} if grade.details else {}


def _why_new(grade: GradeRecord) -> str:
    team = grade.details.team if grade.details else ""
    return f"new in this run, with the team {team}" if team else "new in this run"


def _why(old: GradeRecord, new: GradeRecord, old_setup: RunSetup | None, new_setup: RunSetup | None) -> list[str]:
    assert new.details and new_setup
    if not (old.details and old_setup):
        verdicts = [f"{old.verdict} became {new.verdict}"] if old.verdict != new.verdict else []
        return [*verdicts, "the last run kept only its totals, so the cause is not known"]
    if new.details.set_score:
        return [f"the instructor set the score{_with_reason(new.details.set_score)}"]
    causes = ["the score that the instructor had set is gone"] if old.details.set_score else []
    if old.details.team != new.details.team:
        causes.append(f"now in the team {new.details.team}" if new.details.team else "no longer in a team")
    causes += _problem_causes(old.details, new.details, _Setups(old_setup, new_setup))
    causes += _mark_causes(old.details.marks, new.details.marks)
    if old.details.penalty != new.details.penalty:
        causes.append(_moved("the late penalty", old.details.penalty, new.details.penalty))
    if old.details.adjust != new.details.adjust:
        causes.append(_moved("the adjustment", old.details.adjust, new.details.adjust))
    return causes


def _problem_causes(old: GradeDetails, new: GradeDetails, setups: _Setups) -> list[str]:
    causes = [f"{name} is no longer in the assignment" for name in old.problems if name not in new.problems]
    for name, after in new.problems.items():
        before = old.problems.get(name)
        if before is None:
            causes.append(f"{name} is new in the assignment")
        elif _score_of(before) != _score_of(after):
            causes.append(f"{_moved(name, _score_of(before), _score_of(after))}: {_cause(name, before, after, setups)}")
    return causes


def _score_of(problem: ProblemRecord) -> float | None:
    return problem.set_score.score if problem.set_score else problem.judged


def _cause(name: str, before: ProblemRecord, after: ProblemRecord, setups: _Setups) -> str:
    if after.set_score:
        return f"the instructor set it{_with_reason(after.set_score)}"
    if before.set_score:
        return "the score that the instructor had set is gone"
    if not (before.solution and after.solution):
        return "a solution was found this time" if after.solution else "no solution was found this time"
    if after.verdict == "JE":
        return "the judge or the problem failed (JE)"
    causes = ["other code was judged"] if before.solution != after.solution else []
    causes += _setup_causes(name, before, after, setups)
    if not causes and setups.before.version != setups.after.version:
        causes.append(f"the judge went from version {setups.before.version} to {setups.after.version}")
    cause = ", and ".join(causes) or "it was judged again"
    return cause if before.verdict == after.verdict else f"{cause} ({before.verdict} became {after.verdict})"


def _setup_causes(name: str, before: ProblemRecord, after: ProblemRecord, setups: _Setups) -> list[str]:
    old = setups.before.problems[name]
    new = setups.after.problems[name]
    causes = []
    if old.points != new.points:
        causes.append(_moved("its points", old.points, new.points))
    all_groups = after.groups | before.groups
    moved_groups = [group for group in all_groups if before.groups.get(group) != after.groups.get(group)]
    if changed_groups := [group for group in moved_groups if old.groups.get(group) != new.groups.get(group)]:
        what = "the seed" if setups.before.seed != setups.after.seed else "the cases or the points"
        causes.append(f"{what} of {', '.join(changed_groups)} changed")
    if before.solution == after.solution and before.limits != after.limits:
        causes.append(f"the limits went from {before.limits} to {after.limits}")
    elif old.definition != new.definition:
        causes.append("the problem's spec, code or reference changed")
    return causes


def _mark_causes(old: dict[str, float | None], new: dict[str, float | None]) -> list[str]:
    causes = [f"{item} is no longer in the rubric" for item in old if item not in new]
    for item, points in new.items():
        if points is None:
            causes.append(f"the mark for {item} is missing")
        elif (old_points := old.get(item)) is None:
            causes.append(f"{item} was marked {number(points)}")
        elif points != old_points:
            causes.append(_moved(f"the mark for {item}", old_points, points))
    return causes


def _moved(what: str, before: float | None, after: float | None) -> str:
    return f"{what} went from {number(before)} to {number(after)}"


def _with_reason(set_score: SetScore) -> str:
    return f" ({' '.join(set_score.reason.split())})" if set_score.reason.strip() else ""
