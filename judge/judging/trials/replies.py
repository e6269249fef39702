"""Reads what a solution returned or printed as a value of the type that is wanted."""

import re
from collections.abc import Callable
from typing import Any

from judge.execution import messages
from judge.judging.trials.attempt import Fault, Reply
from judge.model.errors import InputError
from judge.model.signature import TOO_MANY_DIGITS
from judge.model.text import clip
from judge.model.types.codec import MARK, Mismatch, plain_answer
from judge.model.types.tree import Type


def read_returned(received: list[messages.Message], wanted: Type, has_printed: bool = False) -> Reply:
    """`received` is all that came from the solution's process, which should be one value."""
    match received:
        case [messages.Value(value=value)]:
            return read_value(value, wanted, has_printed)
        case [messages.Foreign(kind=type_name)]:
            return Reply(fault=Fault("WA", f"it returned a {clip(type_name, 40)}, where {wanted} was wanted"))
    return Reply(fault=unreadable(received))


def unreadable(received: list[messages.Message]) -> Fault:
    """For messages that are not the values that were wanted."""
    match received:
        case [*_, messages.LongInteger()]:
            return Fault("WA", f"it returned {TOO_MANY_DIGITS}")
        case []:
            return Fault("RTE", "it exited without returning an answer")
    return Fault("RTE", "what came back from it was not one readable answer")


def read_value(value: Any, wanted: Type, has_printed: bool = False) -> Reply:
    try:
        return Reply(plain_answer(wanted, value))
    except Mismatch as mismatch:
        shown = repr(value)
        has_marks = f"{{'{MARK}': " in shown
        fault = _wrong_type(value, mismatch, has_printed, can_quote=not has_marks)
        return Reply(fault=fault, text="" if has_marks else clip(shown, 2000))


def read_printed(text: str, read_answer: Callable[[str], Any]) -> Reply:
    try:
        return Reply(read_answer(text.removeprefix("\ufeff")))
    except InputError as error:
        cause = re.sub(r"\\udc(..)", r"\\x\1", error.cause)  # bytes that were not UTF-8
        return Reply(fault=Fault("WA", cause if text.strip() else "it printed nothing"), text=text)


def _wrong_type(value: Any, mismatch: Mismatch, has_printed: bool, can_quote: bool) -> Fault:
    if mismatch.place or not mismatch.wanted:
        return Fault("WA", f"its answer has {mismatch}")
    if mismatch.found == "None":
        hint = "Return the answer instead of printing it." if has_printed else "Does every path end in a return?"
        return Fault("WA", f"it returned {mismatch}", hint)
    if can_quote and mismatch.found.endswith(f" {type(value).__name__}"):
        return Fault("WA", f"it returned the {type(value).__name__} {clip(repr(value), 40)}{mismatch.remark}")
    return Fault("WA", f"it returned {mismatch}")
