"""One solution on one input: the dialogue, and the verdict if it gives no answer to check."""

import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

from judge.execution import messages
from judge.execution.process import Outcome
from judge.execution.runners import Runner
from judge.judging.faults import Fault, diagnose, near_miss, unfit
from judge.model import longtext
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.errors import InputError, JudgeError
from judge.model.files import MAX_FILE_BYTES, MB, Tree
from judge.model.limits import Limits
from judge.model.longtext import Text
from judge.model.results import Played, Verdict
from judge.model.signature import TOO_MANY_DIGITS, Arguments, python_type
from judge.model.text import clip, decode
from judge.specs import textform
from judge.specs.hooks import Hooks

_GENERATOR_LIMITS = Limits(10, 1024 * MB, MAX_FILE_BYTES, deep=True)


@dataclass
class Attempt:
    """Either an `answer` of the signature's type, or a `fault`."""

    answer: Any = None
    fault: Fault | None = None
    outcome: Outcome | None = None
    output: Text = ""  # what to show of a wrong answer
    printed: bytes = field(default=b"", repr=False)
    note: str = ""  # worth saying if it fails in any way
    score: float = 1
    played: Played | None = None
    sources: Tree = field(default_factory=dict, repr=False)  # as they were compiled
    is_compiled: bool = False
    defined: list[str] | None = None  # the names of its functions and classes, if it is called as a function
    was_accepted: bool | None = None  # by an interactor, however the solution then ended
    does_nothing: bool = False  # it is a Python program that neither reads nor prints

    @property
    def verdict(self) -> Verdict:
        return self.fault.verdict if self.fault else "AC"


def attempt(runner: Runner, hooks: Hooks, case: Case, arguments: Arguments, limits: Limits) -> Attempt:
    """The solution must have compiled."""
    plugin, problem = runner.survey.plugin, hooks.definition
    with runner.start(
        limits, None if plugin else longtext.as_bytes(hooks.write_input(arguments)), case.args
    ) as process:
        if plugin:
            process.send(arguments)
        outcome = process.finish()
    result = Attempt(fault=diagnose(outcome, runner, problem, limits), outcome=outcome)
    result.printed = outcome.stdout + outcome.stderr if plugin or result.fault else outcome.stderr
    if plugin:
        result.defined = runner.survey.defined
        if not result.fault:
            read_reply(result, outcome.unread, problem.signature.returns)
    elif not result.fault:
        read_printed(result, outcome.output, problem)
        result.does_nothing = not (runner.language or runner.survey.reads_input or outcome.printed or case.args)
    if problem.signature.function and not (plugin or runner.language):
        _doubt_the_form(result, outcome, runner, problem)
    return result


def read_printed(result: Attempt, printed: Text, problem: Definition) -> None:
    if problem.signature.function:
        read_output(result, longtext.whole(printed), problem.signature.returns)
    else:
        result.answer = printed


def generated_text(runner: Runner, problem: Definition, case: Case) -> str:
    """What a generator program prints, given a seed and a size."""
    assert case.generator
    limits, words = _GENERATOR_LIMITS, [str(case.seed % 2**31), str(case.generator.parameters["size"])]
    with runner.start(limits, b"", words) as process:
        outcome = process.finish()
    if fault := diagnose(outcome, runner, problem, limits):
        raise JudgeError(f"the generator gets {fault.verdict} on the arguments {' '.join(words)}: {fault.message}")
    return decode(outcome.stdout_file.read_bytes() if outcome.stdout_file else outcome.stdout)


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
        case [messages.LongInteger()]:
            result.fault = Fault("WA", f"it returned {TOO_MANY_DIGITS}")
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


def read_output(result: Attempt, text: str, returns: str) -> None:
    try:
        result.answer = textform.read_answer(python_type(returns), text.removeprefix("\ufeff"))
    except InputError as error:
        cause = re.sub(r"\\udc(..)", r"\\x\1", error.cause) if text.strip() else "it printed nothing"
        result.output, result.fault = text, Fault("WA", cause)


def _doubt_the_form(result: Attempt, outcome: Outcome, runner: Runner, problem: Definition) -> None:
    """A Python file without the function counts as a program, but one that reads nothing was not meant as one."""
    survey, misspelt = runner.survey, near_miss(runner, problem)
    ended_well = result.fault is None or result.fault.verdict == "WA"
    if ended_well and not survey.reads_input and (misspelt or not outcome.stdout.strip()):
        result.fault = unfit(f"there is no function called {problem.signature.function}", runner, problem)
    else:
        how = "reads stdin" if survey.reads_input else "never reads its input"
        result.note = f"{survey.entry} ran as a program that {how}, since it has no: {problem.signature}. {misspelt}"
