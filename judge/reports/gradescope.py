"""One student's grade as Gradescope's results.json. Nothing that is visible depends on a hidden group."""

from typing import Any

import click

from judge.grading.grades import Grade, ProblemGrade
from judge.judging.scoring import GroupResult
from judge.model.text import printable
from judge.reports.feedback import lesson
from judge.reports.tallies import passed_cell
from judge.reports.terminal import MEANINGS


def as_results(grade: Grade) -> dict[str, Any]:
    tests = []
    for problem_grade in grade.problems:
        prefix = f"{problem_grade.problem.name}: " if len(grade.problems) > 1 else ""
        tests += _tests(problem_grade, prefix)
    results: dict[str, Any] = {"output": _overview(grade), "output_format": "text", "stdout_visibility": "hidden"}
    if grade.score is None:
        for test in tests:
            del test["score"]  # Gradescope would add up the rest, and the JE would count as zero
    else:
        results["score"] = grade.score
    return results | {"tests": tests}


def _overview(grade: Grade) -> str:
    lines = list(grade.troubles)
    for problem_grade in grade.problems:
        judged = f"judged {problem_grade.file}" if problem_grade.file else "nothing was judged"
        lines.append(f"{problem_grade.problem.name}: {judged}")
        if problem_grade.note:
            lines.append(f"  {problem_grade.note}")
    if grade.score is None:
        lines.append("No score: the judge or the problem is at fault, not your code. Please tell the course staff.")
    return printable("\n".join(lines))


def _tests(problem_grade: ProblemGrade, prefix: str) -> list[dict[str, Any]]:
    """One for each group."""
    scale = problem_grade.points / (problem_grade.problem.points or 1)
    results = {result.group.name: result for result in problem_grade.groups}
    tests = []
    for group in problem_grade.problem.groups:
        result = results.get(group.name)
        has_passed = result and result.verdict == "AC" and result.score == group.points
        test = {
            "name": prefix + group.name,
            "score": round(scale * (result.score or 0), 6) if result else 0,
            "max_score": round(scale * group.points, 6),
            "status": "passed" if has_passed else "failed",
            "output": _output(problem_grade, result) if result else printable(problem_grade.note),
            "output_format": "text",
            "name_format": "text",
            "visibility": "visible" if group.public else "after_published",
        }
        tests.append(test)
    return tests


def _output(problem_grade: ProblemGrade, result: GroupResult) -> str:
    lines = [f"{result.verdict} ({MEANINGS[result.verdict]}); {passed_cell(result, with_word=True)}"]
    if result is _group_with_lesson(problem_grade):
        sentence, explanation = lesson(problem_grade)
        lines += [sentence, *explanation]
    return click.unstyle("\n".join(filter(None, lines)))


def _group_with_lesson(problem_grade: ProblemGrade) -> GroupResult | None:
    """The lesson is of a public failure if there is one."""
    failed = [result for result in problem_grade.groups if result.verdict != "AC"]
    public = [result for result in failed if result.group.public]
    return next(iter(public or failed), None)
