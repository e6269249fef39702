"""The tables of results.sqlite that hold each finished run."""

import sqlite3
from collections import defaultdict
from typing import Any, TypeVar

import msgspec

from judge.grading.run_records import GradeDetails, GradeRecord, PastScore, RunRecord, RunSetup

Decoded = TypeVar("Decoded")

_GRADE_COLUMNS = ("id", "name", "late", "verdict", "score", "max_score", "file")
ADD_TABLES = """
CREATE TABLE runs (run INTEGER PRIMARY KEY, finished TEXT, title TEXT, setup TEXT);
CREATE TABLE run_grades (
    run INTEGER REFERENCES runs, id TEXT, name TEXT, late INTEGER, verdict TEXT, score REAL, max_score REAL, file TEXT,
    details TEXT, PRIMARY KEY (run, id)
);
INSERT INTO runs (run) SELECT 1 FROM grades LIMIT 1;
INSERT INTO run_grades SELECT 1, *, NULL FROM grades;
"""
"""Makes format 2 of format 1, whose table `grades` becomes the first run."""


class RunHistory:
    """What is damaged here counts as not recorded, since no grade depends on it."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def last_run(self) -> RunRecord | None:
        [(version,)] = self.connection.execute("PRAGMA user_version")
        if version == 1:
            grades = self._grades("SELECT *, NULL FROM grades")
            return RunRecord(None, None, None, grades) if grades else None
        for run, finished, title, setup in self.connection.execute("SELECT * FROM runs ORDER BY run DESC LIMIT 1"):
            query = f"SELECT {', '.join(_GRADE_COLUMNS)}, details FROM run_grades WHERE run = ? ORDER BY rowid"
            return RunRecord(finished, title, _decode(setup, RunSetup), self._grades(query, run))
        return None

    def _grades(self, query: str, *parameters: int) -> list[GradeRecord]:
        records = []
        for *values, details in self.connection.execute(query, parameters):
            fields = dict(zip(_GRADE_COLUMNS, values, strict=True))
            if record := _convert(fields, GradeRecord):
                records.append(msgspec.structs.replace(record, details=_decode(details, GradeDetails)))
        return records

    def past_scores(self) -> dict[str, list[PastScore]]:
        """By id: the student's first score, and each that differs from the one before it."""
        scores: dict[str, list[PastScore]] = defaultdict(list)
        query = "SELECT id, run, finished, score FROM run_grades JOIN runs USING (run) ORDER BY run"
        for student_id, run, finished, score in self.connection.execute(query):
            is_new = not scores[student_id] or scores[student_id][-1].score != score
            if is_new and (past := _convert({"run": run, "finished": finished, "score": score}, PastScore)):
                scores[student_id].append(past)
        return dict(scores)

    def add(self, record: RunRecord) -> None:
        """The table `grades` then holds its grades too."""
        with self.connection:
            values = (record.finished, record.title, _encode(record.setup))
            run = self.connection.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?)", values).lastrowid
            rows = [
                (run, *(getattr(grade, column) for column in _GRADE_COLUMNS), _encode(grade.details))
                for grade in record.grades
            ]
            self.connection.executemany("INSERT INTO run_grades VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            self.connection.execute("DELETE FROM grades")
            self.connection.executemany("INSERT INTO grades VALUES (?, ?, ?, ?, ?, ?, ?)", [row[1:-1] for row in rows])


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _decode(text: Any, record_type: type[Decoded]) -> Decoded | None:
    try:
        return msgspec.json.decode(text, type=record_type)
    except (TypeError, msgspec.DecodeError):
        return None


def _convert(fields: dict[str, Any], record_type: type[Decoded]) -> Decoded | None:
    try:
        return msgspec.convert(fields, record_type, strict=False)
    except msgspec.ValidationError:
        return None
