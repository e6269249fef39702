"""Tracebacks, hints and printed output, bounded and in a student's terms."""

import itertools
import signal

from judge.execution.messages import Frames, Raised
from judge.model.files import Tree
from judge.model.text import clip, decode, excerpt

SIGNAL_HINTS: dict[int, str] = {signal.SIGSEGV: "In Python, that is nearly always recursion that never ends."}
_FRAMES_SHOWN = 12
_PRINTED_BYTES = 64 * 1024


def traceback(
    files: Tree,
    frames: Frames,
    omitted: int = 0,
    title: str = "Traceback (most recent call last):",
    ending: str = "",
) -> str:
    """Like Python's own, with runs of one frame folded and only the innermost kept."""
    if not frames:
        return ""
    runs = [(frame, len(list(run))) for frame, run in itertools.groupby(frames)]
    omitted += sum(length for _, length in runs[:-_FRAMES_SHOWN])
    lines = [title] if frames[0][2] else []
    if omitted:
        lines.append(f"  [{omitted:,} earlier calls]")
    for (file, number, function), length in runs[-_FRAMES_SHOWN:]:
        lines.append(f'  File "{file}", line {number}' + (f", in {function}" if function else ""))
        source = decode(files.get(file, b"")).split("\n")
        if 0 < number <= len(source):
            lines.append(f"    {source[number - 1].strip()}")
        if length > 1:
            lines.append(f"  [the same call {length - 1:,} more times]")
    return excerpt("\n".join([*lines, ending]), lines=60, width=200)


def hint_for(error: Raised, plugin: bool, imports: list[str]) -> str:
    if error.kind == "ModuleNotFoundError":
        allowed = " and ".join(["the standard library", *imports])
        return f"A solution may import {allowed}. If it has modules of its own, name their folder as the solution."
    if error.kind == "PermissionError":
        return "A solution may not start processes, use the network, or touch files outside its own folders."
    if error.kind == "RecursionError":
        return "The judge allows very deep recursion, so this one probably never ends."
    if plugin and error.loading and error.frames and not error.kind.endswith(("ImportError", "SyntaxError")):
        return "This ran on import. Put code that reads input or tries things out under: if __name__ == '__main__':"
    if plugin and error.kind == "EOFError":
        return "There is nothing on stdin: the input arrives as the function's arguments."
    if plugin and error.kind == "SystemExit":
        return "Return the answer instead of exiting."
    return ""


def printed(data: bytes) -> str:
    text = excerpt(data[:_PRINTED_BYTES].decode(errors="surrogateescape").replace("\r\n", "\n"))
    if len(data) > _PRINTED_BYTES:
        return clip(text.rpartition("\n")[0] or text, 4000) + f"\n... ({len(data):,} bytes in all)"
    return text
