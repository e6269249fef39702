"""The results of `judge check`."""

from typing import Any

from judge.model.text import clip, count_of, printable
from judge.reports.terminal import heading, labelled, table, verdict
from judge.workflows.check import LineResult

_ROWS_SHOWN = 30


def as_text(results: list[LineResult]) -> str:
    failed = [result for result in results if result.verdict != "AC"]
    if not failed:
        return f"All {count_of(len(results), 'test')} match."
    rows = [
        [
            r.test.line,
            verdict(r.verdict),
            _cell(r.test.expected, 20),
            _cell(r.actual, 30),
            _cell(r.test.command, 50),
        ]
        for r in failed[:_ROWS_SHOWN]
    ]
    lines = [table(["line", "verdict", "expected", "actual", "test"], rows, right=["line"])]
    if len(failed) > _ROWS_SHOWN:
        lines.append(f"... and {len(failed) - _ROWS_SHOWN:,} more; --json lists them all.")
    shortest = min(failed, key=lambda result: len(result.test.command))
    lines += ["", f"{heading(f'Line {shortest.test.line}')} is the shortest that differs: {shortest.message}"]
    lines += labelled("test", _cell(shortest.test.command, 300)) + labelled("stderr", shortest.stderr)
    return "\n".join([*lines, "", f"{len(results) - len(failed):,} of {count_of(len(results), 'test')} match."])


def _cell(text: str, width: int) -> str:
    return clip(printable(text[: width + 1]).replace("\n", "\\n"), width) or "(nothing)"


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
