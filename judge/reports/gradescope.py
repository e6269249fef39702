"""One student's grade as Gradescope's results.json. Nothing that is visible depends on a hidden group."""

from typing import Any

import click

from judge.judging.scoring import GroupResult
from judge.model.text import printable
from judge.reports.feedback import group_row, lesson
from judge.reports.terminal import MEANINGS
from judge.workflows.grading.grades import Grade, Mark


def as_results(grade: Grade) -> dict[str, Any]:
    lines = [*grade.troubles]
    for mark in grade.marks:
        lines += [f"{mark.problem.name}: " + (f"judged {mark.file}" if mark.file else "nothing was judged")]
        lines += [f"  {mark.note}"] * bool(mark.note)
    if grade.score is None:
        lines.append("No score: the judge or the problem is at fault, not your code. Please tell the course staff.")
    tests = [test for mark in grade.marks for test in _tests(mark, len(grade.marks) > 1)]
    results = {"output": printable("\n".join(lines)), "output_format": "text", "stdout_visibility": "hidden"}
    if grade.score is None:  # Gradescope would add up the rest, and the JE would count as zero
        return results | {"tests": [{key: value for key, value in test.items() if key != "score"} for test in tests]}
    return results | {"score": grade.score, "tests": tests}


def _tests(mark: Mark, several: bool) -> list[dict[str, Any]]:
    scale = mark.points / (mark.raw[1] or 1)
    results = {result.group.name: result for result in mark.groups}
    failed = [result for result in mark.groups if result.verdict != "AC"]
    # The lesson is of a public failure if there is one.
    teaching = next((result for result in failed if result.group.public), failed[0] if failed else None)
    tests = []
    for group in mark.problem.groups:
        result = results.get(group.name)
        tests.append(
            {
                "name": f"{mark.problem.name}: " * several + group.name,
                "score": round(scale * (result.score or 0), 6) if result else 0,
                "max_score": round(scale * group.points, 6),
                "status": "passed" if result and result.verdict == "AC" and result.score == group.points else "failed",
                "output": _output(mark, result, result is teaching) if result else printable(mark.note),
                "output_format": "text",
                "name_format": "text",
                "visibility": "visible" if group.public else "after_published",
            }
        )
    return tests


def _output(mark: Mark, result: GroupResult, teaches: bool) -> str:
    sentence, explained = lesson(mark) if teaches else ("", [])
    counted = "won" if result.group.scoring == "games" else "passed"
    lines = [f"{result.verdict} ({MEANINGS[result.verdict]}); {group_row(result)[2]} {counted}", sentence, *explained]
    return click.unstyle("\n".join(filter(None, lines)))
