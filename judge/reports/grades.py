"""The results of `judge grade` for the instructor, as text and as data."""

import statistics
from dataclasses import asdict
from pathlib import Path
from typing import Any

from judge.grading.lms.gradebook import GradebookUpdate
from judge.model.files import display_path
from judge.model.text import clip, count_of, printable
from judge.reports.terminal import heading, number, table, verdict
from judge.workflows.grading.copies import Pair, Work
from judge.workflows.grading.grades import Cluster, Grade, Graded, gist

_NAMES_SHOWN, _CLUSTERS_SHOWN, _PAIRS_SHOWN = 6, 10, 15


def label(grade: Grade) -> str:
    student = grade.student
    is_plain = student.label == student.id
    text = clip(student.id, 60) if is_plain else f"{clip(student.name, 40)} ({clip(student.id, 30)})"
    return printable(text).replace("\n", " ")


def summary(done: Graded) -> str:
    scores = [grade.score for grade in done.grades if grade.score is not None]
    text = count_of(len(done.grades), "student")
    if scores:
        middle = f"mean {number(statistics.fmean(scores))}, median {number(statistics.median(scores))}"
        text += f": {middle}, of {number(done.grades[0].max_score)}"
    return text + f"; {len(done.grades) - len(scores):,} without a score after a JE" * (len(scores) < len(done.grades))


def symptom(cluster: Cluster, groups: int) -> str:
    """`groups` is how many its problem has."""
    where = "every group" if len(cluster.groups) == groups else ", ".join(cluster.groups)
    text, example = f"{cluster.verdict} on {where}", cluster.example
    if not example or example.verdict in ("TLE", "MLE", "OLE"):
        return text
    details = example.details if example.verdict == "WA" else None
    given = clip(details.call or details.input.replace("\n", " "), 50) if details else ""
    return (
        f"{text}; "
        + f"on {given} " * bool(given)
        + clip(example.message if example.verdict == "WA" else gist(example), 100)
    )


def symptoms(done: Graded) -> list[tuple[Cluster, str]]:
    sizes = {mark.problem.name: len(mark.problem.groups) for mark in done.grades[0].marks}
    return [(c, f"{c.problem}: " * (len(sizes) > 1) + symptom(c, sizes[c.problem])) for c in done.clusters()]


def work_name(work: Work) -> str:
    name = work.name + f" ({work.id})" * (work.id != work.name) if work.id else f"the bundled {work.name}"
    return printable(clip(name, 60))


def as_text(done: Graded, out: Path) -> str:
    problems = [mark.problem.name for mark in done.grades[0].marks]
    parts = problems if len(problems) > 1 else []
    rows = [
        [
            label(grade),
            verdict(grade.verdict),
            *(number(mark.score) for mark in grade.marks if parts),
            f"-{number(grade.terms.penalty)}" if grade.terms.penalty else "yes" * grade.terms.late,
            number(grade.score),
            "look" * bool(grade.concerns()),
        ]
        for grade in done.grades
    ]
    numbers = [*parts, "late", "score"]
    blocks = [f"{heading(printable(done.title))}\n{table(['student', 'verdict', *numbers, ''], rows, right=numbers)}"]
    if shared := [(cluster, text) for cluster, text in symptoms(done) if len(cluster.grades) > 1]:
        lines = [f"  {text}\n    {_some([label(g) for g in c.grades])}" for c, text in shared[:_CLUSTERS_SHOWN]]
        blocks.append("\n".join([heading("Students who fail in the same way"), *lines]))
    if doubtful := [grade for grade in done.grades if grade.concerns()]:
        lines = [
            f"  {label(grade)}: {printable('; '.join(clip(c, 200) for c in grade.concerns()))}" for grade in doubtful
        ]
        blocks.append("\n".join([heading("Needs a human look"), *lines]))
    if done.pairs is not None:
        blocks.append(_pairs(done.pairs))
    if book := done.gradebook:
        blocks.append("\n".join([heading("Gradebook"), *(f"  {printable(line)}" for line in gradebook_lines(book))]))
    blocks += [f"{heading('Warning:')} {printable(warning)}" for warning in done.warnings]
    names = "index.html, grades.csv, " + "gradebook.csv, " * bool(book) + "feedback/, feedback.zip and files.csv"
    ending = f"{summary(done)}. {count_of(done.judged, 'case')} judged in this run."
    ending += f"\nIn {printable(display_path(out))}: {names}."
    return "\n\n".join([*blocks, ending])


def gradebook_lines(book: GradebookUpdate) -> list[str]:
    lines = [f"{count_of(book.written, 'grade')} in the column {book.column!r}", *book.notes]
    lines += [f"submitted, but not matched to one row: {'; '.join(book.without_row)}"] * bool(book.without_row)
    return lines + [f"no submission, so left alone: {'; '.join(book.without_submission)}"] * bool(
        book.without_submission
    )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
    return f"{len(names):,}: {', '.join(names[:_NAMES_SHOWN])}{more}"


def _pairs(pairs: list[Pair]) -> str:
    title = heading("Similar code") + " (for a person to review; it changes no grade)"
    rows = [
        [
            pair.problem,
            *(
                cell
                for w, share in zip(pair.works, pair.shares, strict=True)
                for cell in (work_name(w), f"{share:.0%}")
            ),
        ]
        for pair in pairs[:_PAIRS_SHOWN]
    ]
    return f"{title}\n" + (
        table(["problem", "one", "shared", "other", "shared"], rows, ["shared"]) if rows else "  None."
    )


def as_data(done: Graded) -> dict[str, Any]:
    return {
        "title": done.title,
        "layout": done.layout,
        "cases_judged": done.judged,
        "warnings": done.warnings,
        "students": list(map(_student_data, done.grades)),
        "clusters": [{"symptom": text, "students": [g.student.id for g in c.grades]} for c, text in symptoms(done)],
        "similar": done.pairs
        and [
            {
                "problem": p.problem,
                "ids": [w.id or None for w in p.works],
                "names": [w.name for w in p.works],
                "shares": p.shares,
            }
            for p in done.pairs
        ],
        "gradebook": done.gradebook and asdict(done.gradebook),
    }


def _student_data(grade: Grade) -> dict[str, Any]:
    return {
        "id": grade.student.id,
        "name": grade.student.name,
        "late": grade.terms.late,
        "verdict": grade.verdict,
        "score": grade.score,
        "max_score": grade.max_score,
        "penalty": grade.terms.penalty,
        "review": grade.concerns(),
        "feedback": f"feedback/{grade.stem}.txt",
        "problems": [
            {
                "name": mark.problem.name,
                "file": mark.file or None,
                "verdict": mark.verdict,
                "score": mark.score,
                "max_score": mark.points,
                "cpu_ms": round(sum(case.cpu_ms for case in mark.cases), 2),
                "groups": [{"name": g.group.name, "verdict": g.verdict, "score": g.score} for g in mark.groups],
            }
            for mark in grade.marks
        ],
    }
