"""Tracebacks, hints and printed output, bounded and in a student's terms."""

import itertools
import re

from judge.execution.inside import recursion
from judge.execution.messages import Frames, Position, Raised
from judge.model.files import Tree
from judge.model.text import decode, excerpt

_NOT_FROM_RUNNING = ("ImportError", "SyntaxError", "NameError")
_FRAMES_SHOWN = 8
_PRINTED_BYTES, _PRINTED_LINES = 16 * 1024, 10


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
    lines = [title] if frames[0][2] else []
    if deep or len(runs) > _FRAMES_SHOWN:
        lines.append("  [earlier calls left out]")
    for (file, number, function), length in runs[-_FRAMES_SHOWN:]:
        lines.append(f'  File "{file}", line {number}' + (f", in {function}" if function else ""))
        source = decode(files.get(file, b"")).split("\n")
        if 0 < number <= len(source):
            lines.append(f"    {source[number - 1].strip()}")
        if length > 1:
            lines.append("  [the same call again" + (", many times]" if deep else f", {length - 1:,} more]"))
    return excerpt("\n".join([*lines, ending]), lines=60, width=200)


def hint_for(error: Raised, plugin: bool, imports: list[str]) -> str:
    if error.kind == "ModuleNotFoundError":
        allowed = " and ".join(["the standard library", *imports])
        return f"A solution may import {allowed}. If it has modules of its own, name their folder as the solution."
    if error.kind == "RecursionError":
        return _recursion_hint(error)
    if error.kind == "NameError" and re.match(r"name '(List|Tuple|Dict|Set|Optional)'", error.text):
        return "Import it from typing, or write the type in lower case, as in list[str]."
    if plugin and error.loading and error.frames and not error.kind.endswith(_NOT_FROM_RUNNING):
        return "This ran on import. Put code that reads input or tries things out under: if __name__ == '__main__':"
    if plugin and error.kind == "EOFError":
        return "There is nothing on stdin: the input arrives as the function's arguments."
    if plugin and error.kind == "SystemExit":
        return "Return the answer instead of exiting."
    return ""


def _recursion_hint(error: Raised) -> str:
    if error.repeated:
        return _circle(error.repeated)
    if error.recursion_limit not in (recursion.USUAL_LIMIT, recursion.DEEP_LIMIT):
        return (
            f"It went past the limit of {error.recursion_limit:,} that it set itself with sys.setrecursionlimit."
            " Without that call, the judge allows 200,000 calls."
        )
    return "Its recursion goes deeper than the judge allows. Check that every call nears a base case, or use a loop."


def depth_hint(stopped: Position) -> str:
    if stopped.repeated:
        return _circle(stopped.repeated)
    return "It was at least hundreds of calls deep in its recursion." if stopped.deep else ""


def _circle(function: str) -> str:
    return f"{function} calls itself with the arguments that it was given, so the recursion probably never ends."


def printed(data: bytes) -> str:
    """The start and the end, since the last lines before a crash tell most."""
    head, tail = (
        part.decode(errors="surrogateescape").replace("\r\n", "\n").rstrip("\n").split("\n")
        for part in (data[:_PRINTED_BYTES], data[-_PRINTED_BYTES:])
    )
    if len(data) > _PRINTED_BYTES or len(head) > 2 * _PRINTED_LINES:
        head = [*head[:_PRINTED_LINES], f"... ({len(data):,} bytes in all)", *tail[1:][-_PRINTED_LINES:]]
    return excerpt("\n".join(head), lines=len(head))
