"""How deep a Python solution may go, and whether it is going round in a circle."""

import _thread
import sys
from collections.abc import Sequence
from types import FrameType

USUAL_LIMIT = 205_000 if sys.version_info >= (3, 11) else 60_000
"""200,000 calls, and room for what stands around them. In Python 3.10, the usual stack holds fewer."""

DEEP_LIMIT = 1_000_000
"""Python counts a cache, a generator or sum() as a call too, so one call of the solution's may count four times."""

_MB = 2**20
_STATE_WORDS_SEARCHED = 16
_IMMUTABLE_TYPES = (int, float, bool, str, bytes, type(None))


def allow(limit: int, stack: int) -> None:
    """Allow this many nested calls, and give new threads a stack of this many bytes."""
    sys.setrecursionlimit(limit)
    _thread.stack_size(stack // _MB * _MB)
    if sys.version_info[:2] in ((3, 12), (3, 13)):
        _lift_limit_in_c(limit)


def _lift_limit_in_c(limit: int) -> None:
    """These versions allow only some thousand calls through C, and have no setting for it.

    In the thread's state, the count of those that remain comes right after the limit for Python's own calls.
    """
    import ctypes

    ctypes.pythonapi.PyThreadState_Get.restype = ctypes.POINTER(ctypes.c_int)
    state = ctypes.pythonapi.PyThreadState_Get()
    limit_position = state[:_STATE_WORDS_SEARCHED].index(limit)
    state[limit_position + 1] += 2 * limit


def repeated_call(frames: Sequence[FrameType]) -> str:
    """The function, if any, that has called itself with the very arguments that it was given."""
    calls_seen = set()
    for frame in frames:
        code = frame.f_code
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        variables = frame.f_locals
        # A list may have changed in between, and a function without arguments lives on what does.
        is_comparable = all(name in variables and type(variables[name]) in _IMMUTABLE_TYPES for name in parameters)
        if not (parameters and is_comparable):
            continue
        call = (code, tuple(variables[name] for name in parameters))
        if call in calls_seen:
            may_yet_end = _assigns_to(frame, parameters) or _uses_state(frame)
            return "" if may_yet_end else code.co_name
        calls_seen.add(call)
    return ""


def _assigns_to(frame: FrameType, parameters: Sequence[str]) -> bool:
    """If it does, its arguments may no longer be those that it was given."""
    import dis

    for instruction in dis.get_instructions(frame.f_code):
        if instruction.opname.startswith("STORE_"):
            targets = instruction.argval if isinstance(instruction.argval, tuple) else [instruction.argval]
            if any(target in parameters for target in targets):
                return True
    return False


def _uses_state(frame: FrameType) -> bool:
    """Whether it can reach something, such as a global list, that may bring it to an end all the same."""
    code = frame.f_code
    values = [frame.f_globals[name] for name in code.co_names if name in frame.f_globals]
    values += [frame.f_locals.get(name) for name in code.co_freevars]
    return not all(map(callable, values))
