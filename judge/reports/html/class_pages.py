"""The pages of `grade`: one for the instructor, and one for each student that holds no one else's data."""

from pathlib import Path

from judge.model.files import write_file
from judge.reports import feedback, grades
from judge.reports.html.page import render
from judge.workflows.grading.copies import MAX_CHARACTERS, Work
from judge.workflows.grading.grades import Graded

_BINS = 10


def write_pages(done: Graded, out: Path) -> None:
    for grade in done.grades:
        write_file(
            out / "feedback" / f"{grade.stem}.html",
            render("student.html", title=done.title, grade=grade, told=feedback),
        )
    pairs = [
        (pair, [_highlighted(*each) for each in zip(pair.works, pair.spans, strict=True)]) for pair in done.pairs or ()
    ]
    values = {"histogram": _histogram(done), "rates": _pass_rates(done), "pairs": pairs}
    write_file(out / "index.html", render("grade.html", done=done, told=grades, **values))


def _histogram(done: Graded) -> list[tuple[float, int]]:
    """Each bin's lowest score, and its students. Full marks have a bin of their own."""
    most = done.grades[0].max_score or 1
    bins = [min(_BINS, int(round(_BINS * grade.score / most, 6))) for grade in done.grades if grade.score is not None]
    return [(most * index / _BINS, bins.count(index)) for index in range(_BINS + 1)]


def _pass_rates(done: Graded) -> list[tuple[str, bool, int]]:
    """Each group's name, whether it is public, and how many students earned all of its points."""
    rates, several = [], len(done.grades[0].marks) > 1
    for marks in zip(*(grade.marks for grade in done.grades), strict=True):
        for index, group in enumerate(marks[0].problem.groups):
            results = (mark.groups[index] for mark in marks if mark.groups)
            passed = sum(result.verdict == "AC" and result.score == group.points for result in results)
            rates.append((f"{marks[0].problem.name}: " * several + group.name, group.public, passed))
    return rates


def _highlighted(work: Work, spans: list[tuple[int, int]]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the other has it too."""
    text, pieces, position = work.text[:MAX_CHARACTERS], [], 0
    for start, end in sorted(spans):
        pieces += [(text[position:start], False), (text[max(position, start) : end], True)]
        position = max(position, end)
    return [*pieces, (text[position:], False)]
