"""Reads a sanitizer's report, and keeps what points into the solution."""

import re

from judge.judging import feedback
from judge.model.files import Tree

OVERFLOW = "the stack overflows: recursion that is too deep, or a huge local array"
_FINDING = re.compile(r"runtime error: (.*)|AddressSanitizer: ([\w-]+)|Assertion [`'](.*)' failed")
_FRAME = re.compile(r"#\d+ 0x\w+ in (.+) /.*?/judge-\w+/solution/([^:\n]+):(\d+)")
_PLAIN = {
    "heap-buffer-overflow": "it reads or writes past the end of a vector, a string or an array made with new",
    "stack-buffer-overflow": "it reads or writes past the end of a local array",
    "global-buffer-overflow": "it reads or writes past the end of a global array",
    "heap-use-after-free": "it uses memory that was freed, or that a vector has moved",
    "stack-overflow": OVERFLOW,
    "SEGV": "it follows a null or wild pointer",
    "ABRT": "it aborts, by an uncaught exception or a failed assertion",
    "__n < this->size()": "an index is past the end of a vector",
}


def summarise(stderr: bytes, sources: Tree) -> str:
    """Like a traceback; or nothing, if the sanitizers found nothing."""
    report = stderr.decode(errors="replace")
    finding = _FINDING.search(report.replace("AddressSanitizer:DEADLYSIGNAL", ""))
    if not finding:
        return ""
    cause = finding[1] or finding[2] or finding[3]
    cause = _PLAIN.get(cause, f"the assertion {cause} fails" if finding[3] else cause)
    first_stack = re.split(r"\n\s*\n", report[max(report.find("#0 "), 0) :], maxsplit=1)[0]
    frames = [
        (file, int(line), function.partition("(")[0])
        for function, file, line in _FRAME.findall(first_stack)
        if file in sources and not file.startswith("judge_")
    ]
    title = "Run again with sanitizers, it stops here (most recent call last):"
    return feedback.traceback(sources, frames[::-1], title=title, ending=cause) or f"With sanitizers: {cause}"
