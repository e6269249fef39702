"""A problem's signature: the function or the class that solutions define."""

import re
import sys
from typing import Any

import msgspec

from judge.model.errors import InputError
from judge.model.types.tree import NODES, NOTHING, Type, list_of, parse_type

Arguments = dict[str, Any]
"""By name, in their plain form."""

CALLS = "calls"  # the argument that holds a class's calls
MAX_DIGITS = 100_000  # of an integer: room for big answers, though not enough to stall on
TOO_MANY_DIGITS = f"an integer of more than {MAX_DIGITS:,} digits, which is the judge's limit"
_NO_ANSWER = ("", "none", "null", "void")


def allow_long_integers() -> None:
    """In this process. By default, Python refuses to read or write one of more than 4,300 digits."""
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(MAX_DIGITS)


def spellings(name: str) -> list[str]:
    """The name as it stands, in snake_case and in camelCase."""
    snake_case = re.sub(r"(?<=[a-z0-9])[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
    return list(dict.fromkeys([name, snake_case, camel_case(name)]))


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[A-Za-z0-9])_([a-z0-9])", lambda match: match[1].upper(), name)


def says_no_answer(returns: str) -> bool:
    return returns.lower() in _NO_ANSWER


def _parse_types(written: dict[str, str]) -> dict[str, Type]:
    return {name: parse_type(written_type) for name, written_type in written.items()}


def _annotation(written: str) -> str:
    """As Python code would have it. An empty chain or tree is None."""
    if says_no_answer(written):
        return "None"
    return re.sub(r"\b(ListNode|TreeNode)(\[\w+\])?", r"\1 | None", str(parse_type(written)))


def _python_def(name: str, arguments: dict[str, str], returns: str, is_method: bool) -> str:
    parameters = [f"{argument}: {_annotation(written)}" for argument, written in arguments.items()]
    if is_method:
        parameters.insert(0, "self")
    return f"def {name}({', '.join(parameters)}) -> {returns}"


class Method(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A method of a class. Without `returns`, what it returns is ignored."""

    arguments: dict[str, str] = {}
    returns: str | None = None

    @property
    def argument_types(self) -> dict[str, Type]:
        return _parse_types(self.arguments)

    @property
    def answer_type(self) -> Type:
        return NOTHING if says_no_answer(self.returns or "") else parse_type(self.returns or "")


class Signature(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The function that a solution defines; or its class, with the constructor's arguments and the methods."""

    function: str = ""
    arguments: dict[str, str] = {}
    returns: str = ""
    aliases: list[str] = []
    optional: dict[str, str] = {}  # passed only to a function that has a parameter of that name
    changes: str = ""  # the argument that is judged after the call, in place of what is returned
    class_name: str = msgspec.field(default="", name="class")
    methods: dict[str, Method] = {}

    @property
    def name(self) -> str:
        return self.function or self.class_name

    @property
    def argument_types(self) -> dict[str, Type]:
        return _parse_types(self.arguments)

    @property
    def input_types(self) -> dict[str, Type]:
        """Of a case. A class's case has its calls too."""
        if not self.methods:
            return self.argument_types
        parts = tuple(Type("tuple", tuple(method.argument_types.values())) for method in self.methods.values())
        return self.argument_types | {CALLS: list_of(Type("call", parts, methods=tuple(self.methods)))}

    def answer_type(self, arguments: Arguments) -> Type:
        """A class's answer has an item for each call."""
        if not self.methods:
            return self.function_answer_type
        by_method = {name: method.answer_type for name, method in self.methods.items()}
        return Type("tuple", tuple(by_method[call[0]] for call in arguments[CALLS]))

    @property
    def function_answer_type(self) -> Type:
        return parse_type(self.arguments[self.changes] if self.changes else self.returns)

    @property
    def answer_types(self) -> list[Type]:
        return [method.answer_type for method in self.methods.values()] or [self.function_answer_type]

    @property
    def node_types(self) -> list[Type]:
        """The ListNode and the TreeNode that it uses, if any."""
        used = [*self.input_types.values(), *self.answer_types]
        return sorted({part for value_type in used for part in value_type.walk() if part.name in NODES})

    def python_methods(self) -> dict[str, str]:
        """The first line of each method of the class, by its name."""
        lines = {"__init__": _python_def("__init__", self.arguments, "None", is_method=True)}
        for name, method in self.methods.items():
            lines[name] = _python_def(name, method.arguments, _annotation(method.returns or ""), is_method=True)
        return lines

    def __str__(self) -> str:
        if self.methods:
            return "\n    ".join([f"class {self.class_name}:", *self.python_methods().values()])
        return _python_def(self.function, self.arguments, self._returned, is_method=False)

    def as_method(self) -> str:
        return _python_def(self.function, self.arguments, self._returned, is_method=True)

    @property
    def _returned(self) -> str:
        try:
            return _annotation(self.returns)
        except InputError:  # it is the name of a bot's class
            return self.returns


class Interface(msgspec.Struct, frozen=True):
    """How the judge calls a Python solution, where it does not run it as a program."""

    signature: Signature
    move: Signature | None = None  # the method of the bot that the signature makes

    @property
    def entry_points(self) -> list[str]:
        """The function's name and its aliases, such as `LandMines.numClear`."""
        return [self.signature.name, *self.signature.aliases]


RAW_TEXT = Signature(function="", arguments={"input": "str"}, returns="str")
"""The types of a case where a spec has no signature: programs read a text and print a text."""
