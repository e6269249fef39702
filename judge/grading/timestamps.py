"""The CSV file that says when each student handed in."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.grading.student_columns import MAX_HEADER_ROW, names_in, student_columns
from judge.grading.times import read_time
from judge.model.errors import InputError
from judge.model.tables import Row, Table, read_table

_TIME_TITLE = re.compile(r"submi|time|date|when|modified|at$")
_OTHER_TITLE = re.compile(r"due|grade|id$")
_START_TITLE = re.compile(r"start|beg[iau]n|creat|open")
_NO_TIME = ("", "-", "n/a", "na", "none", "null")
_DATE_OR_TIME = re.compile(r"\d[-/.:]\d")
_DATE = re.compile(r"\d[-/.]\d")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d[\w :+-]{0,14}")
_DAY_AND_MONTH = re.compile(r"(?P<first>\d\d?)[/-](?P<second>\d\d?)[/-]")
_LAST_MONTH = 12


class Timestamp(NamedTuple):
    names: list[str]  # the ways in which the row names its student, the best first
    time: datetime
    place: str


class _Columns(NamedTuple):
    student: list[int]  # the best first
    time: int
    header_line: int  # 0 if there is no header


def read_timestamps(path: Path, day_first: bool | None) -> Iterator[Timestamp]:
    """Rows without a time are skipped. If `day_first` is None, the file's own dates may settle it."""
    table = read_table(path)
    columns = _find_columns(table)
    rows = [row for row in table.filled_rows() if row.line > columns.header_line]
    rows = [row for row in rows if row[columns.time].lower() not in _NO_TIME]
    if day_first is None:
        day_first = _is_day_first([row[columns.time] for row in rows])
    for row in rows:
        place = f"{table.place}:{row.line}"
        names = names_in(row, columns.student)
        yield Timestamp(names, read_time(_date_and_time(row, columns.time), place, day_first), place)


def _find_columns(table: Table) -> _Columns:
    rows = table.filled_rows()
    for row in rows[:MAX_HEADER_ROW]:
        if columns := _columns_under(row):
            return columns
    without_header = _Columns(student=[0], time=1, header_line=0)
    if rows and _DATE_OR_TIME.search(rows[0][without_header.time]):
        return without_header
    hint = "Start it with the header: id,submitted"
    raise InputError("has no columns for the student and the time", hint=hint, place=f"{table.place}:1")


def _columns_under(header: Row) -> _Columns | None:
    """The result is None if this row is not the header."""
    titles = [cell.casefold() for cell in header.cells]
    time_column = _time_column(titles)
    if time_column is None or any(_DATE_OR_TIME.search(title) for title in titles):
        return None
    columns = student_columns(titles, skipped=[time_column])
    return _Columns(columns, time_column, header.line) if columns else None


def _time_column(titles: list[str]) -> int | None:
    def rank(title: str) -> tuple[bool, bool]:
        # A form's export may also say when it was started.
        return "submi" in title, not _START_TITLE.search(title)

    candidates = [title for title in titles if _TIME_TITLE.search(title) and not _OTHER_TITLE.search(title)]
    return titles.index(max(candidates, key=rank)) if candidates else None


def _date_and_time(row: Row, column: int) -> str:
    """The date and the time may each have a column, side by side."""
    text = row[column]
    neighbours = [row[column + 1], row[max(0, column - 1)]]
    if _TIME_OF_DAY.fullmatch(text):
        dates = [cell for cell in neighbours if _DATE.search(cell)]
        return f"{dates[0]} {text}" if dates else text
    times_of_day = [cell for cell in neighbours if _TIME_OF_DAY.fullmatch(cell)]
    if times_of_day and ":" not in text:
        return f"{text} {times_of_day[0]}"
    return text


def _is_day_first(texts: list[str]) -> bool | None:
    """A date such as 25/10/2026 settles it, unless another says the opposite."""
    answers = set()
    for text in texts:
        if not (date := _DAY_AND_MONTH.match(text)):
            continue
        if int(date["first"]) > _LAST_MONTH:
            answers.add(True)
        elif int(date["second"]) > _LAST_MONTH:
            answers.add(False)
    return answers.pop() if len(answers) == 1 else None
