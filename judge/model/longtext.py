"""Texts that may be too long to hold in memory. A long one is the path of a file."""

import codecs
import itertools
from collections.abc import Iterator
from pathlib import Path

from judge.model.text import excerpt

Text = str | Path
CHUNK = 2**18


def byte_chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(CHUNK), b"")


def chunks(text: Text) -> Iterator[str]:
    """Bytes that are not UTF-8 survive as escapes."""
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
    """True only if they are; a short cut that may miss."""
    if isinstance(one, Path) and isinstance(other, Path):
        return all(a == b for a, b in itertools.zip_longest(byte_chunks(one), byte_chunks(other)))
    return one == other


def preview(text: Text) -> str:
    if isinstance(text, str):
        return excerpt(text)
    start = "\n".join(line[:100] for line in next(chunks(text), "").split("\n")[:10])
    return f"{excerpt(start)}\n... ({size(text):,} bytes in all)"
