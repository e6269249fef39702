"""What one student is told. It holds nothing of a hidden case but its verdict, and nothing of anyone else."""

import textwrap

import click

from judge.judging.scoring import GroupResult
from judge.model.results import Cause
from judge.model.text import printable
from judge.reports.results import explain
from judge.reports.terminal import MEANINGS, number, table
from judge.workflows.grading.grades import Grade, Mark

GROUP_HEADERS = ["group", "verdict", "passed", "points"]
_NO_SCORE = "No score yet: the judge or the problem is at fault, not your code."
_LESSONS: dict[Cause, str] = {
    "prompt": "Its output has a prompt or a label in it, which counts as part of the answer. Print only the answer.",
    "exit status": "Its output is right, but it then crashes or ends with an exit status other than 0.",
    "output file": "It writes its output to a file, which the judge does not read. Print the answer instead.",
    "input file": "It opens a file that is not there. Its working folder starts empty, and its input is in no file.",
    "denied call": "It makes a system call that is denied. A solution may not start processes, use the network,"
    " share memory, or touch files outside its working folder.",
    "misfit": "The problem's driver does not fit it, so its own main ran. Check its names and types.",
    "scratch": "It writes too much to files in its working folder.",
    "waiting": "It sleeps, or waits for something that never comes. In a dialogue, flush after each line.",
}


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
    if terms.override and terms.override.score is not None:
        steps.append(("set by the instructor", number(terms.override.score)))
    return [(printable(text).replace("\n", " "), points) for text, points in (*steps, ("score", total(grade)))]


def reason(grade: Grade) -> str:
    """What the instructor wrote, which may take several lines."""
    return grade.terms.override.reason.strip() if grade.terms.override else ""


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
    return _hidden_lesson(mark), []


def _hidden_lesson(mark: Mark) -> str:
    """What can truly be said without showing a case."""
    verdict, failure = mark.verdict, mark.failure
    if failure and failure.cause == "exit status" and mark.language in ("c", "cpp"):
        return f"{_LESSONS[failure.cause]} Write 'int main' and 'return 0;': 'void main' leaves the status undefined."
    if failure and failure.cause:
        return _LESSONS[failure.cause]
    if verdict == "CE":
        return "It fails on an import, or as it is loaded. Check what it imports and defines."
    if verdict == "OLE":
        return "It prints far too much. Look for a print in a loop that never ends, and remove debugging prints."
    if not any(case.verdict == "AC" for case in mark.cases):
        advice = {
            "WA": "Check that it reads and prints exactly what the statement says.",
            "RTE": "Check that it reads the input in just the form that the statement gives.",
        }.get(verdict, "Look for a loop that never ends, and for a method that is too costly.")
        return f"It passes none of the cases, which are hidden: {MEANINGS[verdict]}. {advice}"
    if verdict in ("TLE", "MLE"):
        return (
            f"On hidden cases: {MEANINGS[verdict]}. Try the largest inputs that the statement allows, in every shape."
        )
    return "It fails only on hidden cases, which cannot be shown. Try the extremes that the statement allows."


def key_to(grade: Grade) -> str:
    seen = {group.verdict for mark in grade.marks for group in mark.groups}
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in MEANINGS.items() if name in seen)
    skipped = any(case.verdict == "SKIP" for mark in grade.marks for case in mark.cases)
    return f"{meanings}." * bool(meanings) + " A group's remaining cases are skipped once one fails." * skipped


def as_text(title: str, grade: Grade) -> str:
    student = grade.student
    who = f"{student.label}, of {student.team}" if student.team else student.label
    blocks = [printable(f"{title}\n{who}: {total(grade)}"), table(["", "points"], arithmetic(grade), right=["points"])]
    if reason(grade):
        blocks.append(f"From the instructor:\n{textwrap.indent(printable(reason(grade)), '  ')}")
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
