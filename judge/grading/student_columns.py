"""The columns by which a table that staff made names its students."""

import re
from collections.abc import Collection

from judge.model.tables import Row

MAX_HEADER_ROW = 10  # a title and notes may come before it
_TITLES_BEST_FIRST = (
    re.compile(r"^(student |user |canvas )?id$|^identifier$"),
    re.compile(r"user|login|\bid\b|_id"),
    re.compile(r"student|name"),
    re.compile(r"mail"),
)
_WORD_BEFORE_NUMBER = re.compile(r"^Participant (?=\d+$)")


def student_columns(titles: list[str], skipped: Collection[int]) -> list[int]:
    """The best first. The titles are in lower case."""
    columns = []
    for pattern in _TITLES_BEST_FIRST:
        for column, title in enumerate(titles):
            if pattern.search(title) and column not in skipped and column not in columns:
                columns.append(column)
    return columns


def names_in(row: Row, columns: list[int]) -> list[str]:
    """The ways in which the row names its student, the best first."""
    return [_WORD_BEFORE_NUMBER.sub("", row[column]) for column in columns if row[column]]
