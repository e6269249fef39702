"""The cache: files by the digest of their content, and results of work by a key of all it depends on."""

import atexit
import contextlib
import fcntl
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from judge.model.errors import JudgeError
from judge.model.files import Tree

T = TypeVar("T")
LAYOUT = "v1"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def key(*parts: object) -> str:
    return digest(msgspec.json.encode(parts, order="sorted"))


def seed_from(*parts: object) -> int:
    return int(key(*parts)[:15], 16)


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
        folder = self.root / name[:2]
        folder.mkdir(parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=folder)
        with open(descriptor, "wb") as file:
            file.write(digest(data).encode())
            file.write(data)
        os.replace(temporary, folder / name)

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
        (self.root / "files").mkdir(exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=self.root / "files")
        checksum = hashlib.sha256()
        with open(descriptor, "wb") as file:
            for chunk in chunks:
                checksum.update(chunk)
                file.write(chunk)
        os.replace(temporary, self.file(checksum.hexdigest()))
        return checksum.hexdigest()

    def file(self, name: str) -> Path:
        return self.root / "files" / name

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """So that two workers do not do the same slow work. Correctness does not depend on it."""
        (self.root / "locks").mkdir(exist_ok=True)
        with open(self.root / "locks" / name[:2], "w") as file:
            with contextlib.suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def folder(self, name: str) -> Path:
        """A stored tree of trusted code, unpacked and byte-compiled."""
        target = self.code_root / name
        if not target.exists():
            import compileall

            target.parent.mkdir(exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=target.parent))
            write_tree(self.get(name, Tree), draft)
            compileall.compile_dir(draft, ddir=target, quiet=2)
            with contextlib.suppress(OSError):  # another run got there first
                draft.rename(target)
            shutil.rmtree(draft, ignore_errors=True)
        return target


def write_tree(tree: Tree, folder: Path, executable: bool = False) -> None:
    """Unpack files so that any user may read them, whatever the umask."""
    folder.mkdir(exist_ok=True)
    for name, data in tree.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if executable or path.is_dir() else 0o644)
