"""Class: an instance is made, and its methods are called in turn. The answer has an item for each call."""

import itertools
from typing import Any

from msgspec import UNSET, structs

from judge.execution.drivers.call_code import brief_call
from judge.execution.inside.calls import CALLS_SENT_SINGLY
from judge.judging.kinds.base import FailureDescription
from judge.judging.kinds.function import FunctionKind, read_listed_answer, read_listed_arguments, shown_answer
from judge.judging.trials.attempt import Attempt, CaseRun, Fault
from judge.judging.trials.calling import Called, call_solution, in_its_language
from judge.judging.trials.replies import read_value, unreadable
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.errors import InputError
from judge.model.results import Evidence
from judge.model.signature import CALLS, Arguments, Signature
from judge.model.text import count_of
from judge.model.types.codec import Mismatch, are_plain, plain_answer
from judge.model.types.compare import first_difference
from judge.model.types.display import brief, python_code
from judge.model.types.tree import NOTHING, Type, plain_shape
from judge.specs import textform, typed
from judge.specs.calls import read_calls
from judge.specs.groups import GroupReader
from judge.specs.hooks import Hooks
from judge.specs.nodes import Node
from judge.specs.schema import Spec
from judge.specs.signatures import check_class

_LAST_CALLS_SHOWN = 8


class ClassKind(FunctionKind):
    name = "class"
    precedence = 3

    def fits(self, spec: Spec) -> bool:
        return bool(spec.signature and spec.signature.class_name and not spec.game)

    def check_spec(self, spec: Spec, root: Node) -> None:
        assert spec.signature
        check_class(spec.signature, root.find("signature"))

    def read_case(self, reader: GroupReader, name: str, group: str, node: Node) -> Case:
        signature = reader.spec.signature
        assert signature
        keys = typed.fields(node, "the case", [*signature.input_types, "answer"], signature.input_types)
        calls, answers = read_calls(keys[CALLS], signature)
        arguments = read_listed_arguments(keys, signature) | {CALLS: calls}
        answer_type = signature.answer_type(arguments)
        if "answer" in keys:
            if answers:
                raise keys["answer"].error("the answers are given both here and with the calls", "Keep one.")
            return Case(name, group, arguments, read_listed_answer(keys["answer"], answer_type), place=node.place)
        if all(part is NOTHING or index in answers for index, part in enumerate(answer_type.parts)):
            return Case(name, group, arguments, list(map(answers.get, range(len(calls)))), place=node.place)
        return Case(name, group, arguments, place=node.place, some_answers=answers)

    def call(self, run: CaseRun) -> Attempt:
        called = call_solution(run, max_values=CALLS_SENT_SINGLY + 2)
        calls = run.arguments[CALLS]
        are_lists = all(isinstance(value, list) for value in called.values)
        answers = list(itertools.chain(*called.values)) if are_lists else []
        fault = called.fault
        if not fault and (not are_lists or len(answers) != len(calls)):
            fault = (
                unreadable([]) if are_lists and len(answers) < len(calls) else Fault("RTE", "its answers are garbled")
            )
        attempt = Attempt(
            fault=fault, outcome=called.outcome, printed=called.printed, call_writer=run.runner.call_writer
        )
        if fault:
            return structs.replace(attempt, calls_answered=_calls_answered(called, len(answers), len(calls)))
        attempt = _with_answers(attempt, run.definition.signature, calls, answers)
        return structs.replace(attempt, fault=in_its_language(run, attempt.fault))

    def check(self, hooks: Hooks, case: Case, arguments: Arguments, expected: Any, actual: Any) -> str | None:
        if not hooks.built_in_comparison:
            return super().check(hooks, case, arguments, expected, actual)
        index, difference = _first_wrong_call(hooks, arguments, expected, actual)
        return difference and f"{_call_label(hooks.signature, arguments[CALLS], index)}: {difference}"

    def write_answer(self, signature: Signature, arguments: Arguments, answer: Any, decimals: int | None = None) -> str:
        """A line for each call that returns something."""
        pairs = zip(_answer_shapes(signature, arguments), answer, strict=True)
        return "\n".join(textform.write_line(shape, item, decimals) for shape, item in pairs if shape != NOTHING)

    def read_answer(self, signature: Signature, arguments: Arguments, text: str) -> Any:
        shapes = _answer_shapes(signature, arguments)
        asked = [index for index, shape in enumerate(shapes) if shape != NOTHING]
        are_scalars = all(shapes[index].without_none.is_scalar for index in asked)
        texts = textform.filled_lines(text)
        if are_scalars and len(texts) != len(asked):
            texts = textform.tokens_of(text)
        if len(texts) != len(asked):
            cause = f"expected {count_of(len(asked), 'answer')}, one for each call that has one, and got {len(texts):,}"
            raise InputError(cause, place="1")
        answers: list[Any] = [None] * len(shapes)
        types = signature.answer_type(arguments).parts
        for number, (index, line) in enumerate(zip(asked, texts, strict=True), start=1):
            name = f"the answer to call {index + 1:,}"
            try:
                answers[index] = plain_answer(types[index], textform.read_line(shapes[index], line, name))
            except InputError as error:
                raise error.at(str(number)) from None
            except Mismatch as mismatch:
                raise InputError(f"{name} has {mismatch}", place=str(number)) from None
        return answers

    def describe(self, hooks: Hooks, evidence: Evidence, attempt: Attempt) -> FailureDescription:
        """The calls up to the first that went wrong, and the two answers to that one."""
        signature = hooks.signature
        arguments = evidence.arguments
        calls = arguments[CALLS]
        text = self.write_input(hooks, arguments)
        index = attempt.calls_answered
        if evidence.actual is not UNSET and evidence.expected is not UNSET and hooks.built_in_comparison:
            index, _ = _first_wrong_call(hooks, arguments, evidence.expected, evidence.actual)
        if index is None:
            return FailureDescription(
                text=text,
                expected=self.preview_answer(signature, arguments, evidence.expected),
                actual=self.preview_answer(signature, arguments, evidence.actual),
                call=attempt.call_writer.session(arguments, "") if attempt.call_writer else "",
                by_name=_by_name(signature, arguments),
            )
        answer_type = signature.methods[calls[index][0]].answer_type if index >= 0 else NOTHING
        has_expected = evidence.expected is not UNSET and answer_type is not NOTHING
        remark = f"should be {brief(answer_type, evidence.expected[index])}" if has_expected else ""
        code = ""
        if attempt.call_writer:
            code = attempt.call_writer.session(arguments | {CALLS: calls[: index + 1]}, remark)
        return FailureDescription(
            text=text,
            expected=shown_answer(answer_type, evidence.expected[index]) if has_expected else "",
            actual="" if evidence.actual is UNSET else shown_answer(answer_type, evidence.actual[index]),
            shown_text=_last_calls(signature, calls, index) if attempt.call_writer and not code else None,
            call=code,
            by_name=_by_name(signature, arguments),
        )

    def constant_solution(self, definition: Definition, answers: dict[str, Any]) -> str:
        signature = definition.signature
        lines = [f"class {signature.class_name}:", "    def __init__(self, *_): pass"]
        for name, method in signature.methods.items():
            lines.append(f"    def {name}(self, *_): return {python_code(method.answer_type, answers[name])}")
        return "\n".join(lines)


