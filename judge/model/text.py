"""Text as people save it, and text made safe to show."""

import codecs
import re

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_CODING_LINE = r"\A((?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)"


def encoding_of(data: bytes) -> tuple[str, bytes]:
    """UTF-8, UTF-16, UTF-32 or Windows-1252; and the BOM, if there is one."""
    head = data[:200]
    if bom := next((bom for bom in _BOMS if data.startswith(bom)), b""):
        return _BOMS[bom], bom
    if head.count(0) > len(head) // 3:
        return "utf-16-be" if head[0] == 0 else "utf-16-le", b""
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252", b""
    return "utf-8", b""


def decode(data: bytes) -> str:
    """Whatever the encoding, with every line ending in a line feed."""
    encoding, bom = encoding_of(data)
    return data[len(bom) :].decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def decode_python(data: bytes) -> str:
    """Python source by its coding line, if it has one that works. That line then says UTF-8."""
    declared = re.match(_CODING_LINE.encode(), data)
    try:
        text = data.decode(declared[2].decode()) if declared else decode(data)
    except (LookupError, UnicodeDecodeError):
        text = decode(data)
    return re.sub(_CODING_LINE, r"\1utf-8", text)


def printable(text: str) -> str:
    """Escape all that a terminal would hide or obey, except line feeds."""
    return "".join(char if char.isprintable() or char == "\n" else _escape(char) for char in text)


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # a byte that was not UTF-8
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def excerpt(text: str, lines: int = 20, width: int = 100) -> str:
    """The top left corner of a text, safe to show, with a word on what was left out."""
    rows = text.rstrip("\n").split("\n", lines)
    shown = [
        printable(row[:width]) + (f"... ({len(row):,} characters)" if len(row) > width else "") for row in rows[:lines]
    ]
    if len(rows) > lines:
        shown.append("... (" + count_of(rows[-1].count("\n") + 1, "more line") + ")")
    return "\n".join(shown)


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
