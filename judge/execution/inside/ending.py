"""What an interpreter does as it ends, without the cost of tearing one down."""

import atexit
import gc
import io
import sys
from typing import Any

_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom, io.BufferedReader, io.FileIO)
_alive: list[Any] = []


def end_program() -> None:
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    flush_streams()
    mortal = {kind for kind in set(map(type, gc.get_objects())) if hasattr(kind, "__del__")}
    if not mortal:
        return
    replaced = sys.stdout
    sys.stdout = sys.__stdout__
    if not mortal.issubset(_FILES):
        gc.collect()  # as an interpreter does, which puts each object ahead of those that only it holds
    # The supervisor's objects are frozen, so these are the program's. Holding them keeps any from ending twice.
    _alive[:] = [each for generation in (2, 1, 0) for each in gc.get_objects(generation) if type(each) in mortal]
    _finalize(_alive)
    del replaced  # held until now, or it would have ended out of turn


def _finalize(objects: list[Any]) -> None:
    """Files come last and stay open, so that nothing that another object writes is lost."""
    files = [each for each in objects if type(each) in _FILES]
    wrappers = [each for each in objects if isinstance(each, io.IOBase) and type(each) not in _FILES]
    others = [each for each in objects if not isinstance(each, io.IOBase)]
    for each in (*others, *reversed(wrappers)):
        _try(each, "__del__")
    for file in files:
        _try(file, "flush")


def flush_streams() -> None:
    for stream in sys.stdout, sys.__stdout__, sys.stderr:
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            pass


def _try(owner: Any, method: str) -> None:
    try:
        getattr(owner, method)()
    except BaseException:
        pass