def _calls_answered(called: Called, answered: int, total: int) -> int | None:
    if not called.values:
        return -1
    return answered if answered < min(total, CALLS_SENT_SINGLY) else None


def _with_answers(attempt: Attempt, signature: Signature, calls: list[list[Any]], answers: list[Any]) -> Attempt:
    """Each is checked against its method's type."""
    types = {name: method.answer_type for name, method in signature.methods.items()}
    names = [call[0] for call in calls]
    doubtful = set()
    for name, answer_type in types.items():
        if not are_plain(answer_type, list(itertools.compress(answers, map(name.__eq__, names)))):
            doubtful.add(name)
    for index, call in enumerate(calls if doubtful else []):
        if call[0] not in doubtful:
            continue
        reply = read_value(answers[index], types[call[0]], has_printed=bool(attempt.printed))
        if reply.fault:
            message = f"{_call_label(signature, calls, index)}: {reply.fault.message}"
            fault = structs.replace(reply.fault, message=message)
            return structs.replace(attempt, fault=fault, output=reply.text, calls_answered=index)
        answers[index] = reply.value
    return structs.replace(attempt, answer=answers)


def _first_wrong_call(hooks: Hooks, arguments: Arguments, expected: Any, actual: Any) -> tuple[int | None, str | None]:
    """Its index, and what is wrong with its answer."""
    assert hooks.built_in_comparison
    if expected == actual:
        return None, None
    types = hooks.signature.answer_type(arguments).parts
    for index, answers in enumerate(zip(expected, actual, strict=True)):
        if difference := first_difference(types[index], *answers, hooks.built_in_comparison):
            return index, difference
    return None, None


def _answer_shapes(signature: Signature, arguments: Arguments) -> list[Type]:
    by_method = {name: plain_shape(method.answer_type) for name, method in signature.methods.items()}
    return [by_method[call[0]] for call in arguments[CALLS]]


def _call_label(signature: Signature, calls: list[list[Any]], index: int | None) -> str:
    assert index is not None
    return f"call {index + 1:,}, {brief_call(signature, calls[index])}"


def _by_name(signature: Signature, arguments: Arguments) -> str:
    values = [f"{name}={brief(each, arguments[name])}" for name, each in signature.argument_types.items()]
    return ", ".join([*values, count_of(len(arguments[CALLS]), "call")])


def _last_calls(signature: Signature, calls: list[list[Any]], index: int) -> str:
    start = max(0, index + 1 - _LAST_CALLS_SHOWN)
    lines = [f"... ({count_of(start, 'earlier call')})"] if start else []
    return "\n".join(lines + [brief_call(signature, call) for call in calls[start : index + 1]])


KIND = ClassKind()
