"""Grades one submission: files in, a frozen grade out. A class run and an autograder both call this."""

from collections.abc import Sequence

from judge.grading.files.unpacking import SubmittedFile
from judge.grading.grades import Grade, Mark, ProblemGrade
from judge.grading.intake import take_in
from judge.grading.loaded_assignment import LoadedAssignment
from judge.grading.policy import NO_ADJUSTMENTS, Adjustments
from judge.grading.session import GradingSession
from judge.judging.job_steps import Steps


def grade_submission(
    assignment: LoadedAssignment,
    files: Sequence[SubmittedFile],
    session: GradingSession,
    adjustments: Adjustments = NO_ADJUSTMENTS,
) -> Steps[Grade]:
    """Finds each problem's solution among the files, judges it, and applies the adjustments.

    Give it to `Context.run`, or give many to `Context.run_side_by_side`:

        grade = context.run(grade_submission(assignment, files, GradingSession(context)))
    """
    intake = take_in(session.context, assignment, files, adjustments)
    problem_grades = []
    for assigned, finding in zip(assignment.problems, intake.findings, strict=True):
        judged = None
        if finding.solution:
            judged = yield from session.judge(assignment, assigned, finding.solution)
        problem_grade = ProblemGrade(
            problem=assigned.problem,
            points=assigned.points,
            solution=finding.solution,
            judged=judged,
            note=finding.note,
            spares=finding.spares,
            override=adjustments.score_for(assigned.names),
        )
        problem_grades.append(problem_grade)
    return Grade(
        problems=problem_grades,
        marks=[
            Mark(item, adjustments.marks.points.get(item), possible) for item, possible in assignment.rubric.items()
        ],
        adjustments=adjustments,
        fates=intake.fates,
        files=intake.files,
        troubles=intake.troubles,
        may_be_of_several=intake.may_be_of_several,
    )
