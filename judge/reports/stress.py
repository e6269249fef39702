"""The result of `judge stress`."""

import math
import textwrap
from typing import Any

from msgspec import UNSET, structs

from judge.model.files import display_path
from judge.model.text import count_of, printable
from judge.reports.drawing import draw, panes
from judge.reports.results import explain
from judge.reports.terminal import heading, labelled, table, verdict
from judge.workflows.stress import Failure, Stress

_REPETITIVE = 20  # cases for each distinct input


def headline(done: Stress) -> str:
    tried = count_of(done.hunt.tried, "game" if done.problem.definition.move else "case")
    outcome = f"{done.failure.result.verdict} after" if done.failure else "no failure in"
    return printable(f"{done.solution} against {done.against}: {outcome} {tried}, {done.seconds:.1f} s")


def story(done: Stress) -> list[str]:
    """How far the result can be trusted."""
    failure, hunt = done.failure, done.hunt
    if not failure:
        notes = [
            f"{each.family.name} lost {count_of(each.lost, 'case') if each.tried else 'every case'}: {each.trouble}"
            for each in hunt.ranges
            if each.trouble and (each.lost or not each.tried)
        ]
        if not done.problem.definition.move and len(hunt.inputs) * _REPETITIVE <= hunt.tried:
            notes.append(f"Only {count_of(len(hunt.inputs), 'input')} differed. Does the generator use its seed?")
        return [printable(note) for note in notes]
    if failure.result.verdict == "CE" or not failure.file:
        return []
    found, shrunk = failure.found, failure.shrunk
    notes = [
        f"Found in the family {found.family.name}"
        + (f", with {found.family.parameter} {found.size:,}." if found.family.parameter else ".")
    ]
    if shrunk and shrunk.minimal:
        notes[0] += f" Shrunk in {count_of(shrunk.runs, 'run')}; no smaller grid of these symbols fails so."
    elif shrunk:
        notes[0] += f" Shrunk in {count_of(shrunk.runs, 'run')}" + (
            "." if shrunk.finished else ", until the budget ran out."
        )
    elif failure.result.verdict in ("TLE", "MLE", "OLE") and not done.problem.definition.move:
        notes[0] += " A failure at a limit is not shrunk."
    if failure.result.verdict == "JE":
        notes.append(f"This is no fault of {done.solution}. The reference here is {done.against}.")
    notes += [shrunk.trouble] if shrunk and shrunk.trouble else []
    if failure.unshrunk_file:
        notes.append(
            f"No validator vouches for the shrunk input. As generated, it is {display_path(failure.unshrunk_file)}."
        )
    return [printable(note) for note in notes]


def as_text(done: Stress, commands: dict[str, str]) -> str:
    """`commands` replay the saved case."""
    lines = [heading(headline(done)), *story(done)]
    if not (failure := done.failure):
        rows = [
            [printable(r.family.name), f"{r.tried:,}", f"{r.largest:,}" if r.largest else "-"] for r in done.hunt.ranges
        ]
        names = dict.fromkeys(filter(None, (each.family.parameter for each in done.hunt.ranges)))
        numbers = ["cases", f"largest {printable('/'.join(names) or 'size')}"]
        return "\n".join([lines[0], table(["family", *numbers], rows, right=numbers), *lines[1:]])
    result, evidence, picture = failure.result, failure.result.evidence, list[str]()
    drawing = failure.drawings[0] if failure.drawings and not result.played else None
    if drawing and evidence and result.details and (picture := draw(drawing, evidence)):
        drawn = dict.fromkeys(panes(drawing, evidence).keys() - {"input"}, "")
        result = structs.replace(result, details=structs.replace(result.details, **drawn))
    lines += ["", verdict(result.verdict), *explain(result), *[""] * bool(picture), *picture]
    if done.problem.definition.move and evidence:
        lines += labelled("options", printable(", ".join(f"{k} {v}" for k, v in evidence.arguments.items())))
        lines += [textwrap.indent(f"The position, after {printable(failure.position)}", "  ")] * bool(failure.position)
    return "\n".join([*lines, *[""] * bool(commands), *(line for item in commands.items() for line in labelled(*item))])


def as_data(done: Stress) -> dict[str, Any]:
    return {
        "problem": done.problem.name,
        "solution": done.solution,
        "against": done.against,
        "cases_tried": done.hunt.tried,
        "families": [{"name": r.family.name, "cases": r.tried, "largest": r.largest} for r in done.hunt.ranges],
        "notes": story(done),
        "failure": done.failure and _failure_data(done.failure),
    }


def _failure_data(failure: Failure) -> dict[str, Any]:
    result = failure.result
    evidence = result.evidence
    return {
        "verdict": result.verdict,
        "message": result.message,
        "arguments": plain(evidence and evidence.arguments),
        "expected": plain(evidence and evidence.expected),
        "actual": plain(evidence and evidence.actual),
        "family": failure.found.family.name,
        "size": failure.found.size,
        "shrunk": bool(failure.shrunk),
        "minimal": bool(failure.shrunk and failure.shrunk.minimal),
        "file": failure.file and str(failure.file),
    }


def plain(value: Any) -> Any:
    """JSON has no nan or infinity, so they become text."""
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(plain, value))
    return None if value is UNSET else str(value) if isinstance(value, float) and not math.isfinite(value) else value
