"""Joins the last finished run of several graded folders into one table and one gradebook."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judge.grading import result_store
from judge.grading.lms.gradebook import Gradebook, GradebookUpdate, has_one_grade_column
from judge.grading.lms.student import Student
from judge.grading.run_records import GradeRecord, RunRecord
from judge.grading.term_students import TermStudent, join_students
from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case
from judge.model.tables import Table, parse_table
from judge.model.text import count_of

_TOTAL_TITLES = ["total", "totals"]


@dataclass(frozen=True)
class GradedFolder:
    path: Path
    heading: str  # of its column in the table
    run: RunRecord

    @property
    def title(self) -> str:
        return self.run.title or self.heading

    @cached_property
    def has_unsettled_work(self) -> bool:
        return any(grade.details and grade.details.doubt for grade in self.run.grades)

    @cached_property
    def max_score(self) -> float:
        return max(grade.max_score for grade in self.run.grades)


@dataclass(frozen=True)
class StudentTotal:
    student: Student  # as the table shows them
    sought: Student  # as they are looked for in a gradebook
    grades: list[GradeRecord | None]  # for each folder; None where the student handed in nothing
    total: float | None
    why_no_total: str


@dataclass(frozen=True)
class Totals:
    folders: list[GradedFolder]
    students: list[StudentTotal]
    warnings: list[str]

    @property
    def max_total(self) -> float:
        return round(sum(folder.max_score for folder in self.folders), 6)


class FilledColumns(NamedTuple):
    updates: list[GradebookUpdate]
    data: bytes  # the new file


def add_up(paths: list[Path], gradebook: Table | None) -> Totals:
    """A gradebook says who is excused from what."""
    folders = _read_folders(paths)
    joined = join_students([folder.run.grades for folder in folders])
    students = _as_students(joined, folders)
    excusals = _excusals(students, folders, gradebook) if gradebook else {}
    totals = [
        _total_of(student, each, folders, excusals.get(student.id, []))
        for student, each in zip(students, joined, strict=True)
    ]
    totals.sort(key=lambda total: (total.student.name.casefold(), total.student.id))
    warnings = []
    if joined_by_name := sum(student.is_joined_by_name for student in joined):
        warnings.append(
            f"the ids of {count_of(joined_by_name, 'student')} differ between the folders, so their names joined them. "
            "Folders that were graded with --gradebook are joined by email address, where it has one."
        )
    return Totals(folders, totals, warnings)


def _as_students(joined: list[TermStudent], folders: list[GradedFolder]) -> list[Student]:
    """Namesakes may have no id but their name. Those are told apart by their id in one folder."""
    students = [student.as_student() for student in joined]
    id_counts = Counter(student.id for student in students)
    sure_id_counts = Counter(student.id for student in students if not student.doubt)
    for index, student in enumerate(students):
        if (id_counts if student.doubt else sure_id_counts)[student.id] > 1:
            folder, grade = min(joined[index].grades.items())
            students[index] = replace(student, id=f"{grade.id} in {folders[folder].heading}")
    return students


def _excusals(students: list[Student], folders: list[GradedFolder], table: Table) -> dict[str, list[GradedFolder]]:
    """By the student's id, from those of the folders whose column is certain."""
    excusals = defaultdict(list)
    for folder in folders:
        try:
            gradebook = _gradebook_for(folder, table, None)
        except InputError:
            continue
        for student_id, row in gradebook.match(students).items():
            if gradebook.is_excused(row) and not gradebook.column.note:
                excusals[student_id].append(folder)
    return excusals


def _read_folders(paths: list[Path]) -> list[GradedFolder]:
    found_paths = [(find_ignoring_case(path) or path).resolve() for path in paths]
    name_counts = Counter(path.name for path in found_paths)
    folders: list[GradedFolder] = []
    for path in found_paths:
        place = display_path(path)
        if not path.is_dir():
            raise InputError("there is no such folder", hint="Name the --out of 'judge grade'.", place=place)
        if any(folder.path == path for folder in folders):
            raise InputError("is named twice, and would count twice", place=place)
        run = result_store.last_run_in(path)
        if run is None or not run.grades:
            raise InputError("holds no finished run of 'judge grade'", hint="Grade into it first.", place=place)
        folders.append(GradedFolder(path, path.name if name_counts[path.name] == 1 else place, run))
    return folders


