"""Why a process failed: its verdict, and the words for it."""

import re
import signal
from dataclasses import dataclass

from judge.execution import messages
from judge.execution.inside import recursion
from judge.execution.inside.portable import MAX_THREADS
from judge.execution.process import Outcome
from judge.execution.runners import Runner
from judge.judging import crashes, feedback
from judge.model.definition import Definition
from judge.model.errors import closest_name
from judge.model.files import MB
from judge.model.limits import MAX_SCRATCH_FILES, Limits
from judge.model.results import Cause, Verdict
from judge.model.text import clip, excerpt

# A printing loop in Python may run out of time before it reaches the output limit.
_FLOOD_BYTES = 256 * 1024
_OVERFLOW = re.compile(rb"StackOverflowError|Maximum call stack|overflowed its stack|RecursionError")
_SIGNALS: dict[int, str] = {
    signal.SIGSEGV: "it touched memory that is not its own: a bad index or pointer, or too deep a recursion",
    signal.SIGBUS: "it used a bad memory address",
    signal.SIGFPE: "it divided an integer by zero, or a division overflowed",
    signal.SIGABRT: "it aborted: a failed assertion, an uncaught exception, or a damaged heap",
    signal.SIGILL: "it ran an illegal instruction: often a function that ends without a return",
    signal.SIGTRAP: "it hit a trap: often a function that ends without a return",
}


@dataclass
class Fault:
    verdict: Verdict
    message: str
    hint: str = ""
    traceback: str = ""
    cause: Cause = ""


def compile_error(runner: Runner, problem: Definition) -> Fault | None:
    survey = runner.survey
    if survey.error:
        cause, file, line = survey.error
        trace = feedback.traceback(runner.sources, [(file, line, "")]) if file else excerpt(survey.log, 25, 200)
        hint = "If it has files of its own beside it, name their folder as the solution." * ("No such file" in cause)
        return Fault("CE", f"{cause} ({file}, line {line})" if file else cause, hint, trace)
    if problem.move and not (runner.language or survey.plugin or survey.reads_input):
        return unfit(
            f"there is no {' or '.join([problem.signature.function, *problem.signature.aliases])}", runner, problem
        )
    return None


def diagnose(outcome: Outcome, runner: Runner, problem: Definition, limits: Limits) -> Fault | None:
    """What went wrong with the process, if anything. Limits come first, since they cause crashes."""
    last = outcome.unread[-1] if outcome.unread else None
    # Endless recursion is a crash, however long the machine takes to reach the bottom and return.
    bottomed_out = isinstance(last, messages.Raised) and last.kind == "RecursionError"
    if outcome.breach and not (outcome.breach in ("time", "move") and bottomed_out):
        fault = _breach(outcome, limits)
        if isinstance(last, messages.Position) and last.frames:
            fault.traceback = feedback.traceback(runner.sources, last.frames, last.deep, "It was stopped here:")
            fault.hint = fault.hint or feedback.depth_hint(last)
        return fault
    for message in outcome.unread:
        if isinstance(message, messages.Raised):
            return _raised(message, runner, problem, limits)
        if isinstance(message, messages.Unfit):
            return unfit(message.cause, runner, problem)
    return _ended(outcome, runner, limits) if outcome.status else None


def has_overflowed(outcome: Outcome) -> bool:
    """Whether a larger stack might save it. A bad pointer looks the same as an overflow."""
    for message in outcome.unread:
        if isinstance(message, messages.Raised) and message.kind == "RecursionError":
            return message.recursion_limit == recursion.USUAL_LIMIT and not message.repeated
    return outcome.status == -signal.SIGSEGV or bool(_OVERFLOW.search(outcome.stderr))


