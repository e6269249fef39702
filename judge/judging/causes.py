"""Causes of a failure that lie beside the algorithm. Each is named only on evidence from the run itself."""

import re
from collections.abc import Callable

from judge.execution import messages
from judge.execution.process import Outcome
from judge.judging import crashes
from judge.judging.attempt import Attempt
from judge.judging.faults import Fault
from judge.model.longtext import Text
from judge.model.text import clip

_CONFINED = (
    "A solution may not start processes, use the network, share memory, or touch files outside its working folder."
)
_DENIED = re.compile(
    r"Operation not permitted|Permission ?denied|\bEPERM\b|\bEACCES\b|AccessDenied|PermissionError", re.I
)
_MISSING_FILE = re.compile(r"FileNotFound|NoSuchFileException|\bENOENT\b|No such file or directory")
_DENIABLE = re.compile(
    r"""\b(v?fork|popen|posix_spawnp?|socket|Socket|ProcessBuilder|Command::new|spawnSync|execSync)\s*\(
    | \b(system)\s*\((?!\s*["'](?:pause|cls|clear)["']\s*\))  # these only tend a console, and may fail""",
    re.VERBOSE | re.IGNORECASE,
)
_ASKED = re.compile(r"""\binput\s*\(\s*[fr]?(?:"([^"\\{\n]{1,200})|'([^'\\{\n]{1,200}))""")
_LIKE_A_PROMPT = re.compile(r"""(["'])([^"'\\\n%{]{1,200}?[:?>=] ?)(?:\\n)?\1""")
_MOST_PROMPTS = 50


def name(tried: Attempt, fault: Fault, source: str, is_right: Callable[[Text], bool]) -> None:
    """Gives the fault its cause and hint, if one fits. `is_right` checks what a program might have printed."""
    outcome = tried.outcome
    if outcome is None or outcome.breach or fault.cause or fault.verdict not in ("WA", "RTE", "CE"):
        return
    is_program = not tried.function and not tried.played
    if fault.verdict == "WA" and (crash := crashes.read(outcome.stderr, tried.sources)) and crash.traceback:
        fault.message = f"{crash.message}, and then {fault.message}"  # a thread's crash leaves the status 0
        fault.traceback = crash.traceback
    # A program that gave an answer has got over whatever it complained of.
    gave_up = fault.verdict != "WA" or bool(fault.traceback) or (is_program and not outcome.stdout.strip())
    complaint = _last_words(outcome) if gave_up else ""
    if is_program and fault.verdict == "RTE" and outcome.stdout.strip() and is_right(outcome.output):
        _name_exit_status(fault, outcome, source)
    elif _DENIED.search(complaint):
        fault.cause = "denied call"
        fault.hint = _CONFINED
    elif _MISSING_FILE.search(complaint):
        fault.cause = "input file"
        given = "on stdin" if is_program else "as the function's arguments"
        fault.hint = f"Its working folder is empty, so there is no file to read. The input comes {given}."
    elif is_program and outcome.files and not outcome.stdout.strip() and not tried.output_was_piped:
        fault.cause = "output file"
        fault.hint = (
            f"It printed nothing, but it wrote the file {clip(outcome.files[0], 60)}. Print the answer instead."
        )
    elif is_program and fault.verdict == "WA" and not outcome.stdout_file:
        _name_prompt(fault, outcome.stdout.decode(errors="surrogateescape"), source, is_right)


def _last_words(outcome: Outcome) -> str:
    raised = [f"{each.kind}: {each.text}" for each in outcome.unread if isinstance(each, messages.Raised)]
    return "\n".join([*raised, outcome.stderr[-4000:].decode(errors="replace")])


def _name_exit_status(fault: Fault, outcome: Outcome, source: str) -> None:
    fault.cause = "exit status"
    if outcome.status > 0 and re.search(r"\bvoid\s+main\s*\((?![^)]*String)", source):
        advice = "'void main' leaves the exit status undefined. Write 'int main', and end it with 'return 0;'."
    elif outcome.status < 0 or (fault.traceback and "exit(" not in fault.message):
        advice = "it crashes after printing it. A program must also end without an error."
    else:
        advice = "any exit status other than 0 means that a program has failed. End with status 0."
    fault.hint = f"Its output is right, but {advice}"


def _name_prompt(fault: Fault, printed: str, source: str, is_right: Callable[[Text], bool]) -> None:
    """What input() prints is surely a prompt. Another text counts only if the answer is right without it."""
    asked = _printed_of([double or single for double, single in _ASKED.findall(source)], printed)
    others = _printed_of([text for _, text in _LIKE_A_PROMPT.findall(source)], printed)
    prompts = list(dict.fromkeys([*asked, *others]))
    if not prompts:
        return
    bare = re.sub("|".join(map(re.escape, sorted(prompts, key=len, reverse=True))), "", printed)
    is_otherwise_right = is_right(bare)
    if is_otherwise_right or (asked and printed.startswith(tuple(asked))):
        fault.cause = "prompt"
        remedy = "Call input() with no text." if asked else "Print only the answer."
        fault.hint = f"The prompt {clip(prompts[0], 60)!r} is printed too, and counts as output. {remedy}"
        fault.hint += " Without it, the output is right." if is_otherwise_right else ""


def _printed_of(texts: list[str], printed: str) -> list[str]:
    return [text for text in list(dict.fromkeys(texts))[:_MOST_PROMPTS] if text.strip() and text in printed]


def deniable_call(source: str) -> str:
    """The first call in the source that would start a process or use the network, if any."""
    found = _DENIABLE.search(source)
    return found[1] or found[2] if found else ""


def name_denied_call(fault: Fault, call: str) -> None:
    fault.cause = "denied call"
    fault.hint = f"It made a system call that is denied, probably by way of {call}(). {_CONFINED}"
