"""Chooses the column of a gradebook that takes the grades."""

from typing import NamedTuple

from judge.grading.lms.sheet import Sheet
from judge.grading.lms.system import LMS
from judge.grading.roster import name_keys
from judge.model.errors import InputError, unknown_name

_MAX_CHOICES_LISTED = 15


class GradeColumn(NamedTuple):
    position: int
    note: str = ""  # for the instructor, if it was a guess


def choose_column(system: LMS, sheet: Sheet, requested: str | None, assignment_titles: list[str]) -> GradeColumn:
    """`requested` is the value of --column. Without it, the column is found by one of the assignment's titles."""
    if requested:
        return _requested_column(system, sheet, requested)
    fixed_column = system.fixed_grade_column(sheet)
    if fixed_column is not None:
        return GradeColumn(fixed_column)
    candidates = system.assignment_columns(sheet)
    titled_columns = _columns_titled(assignment_titles, candidates)
    if len(titled_columns) == 1:
        return GradeColumn(titled_columns[0])
    guesses = _possible_guesses(system, sheet, candidates)
    if len(guesses) == 1:
        [(column, title)] = guesses.items()
        return GradeColumn(column, f"no column has the assignment's title, so the only candidate was used: {title}")
    if not candidates:
        raise _no_column_error(sheet)
    raise _unclear_column_error(sheet, titled_columns or list(guesses or candidates))


def _requested_column(system: LMS, sheet: Sheet, requested: str) -> GradeColumn:
    candidates = system.assignment_columns(sheet)
    exact_columns = [column for column, title in enumerate(sheet.titles) if title == requested.strip().casefold()]
    columns = exact_columns or _columns_titled([requested], candidates)
    if len(columns) == 1:
        return GradeColumn(columns[0])
    if not columns:
        raise unknown_name("column", requested, [sheet.header[column] for column in candidates], sheet.place)
    if not candidates:
        raise _no_column_error(sheet)
    raise _unclear_column_error(sheet, columns)


def _columns_titled(titles: list[str], candidates: dict[int, str]) -> list[int]:
    title_keys = {key for title in titles for key in name_keys(title)}
    return [column for column, title in candidates.items() if name_keys(title) & title_keys]


def _possible_guesses(system: LMS, sheet: Sheet, candidates: dict[int, str]) -> dict[int, str]:
    if system.marks_assignment_columns:
        return candidates
    return {column: title for column, title in candidates.items() if sheet.is_empty(column)}


def _no_column_error(sheet: Sheet) -> InputError:
    hint = "Create it in the LMS, and export again."
    return InputError("has no column for an assignment", hint=hint, place=sheet.place)


def _unclear_column_error(sheet: Sheet, columns: list[int]) -> InputError:
    choices = ", ".join(repr(sheet.header[column]) for column in columns[:_MAX_CHOICES_LISTED])
    hint = f"Choose with --column: {choices}."
    return InputError("it is not clear which column takes the grades", hint=hint, place=sheet.place)
