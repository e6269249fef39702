"""Causes of a failure that lie beside the algorithm. Each is named only on evidence from the run itself."""

import re
from collections.abc import Callable

from judge.execution.process import Outcome
from judge.judging import crashes
from judge.judging.attempt import Attempt
from judge.judging.faults import Fault
from judge.model.longtext import Text
from judge.model.sourcetext import without_comments
from judge.model.text import clip

_CONFINED = (
    "A solution may not start processes, use the network, share memory, or touch files outside its working folder."
)
_DENIED = re.compile(r"(?i)operation not permitted|permission ?denied|\bEPERM\b|\bEACCES\b|AccessDeniedException")
_MISSING_FILE = re.compile(r"NoSuchFileException|\bENOENT\b|No such file or directory")
_DENIABLE = re.compile(r"\b(v?fork|system|[pP]open|posix_spawnp?|[sS]ocket|ProcessBuilder|Command::new)\s*\(")
# These only tend a console, and a program does as well without them.
_CONSOLE_CALL = re.compile(r"""(?i)\bsystem\s*\(\s*["'](?:pause|cls|clear|color|title|mode|chcp)\b""")
_ASKED = re.compile(r"""\binput\s*\(\s*[fr]?(?:"([^"\\{\n]{1,200})|'([^'\\{\n]{1,200}))""")
_LITERAL = re.compile(r"""(["'])([^"'\\\n%{]{1,200}?)(?:\\n)?\1""")
_OUTPUT_NAME = re.compile(r"(?i)out|ans|result")
_MOST_LITERALS = 200


def name(tried: Attempt, fault: Fault, source: str, is_right: Callable[[Text], bool]) -> None:
    """Gives the fault its cause and hint, if one fits. `is_right` checks what a program might have printed."""
    outcome = tried.outcome
    if outcome is None or outcome.breach or fault.cause or fault.verdict not in ("WA", "RTE", "CE"):
        return
    is_program = tried.defined is None and not tried.played
    is_dialogue = tried.was_accepted is not None
    is_silent = is_program and not is_dialogue and not outcome.stdout.strip()
    if fault.verdict == "WA" and (crash := crashes.read(outcome.stderr, tried.sources)) and crash.traceback:
        fault.message = f"{crash.message}, and then {fault.message}"  # a thread's crash leaves the status 0
        fault.traceback = crash.traceback
    # A program that gave an answer has got over whatever it complained of.
    complaint = _last_words(outcome, fault) if fault.verdict != "WA" or fault.traceback or is_silent else ""
    if is_program and fault.verdict == "RTE" and not is_silent and (tried.was_accepted or is_right(outcome.output)):
        _name_exit_status(fault, outcome, source)
    elif _DENIED.search(complaint):
        fault.cause = "denied call"
        fault.hint = _CONFINED
    elif _MISSING_FILE.search(complaint):
        fault.cause = "input file"
        given = "on stdin, and the answer goes to stdout" if is_program else "as the function's arguments"
        fault.hint = f"Its working folder starts empty. The input comes {given}."
    elif is_program and (file := _output_file(outcome, is_silent and fault.verdict == "WA", is_right)):
        fault.cause = "output file"
        fault.hint = f"It wrote the file {clip(file, 60)}, which the judge does not read. Print the answer instead."
    elif is_dialogue:
        spoken = [line[2:] for line in str(tried.output).split("\n") if line.startswith("> ")]
        _name_prompt(fault, "\n".join(spoken), source, is_right)
    elif is_program and not outcome.stdout_file:
        _name_prompt(fault, outcome.stdout.decode(errors="surrogateescape"), source, is_right)


def _last_words(outcome: Outcome, fault: Fault) -> str:
    """The error that ended it, where that is known."""
    if fault.traceback:
        return fault.traceback.rpartition("\n")[2]
    return outcome.stderr[-4000:].decode(errors="replace")


def _output_file(outcome: Outcome, printed_nothing: bool, is_right: Callable[[Text], bool]) -> str:
    """One that holds the right answer, or failing that, one that is named as if it did."""
    for file, data in outcome.files.items():
        if data.strip() and is_right(data.decode(errors="surrogateescape")):
            return file
    return next((file for file in outcome.files if printed_nothing and _OUTPUT_NAME.search(file)), "")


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
    literals = _printed_of([text for _, text in _LITERAL.findall(source)], printed)
    others = [text for text in literals if re.search(r"[:?>=] ?$", text) or (" " in text and printed.startswith(text))]
    prompts = list(dict.fromkeys([*asked, *others]))
    if not prompts:
        return
    bare = re.sub("|".join(map(re.escape, sorted(prompts, key=len, reverse=True))), "", printed)
    is_otherwise_right = is_right(bare)
    if is_otherwise_right or (fault.verdict == "WA" and asked and printed.startswith(tuple(asked))):
        fault.cause = "prompt"
        remedy = "Call input() with no text." if asked else "Print only the answer."
        fault.hint = f"The prompt {clip(prompts[0], 60)!r} is printed too, and counts as output. {remedy}"
        fault.hint += " Without it, the output is right." if is_otherwise_right else ""


def _printed_of(texts: list[str], printed: str) -> list[str]:
    return [text for text in dict.fromkeys(texts[:_MOST_LITERALS]) if text.strip() and text in printed]


def deniable_call(source: str) -> str:
    """The first call in the source that would start a process or use the network, if any."""
    code = without_comments(re.sub(r"#.*", "", _CONSOLE_CALL.sub('("', source)))
    found = _DENIABLE.search(code)
    return found[1] if found else ""


def name_denied_call(fault: Fault, call: str) -> None:
    fault.cause = "denied call"
    fault.hint = f"It made a system call that is denied, probably by way of {call}(). {_CONFINED}"
