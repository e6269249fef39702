"""The default text form of inputs and answers, which programs and `judge solve` use."""

import json
import re
import types
from collections import deque
from typing import Any, get_args, get_origin

from judge.model.errors import InputError
from judge.model.signature import MAX_DIGITS, TOO_MANY_DIGITS, Arguments, Signature, python_type
from judge.model.text import clip, printable

# Narrower than int() and float(), which also take "1_0" and other scripts' digits.
INTEGER = re.compile(rf"[+-]?[0-9]{{1,{MAX_DIGITS}}}")
LONG_INTEGER = re.compile(rf"[+-]?[0-9]{{{MAX_DIGITS + 1},}}")
FLOAT = re.compile(r"[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity)", re.IGNORECASE)
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"(?!\S)|\S+', re.ASCII)
_BARE = re.compile(r'[^\s"]\S*')


def write_input(signature: Signature, arguments: Arguments) -> str:
    """Each argument in turn. A list follows its length, unless it is flat and comes last."""
    kinds = [python_type(kind) for kind in signature.arguments.values()]
    values = [arguments[name] for name in signature.arguments]
    if kinds == [str]:
        return str(values[0]) + ("" if values[0].endswith("\n") else "\n")
    lines: list[str] = []
    for index, (kind, value) in enumerate(zip(kinds, values, strict=True)):
        _write(value, lines, counted=index < len(kinds) - 1 or not _is_flat_list(kind))
    return "".join(f"{line}\n" for line in lines)


def _write(value: Any, lines: list[str], counted: bool) -> None:
    if not isinstance(value, list):
        lines.append(_token(value))
        return
    if counted:
        lines.append(str(len(value)))
    if any(isinstance(item, (list, str)) for item in value):
        for item in value:
            _write(item, lines, counted=True)
    else:
        lines.append(" ".join(map(_token, value)))


def write_turn(arguments: Arguments, changes: dict[str, Any] | None) -> str:
    """One line for a bot: the arguments given, each list after its length, and then the changes likewise."""
    lines: list[str] = []
    for value in (*arguments.values(), *([list(change) for change in own] for own in (changes or {}).values())):
        _write(value, lines, counted=True)
    return " ".join(lines) + "\n"


def read_input(signature: Signature, text: str) -> Arguments:
    kinds = {name: python_type(kind) for name, kind in signature.arguments.items()}
    if list(kinds.values()) == [str]:
        return dict.fromkeys(kinds, text.removesuffix("\n") if signature.function else text)
    tokens = _Tokens(text)
    last = next(reversed(kinds), None)
    arguments = {name: tokens.read(kind, name, name == last) for name, kind in kinds.items()}
    tokens.expect_end()
    return arguments


def write_answer(value: Any, decimals: int | None = None) -> str:
    """A line per text or per inner list."""

    def token(item: Any) -> str:
        if isinstance(item, list):
            return " ".join(map(token, item)) or "[]"
        if isinstance(item, float) and decimals is not None:
            return f"{round(item, decimals) + 0.0:.{decimals}f}"  # adding 0.0 turns -0.0 into 0.0
        return _token(item)

    if not isinstance(value, list):
        return value if isinstance(value, str) else token(value)
    return ("\n" if any(isinstance(item, (str, list)) for item in value) else " ").join(map(token, value))


def answer_line(value: Any, decimals: int | None, one_line: bool = True) -> str:
    """An answer that is safe to print, and that diff can compare."""
    text = write_answer(value, decimals).replace("\t", " ").replace("\r\n", "\n").rstrip("\n")
    return printable(text.replace("\n", " ") if one_line else text)


def read_answer(kind: Any, text: str) -> Any:
    """Raises InputError if the text is not a value of this type."""
    if kind is str:
        return text.replace("\r\n", "\n").strip("\n")
    if isinstance(kind, types.UnionType):
        return None if text.strip().lower() == "none" else read_answer(get_args(kind)[0], text)
    if get_origin(kind) is list and not _is_flat_list(kind):
        lines = filter(None, map(str.strip, text.split("\n")))
        return [[] if line == "[]" else read_answer(get_args(kind)[0], line) for line in lines]
    tokens = _Tokens(text)
    value = tokens.read(kind, "the answer", to_the_end=True)
    tokens.expect_end()
    return value


def _is_flat_list(kind: Any) -> bool:
    return get_origin(kind) is list and "list" not in str(get_args(kind)[0])


def _token(value: Any) -> str:
    if isinstance(value, str):
        return value if _BARE.fullmatch(value) and value.lower() not in ("none", "[]") else json.dumps(value)
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


class _Tokens:
    """Errors carry the line number as their `place`."""

    def __init__(self, text: str) -> None:
        self.text, self.taken = text, 0
        self.left: deque[str] = deque(_TOKEN.findall(text))

    def read(self, kind: Any, name: str, to_the_end: bool = False) -> Any:
        if isinstance(kind, types.UnionType):
            if self.left and self.left[0].lower() == "none":
                self.take(name)
                return None
            return self.read(get_args(kind)[0], name)
        if get_origin(kind) is tuple:
            return tuple(self.read(item, f"item {index} of {name}") for index, item in enumerate(get_args(kind), 1))
        if get_origin(kind) is not list:
            return self.scalar(kind, name)
        whole_rest = to_the_end and _is_flat_list(kind)
        length = len(self.left) if whole_rest else self.scalar(int, f"the length of {name}")
        if length < 0:
            raise self.error(f"the length of {name} cannot be {length}")
        item, item_name = get_args(kind)[0], f"an item of {name}"
        return [self.read(item, item_name) for _ in range(length)]

    def scalar(self, kind: type, name: str) -> Any:
        token = self.take(name)
        if kind is str:
            try:
                return json.loads(token) if token[0] == token[-1] == '"' else token
            except ValueError:
                return token
        if kind is bool and token.lower() in ("true", "false"):
            return token.lower() == "true"
        if kind is not bool and (INTEGER if kind is int else FLOAT).fullmatch(token):
            return kind(token)
        if kind is int and LONG_INTEGER.fullmatch(token):
            raise self.error(f"{name} is {TOO_MANY_DIGITS}")
        wanted = {int: "a whole number", float: "a number", bool: "true or false"}[kind]
        raise self.error(f"{name} must be {wanted}, not {clip(token, 40)!r}")

    def take(self, name: str) -> str:
        if not self.left:
            raise self.error(f"the text ends before {name}")
        self.taken += 1
        return self.left.popleft()

    def expect_end(self) -> None:
        if self.left:
            raise self.error(f"{clip(self.take(''), 40)!r} comes after the last value")

    def error(self, cause: str) -> InputError:
        position = 0
        for _, match in zip(range(self.taken), _TOKEN.finditer(self.text), strict=False):
            position = match.start()
        return InputError(cause, place=str(self.text.count("\n", 0, position) + 1))
