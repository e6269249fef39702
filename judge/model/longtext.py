"""Texts that may be too long to hold in memory. A long one is the path of a file."""

import codecs
import itertools
from collections.abc import Iterator
from pathlib import Path

from judge.model.text import excerpt

Text = str | Path
CHUNK = 2**18
_PREVIEW_LINES = 10
_PREVIEW_LINE_LENGTH = 100


def byte_chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


def chunks(text: Text) -> Iterator[str]:
    """The text in pieces. Bytes that are not UTF-8 survive as escapes."""
    if isinstance(text, str):
        return (text[start : start + CHUNK] for start in range(0, len(text), CHUNK))
    return codecs.iterdecode(byte_chunks(text), "utf-8", "surrogateescape")


def whole(text: Text) -> str:
    return text if isinstance(text, str) else "".join(chunks(text))


def as_bytes(text: Text) -> bytes | Path:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else text


def size(text: Text) -> int:
    return len(text) if isinstance(text, str) else text.stat().st_size


def identical(one: Text, other: Text) -> bool:
    """A short cut for comparing. A string and a file never count as identical, whatever they hold."""
    if isinstance(one, Path) and isinstance(other, Path):
        pairs = itertools.zip_longest(byte_chunks(one), byte_chunks(other))
        return all(chunk == other_chunk for chunk, other_chunk in pairs)
    return one == other


def preview(text: Text) -> str:
    if isinstance(text, str):
        return excerpt(text)
    first_chunk = next(chunks(text), "")
    first_lines = first_chunk.split("\n")[:_PREVIEW_LINES]
    start = "\n".join(line[:_PREVIEW_LINE_LENGTH] for line in first_lines)
    return f"{excerpt(start)}\n... ({size(text):,} bytes in all)"
