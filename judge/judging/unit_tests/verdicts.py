"""From a tester's report, and the end of the solution's process, to a fault with its feedback."""

import re
from pathlib import Path

import msgspec
from msgspec import structs

from judge.execution.messages import Frames
from judge.execution.process import Outcome
from judge.judging.trials import causes, feedback
from judge.judging.trials.attempt import CaseRun, Fault
from judge.judging.trials.faults import diagnose
from judge.judging.unit_tests.protocol import Report
from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.text import clip, excerpt

_MAX_MESSAGE_CHARACTERS = 200
_TITLE = "The test was here:"
_ENDLESS_HINT = "Look for a generator, or a loop over its objects, that never comes to an end."


def fault_of(report: Report, outcome: Outcome, run: CaseRun) -> Fault | None:
    """Raises JudgeError if the test is at fault. A limit that the solution has passed comes before all else."""
    if report.ending == "broken" and not outcome.breach:
        raise JudgeError(broken_test_message(report, run.arguments.get("file", "")))
    if report.ending == "passed" and not outcome.breach:
        return None
    fault = _of_process(outcome, run) or _of_report(report)
    in_test = _test_frames(run, report.frames, "" if outcome.breach else _beyond_message(report))
    return structs.replace(fault, traceback="\n".join(filter(None, [in_test, fault.traceback])))


def broken_test_message(report: Report, file: str) -> str:
    place = feedback.place_of(report.frames) or file
    message = f"the tests are at fault ({place}): {report.message}"
    return f"{message}. {report.hint}" if report.hint else message


def _of_process(outcome: Outcome, run: CaseRun) -> Fault | None:
    fault = diagnose(outcome, run.runner, run.definition, run.limits)
    if fault is None or outcome.breach:
        return fault
    if fault.verdict == "CE":
        return structs.replace(fault, hint=fault.hint or _import_hint(fault))
    # The hints for a function with a signature are not true of a test, which may supply input or expect an exit.
    if fault.error.startswith(("EOFError", "it called exit")):
        return structs.replace(fault, hint="")
    return causes.with_denial(fault)


def _import_hint(fault: Fault) -> str:
    if not fault.error.startswith(("EOFError", "it called exit")):
        return ""
    return "This ran on import. Put code that reads input or tries things out under: if __name__ == '__main__':"


def _of_report(report: Report) -> Fault:
    message = clip(report.message, _MAX_MESSAGE_CHARACTERS)
    match report.ending:
        case "failed":
            return Fault("WA", message, report.hint)
        case "missing":
            return Fault("CE", message, report.hint)
        case "too much data":
            return Fault("OLE", message, _ENDLESS_HINT)
        case "too many crossings":
            return Fault("TLE", message, _ENDLESS_HINT)
        case "lost":
            return Fault("RTE", "it exited while the test was using it")
    return Fault("RTE", "what came back from it could not be read")


def _beyond_message(report: Report) -> str:
    """The rest of the explanation, whose first line has been shown."""
    is_cut_short = len(report.message) > _MAX_MESSAGE_CHARACTERS
    return report.explanation if is_cut_short else re.sub(r"^.*\n?(\s*\n)*", "", report.explanation)


def _test_frames(run: CaseRun, frames: Frames, explanation: str) -> str:
    suite: Path | None = run.arguments.get("suite")
    if not (suite and frames):
        return ""
    files = msgspec.msgpack.decode(suite.read_bytes(), type=Tree)
    return feedback.traceback(files, frames, title=_TITLE, ending=excerpt(explanation, lines=25, width=160))
