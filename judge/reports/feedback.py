"""What one student is told. It holds nothing of a hidden case but its verdict, and nothing of anyone else."""

import click

from judge.judging.scoring import GroupResult
from judge.model.text import printable
from judge.reports.results import explain
from judge.reports.terminal import MEANINGS, number, table
from judge.workflows.grading.grades import Grade, Mark

GROUP_HEADERS = ["group", "verdict", "passed", "points"]
_NO_SCORE = "No score yet: the judge or the problem is at fault, not your code."


def arithmetic(grade: Grade) -> list[tuple[str, str]]:
    """Each step to the score, and its points."""
    steps = [
        (mark.problem.name + _origin(mark), f"{number(mark.score)} of {number(mark.points)}") for mark in grade.marks
    ]
    terms = grade.terms
    if terms.penalty:
        steps.append(
            (
                f"late ({terms.why})",
                f"-{number(terms.penalty if grade.subtotal is None else min(terms.penalty, grade.subtotal))}",
            )
        )
    elif terms.why or terms.late:
        steps.append((terms.why or "marked late; nothing is deducted here", "0"))
    reason = f" ({terms.override.reason})" if terms.override and terms.override.reason else ""
    if terms.override and terms.override.score is not None:
        steps.append((f"set by the instructor{reason}", number(terms.override.score)))
        reason = ""
    return [(printable(text), points) for text, points in (*steps, (f"score{reason}", total(grade)))]


def total(grade: Grade) -> str:
    return f"{number(grade.score)} of {number(grade.max_score)}"


def _origin(mark: Mark) -> str:
    earned, possible = mark.raw
    if mark.override is not None:
        return " (set by the instructor)"
    scaled = possible != mark.points and mark.score is not None
    return f" ({number(earned)}/{number(possible)} x {number(mark.points)})" * scaled


def group_row(result: GroupResult) -> list[str]:
    group, cases = result.group, result.cases
    passed = number(result.wins) if group.scoring == "games" else sum(case.verdict == "AC" for case in cases)
    name = group.name + " (hidden)" * (not group.public) + f", needs {', '.join(group.needs)}" * result.barred
    return [name, result.verdict, f"{passed}/{len(cases)}", f"{number(result.score)} of {number(group.points)}"]


def lesson(mark: Mark) -> tuple[str, list[str]]:
    """A sentence on the failure, and the lines that explain it."""
    example, verdict = mark.example, mark.verdict
    if verdict == "JE":
        return _NO_SCORE, []
    if example:
        where = f" on {example.name}" if example.name else " on an input that was made to show it"
        return f"{example.verdict}{where * (example.verdict != 'CE')}:", explain(example)
    if verdict == "AC" or not mark.solution:
        return "", []
    if verdict in ("TLE", "MLE", "OLE"):
        return (
            f"On hidden cases: {MEANINGS[verdict]}. Try the largest inputs that the statement allows, in every shape.",
            [],
        )
    return "It fails only on hidden cases, which cannot be shown. Try large inputs, and the edges of the statement.", []


def key_to(grade: Grade) -> str:
    seen = {group.verdict for mark in grade.marks for group in mark.groups}
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in MEANINGS.items() if name in seen)
    skipped = any(case.verdict == "SKIP" for mark in grade.marks for case in mark.cases)
    return f"{meanings}." * bool(meanings) + " A group's remaining cases are skipped once one fails." * skipped


def as_text(title: str, grade: Grade) -> str:
    student = grade.student
    who = student.name if student.name == student.id else f"{student.name} ({student.id})"
    blocks = [printable(f"{title}\n{who}: {total(grade)}"), table(["", "points"], arithmetic(grade), right=["points"])]
    if grade.troubles:
        blocks.append("\n".join(["Files that were not used:", *(f"  {printable(each)}" for each in grade.troubles)]))
    for mark in grade.marks:
        lines = [printable(f"{mark.problem.name}: {mark.file or 'nothing was judged'}")]
        lines += [f"Note: {printable(mark.note)}."] * bool(mark.note)
        if mark.groups:
            lines.append(table(GROUP_HEADERS, list(map(group_row, mark.groups)), right=GROUP_HEADERS[2:]))
        sentence, explained = lesson(mark)
        blocks += ["\n".join(lines), "\n".join([sentence, *explained])]
    return click.unstyle("\n\n".join(filter(None, [*blocks, key_to(grade)]))) + "\n"
