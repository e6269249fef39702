"""Function: a Python function is called with typed arguments. A program reads the same in their text form."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET, structs

from judge.judging.kinds.base import (
    STARTER_BODY,
    FileWriter,
    FoundFailure,
    InputDescription,
    Kind,
    SavedCase,
    Shrinking,
)
from judge.judging.saved_inputs import read_saved_input, save_input
from judge.judging.shrinking.order import rank
from judge.judging.trials.attempt import Attempt, CaseRun, Reply
from judge.judging.trials.faults import diagnose
from judge.judging.trials.misfits import misfit, misspelling
from judge.judging.trials.programs import run_program
from judge.judging.trials.replies import read_printed, read_returned
from judge.model import longtext
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.longtext import Text
from judge.model.signature import Arguments, Interface, Signature, python_type
from judge.model.text import printable
from judge.specs import textform, typed
from judge.specs.groups import GroupReader
from judge.specs.hooks import Hooks
from judge.specs.names import check_function_signature
from judge.specs.nodes import Node
from judge.specs.problem import Group, Problem
from judge.specs.schema import OptionSpec, Spec

_MAX_NAMED_CHARACTERS = 100
_MAX_CALL_CHARACTERS = 1000


class FunctionKind(Kind):
    name = "function"
    precedence = 2
    is_typed = True

    def fits(self, spec: Spec) -> bool:
        return spec.signature is not None

    def check_spec(self, spec: Spec, root: Node) -> None:
        assert spec.signature
        check_function_signature(spec.signature, root.find("signature"))

    def default_checker(self, signature: Signature) -> str:
        return "float" if "float" in signature.returns else "exact"

    def read_group(self, reader: GroupReader, name: str) -> Group:
        return reader.group_of_cases(name, self.name, _read_case)

    def interface(self, definition: Definition) -> Interface:
        return definition.interface

    def run(self, run: CaseRun) -> Attempt:
        if run.runner.survey.plugin:
            return _call_function(run)
        attempt = run_program(run, self.write_input(run.hooks, run.arguments), self.read_output)
        return attempt if run.runner.language else _of_python_program(run, attempt)

    def read_output(self, definition: Definition, printed: Text) -> Reply:
        return read_printed(longtext.whole(printed), definition.signature.returns)

    def write_input(self, hooks: Hooks, arguments: Arguments) -> str:
        text = hooks.write_input(arguments)
        return textform.write_input(hooks.signature, arguments) if text is None else text

    def read_input(self, hooks: Hooks, text: str) -> Arguments:
        arguments = hooks.read_input(text)
        return textform.read_input(hooks.signature, text) if arguments is None else arguments

    def describe_input(self, hooks: Hooks, arguments: Arguments, attempt: Attempt) -> InputDescription:
        text = self.write_input(hooks, arguments)
        call = ""
        if attempt.defined is not None:
            call = _as_call(_called_name(hooks.definition.interface, set(attempt.defined)), arguments)
        return InputDescription(text, call, _by_name(hooks.signature, arguments, text))

    def shrinking(self, signature: Signature, original: Arguments) -> Shrinking:
        from judge.judging.shrinking.passes import typed_passes  # only a failure needs them

        removing, simplifying = typed_passes(signature)
        return Shrinking(removing, simplifying, rank)

    def save_failure(self, hooks: Hooks, failure: FoundFailure, folder: Path) -> Path:
        return save_input(self, hooks, failure.evidence, folder)

    def read_saved(self, hooks: Hooks, path: Path, options: Mapping[str, OptionSpec]) -> SavedCase:
        return SavedCase(read_saved_input(self, hooks, path), notices=[])

    def python_starter(self, definition: Definition) -> str:
        return f"from judge import hookimpl\n\n\n@hookimpl\n{definition.signature}:\n    {STARTER_BODY}"

    def constant_solution(self, definition: Definition, answer: Any) -> str:
        return f"def {definition.signature.function}(*_, **__):\n    return {answer!r}\n"

    def kit_keys(self, problem: Problem) -> dict[str, Any]:
        return {"signature": msgspec.to_builtins(problem.definition.signature)}

    def kit_group_keys(self, group: Group, write_files: FileWriter) -> dict[str, Any]:
        cases = [{**(case.arguments or {}), "answer": case.answer} for case in group.cases]
        return {"scoring": group.scoring, "cases": cases}


def _read_case(reader: GroupReader, name: str, group: str, node: Node) -> Case:
    signature = reader.spec.signature
    assert signature
    keys = typed.fields(node, "the case", [*signature.arguments, "answer"], signature.arguments)
    arguments = {
        argument: typed.read(keys[argument], python_type(written_type), argument)
        for argument, written_type in signature.arguments.items()
    }
    answer = typed.read(keys["answer"], python_type(signature.returns), "answer") if "answer" in keys else UNSET
    return Case(name, group, arguments, answer, place=node.place)


def _call_function(run: CaseRun) -> Attempt:
    with run.runner.start(run.limits, None, run.case.args) as process:
        process.send(run.arguments)
        outcome = process.finish()
    printed = outcome.stdout + outcome.stderr
    if fault := diagnose(outcome, run.runner, run.definition, run.limits):
        reply = Reply(fault=fault)
    else:
        reply = read_returned(outcome.unread, run.definition.signature.returns, has_printed=bool(printed))
    return Attempt(
        fault=reply.fault,
        answer=reply.value,
        outcome=outcome,
        output=reply.text,
        printed=printed,
        defined=run.runner.survey.defined,
    )


def _of_python_program(run: CaseRun, attempt: Attempt) -> Attempt:
    """A Python file without the function counts as a program, but one that reads nothing was not meant as one."""
    survey = run.runner.survey
    interface = run.definition.interface
    question = misspelling(survey, interface)
    ended_well = attempt.fault is None or attempt.fails_with("WA")
    has_printed = attempt.outcome and attempt.outcome.stdout.strip()
    if ended_well and not survey.reads_input and (question or not has_printed):
        cause = f"there is no function called {interface.signature.function}"
        return structs.replace(attempt, fault=misfit(cause, survey, interface))
    how = "reads stdin" if survey.reads_input else "never reads its input"
    note = f"{survey.entry} ran as a program that {how}, since it has no: {interface.signature}. {question}"
    return structs.replace(attempt, note=note)


def _called_name(interface: Interface, defined: set[str]) -> str:
    """The signature's name or alias that the solution has, such as `LandMines().numClear`."""
    methods_first = sorted(interface.entry_points, key=lambda name: "." not in name)
    for name in methods_first:
        if defined.issuperset(name.split(".")):
            return name.replace(".", "().")
    return interface.signature.function


def _as_call(function: str, arguments: Arguments) -> str:
    """Code that the student can paste; or nothing, if it would be too long to read."""
    if len(json.dumps(arguments)) > 2 * _MAX_CALL_CHARACTERS:  # a quick test, for a large input
        return ""
    call = f"{function}({', '.join(map(_as_python, arguments.values()))})"
    return call if len(call) <= _MAX_CALL_CHARACTERS else ""


def _as_python(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_python, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def _by_name(signature: Signature, arguments: Arguments, text: str) -> str:
    """Short arguments as Python writes them, unless their text form is plain enough."""
    types = list(signature.arguments.values())
    is_plain = len(types) == 1 and types[0].count("list") < 2 and text.strip()
    if is_plain or len(text) > _MAX_NAMED_CHARACTERS:
        return ""
    return printable(", ".join(f"{name}={value!r}" for name, value in arguments.items()))


KIND = FunctionKind()
