"""The result store: every judged case, written as it comes, so that nothing is judged twice."""

import contextlib
import re
import secrets
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.judging.outcomes import brief
from judge.model.errors import InputError
from judge.model.files import display_path
from judge.model.results import CaseResult

FORMAT = 1
NAME = "results.sqlite"
_APPLICATION = int.from_bytes(b"pjdg", "big")
_IF_DAMAGED = "If it is damaged, move it away; the next run then draws a new seed and judges everyone."
_CHECKSUM_FIELD = ',"checksum":'
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE results (
    run TEXT, item TEXT, settled INTEGER NOT NULL, result TEXT NOT NULL, PRIMARY KEY (run, item)
) WITHOUT ROWID;
CREATE TABLE grades (id TEXT PRIMARY KEY, name TEXT, late INTEGER, verdict TEXT, score REAL, max_score REAL, file TEXT);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Records:
    """A `run` is a key of a solution with all that its verdicts depend on, and an `item` is a key of a case."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.unreadable = 0  # results that were damaged, and so count as not judged yet

    def stored_seed(self) -> int | None:
        """None if there is none, or it is damaged. Earlier releases kept no checksum."""
        settings = dict(self.connection.execute("SELECT name, value FROM settings"))
        seed = str(settings.get("seed"))
        is_whole = settings.get("seed checksum", _checksum(seed)) == _checksum(seed)
        return int(seed) if is_whole and re.fullmatch(r"-?\d{1,20}", seed) else None

    def seed(self, given: int | None) -> int:
        """The one given, or else the one that is stored, or else a new secret."""
        seed = next(each for each in (given, self.stored_seed(), secrets.randbits(62)) if each is not None)
        with self.connection:
            rows = [("seed", str(seed)), ("seed checksum", _checksum(str(seed)))]
            self.connection.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
        return seed

    def recall(self, run: str) -> dict[str, tuple[CaseResult, bool]]:
        """Each result, and whether it is settled: its time needs no second look."""
        query = "SELECT item, settled, CAST(result AS BLOB) FROM results WHERE run = ?"
        known = {}
        for item, settled, text in self.connection.execute(query, (run,)):
            try:
                known[item] = _decoded(text), bool(settled)
            except (ValueError, AttributeError, msgspec.DecodeError):
                self.unreadable += 1
        return known

    def remember(self, run: str, results: Iterable[tuple[str, CaseResult]], settled: bool = False) -> None:
        rows = [(run, item, settled, _encoded(lean(result))) for item, result in results if result.verdict != "JE"]
        with self.connection:
            self.connection.executemany("REPLACE INTO results VALUES (?, ?, ?, ?)", rows)

    def publish(self, grades: Iterable[tuple[object, ...]]) -> list[str]:
        """Replace the table of grades. Returns the feedback files that the last one named."""
        with self.connection:
            before = [file for (file,) in self.connection.execute("SELECT file FROM grades")]
            self.connection.execute("DELETE FROM grades")
            self.connection.executemany("INSERT INTO grades VALUES (?, ?, ?, ?, ?, ?, ?)", grades)
        return before


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def _encoded(result: CaseResult) -> str:
    """JSON, with the checksum of all that comes before as its last field. SQLite keeps none."""
    fields = msgspec.json.encode(result).decode().removesuffix("}")
    return f'{fields}{_CHECKSUM_FIELD}"{_checksum(fields)}"}}'


def _decoded(stored: bytes) -> CaseResult:
    fields, has_checksum, checksum = stored.decode().rpartition(_CHECKSUM_FIELD)
    if has_checksum and checksum != f'"{_checksum(fields)}"}}':
        raise ValueError("the checksum differs")
    return msgspec.json.decode(stored, type=CaseResult)


def lean(result: CaseResult) -> CaseResult:
    """Without the whole input or a game's record, which may be large."""
    return replace(brief(result), details=result.details and replace(result.details, evidence=None))


@contextlib.contextmanager
def open_records(folder: Path) -> Iterator[Records]:
    path = folder / NAME
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.closing(sqlite3.connect(path, timeout=1)) as connection:
            # One run at a time. An exclusive log also needs no shared memory, which network drives lack.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            found = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
            is_new = not connection.execute("SELECT * FROM sqlite_master").fetchone()
            if not is_new and found[0] != _APPLICATION:
                raise InputError("is not a result store", hint="Choose another --out.", place=display_path(path))
            if not is_new and found[1] != FORMAT:
                raise InputError(
                    f"has format {found[1]}, not {FORMAT}", hint="Upgrade plugjudge.", place=display_path(path)
                )
            if not is_new:
                _check_whole(connection, path)
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;" + _SCHEMA * is_new)
            yield Records(connection)
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise InputError(
                "is in use by another run", hint="Wait for that to end.", place=display_path(path)
            ) from None
        raise InputError(f"cannot be used: {error}", hint=_IF_DAMAGED, place=display_path(path)) from None
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        if error.filename != str(folder):
            raise
        raise InputError(f"cannot be made a folder: {error.strerror}", place=display_path(folder)) from None


def _check_whole(connection: sqlite3.Connection, path: Path) -> None:
    """SQLite reads what is missing from a file's last page as zeros, so the size is checked too."""
    [(page_size,)] = connection.execute("PRAGMA page_size")
    try:
        is_whole = connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        is_whole = False
    if is_whole and path.stat().st_size % page_size == 0:
        return
    hint = _IF_DAMAGED
    with contextlib.suppress(sqlite3.DatabaseError):
        if (seed := Records(connection).stored_seed()) is not None:
            hint = f"Move it away, and run again with --seed {seed} to judge everyone on the same cases."
    raise InputError("is damaged", hint=hint, place=display_path(path))
