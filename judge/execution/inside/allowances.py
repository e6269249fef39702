"""Harmless things that Python's library does by way of calls that confinement denies. PyPy runs this file too."""

import os


def allow_copying_files() -> None:
    """shutil and dbm set the mode and the times of a file that they make.

    No layer can allow that for the scratch folder alone, so there it appears to work and changes nothing.
    """
    scratch = os.getcwd() + "/"
    for name in "chmod", "utime":
        original = getattr(os, name)
        forgiving = _ForgivingInScratch(original, scratch)
        setattr(os, name, forgiving)
        for functions in os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks:
            if original in functions:
                functions.add(forgiving)


class _ForgivingInScratch:
    """Not a function, which would turn into a method where a library keeps it in a class."""

    def __init__(self, original: object, scratch: str) -> None:
        self.original = original
        self.scratch = scratch

    def __call__(self, path: str, *arguments: object, **options: object) -> None:
        try:
            self.original(path, *arguments, **options)  # type: ignore[operator]
        except PermissionError:
            if not os.path.realpath(os.fsdecode(path)).startswith(self.scratch):
                raise
            os.stat(path)  # Path.touch counts on an error where there is no such file


def allow_thread_pools() -> None:
    """multiprocessing's pool of threads asks for a lock between processes, which needs shared memory."""
    import threading
    from multiprocessing.context import BaseContext

    BaseContext.Lock = lambda context: threading.Lock()  # type: ignore[method-assign,assignment,return-value]
