"""Tracebacks, hints and printed output, bounded and in a student's terms."""

import itertools
import re

from judge.execution.inside import recursion
from judge.execution.messages import Frames, Position, Raised
from judge.model.files import Tree
from judge.model.stored_python import is_stored_notebook, place_in, position_in, written_line, written_name
from judge.model.text import decode, excerpt

_NOT_FROM_RUNNING = ("ImportError", "SyntaxError", "NameError")
_FRAMES_SHOWN = 8
_PRINTED_BYTES = 16 * 1024
_PRINTED_LINES = 10


def place_of(frames: Frames) -> str:
    """The innermost frame's file and line, with its cell in a notebook; empty if there are no frames."""
    if not frames:
        return ""
    file, line, _ = frames[-1]
    return place_in(file, line)


def with_place(message: str, place: str) -> str:
    return f"{message} ({place})" if place else message


def traceback(
    files: Tree,
    frames: Frames,
    deep: bool = False,
    title: str = "Traceback (most recent call last):",
    ending: str = "",
) -> str:
    """Like Python's own, with runs of one frame folded and only the innermost kept."""
    if not frames:
        return ""
    runs = [(frame, len(list(run))) for frame, run in itertools.groupby(frames)]
    _, _, outermost_function = frames[0]
    lines = [title] if outermost_function else []  # a syntax error is in no function, and no call led to it
    if deep or len(runs) > _FRAMES_SHOWN:
        lines.append("  [earlier calls left out]")
    for (file, number, function), length in runs[-_FRAMES_SHOWN:]:
        within = f", in {function}" if function else ""
        lines.append(f'  File "{written_name(file)}", {position_in(file, number)}{within}')
        source = decode(files.get(file, b"")).split("\n")
        if 0 < number <= len(source):
            lines.append(f"    {written_line(source[number - 1]).strip()}")
        if length > 1:
            how_often = "many times" if deep else f"{length - 1:,} more"
            lines.append(f"  [the same call again, {how_often}]")
    return excerpt("\n".join([*lines, ending]), lines=60, width=200)


def hint_for(error: Raised, plugin: bool, imports: list[str]) -> str:
    is_in_notebook = bool(error.frames) and is_stored_notebook(error.frames[0][0])
    if error.kind == "ModuleNotFoundError" or (is_in_notebook and "failed with ModuleNotFoundError" in error.text):
        allowed = " and ".join(["the standard library", *imports])
        return f"A solution may import {allowed}. A module of your own must be part of the solution."
    if error.kind == "RecursionError":
        return _recursion_hint(error)
    if error.kind == "NameError" and (hint := re.match(r"name '(List|Tuple|Dict|Set|Optional)'", error.text)):
        return f"Start the file with: from typing import {hint[1]}"
    if plugin and error.loading and error.frames and not error.kind.endswith(_NOT_FROM_RUNNING):
        if is_in_notebook:
            return ""  # scratch work is passed over there, so this statement is one that the solution needs
        return "This ran on import. Put code that reads input or tries things out under: if __name__ == '__main__':"
    if plugin and error.kind == "EOFError":
        return "There is nothing on stdin: the input arrives as the function's arguments."
    if plugin and error.kind == "SystemExit":
        return "Return the answer instead of exiting."
    return ""


def _recursion_hint(error: Raised) -> str:
    if error.repeated:
        return _endless_recursion(error.repeated)
    if error.recursion_limit not in (recursion.USUAL_LIMIT, recursion.DEEP_LIMIT):
        return (
            f"It went past the limit of {error.recursion_limit:,} that it set itself with sys.setrecursionlimit."
            " Without that call, the judge allows 200,000 calls."
        )
    return "Its recursion goes deeper than the judge allows. Check that every call nears a base case, or use a loop."


def depth_hint(stopped: Position) -> str:
    if stopped.repeated:
        return _endless_recursion(stopped.repeated)
    return "It was at least hundreds of calls deep in its recursion." if stopped.deep else ""


def _endless_recursion(function: str) -> str:
    return f"{function} calls itself with the arguments that it was given, so the recursion probably never ends."


def printed(data: bytes) -> str:
    """The start and the end, since the last lines before a crash tell most."""
    lines = _lines_of(data[:_PRINTED_BYTES])
    if len(data) > _PRINTED_BYTES or len(lines) > 2 * _PRINTED_LINES:
        last_whole_lines = _lines_of(data[-_PRINTED_BYTES:])[1:]
        lines = [*lines[:_PRINTED_LINES], f"... ({len(data):,} bytes in all)", *last_whole_lines[-_PRINTED_LINES:]]
    return excerpt("\n".join(lines), lines=len(lines))


def _lines_of(data: bytes) -> list[str]:
    return data.decode(errors="surrogateescape").replace("\r\n", "\n").rstrip("\n").split("\n")