def _ended(outcome: Outcome, runner: Runner, limits: Limits) -> Fault:
    pattern, number = runner.language and runner.language.out_of_memory, -outcome.status
    if pattern and re.search(pattern.encode(), outcome.stderr):
        return Fault("MLE", f"it asked for more than {limits.memory / MB:g} MB of memory")
    if number == signal.SIGXFSZ:
        return Fault("OLE", f"it wrote a file of more than {limits.output / MB:g} MB", cause="scratch")
    if crash := crashes.read(outcome.stderr, runner.sources):
        return Fault("RTE", crash.message, traceback=crash.traceback)
    if number < 0:
        return Fault("RTE", f"it exited with status {outcome.status}")
    name = next((known.name for known in signal.Signals if known == number), f"signal {number}")
    is_python_overflow = number == signal.SIGSEGV and not runner.language
    hint = "In Python, that is nearly always recursion that is too deep." if is_python_overflow else ""
    return Fault("RTE", f"{_SIGNALS.get(number, 'it was killed')} ({name})", hint)


def _breach(outcome: Outcome, limits: Limits) -> Fault:
    flood_hint = "Look for a print in a loop that never ends, and remove debugging prints."
    if outcome.breach == "memory":
        return Fault("MLE", f"it used more than {limits.memory / MB:g} MB of memory")
    if outcome.breach == "output":
        return Fault("OLE", f"it wrote more than {limits.output / MB:g} MB", flood_hint)
    if outcome.breach == "scratch":
        held = f"{limits.scratch / MB:g} MB, or {MAX_SCRATCH_FILES:,} files and folders"
        return Fault("OLE", f"its working folder held more than {held}", cause="scratch")
    if outcome.breach == "threads":
        return Fault("RTE", f"it ran more than {MAX_THREADS} threads at once")
    if outcome.breach == "idle":
        hint = "It sleeps, or waits for a lock or for input that never comes. In a dialogue, flush after each line."
        return Fault("TLE", f"it was asleep or blocked for more than {outcome.idle_limit:g} s", hint, cause="waiting")
    if outcome.printed > _FLOOD_BYTES and outcome.still_printing:
        amount = f"{outcome.printed / MB:.1f} MB"
        return Fault("OLE", f"it was still printing when its time ran out, after {amount}", flood_hint)
    if outcome.breach == "move":
        return Fault("TLE", f"it used more than {limits.move:g} s of CPU time on one move")
    return Fault("TLE", f"it used more than {limits.time:g} s of CPU time")


def _raised(error: messages.Raised, runner: Runner, problem: Definition, limits: Limits) -> Fault:
    headline = f"{error.kind}: {error.text}" if error.text else error.kind
    trace = feedback.traceback(runner.sources, error.frames, error.deep, ending=headline)
    where = f" ({error.frames[-1][0]}, line {error.frames[-1][1]})" if error.frames else ""
    if error.kind.endswith("MemoryError"):
        return Fault("MLE", f"it asked for more than {limits.memory / MB:g} MB of memory{where}", traceback=trace)
    if error.text.startswith("[Errno 27]"):
        return Fault("OLE", f"it wrote a file of more than {limits.output / MB:g} MB{where}", "", trace, "scratch")
    if error.kind == "SystemExit":
        headline = f"it called exit({error.text})"
    hint = feedback.hint_for(error, runner.survey.plugin, problem.imports)
    return Fault("CE" if error.loading else "RTE", clip(headline.partition("\n")[0], 200) + where, hint, trace)


def unfit(cause: str, runner: Runner, problem: Definition) -> Fault:
    survey, function = runner.survey, problem.signature.function
    hint = near_miss(runner, problem)
    if not hint and function in survey.defined and not survey.plugin:
        hint = f"{function} must be at the top level of the file, not inside a class or a function."
    elif not hint and survey.plugin and survey.reads_input:
        hint = "To have the file run as a program on stdin instead, give that function or class another name."
    method = f", whose result has {problem.move.as_method()}" if problem.move else ""
    return Fault("CE", f"{cause}. Wanted: {problem.signature}{method}", hint)


def near_miss(runner: Runner, problem: Definition) -> str:
    signature, defined = problem.signature, runner.survey.defined
    known = [signature.function, *(part for alias in signature.aliases for part in alias.split("."))]
    known += [problem.move.function] if problem.move else []
    for wanted in known:
        if wanted not in defined and (
            match := closest_name(wanted, [n for n in defined if n not in known], cutoff=0.7)
        ):
            return f"Is {match} meant to be {wanted}?"
    return ""
