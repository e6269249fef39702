"""The cache: files by the digest of their content, and results of work by a key of all it depends on."""

import atexit
import contextlib
import fcntl
import functools
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from judge.model.cache_use import Lease
from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.longtext import byte_chunks

T = TypeVar("T")
LAYOUT = "v1"
_DIGEST_LENGTH = 64
_SEED_HEX_DIGITS = 15


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def cache_key(*parts: object) -> str:
    return digest(msgspec.json.encode(parts, order="sorted"))


def seed_from(*parts: object) -> int:
    return int(cache_key(*parts)[:_SEED_HEX_DIGITS], 16)


def default_root() -> Path:
    if configured := os.environ.get("JUDGE_CACHE"):
        return Path(configured).absolute()
    import platformdirs

    return platformdirs.user_cache_path("plugjudge")


class Store:
    """Safe under parallel runs: entries appear by atomic rename, and a damaged one counts as absent."""

    def __init__(self, root: Path, is_pruned: bool = True) -> None:
        self.root = root / LAYOUT
        self.code_root = self.root / "code"
        self.root.mkdir(parents=True, exist_ok=True)
        self.root.chmod(0o700)  # it holds the answers
        self.lease = Lease(self.root) if is_pruned else None

    @classmethod
    def open(cls, notify: Callable[[str], None]) -> "Store":
        root = default_root()
        try:
            return cls(root)
        except OSError as error:
            notify(f"the cache at {root} cannot be used ({error.strerror}), so nothing is kept for next time")
        root = Path(tempfile.mkdtemp(prefix="judge-cache-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
        return cls(root)

    def recall(self, name: str) -> bytes | None:
        """What `remember` kept under this name, or None."""
        path = f"{self.root}/{name[:2]}/{name}"
        if not self.mark(path):
            return None
        try:
            with open(path, "rb") as file:
                checksum = file.read(_DIGEST_LENGTH)
                data = file.read()
        except OSError:
            return None
        return data if checksum == digest(data).encode() else None

    def has(self, name: str) -> bool:
        """Quicker than `recall`, but blind to damage."""
        return self.mark(f"{self.root}/{name[:2]}/{name}")

    def mark(self, path: str | Path) -> bool:
        """Keeps an entry from being pruned while this store is open. False if it is not there."""
        return self.lease.mark(path) if self.lease else os.path.exists(path)

    def note_growth(self, size: int) -> None:
        if self.lease:
            self.lease.note_growth(size)

    def require(self, name: str) -> bytes:
        """Like `recall`, for an entry that must be there."""
        data = self.recall(name)
        if data is None:
            raise JudgeError(f"a file has gone from the cache at {self.root}; run the command again")
        return data

    def remember(self, name: str, data: bytes) -> None:
        _write_atomically(self.root / name[:2] / name, [digest(data).encode(), data])
        self.note_growth(len(data))

    def forget(self, name: str) -> None:
        (self.root / name[:2] / name).unlink(missing_ok=True)

    def put(self, value: object) -> str:
        """Store a value. Returns its digest, by which `get` gives it back."""
        data = msgspec.msgpack.encode(value)
        name = digest(data)
        if self.recall(name) is None:
            self.remember(name, data)
        return name

    def get(self, name: str, kind: type[T]) -> T:
        return msgspec.msgpack.decode(self.require(name), type=kind)

    def put_chunks(self, chunks: Iterable[bytes]) -> str:
        """Store a file too long to hold in memory. `file` gives it back."""
        checksum = hashlib.sha256()
        with _draft_file(self.root / "files") as (file, draft):
            for chunk in chunks:
                checksum.update(chunk)
                file.write(chunk)
            size = file.tell()
        path = self.file(checksum.hexdigest())
        is_new = not self.mark(path)
        _move_into_place(draft, path)
        if is_new:
            self.note_growth(size)
        return path.name

    def has_file(self, name: str) -> bool:
        """Whether `file` is there, and whole."""
        path = self.file(name)
        self.mark(path)
        try:
            status = path.stat()
            version = (status.st_ino, status.st_size, status.st_ctime_ns)
            return _file_digest(path, version) == name
        except OSError:
            return False

    def file(self, name: str) -> Path:
        return self.root / "files" / name

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Keep two workers from doing the same slow work. Correctness does not depend on it."""
        with self._locked(name[:2], fcntl.LOCK_EX):
            yield

    def claim(self, name: str) -> contextlib.AbstractContextManager[bool]:
        """A lock that is not waited for. Its value says whether it was free."""
        return self._locked(name, fcntl.LOCK_EX | fcntl.LOCK_NB)

    @contextlib.contextmanager
    def _locked(self, name: str, operation: int) -> Iterator[bool]:
        with contextlib.ExitStack() as stack:
            is_held = False
            with contextlib.suppress(OSError):
                _make_folder(self.root / "locks")
                lock_file = stack.enter_context(open(self.root / "locks" / name, "w"))
                fcntl.flock(lock_file, operation)
                is_held = True
            yield is_held

    def folder(self, name: str) -> Path:
        """A stored tree of trusted code, unpacked and byte-compiled."""
        target = self.code_root / name
        self.mark(target)
        manifest_key = cache_key("unpacked", name, sys.implementation.cache_tag)
        manifest = self.recall(manifest_key)
        if not (manifest and _matches_manifest(target, manifest)):
            file_names = _unpack_code(self.get(name, Tree), target)
            self.remember(manifest_key, msgspec.json.encode(_digests_in(target, file_names)))
        return target


def _matches_manifest(folder: Path, manifest: bytes) -> bool:
    expected = msgspec.json.decode(manifest, type=dict[str, str])
    return _digests_in(folder, expected) == expected


def _digests_in(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """The digest of each of the files that can be read."""
    digests = {}
    for name in names:
        with contextlib.suppress(OSError), open(f"{folder}/{name}", "rb") as file:
            digests[name] = digest(file.read())
    return digests


def _unpack_code(tree: Tree, target: Path) -> list[str]:
    """Write file by file, so that a run that is using the folder never misses one. Returns all their names."""
    names = list(tree)
    _make_folder(target)
    for name, data in tree.items():
        _write_atomically(target / name, [data])
        if name.endswith(".py") and (compiled_name := _byte_compile(target, name)):
            names.append(compiled_name)
    return names


def _byte_compile(folder: Path, name: str) -> str | None:
    """Returns the name of the compiled file, or None if the source does not compile."""
    import importlib.util
    import py_compile

    compiled_name = importlib.util.cache_from_source(name)
    compiled_path = folder / compiled_name
    with _draft_file(compiled_path.parent) as (_, draft):
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        is_compiled = py_compile.compile(str(folder / name), draft, invalidation_mode=mode, quiet=2)
    if not is_compiled:
        os.unlink(draft)
        return None
    _move_into_place(draft, compiled_path)
    return compiled_name


@functools.lru_cache(maxsize=10_000)
def _file_digest(path: Path, version: object) -> str:
    """`version` is only part of the cache's key, and changes when the file does."""
    checksum = hashlib.sha256()
    for chunk in byte_chunks(path):
        checksum.update(chunk)
    return checksum.hexdigest()


def _write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    with _draft_file(path.parent) as (file, draft):
        file.writelines(chunks)
    _move_into_place(draft, path)


@contextlib.contextmanager
def _draft_file(folder: Path) -> Iterator[tuple[BinaryIO, str]]:
    """A new file and its path. Any user may read it, since the cache's own folder keeps them out."""
    _make_folder(folder)
    descriptor, path = tempfile.mkstemp(dir=folder)
    os.fchmod(descriptor, 0o644)
    with open(descriptor, "wb") as file:
        yield file, path


def _make_folder(folder: Path) -> None:
    """Make a folder, also where damage has left a file in its place."""
    if not folder.is_dir():
        _make_folder(folder.parent)
        with contextlib.suppress(OSError):
            folder.unlink()
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700 if folder.name == LAYOUT else 0o755)


def _move_into_place(draft: str, path: Path) -> None:
    try:
        os.replace(draft, path)
    except IsADirectoryError:
        shutil.rmtree(path, ignore_errors=True)  # another worker may be mending it too
        os.replace(draft, path)


def write_tree(tree: Tree, folder: Path, executable: bool = False) -> None:
    """Unpack files so that any user may read them, whatever the umask."""
    folder.mkdir(exist_ok=True)
    for name, data in tree.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if executable or path.is_dir() else 0o644)
