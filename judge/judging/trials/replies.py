"""Reads what a solution returned or printed as a value of the type that is wanted."""

import re
from typing import Any

import msgspec

from judge.execution import messages
from judge.judging.trials.attempt import Fault, Reply
from judge.model.errors import InputError
from judge.model.signature import TOO_MANY_DIGITS, python_type
from judge.model.text import clip
from judge.specs import textform

_WRONG_ITEM = re.compile(r"Expected `(?P<wanted>.*)`, got `(?P<found>.*)` - at `\$(?P<path>.*)`")


def read_returned(received: list[messages.Message], returns: str, has_printed: bool = False) -> Reply:
    """`received` is all that came from the solution's process, which should be one value."""
    match received:
        case [messages.Value(value=value)]:
            try:
                return Reply(msgspec.convert(value, python_type(returns)))
            except msgspec.ValidationError as error:
                fault = _wrong_type(value, returns, str(error), has_printed)
                return Reply(fault=fault, text=clip(repr(value), 2000))
        case [messages.Foreign(kind=type_name)]:
            return Reply(fault=Fault("WA", f"it returned a {clip(type_name, 40)}, where {returns} was wanted"))
        case [messages.LongInteger()]:
            return Reply(fault=Fault("WA", f"it returned {TOO_MANY_DIGITS}"))
        case []:
            return Reply(fault=Fault("RTE", "it exited without returning an answer"))
    return Reply(fault=Fault("RTE", "what came back from it was not one readable answer"))


def read_printed(text: str, returns: str) -> Reply:
    try:
        return Reply(textform.read_answer(python_type(returns), text.removeprefix("\ufeff")))
    except InputError as error:
        cause = re.sub(r"\\udc(..)", r"\\x\1", error.cause)  # bytes that were not UTF-8
        return Reply(fault=Fault("WA", cause if text.strip() else "it printed nothing"), text=text)


def _wrong_type(value: Any, returns: str, complaint: str, has_printed: bool) -> Fault:
    if value is None:
        hint = "Return the answer instead of printing it." if has_printed else "Does every path end in a return?"
        return Fault("WA", f"it returned None, where {returns} was wanted", hint)
    if item := _WRONG_ITEM.fullmatch(complaint):
        found = _in_python_words(item["found"])
        wanted = _in_python_words(item["wanted"])
        return Fault("WA", f"its answer has a {found} at {item['path']}, where {wanted} was wanted")
    return Fault("WA", f"it returned the {type(value).__name__} {clip(repr(value), 40)}, where {returns} was wanted")


def _in_python_words(json_type: str) -> str:
    return json_type.replace("array", "list").replace("null", "None")
