"""The instructor's own export from an LMS, with one column filled in and every other byte as it was."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from judge.grading.lms.layouts import Layout, Student
from judge.grading.roster import Roster, name_keys, names_agree
from judge.model.errors import InputError, unknown_name
from judge.model.tables import Row, read_table

_IDS = r"^(sis |student |user ?)?(user |login )?(id|name|login)( number)?$|e-?mail"
_NAMES = "student", "full name", "name"
_NOT_STUDENTS = r"points possible|muted|manual posting"
_NUMBER = r"\d+(?:[.,]\d+)?"


@dataclass
class GradebookUpdate:
    column: str
    written: int = 0
    notes: list[str] = field(default_factory=list)
    without_row: list[str] = field(default_factory=list)  # students who submitted
    without_submission: list[str] = field(default_factory=list)  # rows


class Gradebook:
    """Everything that can be wrong with the file shows here, before any judging."""

    def __init__(self, path: Path, column: str | None, titles: list[str]) -> None:
        self.table = table = read_table(path)
        rows = table.filled_rows()
        found = (
            (row, kind) for index, row in enumerate(rows[:20]) if (kind := _kind(row, rows[index + 1 : index + 2]))
        )
        header, kind = next(found, (None, None))
        if header is None or kind is None:
            hint = "Give the CSV that Canvas, Moodle or Blackboard exports, or one with an id or a name column."
            raise InputError("has no header that names the students", hint=hint, place=f"{table.place}:1")
        self.header, self.kind, self.place = header, kind, f"{table.place}:{header.line}"
        self.titles = [cell.casefold() for cell in header.cells]
        below = [row for row in rows if row.line > header.line]
        self.about = [row for row in below if kind == "canvas" and not row[self.titles.index("id")]]
        self.rows = [
            row for row in below if row not in self.about and not re.fullmatch(_NOT_STUDENTS, row[0].casefold())
        ]
        self.notes: list[str] = []
        self.column = self._choose(column, titles)

    def _choose(self, wanted: str | None, titles: list[str]) -> int:
        cells = self.header.cells
        if self.kind == "moodle" and not wanted:
            return self._moodle_grade()
        pattern = {"canvas": r"(.*?) *\(\d+\)", "blackboard": r"(.*?) *\[.*\] *\|\d+"}.get(self.kind, "(.+)")
        bare = {index: match[1] for index, cell in enumerate(cells) if (match := re.fullmatch(pattern, cell))}
        if self.kind != "canvas":
            bare = {
                i: title
                for i, title in bare.items()
                if not re.search(rf"{_IDS}|name$|^(weighted )?total$", title.casefold())
            }
        sought = {key for title in ([wanted] if wanted else titles) for key in name_keys(title)}
        named = [index for index, cell in enumerate(cells) if wanted and cell.casefold() == wanted.strip().casefold()]
        named = named or [index for index, title in bare.items() if name_keys(title) & sought]
        if len(named) == 1:
            return named[0]
        if self.kind == "plain" and not wanted:
            bare = {i: title for i, title in bare.items() if not any(row[i] for row in self.rows)} or bare
        if not wanted and len(bare) == 1:
            [(only, title)] = bare.items()
            if self.kind != "plain" or not any(row[only] for row in self.rows):
                self.notes.append(f"no column has the assignment's title, so the only candidate was used: {title}")
                return only
        if wanted and not named:
            raise unknown_name("column", wanted, [cells[index] for index in bare], self.place)
        if not bare:
            raise InputError(
                "has no column for an assignment", hint="Create it in the LMS, and export again.", place=self.place
            )
        choices = ", ".join(repr(cells[index]) for index in (named or list(bare))[:15])
        raise InputError(
            "it is not clear which column takes the grades", hint=f"Choose with --column: {choices}.", place=self.place
        )

    def _moodle_grade(self) -> int:
        """Headers are localised, but the grade always comes just before the maximum, which is the same for all."""
        if "scale" in self.titles:
            raise InputError("is graded on a scale, not in points", hint="Change that in Moodle.", place=self.place)
        if "grade" in self.titles:
            return self.titles.index("grade")
        for index in reversed(range(3, len(self.titles))):
            values = {row[index] for row in self.rows}
            if len(values) == 1 and re.fullmatch(_NUMBER, values.pop()):
                return index - 1
        raise InputError("has no Grade column", hint="Name it with --column.", place=self.place)

    def _possible(self) -> float | None:
        if self.kind == "canvas":
            texts = [row[self.column] for row in self.about if re.fullmatch(_NUMBER, row[self.column])]
        elif self.kind == "moodle":
            at = self.titles.index("maximum grade") if "maximum grade" in self.titles else self.column + 1
            texts = [row[at] for row in self.rows if re.fullmatch(_NUMBER, row[at])]
        else:
            texts = re.findall(rf"\[[^\]:]*: *({_NUMBER})", self.header[self.column])
        return float(texts[0].replace(",", ".")) or None if texts else None

    def name(self, row: Row) -> str:
        titles = self.titles
        if "first name" in titles and (last := {"last name", "surname"}.intersection(titles)):
            return f"{row[titles.index('first name')]} {row[titles.index(min(last))]}"
        named = (row[titles.index(title)] for title in _NAMES if title in titles)
        return next(named, row[1] if self.kind == "moodle" else "")

    def _ids(self, row: Row, native: bool) -> list[str]:
        if native and self.kind == "moodle":
            return re.findall(r"\d+$", row[self.titles.index("identifier") if "identifier" in self.titles else 0])
        if native:
            return [row[self.titles.index("id" if self.kind == "canvas" else "username")]]
        ids = [row[index] for index, title in enumerate(self.titles) if re.search(_IDS, title) and title != "name"]
        return [*ids, *(each.partition("@")[0] for each in ids)]

    @cached_property
    def _by_own_id(self) -> Roster[Row]:
        return Roster((row, self._ids(row, self.kind != "plain"), self.name(row)) for row in self.rows)

    @cached_property
    def _by_any_id(self) -> Roster[Row]:
        return Roster((row, self._ids(row, False), self.name(row)) for row in self.rows)

    @property
    def enrolled(self) -> Roster[str]:
        """The names, with their ids if those are Canvas's."""
        people = map(self.student, self.rows)
        return Roster((each.name, [each.id] if self.kind == "canvas" else [], each.name) for each in people)

    def student(self, row: Row) -> Student:
        """One who is known only from this row."""
        number = next(filter(None, self._ids(row, self.kind != "plain")), self.name(row) or row[0])
        return Student(number, self.name(row) or number, self.kind, row=row.line)

    def find(self, who: str) -> list[Row]:
        """By the LMS's id, or else by any other, or else by name."""
        return self._by_own_id.with_id(who) or self._by_any_id.find(who)

    def participant(self, folder: Student) -> Row | None:
        """The row with both the number and the name of a Moodle folder. A group's number may be anyone's."""
        for row in self._by_own_id.with_id(folder.id.partition(" ")[0]) if self.kind == "moodle" else ():
            anonymous = row[self.titles.index("identifier") if "identifier" in self.titles else 0].rstrip("0123456789")
            if names_agree(folder.name, self.name(row)) or name_keys(folder.name) & name_keys(anonymous):
                return row
        return None

    def _rows_of(self, student: Student) -> list[Row]:
        """By the LMS's own id where both files are from it. Otherwise by any id, and then by name."""
        if student.doubt:
            return []
        if student.row:
            return [row for row in self.rows if row.line == student.row]
        if student.layout == self.kind == "moodle":
            return list(filter(None, [self.participant(student)]))
        if student.layout == self.kind != "plain":
            return self._by_own_id.with_id(student.id)
        rows, namesakes = self._by_any_id.with_id(student.id), self._by_any_id.with_name(student.name)
        if student.layout in ("canvas", "moodle"):  # its numbers mean nothing elsewhere, and may match by chance
            trusts_number = student.layout == "canvas" and self.kind == "plain"
            rows = [row for row in rows if row in namesakes or (trusts_number and not self.name(row))]
        return rows or namesakes

    def match(self, students: list[Student]) -> dict[str, Row]:
        """Of the students who have exactly one row, and have it alone."""
        matched = {student.id: rows[0] for student in students if len(rows := self._rows_of(student)) == 1}
        claims = Counter(row.line for row in matched.values())
        return {number: row for number, row in matched.items() if claims[row.line] == 1}

    def fill(self, students: list[Student], scores: dict[str, float | None], possible: float) -> GradebookUpdate:
        done, matched, theirs = (
            GradebookUpdate(self.header[self.column], notes=list(self.notes)),
            self.match(students),
            self._possible(),
        )
        factor = theirs / possible if theirs and possible else 1
        if factor != 1:
            done.notes.append(f"scores are scaled from {possible:g} to the column's {theirs:g} points")
        cells = [cell for row in (*self.about, *self.rows) for cell in row.cells]
        commas, points = (sum(bool(re.fullmatch(rf"\d+\{mark}\d\d?", cell)) for cell in cells) for mark in ",.")
        decimal_comma = commas > points or (not points and self.table.separator == ";")
        replaced = []
        for student in students:
            row, score = matched.get(student.id), scores[student.id]
            if row is None:
                done.without_row.append(student.label)
            elif score is None or row[self.column].casefold() in ("ex", "exempt"):
                done.notes.append(f"{student.name} is left as it was: {'JE' if score is None else 'excused'}")
            else:
                text, old = f"{score * factor:.2f}".rstrip("0").rstrip("."), row[self.column].replace(",", ".")
                if re.fullmatch(_NUMBER, old) and float(old) != float(text):
                    replaced.append(f"{student.name} (was {old})")
                self.table.put(row, self.column, text.replace(".", ",") if decimal_comma else text)
                done.written += 1
                if student.layout == self.kind == "canvas" and _is_a_group(student, self.name(row)):
                    done.notes.append(
                        f"{student.name} may be a group. Canvas names only one member, {self.name(row)},"
                        " so enter the others' grades by hand or by overrides"
                    )
        done.notes += [f"earlier grades were replaced: {', '.join(replaced)}"] * bool(replaced)
        taken = {row.line for row in matched.values()}
        done.without_submission = [
            f"{self.name(row) or row[0]} (line {row.line})" for row in self.rows if row.line not in taken
        ]
        return done


