"""Reads what a runtime prints as a program crashes, and keeps what points into the solution."""

import os
import re
from typing import NamedTuple

from judge.execution.messages import Frames
from judge.judging.trials import feedback
from judge.model.files import Tree
from judge.model.text import clip

_READ_BYTES = 2**18


class _Report(NamedTuple):
    headline: str  # a pattern with the group `error`, and perhaps `text`
    frame: str  # a pattern with the groups `file` and `line`, and perhaps `function`
    innermost_first: bool = True


_JAVA = _Report(
    r'^(?:Exception in thread ".*?"|Caused by:) (?:[\w$]+\.)*(?P<error>[\w$]+)(?:: (?P<text>.*))?$',
    r"^\tat (?P<function>\S+)\((?P<file>[^:()\n]+):(?P<line>\d+)\)$",
)
_PYTHON_OR_NODE = r"^(?:\w+\.)*(?P<error>\w*(?:Error|Exception))(?: \[\w+\])?(?:: (?P<text>.*))?$"
_REPORTS = {
    ".java": [_JAVA],
    ".js .mjs .cjs": [
        _Report(_PYTHON_OR_NODE, r"^ +at (?:(?P<function>[^(\n]+) \()?(?P<file>[^(\n]+?):(?P<line>\d+):\d+\)?$")
    ],
    ".py": [_Report(_PYTHON_OR_NODE, r'^  File "(?P<file>.+)", line (?P<line>\d+), in (?P<function>.+)$', False)],
    ".rs": [_Report(r"(?P<error>panicked) at .*:\n(?P<text>.*)", r"panicked at (?P<file>.+):(?P<line>\d+):\d+:$")],
    ".c .cpp .cc .cxx .c++": [
        _Report(
            r"^terminate called after throwing an instance of '(?P<error>.+)'(?:\n +what\(\): +(?P<text>.*))?", "(?!)"
        ),
        _Report(
            r": (?P<error>Assertion) (?P<text>[`'].*' failed)\.$",
            r"^[^:\n]*: (?P<file>[^:\n]+):(?P<line>\d+): .*: Assertion ",
        ),
    ],
}


class Crash(NamedTuple):
    message: str
    error: str  # its type alone
    place: str
    traceback: str


def read(stderr: bytes, sources: Tree) -> Crash | None:
    """The last uncaught error, with the solution's own line."""
    lines = stderr[-_READ_BYTES:].decode(errors="replace").splitlines()
    text = "\n".join(line[:1000] for line in lines)
    source_suffixes = {os.path.splitext(name)[1] for name in sources}
    for suffixes, reports in _REPORTS.items():
        if source_suffixes.isdisjoint(suffixes.split()):
            continue
        for report in reports:
            if headlines := list(re.finditer(report.headline, text, re.MULTILINE)):
                return _crash(report, headlines[-1], text, sources)
    return None


def _crash(report: _Report, headline: re.Match[str], text: str, sources: Tree) -> Crash:
    if report.innermost_first:
        line_start = text.rfind("\n", 0, headline.start()) + 1
        frames = _solution_frames(report.frame, text[line_start:], sources)[::-1]
    else:
        frames = _solution_frames(report.frame, text[text.rfind("Traceback (") :], sources)
    error = headline["error"]
    summary = clip(f"{error}: {headline['text']}" if headline["text"] else error, 200)
    place = feedback.place_of(frames)
    return Crash(feedback.with_place(summary, place), error, place, feedback.traceback(sources, frames, ending=summary))


def _solution_frames(pattern: str, text: str, sources: Tree) -> Frames:
    """Without those of the runtime and of the driver."""
    paths = {os.path.basename(path): path for path in sources if not path.startswith("judge_")}
    frames = []
    for frame in re.finditer(pattern, text, re.MULTILINE):
        if path := paths.get(os.path.basename(frame["file"])):
            frames.append((path, int(frame["line"]), frame.groupdict().get("function") or ""))
    return frames