def _total_of(
    student: Student, joined: TermStudent, folders: list[GradedFolder], excused: list[GradedFolder]
) -> StudentTotal:
    """What was not handed in adds nothing. A score that is not known yet is never taken for 0."""
    grades = [joined.grades.get(index) for index in range(len(folders))]
    reasons = [student.doubt] if student.doubt else []
    for folder, grade in zip(folders, grades, strict=True):
        if any(folder is other for other in excused):
            reasons.append(f"an excusal from {folder.heading}")
        elif grade and grade.score is None:
            reasons.append(f"{_why_unscored(grade)} in {folder.heading}")
        elif grade is None and folder.has_unsettled_work and not student.doubt:
            reasons.append(f"no work in {folder.heading}, where one submission's owner is not settled")
    shown = replace(student, id=joined.id_of_unknown_system or student.id)
    total = None if reasons else round(sum(grade.score or 0 for grade in grades if grade), 6)
    return StudentTotal(shown, student, grades, total, "; ".join(reasons))


def _why_unscored(grade: GradeRecord) -> str:
    return grade.details.why_unscored if grade.details else "JE"


def fill_gradebook(totals: Totals, table: Table, columns: list[str]) -> FilledColumns:
    """Each folder fills a column. But one column, if only one is named or possible, takes the total."""
    if len(columns) not in (0, 1, len(totals.folders)):
        cause = f"{len(columns)} columns are named for {count_of(len(totals.folders), 'folder')}"
        raise InputError(cause, hint="Give --column once for each, or once for the total.")
    if len(columns) == 1 or (not columns and has_one_grade_column(table)):
        return _with_totals(totals, Gradebook(table, columns[0] if columns else None, _TOTAL_TITLES))
    updates = []
    data = b""
    folder_by_column: dict[int, GradedFolder] = {}
    for index, folder in enumerate(totals.folders):
        gradebook = _gradebook_for(folder, table, columns[index] if columns else None)
        other = folder_by_column.setdefault(gradebook.column.position, folder)
        if other is not folder:
            title = gradebook.sheet.header[gradebook.column.position]
            cause = f"both {other.heading} and {folder.heading} would fill the column {title!r}"
            raise InputError(cause, hint="Give --column once for each, or once for the total.", place=table.place)
        grades = {total.sought.id: grade for total in totals.students if (grade := total.grades[index])}
        update, data = gradebook.fill(
            [total.sought for total in totals.students if total.sought.id in grades],
            {student_id: grade.score for student_id, grade in grades.items()},
            folder.max_score,
            {student_id: _why_unscored(grade) for student_id, grade in grades.items()},
        )
        updates.append(update)
        table = parse_table(data, table.place)
    return FilledColumns(updates, data)


def _with_totals(totals: Totals, gradebook: Gradebook) -> FilledColumns:
    update, data = gradebook.fill(
        [total.sought for total in totals.students],
        {total.sought.id: total.total for total in totals.students},
        totals.max_total,
        {total.sought.id: total.why_no_total for total in totals.students},
    )
    return FilledColumns([replace(update, notes=["they are the totals", *update.notes])], data)


def _gradebook_for(folder: GradedFolder, table: Table, column: str | None) -> Gradebook:
    """The column that `grade` filled for the folder is taken again, if it is still there."""
    setup = folder.run.setup
    if not column and setup and any(setup.column in row.cells for row in table.rows):
        column = setup.column
    titles = [folder.title, folder.path.name]
    if setup and len(setup.problems) == 1:
        titles += setup.problems
    return Gradebook(table, column, titles)
