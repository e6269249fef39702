"""Text as people save it, and text made safe to show."""

import re

BOM = "\ufeff"
_ENCODINGS_WITH_BOM = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")  # UTF-32's starts like UTF-16's
_SAMPLE_BYTES = 200
# As in "# coding: koi8-r", on the first or the second line.
_CODING_LINE = r"\A(?P<start>(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)(?P<encoding>[-\w.]+)"
_ELLIPSIS = "..."


def encoding_of(data: bytes) -> str:
    """The answer is UTF-8, Windows-1252, or UTF-16 or UTF-32 with its byte order."""
    # charset-normalizer does not serve here. It takes short UTF-8 files with a tick or an accent for Windows-1252,
    # and the confined child that reads Python source has no site-packages.
    for encoding in _ENCODINGS_WITH_BOM:
        if data.startswith(BOM.encode(encoding)):
            return encoding
    sample = data[:_SAMPLE_BYTES]
    if sample.count(0) > len(sample) // 3:  # in UTF-16, every other byte of ASCII text is zero
        return "utf-16-be" if sample[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes) -> str:
    """Whatever the encoding, the text has no BOM, and its lines end in line feeds."""
    text = data.decode(encoding_of(data), "replace").removeprefix(BOM)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_python(data: bytes) -> str:
    """Python source is read by its coding line, if it has one that works. That line then says UTF-8."""
    declared = re.match(_CODING_LINE.encode(), data)
    try:
        text = data.decode(declared["encoding"].decode()) if declared else decode(data)
    except (LookupError, UnicodeDecodeError):
        text = decode(data)
    return re.sub(_CODING_LINE, r"\g<start>utf-8", text)


def printable(text: str) -> str:
    """Escape all that a terminal would hide or obey, except line feeds."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\n" else _escape(char) for char in text)


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # a byte that was not UTF-8
        return "\\x" + char.encode("utf-8", "surrogateescape").hex()
    return char.encode("unicode_escape").decode()


def clip(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return text[: length - len(_ELLIPSIS)] + _ELLIPSIS


def excerpt(text: str, lines: int = 20, width: int = 100) -> str:
    """The top left corner of a text, safe to show, with a word on what was left out."""
    rows = text.rstrip("\n").split("\n", lines)
    excerpt_rows = [_start_of_row(row, width) for row in rows[:lines]]
    if len(rows) > lines:
        omitted_count = rows[-1].count("\n") + 1
        excerpt_rows.append(f"... ({count_of(omitted_count, 'more line')})")
    return "\n".join(excerpt_rows)


def _start_of_row(row: str, width: int) -> str:
    if len(row) <= width:
        return printable(row)
    return f"{printable(row[:width])}... ({len(row):,} characters)"


def count_of(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def number(value: float | None) -> str:
    """Points, as people read them."""
    return "?" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
