"""Why one case failed, in the lines that every report shows."""

import textwrap

from judge.model.results import CaseResult, Details
from judge.reports.terminal import labelled


def explain(case: CaseResult, with_input: bool = True) -> list[str]:
    details = case.details or Details()
    lines = [f"  {case.message}"]
    if with_input and case.verdict != "CE":
        for label, text in details.labelled_input().items():
            lines += labelled(label, text)
        lines += labelled("expected", details.expected)
        lines += labelled("actual", details.actual)
    if details.traceback:
        lines.append(textwrap.indent(details.traceback, "  "))
    lines += labelled("printed", details.printed)
    lines += labelled("hint", details.hint)
    return lines
