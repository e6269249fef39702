"""What a child may say. It is untrusted, so every message is checked against these."""

import json
from typing import Any, NamedTuple

import msgspec

from judge.model.signature import MAX_DIGITS

Frames = list[tuple[str, int, str]]
"""File, line and function, outermost first."""


class Message(msgspec.Struct, array_like=True, tag=True):
    pass


class Ready(Message):
    """The child is confined. This is its first message."""

    pid: int


class Broken(Message):
    """The sandbox could not be set up."""

    cause: str


class Value(Message):
    """What the solution returned."""

    value: Any


class Foreign(Message):
    """The solution returned something of a type that no signature has."""

    kind: str


class Unfit(Message):
    """The solution has no function that fits the signature."""

    cause: str


class Raised(Message):
    """The solution raised an exception."""

    kind: str
    text: str
    loading: bool  # it was being imported, and had not been called yet
    recursion_limit: int
    frames: Frames
    deep: bool  # the stack goes on beyond these frames
    repeated: str  # a function that calls itself with the arguments that it was given


class Position(Message):
    """Where the solution was when it was stopped."""

    frames: Frames
    deep: bool
    repeated: str


class LongInteger(Message):
    """Stands for a message that held an integer with too many digits."""


class Garbled(Message):
    """Stands for a message that could not be read."""


_ANY_MESSAGE = Ready | Broken | Value | Foreign | Unfit | Raised | Position
_decode = msgspec.json.Decoder(_ANY_MESSAGE).decode


def parse(payload: bytes) -> Message:
    try:
        try:
            message: Message = _decode(payload)
        except msgspec.DecodeError:
            # The standard decoder is slower, but also reads NaN, Infinity and very long integers.
            message = msgspec.convert(json.loads(payload, parse_int=_parse_integer), _ANY_MESSAGE)
    except OverflowError:
        return LongInteger()
    except (ValueError, RecursionError, msgspec.ValidationError):
        return Garbled()
    return message


def _parse_integer(digits: str) -> int:
    if len(digits.lstrip("-")) > MAX_DIGITS:
        raise OverflowError
    return int(digits)


class CompileError(NamedTuple):
    cause: str
    file: str = ""
    line: int = 0


class Survey(msgspec.Struct):
    """What compiling a solution showed: an `error`, or its form."""

    error: CompileError | None = None
    entry: str = ""
    plugin: bool = False  # it defines the problem's function, and so is no program
    code: str = ""  # its compiled files, marshalled and in hexadecimal
    imports: list[str] = []
    reads_input: bool = False
    mentions_random: bool = False
    defined: list[str] = []  # the functions and classes in the entry
    log: str = ""  # what a compiler said
