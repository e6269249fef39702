"""Tells cheaply whether any of some files has changed."""

import os
import stat
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.model.store import digest

_CLOCK_TICK_NS = 20_000_000  # the times of files are this coarse


@dataclass(frozen=True)
class Stamp:
    """Of files, and of folders with all that is in them."""

    paths: list[Path]
    skipped: Path
    digest: str  # empty if the files must be read again, as when one changed while it was being read

    def is_current(self) -> bool:
        return self.digest == _digest_of(list(_states(self.paths, self.skipped)))


def stamp_of(paths: Iterable[Path], skipped: Path, read_since_ns: int) -> Stamp:
    """`read_since_ns` is when the reading of these files began."""
    distinct_paths = list(dict.fromkeys(path.absolute() for path in paths))
    states = list(_states(distinct_paths, skipped))
    recently = range(read_since_ns - _CLOCK_TICK_NS, time.time_ns() + 1)
    is_settled = not any(changed_ns in recently for _, _, changed_ns in states)
    return Stamp(distinct_paths, skipped, _digest_of(states) if is_settled else "")


def _digest_of(states: list[tuple[str, int, int]]) -> str:
    return digest(ascii(states).encode())


def _states(paths: list[Path], skipped: Path) -> Iterator[tuple[str, int, int]]:
    """Each file's path, size and time of change."""
    pending = [str(path) for path in paths]
    folders_seen = set()
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)
            if not stat.S_ISDIR(status.st_mode):
                yield path, status.st_size, status.st_ctime_ns
            elif path != str(skipped) and (status.st_dev, status.st_ino) not in folders_seen:
                folders_seen.add((status.st_dev, status.st_ino))
                names = sorted(os.listdir(path))
                if "pyvenv.cfg" not in names:
                    pending += [f"{path}/{name}" for name in names if not name.startswith((".", "__pycache__"))]
        except OSError:
            continue
