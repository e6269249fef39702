"""A problem's signature, and the types that its values may have."""

import functools
import re
import sys
from types import GenericAlias
from typing import Any

import msgspec

from judge.model.errors import InputError

Arguments = dict[str, Any]
MAX_DIGITS = 100_000  # of an integer: room for big answers, though not enough to stall on
TOO_MANY_DIGITS = f"an integer of more than {MAX_DIGITS:,} digits, which is the judge's limit"
_SCALARS = {"int": int, "float": float, "str": str, "bool": bool}


def allow_long_integers() -> None:
    """In this process. By default, Python refuses to read or write one of more than 4,300 digits."""
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(MAX_DIGITS)


@functools.cache
def python_type(written: str) -> Any:
    """The type that a spec writes as, say, `list[str]` or `int | None`."""
    text = "".join(written.split())
    if text in _SCALARS:
        return _SCALARS[text]
    if text.endswith("|None") and len(text) < 60:
        return python_type(text.removesuffix("|None")) | None
    if match := re.fullmatch(r"tuple\[([a-z,]{1,60})\]", text):
        items = tuple(python_type(item) for item in match[1].split(","))
        return GenericAlias(tuple, items)
    match = re.fullmatch(r"list\[(.{1,60})\]", text)
    if match and text.count("list") <= 2:
        return GenericAlias(list, python_type(match[1]))
    hint = "Use int, float, str, bool, T | None, or list[T] at most two deep."
    raise InputError(f"unknown type {written!r}", hint=hint)


class Signature(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The function that a Python solution defines."""

    function: str
    arguments: dict[str, str]
    returns: str
    aliases: list[str] = []
    optional: dict[str, str] = {}  # passed only to a function that has a parameter of that name

    def __str__(self) -> str:
        parameters = ", ".join(f"{name}: {kind}" for name, kind in self.arguments.items())
        return f"def {self.function}({parameters}) -> {self.returns}"

    def as_method(self) -> str:
        return str(self).replace("(", "(self, " if self.arguments else "(self", 1)


class Interface(msgspec.Struct, frozen=True):
    """How the judge calls a Python solution, where it does not run it as a program."""

    signature: Signature
    move: Signature | None = None  # the method of the bot that the signature makes

    @property
    def entry_points(self) -> list[str]:
        """The function's name and its aliases, such as `LandMines.numClear`."""
        return [self.signature.function, *self.signature.aliases]


RAW_TEXT = Signature(function="", arguments={"input": "str"}, returns="str")
"""The types of a case where a spec has no signature: programs read a text and print a text."""
