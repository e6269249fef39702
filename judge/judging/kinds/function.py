"""Function: a function is called with typed arguments. A program reads the same in their text form."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET, structs

from judge.execution.drivers import python
from judge.judging.kinds.base import FailureDescription, FileWriter, FoundFailure, Kind, SavedCase, Shrinking
from judge.judging.saved_inputs import read_saved_input, save_input
from judge.judging.trials.attempt import Attempt, CaseRun, Reply
from judge.judging.trials.calling import call_solution, in_its_language
from judge.judging.trials.misfits import misfit, misspelling, wanted_in_python
from judge.judging.trials.programs import run_program
from judge.judging.trials.replies import read_printed, read_value
from judge.model import longtext
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.longtext import Text
from judge.model.results import Evidence
from judge.model.signature import Arguments, Interface, Signature
from judge.model.types import display
from judge.model.types.codec import for_json, plain_answer
from judge.model.types.tree import Type
from judge.specs import textform, typed
from judge.specs.groups import GroupReader
from judge.specs.hooks import Hooks
from judge.specs.nodes import Node
from judge.specs.problem import Group, Problem
from judge.specs.schema import OptionSpec, Spec
from judge.specs.signatures import check_function
from judge.specs.values import read_value as read_listed_value

_MAX_NAMED_CHARACTERS = 100
_MAX_ANSWER_CHARACTERS = 300


class FunctionKind(Kind):
    name = "function"
    precedence = 2
    is_typed = True

    def fits(self, spec: Spec) -> bool:
        return spec.signature is not None

    def check_spec(self, spec: Spec, root: Node) -> None:
        assert spec.signature
        check_function(spec.signature, root.find("signature"))

    def default_checker(self, signature: Signature) -> str:
        return "float" if any(answer_type.contains("float") for answer_type in signature.answer_types) else "exact"

    def read_group(self, reader: GroupReader, name: str) -> Group:
        return reader.group_of_cases(name, self.name, self.read_case)

    def read_case(self, reader: GroupReader, name: str, group: str, node: Node) -> Case:
        signature = reader.spec.signature
        assert signature
        keys = typed.fields(node, "the case", [*signature.arguments, "answer"], signature.arguments)
        answer = read_listed_answer(keys["answer"], signature.function_answer_type) if "answer" in keys else UNSET
        return Case(name, group, read_listed_arguments(keys, signature), answer, place=node.place)

    def interface(self, definition: Definition) -> Interface:
        return definition.interface

    def run(self, run: CaseRun) -> Attempt:
        if run.runner.call_writer:
            return self.call(run)
        attempt = run_program(run, self.write_input(run.hooks, run.arguments), self.read_output)
        return attempt if run.runner.language else _of_python_program(run, attempt)

    def call(self, run: CaseRun) -> Attempt:
        called = call_solution(run, max_values=1)
        reply = Reply(fault=called.fault)
        if not called.fault:
            answer_type = run.definition.signature.function_answer_type
            reply = read_value(called.values[0], answer_type, has_printed=bool(called.printed))
        return Attempt(
            fault=called.fault or in_its_language(run, reply.fault),
            answer=reply.value,
            outcome=called.outcome,
            output=reply.text,
            printed=called.printed,
            call_writer=run.runner.call_writer,
        )

    def read_output(self, signature: Signature, arguments: Arguments, printed: Text) -> Reply:
        return read_printed(longtext.whole(printed), functools.partial(self.read_answer, signature, arguments))

    def write_answer(self, signature: Signature, arguments: Arguments, answer: Any, decimals: int | None = None) -> str:
        return textform.write_answer(signature.function_answer_type, answer, decimals)

    def read_answer(self, signature: Signature, arguments: Arguments, text: str) -> Any:
        return textform.read_answer(signature.function_answer_type, text)

    def as_json(self, signature: Signature, evidence: Evidence) -> Evidence:
        arguments = evidence.arguments
        answer_type = signature.answer_type(arguments)
        return Evidence(
            arguments={
                name: for_json(value_type, arguments[name]) for name, value_type in signature.input_types.items()
            },
            expected=for_json(answer_type, evidence.expected),
            actual=for_json(answer_type, evidence.actual),
        )

    def write_input(self, hooks: Hooks, arguments: Arguments) -> str:
        text = hooks.write_input(arguments)
        return textform.write_input(hooks.signature, arguments) if text is None else text

    def read_input(self, hooks: Hooks, text: str) -> Arguments:
        arguments = hooks.read_input(text)
        return textform.read_input(hooks.signature, text) if arguments is None else arguments

    def describe(self, hooks: Hooks, evidence: Evidence, attempt: Attempt) -> FailureDescription:
        signature = hooks.signature
        arguments = evidence.arguments
        text = self.write_input(hooks, arguments)
        answer_type = signature.function_answer_type

        def shown(answer: Any) -> str:
            if answer is UNSET or answer_type.is_simple:
                return self.preview_answer(signature, arguments, answer)
            return shown_answer(answer_type, answer)

        return FailureDescription(
            text=text,
            expected=shown(evidence.expected),
            actual=shown(evidence.actual),
            call=attempt.call_writer.call(arguments) if attempt.call_writer else "",
            by_name=_by_name(signature, arguments, text),
            drawing=_drawn_trees(signature, arguments),
            hint=_unchanged_hint(signature, evidence) if attempt.call_writer else "",
        )

    def shrinking(self, signature: Signature, original: Arguments) -> Shrinking:
        from judge.judging.shrinking.by_type import shrinking_of  # only a failure needs it

        has_grids = all(value_type.is_simple for value_type in signature.input_types.values())
        return Shrinking(*shrinking_of(signature), has_grids)

    def save_failure(self, hooks: Hooks, failure: FoundFailure, folder: Path) -> Path:
        return save_input(self, hooks, failure.evidence, folder)

    def read_saved(self, hooks: Hooks, path: Path, options: Mapping[str, OptionSpec]) -> SavedCase:
        return SavedCase(read_saved_input(self, hooks, path), notices=[])

    def python_starter(self, definition: Definition) -> str:
        return python.starter(definition.signature)

    def constant_solution(self, definition: Definition, answers: dict[str, Any]) -> str:
        signature = definition.signature
        answer = display.python_code(signature.function_answer_type, answers[""])
        if not signature.changes:
            return f"def {signature.function}(*_, **__):\n    return {answer}\n"
        text = self.write_answer(signature, {}, answers[""])
        return f"import sys\nsys.stdin.read()\nprint({text!r})\n"  # a program need not change anything in place

    def kit_keys(self, problem: Problem) -> dict[str, Any]:
        signature = problem.definition.signature
        return {"signature": {"arguments": {}} | msgspec.to_builtins(signature)}

    def kit_group_keys(self, group: Group, write_files: FileWriter) -> dict[str, Any]:
        cases = [{**(case.arguments or {}), "answer": case.answer} for case in group.cases]
        return {"scoring": group.scoring, "cases": cases}


def read_listed_arguments(keys: dict[str, Node], signature: Signature) -> Arguments:
    return {name: read_listed_value(keys[name], each, name) for name, each in signature.argument_types.items()}


def read_listed_answer(node: Node, answer_type: Type) -> Any:
    answer = read_listed_value(node, answer_type, "answer")
    return answer if answer_type.is_simple else plain_answer(answer_type, answer)


def shown_answer(answer_type: Type, answer: Any) -> str:
    text = display.brief(answer_type, answer, _MAX_ANSWER_CHARACTERS)
    picture = display.tree_picture(answer) if answer_type.name == "TreeNode" else ""
    return picture or text


def _of_python_program(run: CaseRun, attempt: Attempt) -> Attempt:
    """A Python file without the function counts as a program, but one that reads nothing was not meant as one."""
    survey = run.runner.survey
    interface = run.definition.interface
    signature = interface.signature
    question = misspelling(survey, interface)
    ended_well = attempt.fault is None or attempt.fails_with("WA")
    has_printed = attempt.outcome and attempt.outcome.stdout.strip()
    if ended_well and not survey.reads_input and (question or not has_printed):
        cause = f"there is no {'class' if signature.methods else 'function'} called {signature.name}"
        return structs.replace(attempt, fault=misfit(cause, survey, interface))
    how = "reads stdin" if survey.reads_input else "never reads its input"
    note = f"{survey.entry} ran as a program that {how}, since it has no: {wanted_in_python(signature)}. {question}"
    return structs.replace(attempt, note=note)


def _by_name(signature: Signature, arguments: Arguments, text: str) -> str:
    """Short arguments as Python writes them, unless their text form is plain enough."""
    types = signature.argument_types
    if len(text) > _MAX_NAMED_CHARACTERS and all(value_type.is_simple for value_type in types.values()):
        return ""
    if len(types) == 1 and text.strip():
        [only] = types.values()
        if only.is_simple and sum(part.name == "list" for part in only.walk()) < 2:
            return ""
    values = {name: display.brief(types[name], value, 2 * _MAX_NAMED_CHARACTERS) for name, value in arguments.items()}
    return ", ".join(f"{name}={value}" for name, value in values.items())


def _drawn_trees(signature: Signature, arguments: Arguments) -> str:
    trees = [name for name, value_type in signature.argument_types.items() if value_type.name == "TreeNode"]
    pictures = {name: picture for name in trees if (picture := display.tree_picture(arguments[name]))}
    if len(trees) == 1:
        return "".join(pictures.values())
    return "\n\n".join(f"{name}:\n{picture}" for name, picture in pictures.items())


def _unchanged_hint(signature: Signature, evidence: Evidence) -> str:
    name = signature.changes
    if not name or evidence.actual != plain_answer(signature.function_answer_type, evidence.arguments[name]):
        return ""
    return f"{name} is as it was before the call. Change it in place: a new value, assigned or returned, is not seen."


KIND = FunctionKind()
