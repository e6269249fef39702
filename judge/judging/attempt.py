"""One solution on one input: the dialogue, and the verdict if it gives no answer to check."""

import re
import signal
from dataclasses import dataclass, field
from typing import Any

import msgspec

from judge.execution import messages
from judge.execution.process import MAX_THREADS, Outcome
from judge.execution.supervisor import Supervisor
from judge.judging import feedback
from judge.model.errors import InputError, closest
from judge.model.files import MB
from judge.model.jobs import Limits, Verdict
from judge.model.signature import Arguments, python_type
from judge.model.text import clip
from judge.specs import textform
from judge.specs.hooks import Hooks

# A printing loop in Python may run out of time before it reaches the output limit.
_FLOOD_BYTES = 256 * 1024


@dataclass
class Fault:
    verdict: Verdict
    message: str
    hint: str = ""
    traceback: str = ""


@dataclass
class Attempt:
    """Either an `answer` of the signature's type, or a `fault`."""

    answer: Any = None
    fault: Fault | None = None
    outcome: Outcome | None = None
    output: str = ""  # what it gave, where that is not a usable answer
    printed: bytes = field(default=b"", repr=False)
    note: str = ""  # worth saying if it fails in any way


def attempt(supervisor: Supervisor, hooks: Hooks, arguments: Arguments, limits: Limits) -> Attempt:
    survey = supervisor.survey
    if fault := compile_error(supervisor, hooks):
        return Attempt(fault=fault)
    stdin = None if survey.plugin else hooks.write_input(arguments).encode()
    with supervisor.start(limits, stdin) as process:
        if survey.plugin:
            process.send(arguments)
        outcome = process.finish()
    result = Attempt(outcome=outcome, printed=outcome.stdout + outcome.stderr if survey.plugin else outcome.stderr)
    result.fault = diagnose(outcome, supervisor, hooks, limits)
    if not survey.plugin:
        _read_output(result, outcome, supervisor, hooks)
    elif result.fault is None:
        read_reply(result, outcome.unread, hooks.signature.returns)
    return result


def compile_error(supervisor: Supervisor, hooks: Hooks) -> Fault | None:
    if supervisor.survey.error:
        cause, file, line = supervisor.survey.error
        frames = [(file, line, "")] if file else []
        message = f"{cause} ({file}, line {line})" if file else cause
        return Fault("CE", message, traceback=feedback.traceback(supervisor.files, frames))
    if hooks.definition.move and not supervisor.survey.plugin:
        return _unfit(
            f"there is no {' or '.join([hooks.signature.function, *hooks.signature.aliases])}", supervisor, hooks
        )
    return None


def diagnose(outcome: Outcome, supervisor: Supervisor, hooks: Hooks, limits: Limits) -> Fault | None:
    """What went wrong with the process, if anything. Limits come first, since they cause crashes."""
    last = outcome.unread[-1] if outcome.unread else None
    # Endless recursion is a crash, however long the machine takes to reach the bottom and return.
    bottomed_out = isinstance(last, messages.Raised) and last.kind == "RecursionError"
    if outcome.breach and not (outcome.breach in ("time", "move") and bottomed_out):
        fault = _breach(outcome, limits)
        if isinstance(last, messages.Position) and last.frames:
            fault.traceback = feedback.traceback(supervisor.files, last.frames, last.deep, "It was stopped here:")
            fault.hint = fault.hint or "It was hundreds of calls deep. Does the recursion end?" * last.deep
        return fault
    for message in outcome.unread:
        if isinstance(message, messages.Raised):
            return _raised(message, supervisor, hooks, limits)
        if isinstance(message, messages.Unfit):
            return _unfit(message.cause, supervisor, hooks)
    if outcome.status < 0:
        return Fault(
            "RTE",
            f"it was killed by {_signal_name(-outcome.status)}",
            feedback.SIGNAL_HINTS.get(-outcome.status, ""),
        )
    if outcome.status:
        return Fault("RTE", f"it exited with status {outcome.status}")
    return None


def _breach(outcome: Outcome, limits: Limits) -> Fault:
    printed = len(outcome.stdout) + len(outcome.stderr)
    flood_hint = "Look for a print in a loop that never ends, and remove debugging prints."
    if outcome.breach == "memory":
        return Fault("MLE", f"it used more than {limits.memory / MB:g} MB of memory")
    if outcome.breach == "output":
        return Fault("OLE", f"it wrote more than {limits.output / MB:g} MB", flood_hint)
    if outcome.breach == "threads":
        return Fault("RTE", f"it ran more than {MAX_THREADS} threads at once")
    if outcome.breach == "idle":
        hint = "It sleeps, or waits for a lock or for input that never comes."
        return Fault("TLE", f"it was asleep or blocked for more than {outcome.idle_limit:g} s", hint)
    if printed > _FLOOD_BYTES and outcome.still_printing:
        return Fault("OLE", f"it was still printing when its time ran out, after {printed / MB:.1f} MB", flood_hint)
    if outcome.breach == "move":
        return Fault("TLE", f"it used more than {limits.move:g} s of CPU time on one move")
    return Fault("TLE", f"it used more than {limits.time:g} s of CPU time")


