"""What an interpreter does as it ends, without the cost of tearing one down."""

import atexit
import gc
import io
import sys
from typing import Any

_FILE_TYPES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom, io.BufferedReader, io.FileIO)
_GENERATIONS_OLDEST_FIRST = (2, 1, 0)
_finalized: list[Any] = []  # holding them keeps any from being finalized twice


def end_program() -> None:
    """Wait for the program's threads, and run its exit handlers and its `__del__` methods."""
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    flush_streams()
    live_types = set(map(type, gc.get_objects()))
    types_to_finalize = {live_type for live_type in live_types if hasattr(live_type, "__del__")}
    if not types_to_finalize:
        return
    program_stdout = sys.stdout
    sys.stdout = sys.__stdout__
    if not types_to_finalize.issubset(_FILE_TYPES):
        gc.collect()  # as an interpreter does, which puts each object ahead of those that only it holds
    # The supervisor's objects are frozen, so these are the program's.
    _finalized[:] = [
        instance
        for generation in _GENERATIONS_OLDEST_FIRST
        for instance in gc.get_objects(generation)
        if type(instance) in types_to_finalize
    ]
    _finalize(_finalized)
    del program_stdout  # held until now, or it would have ended out of turn


def _finalize(instances: list[Any]) -> None:
    """Files come last and stay open, so that nothing that another object writes is lost."""
    files = []
    stream_wrappers = []
    others = []
    for instance in instances:
        if type(instance) in _FILE_TYPES:
            files.append(instance)
        elif isinstance(instance, io.IOBase):
            stream_wrappers.append(instance)
        else:
            others.append(instance)
    for instance in (*others, *reversed(stream_wrappers)):
        _call_ignoring_errors(instance, "__del__")
    for file in files:
        _call_ignoring_errors(file, "flush")


def flush_streams() -> None:
    for stream in sys.stdout, sys.__stdout__, sys.stderr:
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            pass


def _call_ignoring_errors(owner: Any, method: str) -> None:
    try:
        getattr(owner, method)()
    except BaseException:
        pass
