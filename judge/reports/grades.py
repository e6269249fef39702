"""The results of `judge grade` for the instructor, as text and as data."""

import statistics
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from judge.grading.class_grades import ClassGrades, FailureCluster, StudentGrade
from judge.grading.grades import ProblemGrade
from judge.grading.lms.gradebook import GradebookUpdate
from judge.grading.policy import Adjustments
from judge.grading.similarity import SimilarPair, SourceText
from judge.model.files import display_path
from judge.model.text import clip, count_of, printable
from judge.reports.terminal import heading, number, table, verdict

_MAX_NAMES = 6
_MAX_CLUSTERS = 10
_MAX_PAIRS = 15


class DescribedCluster(NamedTuple):
    cluster: FailureCluster
    symptom: str


def label(graded: StudentGrade) -> str:
    student = graded.student
    id_says_it_all = student.label == student.id
    text = clip(student.id, 60) if id_says_it_all else f"{clip(student.name, 40)} ({clip(student.id, 30)})"
    return printable(text).replace("\n", " ")


def summary(grades: ClassGrades) -> str:
    scores = [graded.grade.score for graded in grades.students if graded.grade.score is not None]
    text = count_of(len(grades.students), "student")
    if scores:
        text += f": mean {number(statistics.fmean(scores))}, median {number(statistics.median(scores))}"
        text += f", of {number(grades.assignment.points)}"
    if unscored := len(grades.students) - len(scores):
        text += f"; {unscored:,} without a score after a JE"
    return text


def described_clusters(grades: ClassGrades) -> list[DescribedCluster]:
    described = []
    for cluster in grades.clusters():
        prefix = f"{cluster.problem.name}: " if len(grades.problems) > 1 else ""
        described.append(DescribedCluster(cluster, prefix + _symptom(cluster)))
    return described


def _symptom(cluster: FailureCluster) -> str:
    fails_every_group = len(cluster.groups) == len(cluster.problem.groups)
    text = f"{cluster.verdict} on {'every group' if fails_every_group else ', '.join(cluster.groups)}"
    example = cluster.example
    if not example or example.verdict in ("TLE", "MLE", "OLE"):
        return text
    if example.verdict != "WA":
        return f"{text}; {clip(example.error, 100)}"
    details = example.details
    given = " ".join((details.call or details.input).split("\n")) if details else ""
    if given:
        return f"{text}; on {clip(given, 50)} {clip(example.message, 100)}"
    return f"{text}; {clip(example.message, 100)}"


def author_of(source: SourceText) -> str:
    if not source.student_id:
        name = f"the problem's solution {source.name}"
    elif source.student_id == source.name:
        name = source.name
    else:
        name = f"{source.name} ({source.student_id})"
    return printable(clip(name, 60))


def lateness_cell(adjustments: Adjustments) -> str:
    if adjustments.penalty:
        return f"-{number(adjustments.penalty)}"
    return "yes" if adjustments.late else ""


def gradebook_lines(update: GradebookUpdate) -> list[str]:
    lines = [f"{count_of(update.written, 'grade')} in the column {update.column!r}", *update.notes]
    if update.without_row:
        lines.append(f"submitted, but not matched to one row: {'; '.join(update.without_row)}")
    if update.without_submission:
        lines.append(f"no submission, so left alone: {'; '.join(update.without_submission)}")
    return lines


def as_text(grades: ClassGrades, out: Path) -> str:
    blocks = [f"{heading(printable(grades.title))}\n{_class_table(grades)}"]
    if lines := _cluster_lines(grades):
        blocks.append(_section("Students who fail in the same way", lines))
    if lines := _review_lines(grades):
        blocks.append(_section("Needs a human look", lines))
    if grades.similar is not None:
        blocks.append(_similarity_block(grades.similar))
    if grades.gradebook:
        blocks.append(_section("Gradebook", [printable(line) for line in gradebook_lines(grades.gradebook.update)]))
    blocks += [f"{heading('Warning:')} {printable(warning)}" for warning in grades.warnings]
    blocks.append(_ending(grades, out))
    return "\n\n".join(blocks)


def _section(title: str, lines: list[str]) -> str:
    return "\n".join([heading(title), *(f"  {line}" for line in lines)])


