"""Runs a solution whose function or class the judge calls, and gathers the values that it sends back."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import structs

from judge.execution import messages
from judge.execution.process import Outcome
from judge.judging.trials.attempt import CaseRun, Fault
from judge.judging.trials.faults import compiler_fault, diagnose
from judge.judging.trials.replies import unreadable
from judge.model.fingerprints import as_json
from judge.model.text import clip

_TOO_NARROW = re.compile(rb'\["TooNarrow","([\w -]*)"\]')


class Called(NamedTuple):
    outcome: Outcome
    values: list[Any]
    fault: Fault | None  # of the process, which may have sent some values first
    printed: bytes  # by the solution's own code


def call_solution(run: CaseRun, max_values: int) -> Called:
    called = _through_driver(run, max_values) if run.runner.language else _in_python(run, max_values)
    outcome = called.outcome
    fault = called.fault or diagnose(outcome, run.runner, run.definition, run.limits)
    if not fault and (outcome.unread or not called.values):
        fault = unreadable(outcome.unread)
    return called._replace(fault=fault)


def in_its_language(run: CaseRun, fault: Fault | None) -> Fault | None:
    """For a fault in the type of an answer. Only Python returns None by reaching the end of a function."""
    if not (fault and run.runner.language):
        return fault
    return structs.replace(
        fault, message=re.sub(r"\b(returned|has|holds|with) None\b", r"\1 null", fault.message), hint=""
    )


def _in_python(run: CaseRun, max_values: int) -> Called:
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
        outcome = process.finish()
    return Called(outcome, values, None, outcome.stdout + outcome.stderr)


def _through_driver(run: CaseRun, max_values: int) -> Called:
    """A driver reads the arguments as one JSON array, and writes a message on each line."""
    with run.runner.start(run.limits, as_json(list(run.arguments.values()))) as process:
        outcome = process.finish()
    output = outcome.stdout_file.read_bytes() if outcome.stdout_file else outcome.stdout
    *whole_lines, _ = output.decode(errors="replace").encode().split(b"\n", max_values + 1)
    values: list[Any] = []
    others: list[messages.Message] = []
    fault = None
    for line in whole_lines:
        message = messages.parse(line)
        if isinstance(message, messages.Value) and len(values) < max_values:
            values.append(message.value)
        elif isinstance(message, messages.Unfit) and message.cause in run.runner.misfits:
            cause, comparison = run.runner.misfits[message.cause]
            fault = compiler_fault(cause, comparison)
        elif too_narrow := _TOO_NARROW.fullmatch(line):
            cause = f"the input has {clip(too_narrow[1].decode(), 80)}, which the type that it is given to cannot hold"
            fault = Fault("WA", cause, "Declare a wider type for it.")
        else:
            others.append(message if isinstance(message, messages.LongInteger) else messages.Garbled())
    return Called(replace(outcome, unread=others), values, fault, outcome.stderr)
