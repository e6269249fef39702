"""Lists folders and archives as entries that are read only when wanted. Nothing is ever unpacked to disk."""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from judge.model.files import MB

MAX_ARCHIVE_BYTES = 64 * MB
MAX_ENTRIES = 20_000
_ENDINGS = r"\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|rar|7z)$"
_COMPRESSORS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_CLUTTER = {"__pycache__", "__macosx", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}


class Unreadable(Exception):
    """Why a file is left out, in words that follow its name."""


@dataclass(frozen=True)
class Entry:
    path: str  # with forward slashes; a folder's ends in one
    size: int
    open: Callable[[], IO[bytes] | None]
    refusal: str = ""

    def read(self, most: int) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        data = b""
        if self.size <= most:
            with _damage(), self.open() or io.BytesIO() as stream:
                data = stream.read(most + 1)
        if max(self.size, len(data)) > most:
            raise Unreadable("is past the size limit")
        return data


@contextlib.contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise Unreadable("cannot be read: permission denied") from None
    except (*_DAMAGE, NotImplementedError, RecursionError, OverflowError):
        raise Unreadable("is corrupt") from None


def is_archive(name: str) -> bool:
    return bool(re.search(_ENDINGS, name.lower()))


def stem(name: str) -> str:
    """A file's name without its ending, which may be a double one."""
    return re.sub(r"(?<=.)(\.tar|\.py|\.cpp|\.java)?\.[^.]*$", "", name, flags=re.IGNORECASE)


def is_clutter(path: str) -> bool:
    return any(part.lower() in _CLUTTER or (part[:1] == "." and part != "..") for part in path.split("/"))


def in_folder(folder: Path, skip: set[Path]) -> Iterator[Entry]:
    for parent, folders, names in os.walk(folder):
        kept = []
        for name in sorted([*folders, *names]):
            path = Path(parent, name)
            relative = _tidy(path.relative_to(folder).as_posix())
            if path.is_symlink():
                yield Entry(relative, 0, io.BytesIO, "is a link, which is not followed")
            elif path.absolute() in skip:
                continue
            elif path.is_dir():
                yield Entry(f"{relative}/", 0, io.BytesIO, "" if os.access(path, os.R_OK) else "cannot be read")
                kept += [name] * (not is_clutter(name))
            else:
                refusal = "" if path.is_file() else "is not a plain file"
                yield Entry(relative, path.stat().st_size, functools.partial(_open, path), refusal)
        folders[:] = kept


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        name, refusal = info.filename, ""
        if not info.flag_bits & 0x800:
            with contextlib.suppress(UnicodeError):  # many tools write UTF-8 without saying so
                name = name.encode("cp437").decode()
        if stat.S_ISLNK(info.external_attr >> 16):
            refusal = "is a link, which is not followed"
        elif info.flag_bits & 1:
            refusal = "is encrypted"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "is compressed in an unusual way"  # zipfile does not bound what the others expand to
        yield _entry(name, info.file_size, functools.partial(archive.open, info), refusal)


def in_archive(name: str, data: bytes) -> list[Entry]:
    """The kind is told from the content, since people rename archives."""
    with _damage():
        if data.startswith((b"Rar!", b"7z\xbc\xaf")):
            raise Unreadable("is a RAR or 7z archive; only zip and tar are opened")
        if data.startswith(b"PK"):
            return _bounded(in_zip(zipfile.ZipFile(io.BytesIO(data))))
        if expand := next((expand for magic, expand in _COMPRESSORS.items() if data.startswith(magic)), None):
            data = Entry(name, 0, functools.partial(expand, io.BytesIO(data))).read(MAX_ARCHIVE_BYTES)
            if data[257:262] != b"ustar":
                return [Entry(re.sub(_ENDINGS, "", name.rpartition("/")[2]), len(data), lambda: io.BytesIO(data))]
        return _bounded(_in_tar(tarfile.TarFile(fileobj=io.BytesIO(data))))


def _in_tar(archive: tarfile.TarFile) -> Iterator[Entry]:
    for member in archive:
        refusal = "" if member.isfile() or member.isdir() else "is a link or a device, which is not followed"
        name = member.name + "/" * member.isdir()
        yield _entry(name, member.size, functools.partial(archive.extractfile, member), refusal)


def _bounded(entries: Iterator[Entry]) -> list[Entry]:
    listed = [entry for _, entry in zip(range(MAX_ENTRIES + 1), entries, strict=False)]
    if len(listed) > MAX_ENTRIES:
        raise Unreadable(f"holds more than {MAX_ENTRIES:,} files")
    return listed


def _entry(name: str, size: int, opener: Callable[[], IO[bytes] | None], refusal: str) -> Entry:
    name = name.replace("\\", "/")
    if ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name):
        refusal = "has a path that leads out of its archive"
    return Entry(_tidy(name), size, opener, refusal)


def _tidy(path: str) -> str:
    parts = [part for part in path.split("/") if part not in ("", ".")]
    readable = "/".join(parts).encode(errors="replace").decode()
    return unicodedata.normalize("NFC", readable) + "/" * path.endswith("/")
