"""A confined child that runs a Python solution, and tells the worker what came of it."""

import gc
import json
import os
import signal
import site
import sys
from collections import deque
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any

from judge.execution.inside import allowances, recursion, survey, wire
from judge.execution.inside.adapter import Unfit, mover
from judge.execution.inside.ending import end_program, flush_streams
from judge.execution.inside.loader import Loader
from judge.execution.inside.portable import Allowance, Sandbox

_FRAMES_KEPT = 300
_channel = -1
_root = ""


class _Foreign(Exception):
    """A value of a type that no signature can name."""


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's arrays and scalars, and array.array
        return value.tolist()
    if type(value).__name__ in ("Fraction", "Decimal"):
        return float(value)
    raise _Foreign(type(value).__name__)


_encode = json.JSONEncoder(default=_plain, separators=(",", ":")).encode


def _send(*message: object) -> None:
    wire.write(_channel, wire.frame(_encode(message).encode()))


class Python:
    """Made in the supervisor, where it undoes what sets that apart from a plain interpreter."""

    def __init__(self, setup: dict[str, Any], sandbox: Sandbox) -> None:
        self.loader = Loader(setup, sandbox.grant)
        site.setquit()  # exit() and quit(), which starting without site-packages leaves out
        os.chdir(scratch := setup["scratch"])
        os.environ.update(HOME=scratch, TMPDIR=scratch, PWD=scratch)
        os.environ.pop("OLDPWD", None)
        sys.dont_write_bytecode = True
        recursion.allow(recursion.USUAL_LIMIT, setup["stack"])
        allowances.allow_copying_files()
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
        signal.signal(signal.SIGXCPU, report_position)

    def load(self, plan: dict[str, Any]) -> str:
        """Returns what went wrong, if anything."""
        if plan["thread_pools"]:
            allowances.allow_thread_pools()
        return self.loader.adopt(plan)

    def rehearse(self) -> None:
        """Go through a child's steps, with a stand-in for the solution."""
        global _channel
        reading, _channel = os.pipe()
        adapter = self.loader.adapter
        wire.write(_channel, wire.pack(dict.fromkeys(adapter.arguments)))
        arguments = wire.receive(reading)
        _send_value(adapter.register(adapter.stand_in(), "")(arguments) if adapter.function else None)
        flush_streams()
        os.close(reading)
        os.close(_channel)

    def serve(self, order: str, arguments: list[str], allowance: Allowance, channel: int) -> int:
        global _channel, _root
        loader = self.loader
        _channel, _root = channel, loader.root
        if allowance.deep:
            recursion.allow(recursion.DEEP_LIMIT, allowance.stack)
        try:
            if order == "survey":
                _send("Value", survey.survey(loader.root, loader.setup))
                return 0
            sys.argv += arguments
            return _run_program(loader) if order == "program" else _serve_calls(loader, order == "bot")
        finally:
            flush_streams()


def _serve_calls(loader: Loader, is_bot: bool) -> int:
    loading = True
    try:
        call = loader.load_plugin()
        loading = False
        if (arguments := wire.receive(_channel)) is None:
            pass  # a referee ended the game before it began
        elif is_bot:
            _serve_moves(mover(call(arguments), *loader.setup["move"]))
        else:
            _send_value(call(arguments))
    except Unfit as error:
        _send("Unfit", str(error))
    except BaseException as error:
        _send_error(error, loading)
    return 0


def _serve_moves(move: Callable[[dict[str, Any]], Any]) -> None:
    """Only what changes is sent. The bot gets copies, so it cannot spoil what is kept here."""
    kept: dict[str, Any] = {}
    _send("Value", None)
    while request := wire.receive(_channel):
        kept.update(request[0])
        for name, changes in (request[1] or {}).items():
            grid = kept[name]
            for row, col, value in changes:
                grid[row][col] = value
        _send_value(move({name: _copy(value) for name, value in kept.items()}))


def _copy(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return list(map(list.copy, value)) if value and isinstance(value[0], list) else value.copy()


def _send_value(value: object) -> None:
    try:
        _send("Value", value)
    except _Foreign as error:
        _send("Foreign", str(error))
    except (TypeError, ValueError):  # odd keys, or a list that holds itself
        _send("Foreign", type(value).__name__)


def _run_program(loader: Loader) -> int:
    main = loader.main_module()
    if threading := sys.modules.get("threading"):
        # Programs often run in a thread, for its stack. A crash there is the program's crash.
        vars(threading)["excepthook"] = _report_thread_crash
    gc.freeze = lambda: None  # it only saves time, and would hide objects from `end_program`
    status = 0
    try:
        exec(loader.entry_code, vars(main))
    except SystemExit as error:
        if error.code not in (0, None):
            _send_error(error, False)
            status = error.code % 256 if isinstance(error.code, int) else 1
    except BaseException as error:
        is_broken_helper = isinstance(error, SyntaxError) and error.filename is None  # and not a text for eval
        _send_error(error, is_broken_helper or isinstance(error, ImportError))
        return 1
    end_program()
    return status


def _report_thread_crash(crash: Any) -> None:
    if crash.exc_type is not SystemExit:
        _send_error(crash.exc_value, False)


def _send_error(error: BaseException, loading: bool) -> None:
    innermost: deque[TracebackType] = deque(maxlen=_FRAMES_KEPT)
    entry = error.__traceback__
    while entry:
        innermost.append(entry)
        entry = entry.tb_next
    try:
        text = str(error)[:1000]
    except Exception:
        text = ""
    limit = sys.getrecursionlimit()
    stack = _stack([(each.tb_frame, each.tb_lineno) for each in innermost], isinstance(error, RecursionError))
    _send("Raised", type(error).__name__, text, loading, limit, *stack)


def report_position(number: int, frame: FrameType | None) -> None:
    """Handles the signal that comes just before a kill: say where the solution was, and flush its prints."""
    frames: list[tuple[FrameType, int]] = []
    while frame and len(frames) < _FRAMES_KEPT:
        frames.append((frame, frame.f_lineno))
        frame = frame.f_back
    flush_streams()
    own, deep, repeated = _stack(frames[::-1], len(frames) == _FRAMES_KEPT)
    if own:  # or else it has just ended, perhaps by unwinding from a RecursionError, which says more
        _send("Position", own, deep, repeated)
        os._exit(1)


def _stack(frames: list[tuple[FrameType, int]], too_deep: bool) -> tuple[list[tuple[str, int, str]], bool, str]:
    """The solution's own frames, whether the stack goes on beyond them, and any call that repeats itself."""
    own = [(frame, line) for frame, line in frames if frame.f_code.co_filename.startswith(_root)]
    named = [(frame.f_code.co_filename[len(_root) + 1 :], line or 0, frame.f_code.co_name) for frame, line in own]
    repeated = recursion.repeated_call([frame for frame, _ in own]) if too_deep else ""
    return named, len(frames) == _FRAMES_KEPT, repeated
