"""The results of `judge check`."""

from typing import Any

from judge.model.text import clip, count_of, printable
from judge.reports.terminal import heading, labelled, table, verdict
from judge.workflows.check import LineResult

_MAX_ROWS = 30
_EXPECTED_WIDTH = 20
_ACTUAL_WIDTH = 30
_COMMAND_WIDTH = 50
_DETAIL_WIDTH = 300


def as_text(results: list[LineResult]) -> str:
    failures = [result for result in results if result.verdict != "AC"]
    all_tests = count_of(len(results), "test")
    if not failures:
        return f"All {all_tests} match."
    matching = len(results) - len(failures)
    summary = f"{matching:,} of {all_tests} match."
    return "\n".join([*_failure_table(failures), "", *_shortest_failure(failures), "", summary])


def _failure_table(failures: list[LineResult]) -> list[str]:
    rows = [
        [
            failure.test.line,
            verdict(failure.verdict),
            _one_line(failure.test.expected, _EXPECTED_WIDTH),
            _one_line(failure.actual, _ACTUAL_WIDTH),
            _one_line(failure.test.command, _COMMAND_WIDTH),
        ]
        for failure in failures[:_MAX_ROWS]
    ]
    lines = [table(["line", "verdict", "expected", "actual", "test"], rows, right=["line"])]
    if len(failures) > _MAX_ROWS:
        lines.append(f"... and {len(failures) - _MAX_ROWS:,} more; --json lists them all.")
    return lines


def _shortest_failure(failures: list[LineResult]) -> list[str]:
    shortest = min(failures, key=lambda failure: len(failure.test.command))
    title = heading(f"Line {shortest.test.line}")
    return [
        f"{title} is the shortest that differs: {shortest.message}",
        *labelled("test", _one_line(shortest.test.command, _DETAIL_WIDTH)),
        *labelled("stderr", shortest.stderr),
    ]


def _one_line(text: str, width: int) -> str:
    start = printable(text[: width + 1]).replace("\n", "\\n")
    return clip(start, width) or "(nothing)"


def as_data(results: list[LineResult]) -> list[dict[str, Any]]:
    return [
        {
            "line": result.test.line,
            "verdict": result.verdict,
            "expected": result.test.expected,
            "actual": result.actual,
            "message": result.message,
            "wall_ms": result.wall_ms,
        }
        for result in results
    ]
