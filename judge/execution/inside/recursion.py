"""How deep a Python solution may go, and whether it is going round in a circle."""

import _thread
import sys
from collections.abc import Sequence
from types import FrameType

USUAL_LIMIT = 205_000 if sys.version_info >= (3, 11) else 60_000
"""200,000 calls, and room for what stands around them. In Python 3.10, the usual stack holds fewer."""

DEEP_LIMIT = 1_000_000
"""Python counts a cache, a generator or sum() as a call too, so one call of the solution's may count four times."""

_UNCHANGING = (int, float, bool, str, bytes, type(None))


def allow(limit: int, stack: int) -> None:
    sys.setrecursionlimit(limit)
    _thread.stack_size(stack // 2**20 * 2**20)
    if sys.version_info[:2] in ((3, 12), (3, 13)):
        _lift_limit_in_c(limit)


def _lift_limit_in_c(limit: int) -> None:
    """These versions allow only some thousand calls through C, and have no setting for it.

    In the thread's state, the count of those that remain comes right after the limit for Python's own calls.
    """
    import ctypes

    ctypes.pythonapi.PyThreadState_Get.restype = ctypes.POINTER(ctypes.c_int)
    state = ctypes.pythonapi.PyThreadState_Get()
    state[state[:16].index(limit) + 1] += 2 * limit


def repeated_call(frames: Sequence[FrameType]) -> str:
    """The function, if any, that has called itself with the very arguments that it was given."""
    seen = set()
    for frame in frames:
        code = frame.f_code
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        local = frame.f_locals
        # A list may have changed in between, and a function without arguments lives on what does.
        if names and all(type(local.get(name, frame)) in _UNCHANGING for name in names):
            call = code, tuple(local[name] for name in names)
            if call in seen:
                return "" if _assigns_to(frame, names) or _uses_state(frame) else code.co_name
            seen.add(call)
    return ""


def _assigns_to(frame: FrameType, names: Sequence[str]) -> bool:
    """Then the arguments may no longer be those that it was given."""
    import dis

    stores = (each.argval for each in dis.get_instructions(frame.f_code) if each.opname.startswith("STORE_"))
    return any(name in names for target in stores for name in (target if isinstance(target, tuple) else [target]))


def _uses_state(frame: FrameType) -> bool:
    """Whether it can reach something, such as a global list, that may bring it to an end all the same."""
    code = frame.f_code
    values = [frame.f_globals[name] for name in code.co_names if name in frame.f_globals]
    values += [frame.f_locals.get(name) for name in code.co_freevars]
    return not all(map(callable, values))
