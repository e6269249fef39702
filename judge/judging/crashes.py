"""Reads what a runtime prints as a program crashes, and keeps what points into the solution."""

import os
import re
from typing import NamedTuple

from judge.execution.messages import Frames
from judge.judging import feedback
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
    traceback: str


def read(stderr: bytes, sources: Tree) -> Crash | None:
    """The last uncaught error, with the solution's own line."""
    said = "\n".join(line[:1000] for line in stderr[-_READ_BYTES:].decode(errors="replace").splitlines())
    endings = {os.path.splitext(name)[1] for name in sources}
    for suffixes, reports in _REPORTS.items():
        for report in reports if endings.intersection(suffixes.split()) else ():
            if headlines := list(re.finditer(report.headline, said, re.MULTILINE)):
                return _crash(report, headlines[-1], said, sources)
    return None


def _crash(report: _Report, headline: re.Match[str], said: str, sources: Tree) -> Crash:
    if report.innermost_first:
        line_start = said.rfind("\n", 0, headline.start()) + 1
        frames = _own_frames(report.frame, said[line_start:], sources)[::-1]
    else:
        frames = _own_frames(report.frame, said[said.rfind("Traceback (") :], sources)
    error = clip(f"{headline['error']}: {headline['text']}" if headline["text"] else headline["error"], 200)
    where = f" ({frames[-1][0]}, line {frames[-1][1]})" if frames else ""
    return Crash(error + where, feedback.traceback(sources, frames, ending=error))


def _own_frames(pattern: str, said: str, sources: Tree) -> Frames:
    own = {os.path.basename(name): name for name in sources if not name.startswith("judge_")}
    return [
        (own[file], int(frame["line"]), frame.groupdict().get("function") or "")
        for frame in re.finditer(pattern, said, re.MULTILINE)
        if (file := os.path.basename(frame["file"])) in own
    ]
