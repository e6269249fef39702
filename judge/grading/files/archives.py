"""Lists folders and archives as entries that are read only when wanted. Nothing is ever unpacked to disk."""

import bz2
import contextlib
import functools
import gzip
import io
import itertools
import lzma
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from judge.model.files import MB

MAX_ARCHIVE_BYTES = 64 * MB
MAX_ENTRIES = 20_000
_ZIP_SIGNATURE = b"PK"
_RAR_AND_7Z_SIGNATURES = (b"Rar!", b"7z\xbc\xaf")
_TAR_SIGNATURE = b"ustar"
_TAR_SIGNATURE_OFFSET = 257
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_ZIP_ENCRYPTED_FLAG = 0x1
_ZIP_UTF8_FLAG = 0x800
_ZIP_MODE_SHIFT = 16  # a Unix file mode is in the upper half of the attributes
_ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|rar|7z)$")
_SINGLE_OR_DOUBLE_SUFFIX = re.compile(r"(?<=.)(\.tar|\.py|\.ipynb|\.cpp|\.java)?\.[^.]*$", re.IGNORECASE)
_ABSOLUTE_PATH = re.compile(r"/|[A-Za-z]:/")
_CLUTTER = {"__pycache__", "__macosx", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}
_LINK_REFUSAL = "is a link, which is not followed"
_ERRORS_OF_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    RecursionError,
    OverflowError,
)


class Unreadable(Exception):
    """Why a file is left out, in words that follow its name."""


@dataclass(frozen=True)
class Entry:
    path: str  # with forward slashes; a folder's ends in one
    size: int  # as it is declared, which may be false
    open: Callable[[], IO[bytes] | None]
    refusal: str = ""  # why it must not be read
    modified: datetime | None = None  # known for a file of a folder or of a zip

    def read(self, max_bytes: int) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        if self.size > max_bytes:
            raise Unreadable("is past the size limit")
        with _damage_as_unreadable(), self.open() or io.BytesIO() as stream:
            data = stream.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise Unreadable("is past the size limit")
        return data


@contextlib.contextmanager
def _damage_as_unreadable() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise Unreadable("cannot be read: permission denied") from None
    except _ERRORS_OF_DAMAGE:
        raise Unreadable("is corrupt") from None


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE_SUFFIX.search(name.lower()))


def stem(name: str) -> str:
    """A file's name without its suffix, which may be a double one."""
    return _SINGLE_OR_DOUBLE_SUFFIX.sub("", name)


def is_clutter(path: str) -> bool:
    return any(name.lower() in _CLUTTER or _is_hidden(name) for name in path.split("/"))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") and name != ".."


def in_folder(folder: Path, skip: set[Path]) -> Iterator[Entry]:
    """`skip` holds absolute paths. A folder of clutter is listed, but not what is in it."""
    for parent, folder_names, file_names in os.walk(folder):
        folders_to_enter = []
        for name in sorted(folder_names + file_names):
            path = Path(parent, name)
            relative_path = _tidy_path(path.relative_to(folder).as_posix())
            if path.is_symlink():
                yield Entry(relative_path, 0, io.BytesIO, _LINK_REFUSAL)
            elif path.absolute() in skip:
                continue
            elif path.is_dir():
                refusal = "" if os.access(path, os.R_OK) else "cannot be read"
                yield Entry(f"{relative_path}/", 0, io.BytesIO, refusal)
                if not is_clutter(name):
                    folders_to_enter.append(name)
            else:
                refusal = "" if path.is_file() else "is not a plain file"
                status = path.stat()
                modified = datetime.fromtimestamp(status.st_mtime)
                yield Entry(relative_path, status.st_size, functools.partial(_open_file, path), refusal, modified)
        folder_names[:] = folders_to_enter


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        opener = functools.partial(archive.open, member)
        entry = _archive_entry(_zip_name(member), member.file_size, opener, _zip_refusal(member))
        yield replace(entry, modified=_zip_time(member))


def _zip_time(member: zipfile.ZipInfo) -> datetime | None:
    try:
        return datetime(*member.date_time)
    except ValueError:  # some tools write zeros
        return None


def _zip_name(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & _ZIP_UTF8_FLAG:
        with contextlib.suppress(UnicodeError):  # many tools write UTF-8 without saying so
            return member.filename.encode("cp437").decode()
    return member.filename


def _zip_refusal(member: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(member.external_attr >> _ZIP_MODE_SHIFT):
        return _LINK_REFUSAL
    if member.flag_bits & _ZIP_ENCRYPTED_FLAG:
        return "is encrypted"
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed in an unusual way"  # zipfile does not bound what the others expand to
    return ""


def in_archive(name: str, data: bytes) -> list[Entry]:
    """The kind is told from the content, since people rename archives."""
    with _damage_as_unreadable():
        if data.startswith(_RAR_AND_7Z_SIGNATURES):
            raise Unreadable("is a RAR or 7z archive; only zip and tar are opened")
        if data.startswith(_ZIP_SIGNATURE):
            return _list_within_limit(in_zip(zipfile.ZipFile(io.BytesIO(data))))
        for signature, decompressor in _DECOMPRESSORS.items():
            if data.startswith(signature):
                compressed = Entry(name, 0, functools.partial(decompressor, io.BytesIO(data)))
                return _in_decompressed(name, compressed.read(MAX_ARCHIVE_BYTES))
        return _list_within_limit(_in_tar(data))


def _in_decompressed(name: str, data: bytes) -> list[Entry]:
    """What was compressed is a tar archive, or else one file, as in main.py.gz."""
    if data.startswith(_TAR_SIGNATURE, _TAR_SIGNATURE_OFFSET):
        return _list_within_limit(_in_tar(data))
    file_name = _ARCHIVE_SUFFIX.sub("", name.rpartition("/")[2])
    return [Entry(file_name, len(data), lambda: io.BytesIO(data))]


def _in_tar(data: bytes) -> Iterator[Entry]:
    archive = tarfile.TarFile(fileobj=io.BytesIO(data))
    for member in archive:
        refusal = "" if member.isfile() or member.isdir() else "is a link or a device, which is not followed"
        name = f"{member.name}/" if member.isdir() else member.name
        yield _archive_entry(name, member.size, functools.partial(archive.extractfile, member), refusal)


def _list_within_limit(entries: Iterator[Entry]) -> list[Entry]:
    first_entries = list(itertools.islice(entries, MAX_ENTRIES + 1))
    if len(first_entries) > MAX_ENTRIES:
        raise Unreadable(f"holds more than {MAX_ENTRIES:,} files")
    return first_entries


def _archive_entry(name: str, size: int, opener: Callable[[], IO[bytes] | None], refusal: str) -> Entry:
    path = name.replace("\\", "/")
    if ".." in path.split("/") or _ABSOLUTE_PATH.match(path):
        refusal = "has a path that leads out of its archive"
    return Entry(_tidy_path(path), size, opener, refusal)


def _tidy_path(path: str) -> str:
    names = [name for name in path.split("/") if name not in ("", ".")]
    valid_unicode = "/".join(names).encode(errors="replace").decode()
    tidy_path = unicodedata.normalize("NFC", valid_unicode)
    return f"{tidy_path}/" if path.endswith("/") else tidy_path
