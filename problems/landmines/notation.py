"""Grids as people type them. An empty cell is refused and never dropped. Students get this file."""

import re

from judge import InputError

_END_OF_LIST = re.compile(r"[\]}]\s{0,9}[,;]?")
_WORD = re.compile(r""""[^"]*"|'[^']*'|[^\s"']+""")
_ONE_QUOTED_TEXT = re.compile(r"""\s*["'][^"']+["']\s*""")
_INNER_LIST = re.compile(r"[\[{][^\[\]{}]*[\]}],?")
_SPACED_CELLS = re.compile(r"[-M](?: +[-M])+")
_EMPTY_HINT = "Write - for a safe cell or M for a mine, or remove the extra separator."


def read_layout(text: str) -> list[str]:
    """Whole rows, between whitespace or pasted from code; or a table, which has a separator between its cells."""
    text = text.replace("m", "M")
    if _ONE_QUOTED_TEXT.fullmatch(text):  # as Windows echoes it
        text = re.sub("[\"']", " ", text)
    if re.search(r"[-M]{2}", text):
        return _whole_rows(text)
    if re.search(r"[\[{]\s*[\[{]", text):
        text = _INNER_LIST.sub(_on_one_line, text)
    return _table(text)


def _whole_rows(text: str) -> list[str]:
    rows: list[str] = []
    for line, part in _parts(text):
        if not part.strip():
            continue
        # A list may have a comma at either end of a line, and a spreadsheet may pad a row with several.
        unpadded = part.strip().strip(",; \t")
        for field in _fields(unpadded, "[,;]"):
            _check_cells(list(field) or [""], len(rows), line)
            rows.append(field)
    return rows


def _table(text: str) -> list[str]:
    is_code = "[" in text or "{" in text
    has_tabs_between_cells = re.search(r"""[-M]["' ]*\t["' \t]*[-M]""", text)
    separator = "[,;\t]" if has_tabs_between_cells and not is_code else "[,;]"
    rows: list[str] = []
    for line, part in _parts(text):
        if is_code:
            part = part.strip().removesuffix(",")
        cells = _fields(part, separator)
        if cells == [""]:
            continue
        _check_cells(cells, len(rows), line)
        if rows and len(cells) != len(rows[0]):
            cause = f"row {len(rows)} has length {len(cells)}, but row 0 has length {len(rows[0])}"
            raise InputError(cause, hint="Make every row the same length.", place=str(line))
        rows.append("".join(cells))
    if len(rows) == 1:  # `echo - - M` gives a column on one line
        return list(rows[0])
    return rows


def _on_one_line(row: re.Match[str]) -> str:
    """The line ends move to after the list, so that later lines keep their numbers."""
    return row[0].replace("\n", " ") + "\n" * row[0].count("\n")


def _parts(text: str) -> list[tuple[int, str]]:
    """Each line, or each bracketed list in it, with the line's number."""
    parts = []
    for number, line in enumerate(text.split("\n"), start=1):
        for part in _END_OF_LIST.split(line):
            parts.append((number, re.sub(r"[\[{]", " ", part)))
    return parts


def _fields(text: str, separator: str) -> list[str]:
    """The rows or the cells in a line, with "" wherever one is missing."""
    fields = []
    for piece in re.split(separator, text):
        if _SPACED_CELLS.fullmatch(piece.strip()):
            fields += _spaced_cells(piece.strip())
        elif words := _WORD.findall(piece):
            fields += [word.strip("\"'") or " " for word in words]
        else:
            fields.append("")
    return fields


def _spaced_cells(text: str) -> list[str]:
    """Single cells between spaces, with "" wherever a gap has room for another."""
    narrowest_gap = min(map(len, re.findall(" +", text)))
    cells = [text[0]]
    for gap, cell in re.findall("( +)([-M])", text):
        if len(gap) > 2 * narrowest_gap:
            cells.append("")
        cells.append(cell)
    return cells


def _check_cells(cells: list[str], row: int, line: int) -> None:
    for col, cell in enumerate(cells):
        if not cell.strip():
            raise InputError(f"cell ({row},{col}) is empty", hint=_EMPTY_HINT, place=str(line))
        if cell not in ("-", "M"):
            hint = "Use - for a safe cell and M for a mine."
            raise InputError(f"row {row} has {cell[:20]!r} in column {col}", hint=hint, place=str(line))