def _is_a_group(student: Student, enrolled_name: str) -> bool:
    is_anonymous = student.name.startswith("anonymous ")
    return bool(enrolled_name) and not (is_anonymous or name_keys(student.name) & name_keys(enrolled_name))


def _kind(row: Row, following: list[Row]) -> Layout | None:
    """The kind of gradebook, if this row is its header."""
    titles = [cell.casefold() for cell in row.cells]
    if "id" in titles and ({"student", "section"} <= {*titles} or any(re.search(r"\(\d+\)$", each) for each in titles)):
        return "canvas"
    if "identifier" in titles or (
        len(titles) > 4 and not re.search(r"\d", titles[0]) and any(_is_participant(each) for each in following)
    ):
        return "moodle"
    if "username" in titles and any(re.search(r"\|\d+$", title) for title in titles):
        return "blackboard"
    return "plain" if len(titles) > 1 and any(re.search(_IDS, title) or title in _NAMES for title in titles) else None


def _is_participant(row: Row) -> bool:
    """A localised "Participant 12", with a maximum grade beside it."""
    return (
        bool(re.fullmatch(r"[^\d@]+\d+", row[0]))
        and not row[0][0].islower()
        and any(re.fullmatch(r"\d+[.,]\d\d", cell) for cell in row.cells)
    )
