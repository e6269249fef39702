"""Reads a sanitizer's report, and keeps what points into the solution."""

import re

from judge.judging.trials import feedback
from judge.model.files import Tree
from judge.model.jobs import SanitizerReport

_OVERFLOW = "the stack overflows: recursion that is too deep, or a huge local array"
_FINDING = re.compile(
    r"runtime error: (?P<undefined>.*)|AddressSanitizer: (?P<address>[\w-]+)|Assertion [`'](?P<assertion>.*)' failed"
)
_FRAME = re.compile(r"#\d+ 0x\w+ in (.+) /.*?/judge-\w+/solution/([^:\n]+):(\d+)")
_PLAIN_WORDS = {
    "heap-buffer-overflow": "it reads or writes past the end of a vector, a string or an array made with new",
    "stack-buffer-overflow": "it reads or writes past the end of a local array",
    "global-buffer-overflow": "it reads or writes past the end of a global array",
    "heap-use-after-free": "it uses memory that was freed, or that a vector has moved",
    "stack-overflow": _OVERFLOW,
    "SEGV": "it follows a null or wild pointer",
    "ABRT": "it aborts, by an uncaught exception or a failed assertion",
    "__n < this->size()": "an index is past the end of a vector",
}


def read_report(stderr: bytes, sources: Tree) -> SanitizerReport:
    report = stderr.decode(errors="replace")
    finding = _FINDING.search(report.replace("AddressSanitizer:DEADLYSIGNAL", ""))
    if not finding:
        return SanitizerReport("", is_stack_overflow=False)
    cause = finding["undefined"] or finding["address"] or finding["assertion"]
    if cause in _PLAIN_WORDS:
        cause = _PLAIN_WORDS[cause]
    elif finding["assertion"]:
        cause = f"the assertion {cause} fails"
    first_stack = re.split(r"\n\s*\n", report[max(report.find("#0 "), 0) :], maxsplit=1)[0]
    frames = [
        (file, int(line), function.partition("(")[0])
        for function, file, line in _FRAME.findall(first_stack)
        if file in sources and not file.startswith("judge_")
    ]
    title = "Run again with sanitizers, it stops here (most recent call last):"
    trace = feedback.traceback(sources, frames[::-1], title=title, ending=cause)
    return SanitizerReport(trace or f"With sanitizers: {cause}", is_stack_overflow=cause == _OVERFLOW)
