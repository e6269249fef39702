"""The result of `judge verify`."""

import json
from dataclasses import asdict
from typing import Any

import click

from judge.model.text import clip, count_of, printable
from judge.reports import run
from judge.reports.stress import json_evidence
from judge.reports.terminal import heading, table
from judge.specs.problem import Problem
from judge.workflows.verify.findings import Check
from judge.workflows.verify.survivors import Survivor
from judge.workflows.verify.workflow import Verification

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}
_MAX_CASE_CHARACTERS = 2000


def as_text(verification: Verification) -> str:
    rows = []
    for check in verification.checks:
        rows.append([check.name, click.style(check.status, fg=_COLOURS[check.status]), printable(check.summary)])
        rows += [["", "", f"- {printable(clip(note, 200))}"] for note in check.notes]
    blocks = [f"{heading(verification.problem.name)}\n{table(['check', 'result', ''], rows)}"]
    if verification.survivors:
        lines = [_describe_survivor(verification.problem, survivor) for survivor in verification.survivors]
        blocks.append("\n".join([heading("Mutants that pass every case"), *lines]))
    blocks.append(_summary(verification.checks))
    return "\n\n".join(blocks)


def _summary(checks: list[Check]) -> str:
    statuses = [check.status for check in checks]
    failures = statuses.count("failed")
    text = f"{count_of(failures, 'check')} failed" if failures else "The problem is sound"
    if warnings := statuses.count("warning"):
        text += f", with {count_of(warnings, 'warning')}"
    return f"{text}."


def _killing_case(problem: Problem, survivor: Survivor) -> dict[str, Any] | None:
    """As a spec would list it."""
    evidence = survivor.failure.evidence if survivor.failure else None
    if evidence is None:
        return None
    evidence = json_evidence(problem, evidence)
    return evidence.arguments | {"answer": evidence.expected}


def _describe_survivor(problem: Problem, survivor: Survivor) -> str:
    case = _killing_case(problem, survivor)
    if not survivor.failure:
        outcome = f"no difference in {count_of(survivor.cases_tried, 'fresh case')}: it may be equivalent"
    elif case and len(json.dumps(case)) <= _MAX_CASE_CHARACTERS:
        outcome = f"gets {survivor.failure.verdict} on a case worth adding:\n      - {json.dumps(case)}"
    else:
        outcome = f"gets {survivor.failure.verdict} on a large case; --json has it"
    mutant = survivor.mutant
    change = f"{clip(mutant.before, 60)}  ->  {clip(mutant.after, 60)}"
    return printable(f"  {survivor.file}:{mutant.line}: {change}\n    {outcome}")


def as_data(verification: Verification) -> dict[str, Any]:
    return {
        "problem": verification.problem.name,
        "passed": not verification.failed,
        "checks": [asdict(check) for check in verification.checks],
        "suggested_time_limits": verification.suggested,
        "survivors": [_survivor_data(verification.problem, survivor) for survivor in verification.survivors],
        "results": run.as_data(verification.results),
    }


def _survivor_data(problem: Problem, survivor: Survivor) -> dict[str, Any]:
    return {
        "file": survivor.file,
        "line": survivor.mutant.line,
        "before": survivor.mutant.before,
        "after": survivor.mutant.after,
        "cases_tried": survivor.cases_tried,
        "case": _killing_case(problem, survivor),
    }
