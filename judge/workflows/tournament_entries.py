"""Finds each student's bot in a class's download, just as `grade` finds a solution."""

from typing import NamedTuple

from judge.grading.assignment import Part
from judge.grading.class_reading import ClassFiles, find_submissions
from judge.grading.intake import take_in
from judge.grading.lms.download import open_download
from judge.grading.lms.student import Student
from judge.grading.loaded_assignment import AssignedProblem, LoadedAssignment, criteria_for
from judge.grading.output_folder import feedback_stems
from judge.grading.policy import NO_ADJUSTMENTS
from judge.judging.context import Context
from judge.model.text import count_of
from judge.workflows.arena import Bot, Match


class Entry(NamedTuple):
    student: Student
    file_stem: str  # of the student's page
    bot: Bot | None
    file: str  # the bot's, as the student knows it
    notes: list[str]  # why there is no bot, or why the choice is in doubt


def read_entries(context: Context, match: Match, paths: ClassFiles) -> list[Entry]:
    assignment = _as_assignment(match)
    with open_download(find_submissions(paths), {paths.out.resolve()}, gradebook=None) as download:
        context.notify(f"{count_of(len(download.students), 'student')} in the {download.layout.capitalize()} layout")
        stems = feedback_stems(download.students)
        return [_entry_of(context, assignment, student, stems[student.id]) for student in download.students]


def _as_assignment(match: Match) -> LoadedAssignment:
    problem = match.problem
    criteria = criteria_for(Part(problem.name, problem.name), problem)
    assigned = AssignedProblem(problem, problem.name, problem.points, criteria, own_solutions=[])
    return LoadedAssignment(problem.title, [assigned], languages=[], seed=match.seed)


def _entry_of(context: Context, assignment: LoadedAssignment, student: Student, file_stem: str) -> Entry:
    intake = take_in(context, assignment, student.files, NO_ADJUSTMENTS)
    [finding] = intake.findings
    notes = [finding.note] if finding.note else []
    notes += intake.troubles
    solution = finding.solution
    if solution is None:
        return Entry(student, file_stem, None, "", notes)
    if finding.spares:
        notes.append(f"{solution.file} played, and not {', '.join(finding.spares)}")
    return Entry(student, file_stem, Bot(student.label, solution.digest, solution.language), solution.file, notes)
