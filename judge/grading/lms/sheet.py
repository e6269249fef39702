"""A gradebook's header and rows, and what its columns hold whichever system made it."""

import re
from dataclasses import dataclass
from functools import cached_property

from judge.model.tables import Row

NUMBER = r"\d+(?:[.,]\d+)?"
NAME_TITLES = ("student", "full name", "name")
_ID_TITLE = r"^(sis |student |user ?)?(user |login )?(id|name|login)( number)?$|e-?mail"


@dataclass(frozen=True)
class Sheet:
    header: Row
    student_rows: list[Row]
    setting_rows: list[Row]  # those that describe the columns, as with the points possible
    place: str  # of the header

    @cached_property
    def titles(self) -> list[str]:
        return titles_in(self.header)

    def column(self, title: str) -> int | None:
        """The title is given in lower case."""
        return self.titles.index(title) if title in self.titles else None

    def cell(self, row: Row, title: str) -> str:
        return row[self.titles.index(title)]

    def is_empty(self, column: int) -> bool:
        return not any(row[column] for row in self.student_rows)

    def name_in(self, row: Row) -> str | None:
        """The student's name, or None if no column has a title that is usual for names."""
        for last_name_title in ("last name", "surname"):
            if "first name" in self.titles and last_name_title in self.titles:
                return f"{self.cell(row, 'first name')} {self.cell(row, last_name_title)}"
        for title in NAME_TITLES:
            if title in self.titles:
                return self.cell(row, title)
        return None

    def ids_in(self, row: Row) -> list[str]:
        """Every id, login and email address in the row, and then the addresses without their domains."""
        ids = [row[column] for column, title in enumerate(self.titles) if is_id_title(title) and title != "name"]
        logins = [address.partition("@")[0] for address in ids]
        return ids + logins


def titles_in(header: Row) -> list[str]:
    return [cell.casefold() for cell in header.cells]


def is_id_title(title: str) -> bool:
    return bool(re.search(_ID_TITLE, title))


def is_number(text: str) -> bool:
    return bool(re.fullmatch(NUMBER, text))


def first_number(texts: list[str]) -> float | None:
    """The value of the first text that is a number, with a decimal point or a decimal comma."""
    for text in texts:
        if is_number(text):
            return float(text.replace(",", "."))
    return None
