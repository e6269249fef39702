"""Runs a solution whose function or class the judge calls, and gathers the values that it sends back."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from judge.execution import messages
from judge.execution.process import Outcome
from judge.judging.trials.attempt import CaseRun, Fault
from judge.judging.trials.faults import diagnose
from judge.judging.trials.replies import unreadable


class Called(NamedTuple):
    outcome: Outcome
    values: list[Any]
    fault: Fault | None  # of the process, which may have sent some values first
    printed: bytes  # by the solution's own code


def call_solution(run: CaseRun, max_values: int) -> Called:
    if run.runner.language:
        outcome, values = _through_driver(run, max_values)
        printed = outcome.stderr
    else:
        outcome, values = _in_python(run, max_values)
        printed = outcome.stdout + outcome.stderr
    fault = diagnose(outcome, run.runner, run.definition, run.limits)
    if not fault and (outcome.unread or not values):
        fault = unreadable(outcome.unread)
    return Called(outcome, values, fault, printed)


def _in_python(run: CaseRun, max_values: int) -> tuple[Outcome, list[Any]]:
    values: list[Any] = []
    with run.runner.start(run.limits, None, run.case.args) as process:
        process.send(run.arguments)
        while len(values) < max_values and (message := process.receive()):
            if not isinstance(message, messages.Value):
                process.inbox.appendleft(message)
                break
            values.append(message.value)
            if process.bytes_received > run.limits.output:
                process.stop("output")
                break
        return process.finish(), values


def _through_driver(run: CaseRun, max_values: int) -> tuple[Outcome, list[Any]]:
    """A driver reads the arguments as one JSON array, and writes a message on each line."""
    request = json.dumps(list(run.arguments.values()), ensure_ascii=False, separators=(",", ":"))
    with run.runner.start(run.limits, request.encode(errors="replace")) as process:
        outcome = process.finish()
    output = outcome.stdout_file.read_bytes() if outcome.stdout_file else outcome.stdout
    *whole_lines, _ = output.split(b"\n", max_values + 1)
    values: list[Any] = []
    others = []
    for message in map(messages.parse, whole_lines):
        if isinstance(message, messages.Value) and len(values) < max_values:
            values.append(message.value)
        else:
            others.append(message)
    return replace(outcome, unread=others), values
