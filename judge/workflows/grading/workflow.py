"""Reads the class, judges what the records lack, and works out the grades."""

import contextlib
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.grading.assignment import Assignment
from judge.grading.files import archives
from judge.grading.lms.download import recognise
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.student import Download
from judge.grading.overrides import overridden_absentees
from judge.grading.policy import adjustments_for
from judge.model.definition import Source
from judge.model.errors import InputError
from judge.model.files import Tree, display_path, find_ignoring_case
from judge.model.report_files import ReportKind, is_foreign
from judge.model.text import count_of, decode
from judge.specs.problem import Problem
from judge.specs.sources import store_solution, suffixes
from judge.workflows.context import Context, Progress
from judge.workflows.grading import copies
from judge.workflows.grading.copies import Work
from judge.workflows.grading.grades import Graded
from judge.workflows.grading.intake import Intake, check_overrides, load_parts, points_of, wanted_by
from judge.workflows.grading.records import NAME, open_records
from judge.workflows.grading.sitting import Sitting, doubtful_answers, judge_class
from judge.workflows.new import starters
from judge.workflows.options import RunOptions

_REPORTS: dict[str, ReportKind] = {"index.html": "page", "grades.csv": "table of grades"}


@dataclass(frozen=True)
class Request:
    assignment: Assignment
    submissions: Path
    out: Path
    seed: int | None = None
    gradebook: Path | None = None
    column: str | None = None
    similarity: bool = False
    unconfined: bool = False


def grade(context: Context, request: Request, options: RunOptions, progress: Progress) -> Graded:
    """All that the instructor gave is checked before anything is judged or written."""
    assignment = request.assignment
    context.require_confinement(request.unconfined)
    if request.similarity:
        copies.require_copydetect()
    parts = load_parts(context, assignment, 0)
    check_overrides(assignment, parts)
    context.check_options([problem for _, problem in parts], options)
    _check_out(request)
    title = assignment.title or ", ".join(problem.title for _, problem in parts)
    titles = [title, *(problem.name for _, problem in parts if len(parts) == 1)]
    book = Gradebook(request.gradebook, request.column, titles) if request.gradebook else None
    possible = sum(points_of(*pair) for pair in parts)
    with _opened(request, book) as download:
        done = Graded(title, download.layout, [], [(path, "", why) for path, why in download.unowned])
        done.warnings += [warning for _, problem in parts for warning in problem.warnings]
        students = download.students
        if book:
            students = students + overridden_absentees(assignment, students, book)
        terms, warnings = adjustments_for(assignment, students, possible, book)
        done.warnings += warnings
        intake = Intake(context, parts, [wanted_by(*pair) for pair in parts], assignment.languages)
        done.grades = [intake.take(student, terms[student.id], done.files) for student in students]
    _name_feedback(done)
    context.notify(f"{count_of(len(done.grades), 'student')} in the {download.layout.capitalize()} layout")
    was_used = _was_used(request.out)
    with context.pool(options.jobs) as pool, open_records(request.out) as records:
        store = display_path(request.out / NAME)
        if was_used and records.stored_seed() is None:
            outcome = "a new one was drawn, so grades may change" if request.seed is None else "--seed takes its place"
            done.warnings.append(f"{store} was emptied, removed or damaged, and its seed was lost; {outcome}")
            context.notify(done.warnings[-1])
        try:
            seed = records.seed(request.seed)
            problems = [problem for _, problem in load_parts(context, assignment, seed)]
            done.warnings += doubtful_answers(problems, pool)
            done.judged = judge_class(Sitting(context, records, seed, options, pool, progress), problems, done.grades)
        except KeyboardInterrupt:
            context.notify("what was judged is kept: the same command resumes")
            raise
        if records.unreadable:
            done.warnings.append(f"{store} had damaged results, which were judged again")
        rows = [
            (g.student.id, g.student.name, g.terms.late, g.verdict, g.score, g.max_score, g.stem) for g in done.grades
        ]
        done.stale = sorted(set(records.publish(rows)) - {each.stem for each in done.grades})
    _compare(context, problems, done, request.similarity)
    done.warnings += [
        f"{each.terms.place}: {each.student.name} gets more than the possible points"
        for each in done.grades
        if (each.score or 0) > each.max_score or any((mark.override or 0) > mark.points for mark in each.marks)
    ]
    if not book and (request.out / "gradebook.csv").exists():
        done.warnings.append(
            f"{display_path(request.out / 'gradebook.csv')} is not from this run; --gradebook makes it anew"
        )
    if book:
        scores = {each.student.id: each.score for each in done.grades}
        done.gradebook, done.gradebook_bytes = book.fill(students, scores, possible)
    return done


