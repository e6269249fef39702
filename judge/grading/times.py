"""Dates as people and spreadsheets write them, and the file of submission times."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone, tzinfo
from pathlib import Path

from dateutil import parser

from judge.model.errors import InputError
from judge.model.tables import Row, read_table
from judge.model.text import clip

_EXAMPLE = "Write it like 2026-10-02 23:59."
_DEFAULTS = datetime(2001, 1, 1, 23, 59), datetime(2004, 3, 3, 23, 59)
_TIME_HEADER = r"submi|time|date|when|modified|at$"
_BEFORE_HANDING_IN = r"start|beg[iau]n|creat|open"
_WHO_HEADERS = r"^(student |user |canvas )?id$|^identifier$", r"user|login|\bid\b|_id", r"student|name", r"mail"
_ABSENT = ("", "-", "n/a", "na", "none", "null")


def read_time(text: str, place: str, day_first: bool | None = None) -> datetime:
    """To the minute, as deadlines are. A date alone means the end of that day."""
    if re.fullmatch(r"\d{10}", text):
        return datetime.fromtimestamp(int(text), timezone.utc).replace(second=0)
    readings = _readings(text, place)
    if len(set(readings)) > 1 and day_first is None:
        hint = f"{_EXAMPLE} Or add 'dates: day-first' or 'dates: month-first' under 'late'."
        raise InputError(f"{clip(text, 40)!r} could have the day or the month first", hint=hint, place=place)
    return readings[bool(day_first)]


def _tidied(text: str) -> str:
    """What dateutil would misread: it takes GMT-4 to be east of Greenwich, and 11.59pm to be 11 and a fraction."""
    text = re.sub(r"(?i)\b(?:GMT|UTC) ?(?=[+-]\d)", "", text)
    text = re.sub(r"(?<= )(\d\d?)\.(\d\d)(?![.\d])", r"\1:\2", text)
    return re.sub(r"(?<= )(\d\d?)h(\d\d)?\b", lambda match: f"{match[1]}:{match[2] or '00'}", text)


def _readings(text: str, place: str) -> list[datetime]:
    """With the month first, and with the day first."""
    shown, text = clip(text, 40), _tidied(text)
    year_first, dotted = bool(re.match(r"\d{4}", text)), bool(re.match(r"\d\d?\.\d", text))
    orders = [False, False] if year_first else [dotted, True]
    timed = bool(re.search(r"\d:\d|\d ?[ap]\.?m|T\d", text, re.IGNORECASE))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # as for a zone such as CST, which names several
            tries = [
                [
                    parser.parse(
                        text[:100], default=default.replace(hour=0, minute=0) if timed else default, dayfirst=order
                    )
                    for order in orders
                ]
                for default in _DEFAULTS
            ]
    except (ValueError, OverflowError, Warning):
        tries = []
        if zone := re.search(r"\d ?(?:[AP]M )?(?![AP]M$)([A-Z][A-Za-z]{1,3}|\w+/\w+)$", text):
            hint = "Leave it out, and put one like 'timezone: America/New_York' under 'late'."
            raise InputError(f"the time zone {zone[1]} cannot be read here", hint=hint, place=place) from None
    if not tries or tries[0] != tries[1] or re.fullmatch(r"[\d.,]{1,7}|\d+[.,]\d+|\d\d-\d\d-\d\d\b.*", text):
        raise InputError(f"{shown!r} is not a whole date and time", hint=_EXAMPLE, place=place)
    return [time.replace(second=0, microsecond=0) for time in tries[0]]


def read_span(text: str) -> timedelta | None:
    match = re.fullmatch(r"\+?(\d{1,4}(?:\.\d+)?) ?(?:(d|days?)|h|hours?)", text.strip().lower())
    return timedelta(hours=float(match[1]) * (24 if match[2] else 1)) if match else None


def in_zone(time: datetime, zone: tzinfo | None, place: str) -> datetime:
    """The time on the course's own clock, so that a day is a calendar day even when the clocks change."""
    if time.tzinfo and not zone:
        hint = "Add one under 'late', as in 'timezone: America/New_York'."
        raise InputError("this time has a time zone, and the due time has none", hint=hint, place=place)
    return time.astimezone(zone).replace(tzinfo=None) if time.tzinfo else time


def read_timestamps(path: Path, day_first: bool | None) -> Iterator[tuple[list[str], datetime, str]]:
    """Each row's ways of naming its student, best first; its time; and its place."""
    table = read_table(path)
    rows = table.filled_rows()
    header = next((row for row in rows[:10] if _columns(row)), None)
    if header is None and not (rows and all(re.search(r"\d[-/.:]\d", row[1]) for row in rows[:1])):
        hint = "Start it with the header: id,submitted"
        raise InputError("has no columns for the student and the time", hint=hint, place=f"{table.place}:1")
    who, when = (_columns(header) if header else None) or ([0], 1)
    rows = [row for row in rows if row.line > (header.line if header else 0) and row[when].lower() not in _ABSENT]
    if day_first is None:
        day_first = _order_shown([row[when] for row in rows])
    for row in rows:
        place = f"{table.place}:{row.line}"
        names = [re.sub(r"^Participant (?=\d+$)", "", row[column]) for column in who if row[column]]
        yield names, read_time(_joined(row, when), place, day_first), place


def _joined(row: Row, when: int) -> str:
    """The date and the time may each have a column."""
    clock, beside = r"\d\d?:\d\d[\w :+-]{0,14}", [row[when + 1], row[max(0, when - 1)]]
    if re.fullmatch(clock, row[when]):
        return " ".join([*[cell for cell in beside if re.search(r"\d[-/.]\d", cell)][:1], row[when]])
    return " ".join([row[when], *[cell for cell in beside if ":" not in row[when] and re.fullmatch(clock, cell)][:1]])


def _columns(header: Row) -> tuple[list[int], int] | None:
    cells = [cell.casefold() for cell in header.cells]
    if any(re.search(r"\d[-/.:]\d", cell) for cell in cells):
        return None
    times = [
        i for i, cell in enumerate(cells) if re.search(_TIME_HEADER, cell) and not re.search(r"due|grade|id$", cell)
    ]
    # A form's export may also say when it was started.
    times.sort(key=lambda index: ("submi" not in cells[index], bool(re.search(_BEFORE_HANDING_IN, cells[index]))))
    when = times[0] if times else None
    who = [index for pattern in _WHO_HEADERS for index, cell in enumerate(cells) if re.search(pattern, cell)]
    who = [index for index in dict.fromkeys(who) if index != when]
    return (who, when) if who and when is not None else None


def _order_shown(texts: list[str]) -> bool | None:
    """Whether the day comes first, if some date such as 25/10/2026 settles it."""
    pairs = [(int(m[1]), int(m[2])) for text in texts if (m := re.match(r"(\d\d?)[/-](\d\d?)[/-]", text))]
    shown = {first > 12 for first, second in pairs if max(first, second) > 12}
    return shown.pop() if len(shown) == 1 else None
