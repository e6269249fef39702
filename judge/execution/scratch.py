"""A child's working folder: how full it is, and emptying it."""

import contextlib
import errno
import os
import shutil
import stat
import subprocess

from judge.model.limits import MAX_SCRATCH_FILES

_FILES_READ = 5
_BYTES_READ = 2**20


def is_overfull(folder: str, room: int) -> bool:
    """Whether it holds more than `room` bytes, or too many files. The child may be changing it meanwhile."""
    files = 0
    pending = [folder]
    while pending:
        inner = pending.pop()
        try:
            if not os.access(inner, os.R_OK | os.X_OK):
                os.chmod(inner, 0o700)  # a folder that is closed to its owner would hide its files
            with os.scandir(inner) as entries:
                for entry in entries:
                    files += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        room -= _size(entry)
                    if room < 0 or files > MAX_SCRATCH_FILES:
                        return True
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:  # nested too deep to be measured
                return True
    return room < 0


def _size(entry: "os.DirEntry[str]") -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0


def left_files(folder: str) -> dict[str, bytes] | None:
    """The start of the first few plain files. None if the folder is empty, and so needs no further look."""
    files = {}
    with contextlib.suppress(OSError):
        if not (names := os.listdir(folder)):
            return None
        for name in sorted(names)[:_FILES_READ]:
            with contextlib.suppress(OSError):
                if stat.S_ISREG(os.lstat(f"{folder}/{name}").st_mode):
                    with open(f"{folder}/{name}", "rb") as file:
                        files[name] = file.read(_BYTES_READ)
    return files


def empty(folder: str) -> None:
    """The folder itself stays, since the Landlock rules are tied to it."""
    os.chmod(folder, 0o700)
    for name in os.listdir(folder):
        remove(f"{folder}/{name}")


def remove(path: str) -> None:
    try:
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        else:
            os.unlink(path)
    except (OSError, RecursionError):
        # A solution can make folders that are closed to their owner, or nested too deep for shutil.
        for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
            subprocess.run([*command, path], stderr=subprocess.DEVNULL, check=False)
