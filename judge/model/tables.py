"""CSV as spreadsheets save it. A table that is read can be written back byte for byte."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.model.errors import InputError
from judge.model.files import display_path, read_bytes
from judge.model.text import encoding_of, printable

_SEPARATORS = ",;\t|"
_QUOTED = r'"[^"]*(?:""[^"]*)*"'


@dataclass
class Row:
    line: int
    raw: list[str]  # each cell as it is written, quotes and all
    ending: str

    def __getitem__(self, column: int) -> str:
        cell = self.raw[column].strip() if column < len(self.raw) else ""
        if cell[:2] == '="' and cell[-1] == '"':  # how some exports keep leading zeros
            cell = cell[1:]
        return (cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell).strip()

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


@dataclass
class Table:
    place: str
    rows: list[Row]
    separator: str
    encoding: str
    bom: bytes

    def filled_rows(self) -> list[Row]:
        return [row for row in self.rows if any(row.cells) and not re.fullmatch(r"sep=.?", "".join(row.cells))]

    def put(self, row: Row, column: int, text: str) -> None:
        row.raw += [""] * (column + 1 - len(row.raw))
        row.raw[column] = f'"{text}"' if self.separator in text or row.raw[column].startswith('"') else text

    def as_bytes(self) -> bytes:
        text = "".join(self.separator.join(row.raw) + row.ending for row in self.rows)
        return self.bom + text.encode(self.encoding, _errors(self.encoding))


def read_table(path: Path) -> Table:
    data, place = read_bytes(path), display_path(path)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError("is a workbook, not a CSV file", hint="Save it as CSV.", place=place)
    encoding, bom = encoding_of(data)
    try:
        text = data[len(bom) :].decode(encoding, _errors(encoding))
    except UnicodeDecodeError:
        raise InputError(f"is damaged {encoding.upper()} text", hint="Export it again.", place=place) from None
    separator = _separator(text)
    cell = re.compile(rf"( *{_QUOTED}[^{separator}\r\n]*|[^{separator}\r\n]*)([{separator}]|\r*\n|\r|\Z)")
    rows, raw, line, position = [], list[str](), 1, 0
    while position < len(text) or raw:
        match = cell.match(text, position)
        assert match
        if match[1].count('"') % 2 and match[1].lstrip().startswith('"'):
            raise InputError("a quote is never closed", hint="Export the file again.", place=f"{place}:{line}")
        raw.append(match[1])
        position = match.end()
        if match[2] != separator:
            rows.append(Row(line, raw, match[2]))
            line, raw = line + 1 + "".join(raw).count("\n"), []
    return Table(place, rows, separator, encoding, bom)


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding in ("utf-8", "cp1252") else "surrogatepass"


def _separator(text: str) -> str:
    """The one that comes equally often on the most lines. Commas also turn up in names and decimals."""
    if (declared := re.match(r'"?sep=(.)', text)) and declared[1] in _SEPARATORS:
        return declared[1]
    lines = [line for line in re.sub(_QUOTED, "", text[:100_000]).splitlines() if line.strip()][:200]

    def evenness(separator: str) -> tuple[int, bool]:
        counts = [line.count(separator) for line in lines]
        return max((counts.count(number) for number in counts if number), default=0), separator != ","

    best = max(_SEPARATORS, key=evenness)
    return best if evenness(best)[0] else ","


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a BOM, for Excel. Text that a spreadsheet would run as a formula gets an apostrophe."""

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = printable(value).replace("\n", " ")
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    out = io.StringIO()
    csv.writer(out).writerows([cell(value) for value in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")
