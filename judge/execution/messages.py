"""What a child may say. It is untrusted, so every message is checked against these."""

import json
from typing import Any

import msgspec

from judge.model.signature import MAX_DIGITS

Frames = list[tuple[str, int, str]]
"""File, line and function, outermost first."""


class Message(msgspec.Struct, array_like=True, tag=True):
    pass


class Ready(Message):
    pid: int


class Broken(Message):
    """The sandbox could not be set up."""

    cause: str


class Value(Message):
    value: Any


class Foreign(Message):
    """The solution returned something of a type that no signature has."""

    kind: str


class Unfit(Message):
    cause: str


class Raised(Message):
    kind: str
    text: str
    loading: bool
    recursion_limit: int
    frames: Frames
    deep: bool
    repeated: str  # a function that calls itself with the arguments that it was given


class Position(Message):
    """Where the solution was when it was stopped."""

    frames: Frames
    deep: bool
    repeated: str


class LongInteger(Message):
    """It held an integer past the limit."""


class Garbled(Message):
    pass


_ANY_MESSAGE = Ready | Broken | Value | Foreign | Unfit | Raised | Position
_decode = msgspec.json.Decoder(_ANY_MESSAGE).decode


def parse(payload: bytes) -> Message:
    try:
        try:
            message: Message = _decode(payload)
        except msgspec.DecodeError:
            # The standard decoder is slower, but also reads NaN, Infinity and very long integers.
            message = msgspec.convert(json.loads(payload, parse_int=_integer), _ANY_MESSAGE)
    except OverflowError:
        return LongInteger()
    except (ValueError, RecursionError, msgspec.ValidationError):
        return Garbled()
    return message


def _integer(digits: str) -> int:
    if len(digits.lstrip("-")) > MAX_DIGITS:
        raise OverflowError
    return int(digits)


class Survey(msgspec.Struct):
    """What compiling a solution showed: an `error` (cause, file, line), or its form."""

    error: tuple[str, str, int] | None = None
    entry: str = ""
    plugin: bool = False
    code: str = ""
    imports: list[str] = []
    reads_input: bool = False
    mentions_random: bool = False
    defined: list[str] = []
    log: str = ""  # what a compiler said
