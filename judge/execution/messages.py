"""What a child may say. It is untrusted, so every message is checked against these."""

import json
from typing import Any

import msgspec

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
    frames: Frames
    deep: bool


class Position(Message):
    """Where the solution was when it was stopped."""

    frames: Frames
    deep: bool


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
            message = msgspec.convert(json.loads(payload), _ANY_MESSAGE)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return Garbled()
    return message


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
