"""Why a process failed: its verdict, and the words for it."""

import re
import signal
from typing import NamedTuple

from msgspec import structs

from judge.execution import messages
from judge.execution.inside import recursion
from judge.execution.inside.portable import MAX_THREADS
from judge.execution.process import Outcome
from judge.execution.runners import Runner
from judge.judging.trials import crashes, feedback
from judge.judging.trials.attempt import Fault
from judge.judging.trials.misfits import misfit
from judge.model.definition import Definition
from judge.model.files import MB
from judge.model.limits import MAX_SCRATCH_FILES, Limits
from judge.model.text import clip, excerpt

BAD_MEMORY_ACCESS = "it touched memory that is not its own"

# A printing loop in Python may run out of time before it reaches the output limit.
_FLOOD_BYTES = 256 * 1024
_OVERFLOW = re.compile(rb"StackOverflowError|Maximum call stack|overflowed its stack|RecursionError")
_COMPILER_PLACE = re.compile(r"^\S+:\d+(:\d+)?: ")


class _Signal(NamedTuple):
    meaning: str
    usual_reasons: str = ""


_SIGNALS: dict[int, _Signal] = {
    signal.SIGSEGV: _Signal(BAD_MEMORY_ACCESS, "a bad index or pointer, or too deep a recursion"),
    signal.SIGBUS: _Signal("it used a bad memory address"),
    signal.SIGFPE: _Signal("it divided an integer by zero, or a division overflowed"),
    signal.SIGABRT: _Signal("it aborted", "a failed assertion, an uncaught exception, or a damaged heap"),
    signal.SIGILL: _Signal("it ran an illegal instruction", "often a function that ends without a return"),
    signal.SIGTRAP: _Signal("it hit a trap", "often a function that ends without a return"),
}


def compile_error(runner: Runner) -> Fault | None:
    survey = runner.survey
    if not survey.error:
        return None
    cause, file, line = survey.error
    if not file:
        return compiler_fault(cause, survey.log)
    frames = [(file, line, "")]
    place = feedback.place_of(frames)
    trace = feedback.traceback(runner.sources, frames)
    return Fault("CE", feedback.with_place(cause, place), traceback=trace, error=cause, error_place=place)


def compiler_fault(cause: str, log: str) -> Fault:
    hint = "A file of your own that it includes must be part of the solution." if "No such file" in cause else ""
    shown_log = "" if log.strip() == cause else excerpt(log, 25, 200)
    return Fault("CE", cause, hint, shown_log, error=_COMPILER_PLACE.sub("", cause))


def diagnose(outcome: Outcome, runner: Runner, problem: Definition, limits: Limits) -> Fault | None:
    """What went wrong with the process, if anything. Limits come first, since they cause crashes."""
    last = outcome.unread[-1] if outcome.unread else None
    # Endless recursion is a crash, however long the machine takes to reach the bottom and return.
    bottomed_out = isinstance(last, messages.Raised) and last.kind == "RecursionError"
    if outcome.breach and not (outcome.breach in ("time", "move") and bottomed_out):
        fault = _breach(outcome, limits)
        if not (isinstance(last, messages.Position) and last.frames):
            return fault
        trace = feedback.traceback(runner.sources, last.frames, last.deep, "It was stopped here:")
        return structs.replace(fault, traceback=trace, hint=fault.hint or feedback.depth_hint(last))
    for message in outcome.unread:
        if isinstance(message, messages.Raised):
            return _raised(message, runner, problem, limits)
        if isinstance(message, messages.Unfit):
            return misfit(message.cause, runner.survey, problem.interface)
    return _bad_ending(outcome, runner, limits) if outcome.status else None


def has_overflowed(outcome: Outcome) -> bool:
    """Whether a larger stack might save it. A bad pointer looks the same as an overflow."""
    for message in outcome.unread:
        if isinstance(message, messages.Raised) and message.kind == "RecursionError":
            return message.recursion_limit == recursion.USUAL_LIMIT and not message.repeated
    return outcome.status == -signal.SIGSEGV or bool(_OVERFLOW.search(outcome.stderr))


def _bad_ending(outcome: Outcome, runner: Runner, limits: Limits) -> Fault:
    out_of_memory = runner.language.out_of_memory if runner.language else ""
    if out_of_memory and re.search(out_of_memory.encode(), outcome.stderr):
        return Fault("MLE", f"it asked for more than {limits.memory / MB:g} MB of memory")
    if outcome.status == -signal.SIGXFSZ:
        return Fault("OLE", f"it wrote a file of more than {limits.output / MB:g} MB", cause="scratch")
    if crash := crashes.read(outcome.stderr, runner.sources):
        return Fault("RTE", crash.message, traceback=crash.traceback, error=crash.error, error_place=crash.place)
    if outcome.status > 0:
        return Fault("RTE", f"it exited with status {outcome.status}")
    return _killed(-outcome.status, is_python=not runner.language)


def _killed(number: int, is_python: bool) -> Fault:
    name = next((known.name for known in signal.Signals if known == number), f"signal {number}")
    meaning, usual_reasons = _SIGNALS.get(number, _Signal("it was killed"))
    message = f"{meaning}: {usual_reasons}" if usual_reasons else meaning
    hint = ""
    if number == signal.SIGSEGV and is_python:
        hint = "In Python, that is nearly always recursion that is too deep."
    return Fault("RTE", f"{message} ({name})", hint, error=meaning)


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


def _raised(raised: messages.Raised, runner: Runner, problem: Definition, limits: Limits) -> Fault:
    headline = f"{raised.kind}: {raised.text}" if raised.text else raised.kind
    trace = feedback.traceback(runner.sources, raised.frames, raised.deep, ending=headline)
    place = feedback.place_of(raised.frames)
    if raised.kind.endswith("MemoryError"):
        message = f"it asked for more than {limits.memory / MB:g} MB of memory"
        return Fault("MLE", feedback.with_place(message, place), traceback=trace)
    if raised.text.startswith("[Errno 27]"):  # a file is too large
        message = f"it wrote a file of more than {limits.output / MB:g} MB"
        return Fault("OLE", feedback.with_place(message, place), traceback=trace, cause="scratch")
    if raised.kind == "SystemExit":
        headline = f"it called exit({raised.text})"
    first_line = clip(headline.partition("\n")[0], 200)
    return Fault(
        "CE" if raised.loading else "RTE",
        feedback.with_place(first_line, place),
        hint=feedback.hint_for(raised, runner.survey.plugin, problem.imports),
        traceback=trace,
        error=first_line if raised.loading or raised.kind == "SystemExit" else raised.kind,
        error_place=place,
    )
