"""The default text form of inputs and answers, which programs and `judge solve` use."""

import json
import re
import types
from collections import deque
from pathlib import Path
from typing import Any, get_args, get_origin

from judge.model.errors import InputError
from judge.model.longtext import Text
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
    value_types = [python_type(value_type) for value_type in signature.arguments.values()]
    values = [arguments[name] for name in signature.arguments]
    if value_types == [str]:
        return str(values[0]).removesuffix("\n") + "\n"
    lines: list[str] = []
    for index, (value_type, value) in enumerate(zip(value_types, values, strict=True)):
        is_last = index == len(value_types) - 1
        _write(value, lines, counted=not (is_last and _is_flat_list(value_type)))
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
    for value in arguments.values():
        _write(value, lines, counted=True)
    for changed_cells in (changes or {}).values():
        _write([list(change) for change in changed_cells], lines, counted=True)
    return " ".join(lines) + "\n"


def read_input(signature: Signature, text: str) -> Arguments:
    value_types = {name: python_type(value_type) for name, value_type in signature.arguments.items()}
    if list(value_types.values()) == [str]:
        return dict.fromkeys(value_types, text.removesuffix("\n"))
    tokens = _Tokens(text)
    last = next(reversed(value_types), None)
    arguments = {name: tokens.read(value_type, name, name == last) for name, value_type in value_types.items()}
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
    separator = "\n" if any(isinstance(item, (str, list)) for item in value) else " "
    return separator.join(map(token, value))


def answer_text(answer: Any) -> Text:
    """A long answer is a file, and stays one."""
    return answer if isinstance(answer, Path) else write_answer(answer)


def answer_line(value: Any, decimals: int | None, one_line: bool = True) -> str:
    """An answer that is safe to print, and that diff can compare."""
    text = write_answer(value, decimals).replace("\t", " ").replace("\r\n", "\n").rstrip("\n")
    return printable(text.replace("\n", " ") if one_line else text)


def read_answer(value_type: Any, text: str) -> Any:
    """Raises InputError if the text is not a value of this type."""
    if value_type is str:
        return text.replace("\r\n", "\n").strip("\n")
    if isinstance(value_type, types.UnionType):
        return None if text.strip().lower() == "none" else read_answer(get_args(value_type)[0], text)
    if get_origin(value_type) is list and not _is_flat_list(value_type):
        lines = filter(None, map(str.strip, text.split("\n")))
        return [[] if line == "[]" else read_answer(get_args(value_type)[0], line) for line in lines]
    tokens = _Tokens(text)
    value = tokens.read(value_type, "the answer", to_the_end=True)
    tokens.expect_end()
    return value


def _is_flat_list(value_type: Any) -> bool:
    return get_origin(value_type) is list and "list" not in str(get_args(value_type)[0])


def _token(value: Any) -> str:
    if isinstance(value, str):
        return value if _BARE.fullmatch(value) and value.lower() not in ("none", "[]") else json.dumps(value)
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


class _Tokens:
    """Errors carry the line number as their `place`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.taken = 0
        self.left: deque[str] = deque(_TOKEN.findall(text))

    def read(self, value_type: Any, name: str, to_the_end: bool = False) -> Any:
        if isinstance(value_type, types.UnionType):
            if self.left and self.left[0].lower() == "none":
                self.take(name)
                return None
            return self.read(get_args(value_type)[0], name)
        if get_origin(value_type) is tuple:
            return tuple(
                self.read(item, f"item {index} of {name}") for index, item in enumerate(get_args(value_type), 1)
            )
        if get_origin(value_type) is not list:
            return self.scalar(value_type, name)
        whole_rest = to_the_end and _is_flat_list(value_type)
        length = len(self.left) if whole_rest else self.scalar(int, f"the length of {name}")
        if length < 0:
            raise self.error(f"the length of {name} cannot be {length}")
        item_type = get_args(value_type)[0]
        item_name = f"an item of {name}"
        return [self.read(item_type, item_name) for _ in range(length)]

    def scalar(self, value_type: type, name: str) -> Any:
        token = self.take(name)
        if value_type is str:
            try:
                return json.loads(token) if token[0] == token[-1] == '"' else token
            except ValueError:
                return token
        if value_type is bool and token.lower() in ("true", "false"):
            return token.lower() == "true"
        if value_type is not bool and (INTEGER if value_type is int else FLOAT).fullmatch(token):
            return value_type(token)
        if value_type is int and LONG_INTEGER.fullmatch(token):
            raise self.error(f"{name} is {TOO_MANY_DIGITS}")
        wanted = {int: "a whole number", float: "a number", bool: "true or false"}[value_type]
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
