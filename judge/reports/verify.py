"""The result of `judge verify`."""

import json
from dataclasses import asdict
from typing import Any

import click

from judge.model.text import clip, count_of, printable
from judge.reports import results
from judge.reports.stress import plain
from judge.reports.terminal import heading, table
from judge.workflows.verify.survivors import Survivor
from judge.workflows.verify.workflow import Verification

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}
_LONGEST_CASE = 2000


def as_text(done: Verification) -> str:
    rows = []
    for check in done.checks:
        rows.append([check.name, click.style(check.status, fg=_COLOURS[check.status]), printable(check.summary)])
        rows += (["", "", f"- {printable(clip(note, 200))}"] for note in check.notes)
    blocks = [f"{heading(done.problem.name)}\n{table(['check', 'result', ''], rows)}"]
    if done.survivors:
        blocks.append("\n".join([heading("Mutants that pass every case"), *map(_survivor, done.survivors)]))
    failed, warned = (sum(check.status == status for check in done.checks) for status in ("failed", "warning"))
    ending = f"{count_of(failed, 'check')} failed" if failed else "The problem is sound"
    return "\n\n".join([*blocks, f"{ending}, with {count_of(warned, 'warning')}." if warned else f"{ending}."])


def _case(survivor: Survivor) -> dict[str, Any] | None:
    evidence = survivor.failure.evidence if survivor.failure else None
    return dict(plain(evidence.arguments | {"answer": evidence.expected})) if evidence else None


def _survivor(survivor: Survivor) -> str:
    mutant, case = survivor.mutant, json.dumps(_case(survivor))
    if not survivor.failure:
        outcome = f"no difference in {count_of(survivor.cases_tried, 'fresh case')}: it may be equivalent"
    elif _case(survivor) and len(case) <= _LONGEST_CASE:
        outcome = f"gets {survivor.failure.verdict} on a case worth adding:\n      - {case}"
    else:
        outcome = f"gets {survivor.failure.verdict} on a large case; --json has it"
    return printable(
        f"  {survivor.file}:{mutant.line}: {clip(mutant.before, 60)}  ->  {clip(mutant.after, 60)}\n    {outcome}"
    )


def as_data(done: Verification) -> dict[str, Any]:
    return {
        "problem": done.problem.name,
        "passed": not done.failed,
        "checks": list(map(asdict, done.checks)),
        "suggested_time_limits": done.suggested,
        "survivors": [
            {
                "file": each.file,
                "line": each.mutant.line,
                "before": each.mutant.before,
                "after": each.mutant.after,
                "cases_tried": each.cases_tried,
                "case": _case(each),
            }
            for each in done.survivors
        ],
        "results": results.as_data(done.results),
    }
