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
    entry_count = 0
    pending = [folder]
    while pending:
        subfolder = pending.pop()
        try:
            if not os.access(subfolder, os.R_OK | os.X_OK):
                os.chmod(subfolder, 0o700)  # a folder that is closed to its owner would hide its files
            with os.scandir(subfolder) as entries:
                for entry in entries:
                    entry_count += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        room -= _size(entry)
                    if room < 0 or entry_count > MAX_SCRATCH_FILES:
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
    try:
        names = os.listdir(folder)
    except OSError:
        return {}
    if not names:
        return None
    files = {}
    for name in sorted(names)[:_FILES_READ]:
        path = f"{folder}/{name}"
        with contextlib.suppress(OSError):
            if stat.S_ISREG(os.lstat(path).st_mode):
                with open(path, "rb") as file:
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
        subprocess.run(["chmod", "-R", "u+rwx", path], stderr=subprocess.DEVNULL, check=False)
        subprocess.run(["rm", "-rf", path], stderr=subprocess.DEVNULL, check=False)
