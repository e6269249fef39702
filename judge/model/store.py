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

from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.longtext import byte_chunks

T = TypeVar("T")
LAYOUT = "v1"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def cache_key(*parts: object) -> str:
    return digest(msgspec.json.encode(parts, order="sorted"))


def seed_from(*parts: object) -> int:
    return int(cache_key(*parts)[:15], 16)


def default_root() -> Path:
    if chosen := os.environ.get("JUDGE_CACHE"):
        return Path(chosen).absolute()
    import platformdirs

    return platformdirs.user_cache_path("plugjudge")


class Store:
    """Safe under parallel runs: entries appear by atomic rename, and a damaged one counts as absent."""

    def __init__(self, root: Path) -> None:
        self.root = root / LAYOUT
        self.code_root = self.root / "code"
        self.root.mkdir(parents=True, exist_ok=True)
        self.root.chmod(0o700)  # it holds the answers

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
        try:
            with open(f"{self.root}/{name[:2]}/{name}", "rb") as file:
                checksum, data = file.read(64), file.read()
        except OSError:
            return None
        return data if checksum == digest(data).encode() else None

    def remember(self, name: str, data: bytes) -> None:
        _write_whole(self.root / name[:2] / name, [digest(data).encode(), data])

    def put(self, value: object) -> str:
        data = msgspec.msgpack.encode(value)
        name = digest(data)
        if self.recall(name) is None:
            self.remember(name, data)
        return name

    def get(self, name: str, kind: type[T]) -> T:
        data = self.recall(name)
        if data is None:
            raise JudgeError(f"a file has gone from the cache at {self.root}; run the command again")
        return msgspec.msgpack.decode(data, type=kind)

    def put_chunks(self, chunks: Iterable[bytes]) -> str:
        """Store a file too long to hold in memory. `file` gives it back."""
        checksum = hashlib.sha256()
        with _draft(self.root / "files") as (file, draft):
            for chunk in chunks:
                checksum.update(chunk)
                file.write(chunk)
        _replace(draft, self.file(checksum.hexdigest()))
        return checksum.hexdigest()

    def has_file(self, name: str) -> bool:
        """Whether `file` is there, and whole."""
        try:
            status = self.file(name).stat()
            return _digest_of(self.file(name), (status.st_ino, status.st_size, status.st_ctime_ns)) == name
        except OSError:
            return False

    def file(self, name: str) -> Path:
        return self.root / "files" / name

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """So that two workers do not do the same slow work. Correctness does not depend on it."""
        with self._locked(name[:2], fcntl.LOCK_EX):
            yield

    def claim(self, name: str) -> contextlib.AbstractContextManager[bool]:
        """A lock that is not waited for. Its value says whether it was free."""
        return self._locked(name, fcntl.LOCK_EX | fcntl.LOCK_NB)

    @contextlib.contextmanager
    def _locked(self, name: str, how: int) -> Iterator[bool]:
        with contextlib.ExitStack() as stack:
            is_held = False
            with contextlib.suppress(OSError):
                _make_folder(self.root / "locks")
                fcntl.flock(stack.enter_context(open(self.root / "locks" / name, "w")), how)
                is_held = True
            yield is_held

    def folder(self, name: str) -> Path:
        """A stored tree of trusted code, unpacked and byte-compiled."""
        target = self.code_root / name
        listing = cache_key("unpacked", name, sys.implementation.cache_tag)
        kept = self.recall(listing)
        digests = msgspec.json.decode(kept, type=dict[str, str]) if kept else None
        if digests is None or _digests(target, digests) != digests:
            files = _unpack_code(self.get(name, Tree), target)
            self.remember(listing, msgspec.json.encode(_digests(target, files)))
        return target


def _digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    found = {}
    for name in names:
        with contextlib.suppress(OSError), open(f"{folder}/{name}", "rb") as file:
            found[name] = digest(file.read())
    return found


def _unpack_code(tree: Tree, target: Path) -> list[str]:
    """File by file, so that a run that is using the folder never misses one. Returns all their names."""
    import importlib.util
    import py_compile

    names = list(tree)
    _make_folder(target)
    for name, data in tree.items():
        _write_whole(target / name, [data])
        if name.endswith(".py"):
            compiled = importlib.util.cache_from_source(name)
            with _draft((target / compiled).parent) as (_, draft):
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                is_compiled = py_compile.compile(str(target / name), draft, invalidation_mode=mode, quiet=2)
            if is_compiled:
                _replace(draft, target / compiled)
                names.append(compiled)
            else:
                os.unlink(draft)
    return names


@functools.lru_cache(maxsize=10_000)
def _digest_of(path: Path, version: object) -> str:
    """`version` changes when the file does."""
    checksum = hashlib.sha256()
    for chunk in byte_chunks(path):
        checksum.update(chunk)
    return checksum.hexdigest()


def _write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    with _draft(path.parent) as (file, draft):
        file.writelines(chunks)
    _replace(draft, path)


@contextlib.contextmanager
def _draft(folder: Path) -> Iterator[tuple[BinaryIO, str]]:
    """A new file and its path. Any user may read it, since the cache's own folder keeps them out."""
    _make_folder(folder)
    descriptor, path = tempfile.mkstemp(dir=folder)
    os.fchmod(descriptor, 0o644)
    with open(descriptor, "wb") as file:
        yield file, path


def _make_folder(folder: Path) -> None:
    """Also where damage has left a file in its place."""
    if not folder.is_dir():
        _make_folder(folder.parent)
        with contextlib.suppress(OSError):
            folder.unlink()
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700 if folder.name == LAYOUT else 0o755)


def _replace(draft: str, path: Path) -> None:
    try:
        os.replace(draft, path)
    except IsADirectoryError:
        shutil.rmtree(path)
        os.replace(draft, path)


def write_tree(tree: Tree, folder: Path, executable: bool = False) -> None:
    """Unpack files so that any user may read them, whatever the umask."""
    folder.mkdir(exist_ok=True)
    for name, data in tree.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if executable or path.is_dir() else 0o644)