def _class_table(grades: ClassGrades) -> str:
    has_several = len(grades.problems) > 1
    rows = []
    for graded in grades.students:
        grade = graded.grade
        row = [label(graded), verdict(grade.verdict)]
        if has_several:
            row += [number(problem_grade.score) for problem_grade in grade.problems]
        row += [lateness_cell(grade.adjustments), number(grade.score), "look" if graded.concerns() else ""]
        rows.append(row)
    numeric = [problem.name for problem in grades.problems] if has_several else []
    numeric += ["late", "score"]
    return table(["student", "verdict", *numeric, ""], rows, right=numeric)


def _cluster_lines(grades: ClassGrades) -> list[str]:
    shared = [described for described in described_clusters(grades) if len(described.cluster.students) > 1]
    lines = []
    for cluster, symptom in shared[:_MAX_CLUSTERS]:
        count = len(cluster.students)
        names = ", ".join(label(graded) for graded in cluster.students[:_MAX_NAMES])
        if count > _MAX_NAMES:
            names += f" and {count - _MAX_NAMES:,} more"
        lines += [symptom, f"  {count:,}: {names}"]
    return lines


def _review_lines(grades: ClassGrades) -> list[str]:
    lines = []
    for graded in grades.students:
        if concerns := [clip(concern, 200) for concern in graded.concerns()]:
            lines.append(f"{label(graded)}: {printable('; '.join(concerns))}")
    return lines


def _similarity_block(pairs: list[SimilarPair]) -> str:
    title = heading("Similar code") + " (for a person to review; it changes no grade)"
    if not pairs:
        return f"{title}\n  None."
    rows = []
    for pair in pairs[:_MAX_PAIRS]:
        row = [pair.problem]
        for overlap in pair.overlaps:
            row += [author_of(overlap.source), f"{overlap.share:.0%}"]
        rows.append(row)
    return f"{title}\n{table(['problem', 'one', 'shared', 'other', 'shared'], rows, right=['shared'])}"


def _ending(grades: ClassGrades, out: Path) -> str:
    tables = "grades.csv, gradebook.csv" if grades.gradebook else "grades.csv"
    return (
        f"{summary(grades)}. {count_of(grades.cases_judged, 'case')} judged in this run.\n"
        f"In {printable(display_path(out))}: index.html, {tables}, feedback/, feedback.zip and files.csv."
    )


def as_data(grades: ClassGrades) -> dict[str, Any]:
    clusters = [
        {"symptom": symptom, "students": [graded.student.id for graded in cluster.students]}
        for cluster, symptom in described_clusters(grades)
    ]
    return {
        "title": grades.title,
        "layout": grades.layout,
        "cases_judged": grades.cases_judged,
        "warnings": grades.warnings,
        "students": [_student_data(graded) for graded in grades.students],
        "clusters": clusters,
        "similar": None if grades.similar is None else [_pair_data(pair) for pair in grades.similar],
        "gradebook": asdict(grades.gradebook.update) if grades.gradebook else None,
    }


def _pair_data(pair: SimilarPair) -> dict[str, Any]:
    return {
        "problem": pair.problem,
        "ids": [overlap.source.student_id or None for overlap in pair.overlaps],
        "names": [overlap.source.name for overlap in pair.overlaps],
        "shares": [overlap.share for overlap in pair.overlaps],
    }


def _student_data(graded: StudentGrade) -> dict[str, Any]:
    grade = graded.grade
    return {
        "id": graded.student.id,
        "name": graded.student.name,
        "late": grade.adjustments.late,
        "verdict": grade.verdict,
        "score": grade.score,
        "max_score": grade.max_score,
        "penalty": grade.adjustments.penalty,
        "review": graded.concerns(),
        "feedback": f"feedback/{graded.file_stem}.txt",
        "problems": [_problem_data(problem_grade) for problem_grade in grade.problems],
    }


def _problem_data(problem_grade: ProblemGrade) -> dict[str, Any]:
    groups = [
        {"name": result.group.name, "verdict": result.verdict, "score": result.score} for result in problem_grade.groups
    ]
    return {
        "name": problem_grade.problem.name,
        "file": problem_grade.file or None,
        "verdict": problem_grade.verdict,
        "score": problem_grade.score,
        "max_score": problem_grade.points,
        "cpu_ms": round(sum(case.cpu_ms for case in problem_grade.cases), 2),
        "groups": groups,
    }