def _raised(error: messages.Raised, supervisor: Supervisor, hooks: Hooks, limits: Limits) -> Fault:
    headline = f"{error.kind}: {error.text}" if error.text else error.kind
    trace = feedback.traceback(supervisor.files, error.frames, error.deep, ending=headline)
    where = f" ({error.frames[-1][0]}, line {error.frames[-1][1]})" if error.frames else ""
    if error.kind.endswith("MemoryError"):
        return Fault("MLE", f"it asked for more than {limits.memory / MB:g} MB of memory{where}", traceback=trace)
    if error.text.startswith("[Errno 27]"):
        return Fault("OLE", f"it wrote a file of more than {limits.output / MB:g} MB{where}", traceback=trace)
    if error.kind == "SystemExit":
        headline = f"it called exit({error.text})"
    hint = feedback.hint_for(error, supervisor.survey.plugin, hooks.definition.imports)
    return Fault("CE" if error.loading else "RTE", clip(headline.partition("\n")[0], 200) + where, hint, trace)


def _unfit(cause: str, supervisor: Supervisor, hooks: Hooks) -> Fault:
    survey, function = supervisor.survey, hooks.signature.function
    hint = _near_miss(supervisor, hooks)
    if not hint and function in survey.defined and not survey.plugin:
        hint = f"{function} must be at the top level of the file, not inside a class or a function."
    elif not hint and survey.plugin and survey.reads_input:
        hint = "To have the file run as a program on stdin instead, give that function or class another name."
    method = f", whose result has {hooks.definition.move.as_method()}" if hooks.definition.move else ""
    return Fault("CE", f"{cause}. Wanted: {hooks.signature}{method}", hint)


def _near_miss(supervisor: Supervisor, hooks: Hooks) -> str:
    signature, defined = hooks.signature, supervisor.survey.defined
    known = [signature.function, *(part for alias in signature.aliases for part in alias.split("."))]
    known += [hooks.definition.move.function] if hooks.definition.move else []
    for wanted in known:
        if wanted not in defined and (match := closest(wanted, [n for n in defined if n not in known], cutoff=0.7)):
            return f"Is {match} meant to be {wanted}?"
    return ""


def read_reply(result: Attempt, replies: list[messages.Message], returns: str) -> None:
    match replies:
        case [messages.Value(value=value)]:
            try:
                result.answer = msgspec.convert(value, python_type(returns))
            except msgspec.ValidationError as error:
                result.output = clip(repr(value), 2000)
                result.fault = _wrong_type(value, returns, str(error), bool(result.printed))
        case [messages.Foreign(kind=kind)]:
            result.fault = Fault("WA", f"it returned a {clip(kind, 40)}, where {returns} was wanted")
        case []:
            result.fault = Fault("RTE", "it exited without returning an answer")
        case _:
            result.fault = Fault("RTE", "what came back from it was not one readable answer")


def _wrong_type(value: Any, returns: str, complaint: str, printed: bool) -> Fault:
    if value is None:
        hint = "Return the answer instead of printing it." if printed else "Does every path end in a return?"
        return Fault("WA", f"it returned None, where {returns} was wanted", hint)
    if inner := re.fullmatch(r"Expected `(.*)`, got `(.*)` - at `\$(.*)`", complaint):
        wanted, given = (word.replace("array", "list").replace("null", "None") for word in inner.group(1, 2))
        return Fault("WA", f"its answer has a {given} at {inner[3]}, where {wanted} was wanted")
    return Fault("WA", f"it returned the {type(value).__name__} {clip(repr(value), 40)}, where {returns} was wanted")


def _read_output(result: Attempt, outcome: Outcome, supervisor: Supervisor, hooks: Hooks) -> None:
    if result.fault:
        result.printed = outcome.stdout + outcome.stderr
    else:
        # Bytes that are not UTF-8 survive as escapes, and so can never match.
        text = outcome.stdout.decode("utf-8-sig", "surrogateescape")
        try:
            result.answer = textform.read_answer(python_type(hooks.signature.returns), text)
        except InputError as error:
            cause = re.sub(r"\\udc(..)", r"\\x\1", error.cause) if text.strip() else "it printed nothing"
            result.output, result.fault = text, Fault("WA", cause)
    if not hooks.signature.function:
        return
    survey, near_miss = supervisor.survey, _near_miss(supervisor, hooks)
    how = "reads stdin" if survey.reads_input else "never reads its input"
    result.note = f"{survey.entry} ran as a program that {how}, since it has no: {hooks.signature}. {near_miss}".strip()
    # A file without the function counts as a program, but one that reads nothing was not meant as one.
    ended_well = result.fault is None or result.fault.verdict == "WA"
    if ended_well and not survey.reads_input and (near_miss or not outcome.stdout.strip()):
        result.note = ""
        result.fault = _unfit(f"there is no function called {hooks.signature.function}", supervisor, hooks)


def _signal_name(number: int) -> str:
    try:
        return f"{signal.Signals(number).name} ({(signal.strsignal(number) or '').lower()})"
    except ValueError:
        return f"signal {number}"