def _check_out(request: Request) -> None:
    """`--out .` must not cost a course its own index.html or gradebook.csv."""
    out = request.out
    foreign = [name for name, kind in _REPORTS.items() if is_foreign(out / name, kind)]
    if not _was_used(out):
        others = ["files.csv", "feedback.zip", "gradebook.csv"] if request.gradebook else ["files.csv", "feedback.zip"]
        foreign += [name for name in others if (out / name).exists()]
        foreign += [f"feedback/{path.name}" for path in out.glob("feedback/*") if path.suffix in (".txt", ".html")]
    if foreign:
        hint = "Move it away, or choose another --out."
        raise InputError(
            "might be replaced, and the judge did not write it", hint=hint, place=display_path(out / foreign[0])
        )


def _was_used(out: Path) -> bool:
    return (out / "grades.csv").exists() or (out / NAME).exists()


@contextlib.contextmanager
def _opened(request: Request, book: Gradebook | None) -> Iterator[Download]:
    path, place = find_ignoring_case(request.submissions), display_path(request.submissions)
    if path is None:
        raise InputError("there is no such zip file or folder", place=place)
    if path.resolve() == request.out.resolve():
        raise InputError("is also the folder for the results", hint="Choose another --out.", place=place)
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            download = recognise(archives.in_folder(path.resolve(), _instructors_files(request)), False, book)
        else:
            try:
                download = recognise(archives.in_zip(stack.enter_context(zipfile.ZipFile(path))), True, book)
            except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
                hint = "If its download was cut short, download it again."
                raise InputError("is not a folder or a zip file that can be read", hint=hint, place=place) from None
        if not download.students:
            raise InputError("holds no submissions", place=place)
        yield download


def _instructors_files(request: Request) -> set[Path]:
    """They may lie among the submissions, and are no student's."""
    assignment, late = request.assignment, request.assignment.late
    paths = [request.out, request.gradebook, assignment.folder / late.timestamps if late and late.timestamps else None]
    paths += [Path(assignment.root.file)] * assignment.is_from_file
    return {path.resolve() for path in paths if path}


def _name_feedback(done: Graded) -> None:
    taken = Counter[str]()
    for each in done.grades:
        student = each.student
        label = student.name if student.name == student.id else f"{student.name}_{student.id}"
        stem = re.sub(r"[^\w.-]+", "_", label).strip("._-")
        encoding = sys.getfilesystemencoding()
        stem = stem.encode(encoding, "ignore")[:150].decode(encoding, "ignore") or "student"
        taken[stem.casefold()] += 1
        each.stem = stem if taken[stem.casefold()] == 1 else f"{stem}~{taken[stem.casefold()]}"
        if student.layout != done.layout and not student.row:
            each.doubts.append(f"its name does not fit the {done.layout.capitalize()} layout, so it stands alone")


def _compare(context: Context, problems: list[Problem], done: Graded, similarity: bool) -> None:
    def work(number: str, name: str, solution: str) -> Work:
        source = context.store.get(solution, Source)
        files = sorted(context.store.get(source.files, Tree).items())
        return Work(
            number, name, source.language, "\n".join(decode(data[: copies.MAX_CHARACTERS]) for _, data in files)
        )

    done.pairs = [] if similarity else None
    for index, problem in enumerate(problems):
        bundled = []
        for solution in problem.solutions:
            with contextlib.suppress(InputError):
                bundled.append(work("", solution.name, store_solution(solution, context.store, context.extensions)))
        known = {copies.skeleton(each.text, each.language): each.name for each in bundled} | {None: ""}
        works, teams = [], set[str]()
        for each in done.grades:
            if (mark := each.marks[index]).solution:
                own = work(each.student.id, each.student.name, mark.solution)
                mark.copy_of = known.get(copies.skeleton(own.text, own.language), "")
                if similarity and each.student.team not in teams:  # a group's members share one submission
                    works.append(own)
                teams.update(filter(None, [each.student.team]))
        if done.pairs is not None:
            endings = suffixes(context.extensions)
            given = [
                Work("", name, endings.get(Path(name).suffix, ""), text) for name, text in starters(problem).items()
            ]
            done.pairs += copies.similar_pairs(problem.name, works + bundled, given)
