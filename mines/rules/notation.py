"""Boards as people type them. An empty cell could mean 0 or hidden, so it is refused and never dropped."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .board import MAX_CELLS, SYMBOLS, BoardError, check_rows

_MAX_LINES = 2 * MAX_CELLS  # room for labels and brackets; a far longer file would be slow to refuse
_EMPTY = "\N{OPEN BOX}"  # holds the place of an empty cell, until it is reported
_EMPTY_HINT = "Write 0 for a revealed cell with no mine near it, or # for a hidden one."
_SEPARATORS = ("|", ";", ",", "\t")  # where a line has several kinds, the first parts its largest pieces

_COLUMN_LABEL = re.compile(r"""["']?col(?:umn)? {0,3}\d+:?["']?""", re.IGNORECASE)
_CODE_FENCE = re.compile(r"```[a-z]*", re.IGNORECASE)
_RULED_LINE = re.compile(r"[|: ]*[-+=][-+=|: ]*")
_BRACKETED_CELLS = re.compile(r"(?:\[.\] *){2,}")
_INNER_LIST = re.compile(r"[\[{][^\[\]{}]*[\]}],?")
_QUOTED = re.compile(r"""(["'])([^"']*)\1( +(?=["']))?""")
_QUOTED_ROW_IN_LIST = re.compile(r"""[\s\[{]*(["'][^"']{2,}["'])\s*,\s*""")
_SYMBOL = re.compile(r"[^\s,;|]")
_ROW_NUMBER = re.compile(r"[\s|]*(\d+)(?: *[,;|\t]| )")
_NEXT_ROW = re.compile(
    r"""/
    | [\]}] \s{0,9} [,;]?                                       # the end of a bracketed row
    | ["']? row [ ]{0,3} \d+ (?:[ ]?:)? ["']? [ ]{0,9} [,;\t]?  # row 3
    | ^ [ ]{0,9} \d{1,5} [ ]? : \t?                             # 3:
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class _Row:
    line: int
    text: str  # with its separators, but without quotes or brackets

    @cached_property
    def cells(self) -> str:
        """A symbol for each cell. A separator at the end does not start another."""
        symbols = _symbols(self.text)
        return symbols[:-1] if self.ends_with_separator else symbols

    @cached_property
    def ends_with_separator(self) -> bool:
        fields = _fields(self.text)
        return len(fields) > 1 and not fields[-1]


class TypedBoard(NamedTuple):
    rows: list[str]
    lines: list[int]  # the line on which each row stands


Warn = Callable[[int, str], None]


def read_rows(text: str, warn: Warn | None = None) -> TypedBoard:
    """A BoardError's `row` is here a line number.

    A separator at the end of every row may be a habit, or may stand before a column of empty cells.
    It is taken for a habit only if there is a `warn`, to be called with a line and a message.
    """
    typed_rows = _without_numbering(_split_rows(text))
    lines = [row.line for row in typed_rows]
    rows = [row.cells for row in typed_rows]
    width = max(map(len, rows), default=0)
    _refuse_empty_cells(typed_rows, width)
    try:
        check_rows(rows)
    except BoardError as error:
        raise BoardError(str(error), error.hint, lines[error.row or 0]) from None
    if typed_rows and all(row.ends_with_separator for row in typed_rows):
        _report_final_separators(width, lines[0], warn)
    return TypedBoard(rows, lines)


def _refuse_empty_cells(rows: list[_Row], width: int) -> None:
    for index, row in enumerate(rows):
        rest = row.cells.lstrip(SYMBOLS)
        col = len(row.cells) - len(rest)  # where the row's proper cells end
        lacks_last_cell = row.ends_with_separator and not rest and col < width
        if rest.startswith(_EMPTY) or lacks_last_cell:
            raise BoardError(f"cell ({index},{col}) is empty", _EMPTY_HINT, row.line)
        if rest:
            return  # at a strange symbol, which check_rows names


def _report_final_separators(width: int, line: int, warn: Warn | None) -> None:
    if warn is None:
        hint = f"{_EMPTY_HINT} If it is no cell, remove the separator that ends each row."
        raise BoardError(f"cell (0,{width}) is empty", hint, line)
    doubt = f"every row ends with a separator, and the empty cell (0,{width}) after it is taken to be no cell"
    warn(line, f"{doubt}. If the board has that column, write 0 or # in it.")


def _split_rows(text: str) -> list[_Row]:
    parts = []
    for number, line in _board_lines(text):
        for piece in _NEXT_ROW.split(line):
            if _holds_cells(piece):
                parts.append(_Row(number, _COLUMN_LABEL.sub(" ", piece)))
    rows = []
    for part in parts:
        bare = _without_punctuation(part.text)
        may_hold_several = len(parts) == 1 or len(_QUOTED.findall(part.text)) > 1
        pieces = _side_by_side(bare) if may_hold_several else [bare]
        rows += [_Row(part.line, piece) for piece in pieces]
    return rows


def _board_lines(text: str) -> list[tuple[int, str]]:
    """The lines with their numbers, but not those that only frame a table."""
    if not re.search(r"\S *\t[ \t]*\S", text):  # no tab stands between cells, so they only indent
        text = text.replace("\t", " ")
    if re.search(r"[\[{]\s*[\[{]", text):
        text = _INNER_LIST.sub(_on_one_line, text)
    lines = _keep_empty_margins(_CODE_FENCE.sub(" ", text).split("\n"))
    kept: list[tuple[int, str]] = []
    for number, (line, line_below) in enumerate(pairwise([*lines, ""]), start=1):
        is_empty_table_header = not kept and not line.strip("| ") and _RULED_LINE.fullmatch(line_below)
        if is_empty_table_header or _RULED_LINE.fullmatch(line) or not line.strip(" "):
            continue
        if _BRACKETED_CELLS.fullmatch(line.strip()):
            line = "|" + "|".join(re.findall(r"\[(.)\]", line)) + "|"
        kept.append((number, line))
        if len(kept) > _MAX_LINES:
            raise BoardError(f"the board has more than {MAX_CELLS:,} cells", f"Keep it to {MAX_CELLS:,}.", number)
    return kept


def _on_one_line(row: re.Match[str]) -> str:
    """The line ends move to after the list, so that later lines keep their numbers."""
    return row[0].replace("\n", " ") + "\n" * row[0].count("\n")


def _keep_empty_margins(lines: list[str]) -> list[str]:
    """In a block whose lines are equally long but unequally indented, the spaces in front are empty cells."""
    block = [line for line in lines if line]
    is_plain = all(re.fullmatch(r"[#Ff0-8 ]+", line) for line in block)
    if not is_plain or len({len(line) for line in block}) != 1:
        return lines
    indent = min(len(line) - len(line.lstrip()) for line in block)
    return [re.sub(r"^ ", _EMPTY, line[indent:]) for line in lines]


def _holds_cells(part: str) -> bool:
    """Empty cells count, but the separators between column labels do not, nor a lone border."""
    rest, labels = _COLUMN_LABEL.subn(" ", part)
    rest = _without_punctuation(rest)
    if labels:
        return bool(_SYMBOL.search(rest))
    return bool(rest.strip(" ")) and rest.strip() != "|"


def _without_punctuation(text: str) -> str:
    if listed := _QUOTED_ROW_IN_LIST.fullmatch(text):
        text = listed[1]
    return re.sub(r"""["'`\[{]""", " ", _QUOTED.sub(_unquote, text)).upper()


def _unquote(quoted: re.Match[str]) -> str:
    """Inside quotes, a space at either end is an empty cell. Between two quoted texts, it is a separator."""
    _, content, space_before_next = quoted.groups()
    if not content:
        content = _EMPTY
    if " " not in content.strip():
        content = content.replace(" ", _EMPTY)
    return f"{content}," if space_before_next else content


def _side_by_side(text: str) -> list[str]:
    """The whole rows that share a line, or else the line as one row."""
    for separator in (*_SEPARATORS, None):
        pieces = text.strip().strip(separator).split(separator)
        filled = (piece for piece in pieces if piece.strip())
        if len(pieces) > 1 and all(len(_SYMBOL.findall(piece)) > 1 for piece in filled):
            return [piece if piece.strip() else _EMPTY for piece in pieces]
    return [text]


def _fields(text: str) -> list[str]:
    """What stands between a row's separators."""
    separator = next((separator for separator in _SEPARATORS if separator in text), None)
    if separator is None:
        return [text.strip()]
    fields = [field.strip() for field in text.split(separator)]
    filled = [field for field in fields if field]
    if len(filled) == 1 and len(filled[0]) > 1:  # a whole row, so the separators only pad it
        return filled
    has_borders = separator == "|" and not fields[0] and not fields[-1]
    if has_borders:
        return [field or _EMPTY for field in fields[1:-1]]
    return fields


def _symbols(text: str) -> str:
    if any(separator in text for separator in _SEPARATORS):
        return "".join(_symbols(field) for field in _fields(text))
    words = text.split()
    if len(words) < 2:
        return text.strip() or _EMPTY
    if any(len(word) > 1 for word in words):  # the cells touch, so a space stands for one
        return _EMPTY.join(words)
    narrowest_gap = min(map(len, re.findall(r"\s+", text.strip())))

    def cell_in(gap: re.Match[str]) -> str:
        has_room_for_a_cell = len(gap[0]) > 2 * narrowest_gap
        return _EMPTY if has_room_for_a_cell else ""

    return re.sub(r"\s+", cell_in, text.strip())


def _without_numbering(rows: list[_Row]) -> list[_Row]:
    """Drops a line of column numbers, if it tops rows that each start with their own number."""
    if len(rows) < 2:
        return rows
    header, *body = rows
    columns = re.findall(rf"[^\s,;|{_EMPTY}]+", header.text)
    if not columns:
        return rows
    first_number = 1 if columns[0] == "1" else 0
    if any(column != str(number) for number, column in enumerate(columns, first_number)):
        return rows
    bare_rows = []
    for number, row in enumerate(body, first_number):
        label = _ROW_NUMBER.match(row.text)
        if not label or label[1] != str(number):
            return rows
        bare_rows.append(_after_label(row, label, len(columns)))
    for index, row in enumerate(bare_rows):
        if len(row.cells) == len(columns):
            continue
        has_empty_corner = header.text.index(columns[0]) > body[0].text.index(columns[0])
        if not has_empty_corner:  # the board just happens to start like a numbering
            return rows
        cause = f"row {index} has length {len(row.cells)}, but {len(columns)} columns are numbered"
        raise BoardError(cause, "Give each column a cell, and leave none empty.", row.line)
    return bare_rows


def _after_label(row: _Row, label: re.Match[str], width: int) -> _Row:
    rest = row.text[label.end() :]
    if label[0].lstrip().startswith("|"):  # keep the left border, to match the right one
        rest = f"|{rest}"
    bare = _Row(row.line, rest)
    if bare.ends_with_separator and len(bare.cells) < width:
        return _Row(row.line, rest + _EMPTY)
    return bare
