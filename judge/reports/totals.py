"""The results of `judge totals`, as text, as a table and as data."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from judge.grading.output_folder import TOTALS_TABLE
from judge.grading.run_records import GradeRecord
from judge.grading.totals import FilledColumns, StudentTotal, Totals
from judge.model.files import display_path, write_file
from judge.model.tables import as_csv
from judge.model.text import count_of, number, printable
from judge.reports.feedback import MISSING
from judge.reports.grade_files import as_cell
from judge.reports.grades import gradebook_lines, student_label
from judge.reports.terminal import heading, section, table


def write_files(totals: Totals, gradebook: FilledColumns | None, out: Path) -> None:
    rows: list[list[object]] = [
        ["id", "name", "total", "max_total", *(each.heading for each in totals.folders), "review"]
    ]
    for total in totals.students:
        row: list[object] = [total.student.id, total.student.name, as_cell(total.total), as_cell(totals.max_total)]
        row += [_csv_cell(grade) for grade in total.grades]
        rows.append([*row, total.why_no_total])
    write_file(out / TOTALS_TABLE, as_csv(rows))
    if gradebook:
        write_file(out / "gradebook.csv", gradebook.data)


def _csv_cell(grade: GradeRecord | None) -> object:
    if grade is None:
        return ""
    return MISSING if grade.score is None else as_cell(grade.score)


def _text_cell(grade: GradeRecord | None) -> str:
    if grade is None:
        return "-"
    return MISSING if grade.score is None else number(grade.score)


def as_text(totals: Totals, gradebook: FilledColumns | None, out: Path) -> str:
    numeric = [f"{printable(folder.heading)} ({number(folder.max_score)})" for folder in totals.folders]
    numeric.append(f"total ({number(totals.max_total)})")
    rows = [
        [
            student_label(total.student),
            *map(_text_cell, total.grades),
            "" if total.total is None else number(total.total),
        ]
        for total in totals.students
    ]
    blocks = [table(["student", *numeric], rows, right=numeric)]
    if any(None in total.grades for total in totals.students):
        blocks[0] += "\nA dash means that nothing was handed in, which adds nothing to the total."
    unscored = [total for total in totals.students if total.total is None]
    if lines := [f"{student_label(total.student)}: {printable(total.why_no_total)}" for total in unscored]:
        blocks.append(section("No total yet", lines))
    for update in gradebook.updates if gradebook else []:
        blocks.append(section("Gradebook", [printable(line) for line in gradebook_lines(update)]))
    blocks += [f"{heading('Warning:')} {warning}" for warning in totals.warnings]
    files = f"{TOTALS_TABLE} and gradebook.csv" if gradebook else TOTALS_TABLE
    blocks.append(f"{count_of(len(totals.students), 'student')}. In {printable(display_path(out))}: {files}.")
    return "\n\n".join(blocks)


def as_data(totals: Totals, gradebook: FilledColumns | None) -> dict[str, Any]:
    assignments = [
        {"folder": display_path(folder.path), "title": folder.title, "max_score": folder.max_score}
        for folder in totals.folders
    ]
    return {
        "assignments": assignments,
        "students": [_student_data(total, totals) for total in totals.students],
        "warnings": totals.warnings,
        "gradebook": [asdict(update) for update in gradebook.updates] if gradebook else None,
    }


def _student_data(total: StudentTotal, totals: Totals) -> dict[str, Any]:
    return {
        "id": total.student.id,
        "name": total.student.name,
        "total": total.total,
        "max_total": totals.max_total,
        "scores": [grade.score if grade else None for grade in total.grades],
        "handed_in": [grade is not None for grade in total.grades],
        "review": total.why_no_total,
    }
