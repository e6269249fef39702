"""CSV as spreadsheets save it. A table that is read can be written back byte for byte."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.model.errors import InputError
from judge.model.files import display_path, read_bytes
from judge.model.text import BOM, encoding_of, printable

_WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # .xlsx and .xls
_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(?P<separator>.)')  # Excel obeys such a first line
_SEPARATOR_ROW = re.compile(r"sep=.?")
_QUOTED_TEXT = re.compile(r'"[^"]*(?:""[^"]*)*"')
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 200
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")  # some exports end a line with CR CR LF
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    written_cells: list[str]  # as they are in the file, quotes and all
    ending: str

    def __getitem__(self, column: int) -> str:
        """A row that stops short is empty from there on."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    place: str
    rows: list[Row]
    separator: str
    encoding: str
    has_bom: bool

    def filled_rows(self) -> list[Row]:
        return [row for row in self.rows if any(row.cells) and not _SEPARATOR_ROW.fullmatch("".join(row.cells))]

    def bytes_with(self, column: int, text_by_line: Mapping[int, str]) -> bytes:
        """The file with new text in one column of some rows. csv.writer would change how other cells are quoted."""
        parts = [BOM] if self.has_bom else []
        for row in self.rows:
            cells = row.written_cells
            if row.line in text_by_line:
                cells = self._cells_with(cells, column, text_by_line[row.line])
            parts.append(self.separator.join(cells) + row.ending)
        return "".join(parts).encode(self.encoding, _lossless_errors(self.encoding))

    def _cells_with(self, written_cells: list[str], column: int, text: str) -> list[str]:
        missing_count = column + 1 - len(written_cells)
        cells = written_cells + [""] * missing_count
        needs_quotes = self.separator in text or cells[column].startswith('"')
        cells[column] = f'"{text}"' if needs_quotes else text
        return cells


def read_table(path: Path) -> Table:
    return parse_table(read_bytes(path), display_path(path))


def parse_table(data: bytes, place: str) -> Table:
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise InputError("is a workbook, not a CSV file", hint="Save it as CSV.", place=place)
    encoding = encoding_of(data)
    try:
        text_with_bom = data.decode(encoding, _lossless_errors(encoding))
    except UnicodeDecodeError:
        raise InputError(f"is damaged {encoding.upper()} text", hint="Export it again.", place=place) from None
    text = text_with_bom.removeprefix(BOM)
    separator = _find_separator(text)
    rows = list(_read_rows(text, separator, place))
    return Table(place, rows, separator, encoding, has_bom=text_with_bom.startswith(BOM))


def _lossless_errors(encoding: str) -> str:
    """The error handler with which stray bytes are written back as they were."""
    return "surrogateescape" if encoding in ("utf-8", "cp1252") else "surrogatepass"


def _read_rows(text: str, separator: str, place: str) -> Iterator[Row]:
    # One cell may hold a whole essay, and one whose quote is never closed holds the rest of the file.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = _LINE.findall(text)
    readable_lines = [line.replace("\0", " ") for line in lines]  # the reader of Python 3.10 refuses a NUL
    reader = csv.reader(readable_lines, delimiter=separator, skipinitialspace=True)
    lines_read = 0
    for values in reader:
        line = lines_read + 1
        written_row = "".join(lines[lines_read : reader.line_num])
        lines_read = reader.line_num
        content = written_row.rstrip("\r\n")
        written_cells = _written_cells(content, values, separator)
        # The reader's strict mode would also refuse a space after a closing quote.
        if any(_has_open_quote(cell) for cell in written_cells):
            raise InputError("a quote is never closed", hint="Export the file again.", place=f"{place}:{line}")
        yield Row(line, [_tidy_cell(value) for value in values], written_cells, ending=written_row[len(content) :])


def _written_cells(content: str, values: list[str], separator: str) -> list[str]:
    """Cut a row's text into its cells. Each has as many separators inside it as its value has."""
    pieces = content.split(separator)
    cells = []
    start = 0
    for value in values:
        end = start + value.count(separator) + 1
        cells.append(separator.join(pieces[start:end]))
        start = end
    return cells


def _has_open_quote(written_cell: str) -> bool:
    return written_cell.lstrip().startswith('"') and written_cell.count('"') % 2 == 1


def _tidy_cell(value: str) -> str:
    value = value.strip()
    if value.startswith('="') and value.endswith('"'):  # how some exports keep leading zeros
        return value.removeprefix('="').removesuffix('"').strip()
    return value


def _find_separator(text: str) -> str:
    """It is the one that comes equally often on the most lines.

    csv.Sniffer is misled by a title above the header, and by the commas in names and decimals.
    """
    declared = _DECLARED_SEPARATOR.match(text)
    if declared and declared["separator"] in _SEPARATORS:
        return declared["separator"]
    sample = _QUOTED_TEXT.sub("", text[:_SAMPLE_CHARACTERS])
    lines = [line for line in sample.splitlines() if line.strip()][:_SAMPLE_LINES]
    even_lines = {separator: _count_even_lines(lines, separator) for separator in _SEPARATORS}
    # A comma loses a tie, since it also turns up inside cells.
    best = max(_SEPARATORS, key=lambda separator: (even_lines[separator], separator != ","))
    return best if even_lines[best] else ","


def _count_even_lines(lines: list[str], separator: str) -> int:
    """The most lines that have the separator, and have it equally often."""
    lines_by_count = Counter(line.count(separator) for line in lines if separator in line)
    return max(lines_by_count.values(), default=0)


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """The file has a BOM, for Excel. Text that a spreadsheet would run as a formula gets an apostrophe."""
    output = io.StringIO()
    writer = csv.writer(output)
    for row in rows:
        writer.writerow([_safe_cell(value) for value in row])
    return output.getvalue().encode("utf-8-sig")


def without_guard(cell: str) -> str:
    """A cell that `as_csv` wrote, as it was meant. Some spreadsheets keep the apostrophe when they save."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(_FORMULA_STARTS) else cell


def _safe_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value).replace("\n", " ")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
