"""The default text form of inputs and answers, which programs and `judge solve` use."""

import json
import re
from collections import deque
from collections.abc import Iterable
from itertools import repeat
from typing import Any

from judge.model.errors import InputError
from judge.model.signature import MAX_DIGITS, TOO_MANY_DIGITS, Arguments, Signature
from judge.model.text import clip, printable
from judge.model.types.codec import Mismatch, plain_answer, plain_argument
from judge.model.types.tree import INT, SCALARS, Type, plain_shape

# Narrower than int() and float(), which also take "1_0" and other scripts' digits.
INTEGER = re.compile(rf"[+-]?[0-9]{{1,{MAX_DIGITS}}}")
LONG_INTEGER = re.compile(rf"[+-]?[0-9]{{{MAX_DIGITS + 1},}}")
FLOAT = re.compile(r"[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity)", re.IGNORECASE)
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"(?!\S)|\S+', re.ASCII)
_BARE = re.compile(r'[^\s"]\S*')
_TEXT = Type("str")


def write_input(signature: Signature, arguments: Arguments) -> str:
    """Each argument in turn. A list follows its length, unless it is flat and comes last."""
    shapes = [plain_shape(value_type) for value_type in signature.input_types.values()]
    values = [arguments[name] for name in signature.input_types]
    if shapes == [_TEXT]:
        return str(values[0]).removesuffix("\n") + "\n"
    lines: list[str] = []
    for index, (shape, value) in enumerate(zip(shapes, values, strict=True)):
        is_last = index == len(shapes) - 1
        lines += _input_lines(shape, value, counted=not (is_last and _is_flat_list(shape)))
    return "".join(f"{line}\n" for line in lines)


def _input_lines(shape: Type, value: Any, counted: bool = True) -> list[str]:
    if not isinstance(value, list):
        return [_token(value)]
    if shape.without_none.name != "list":
        return [" ".join(_words(shape, value))]
    lines = [str(len(value))] if counted else []
    if any(isinstance(item, (list, str)) for item in value):
        return lines + [line for item in value for line in _input_lines(shape.without_none.item, item)]
    return [*lines, " ".join(map(_token, value))]


def _words(shape: Type, value: Any, decimals: int | None = None, counted: bool = True) -> list[str]:
    """The tokens of a value that is all on one line."""
    if isinstance(value, float) and decimals is not None:
        return [f"{round(value, decimals) + 0.0:.{decimals}f}"]  # adding 0.0 turns -0.0 into 0.0
    if not isinstance(value, list):
        return [_token(value)]
    has_length = (counted and shape.without_none.name == "list") or _is_counted_tuple(shape)
    words = [str(len(value))] if has_length else []
    for part, item in zip(_item_shapes(shape.without_none, value), value, strict=False):
        words += _words(part, item, decimals)
    return words


def _item_shapes(shape: Type, value: list[Any]) -> Iterable[Type]:
    if shape.name == "call":
        return _TEXT, *shape.arguments_of(value[0])
    return shape.parts if shape.name == "tuple" else repeat(shape.item)


def _is_counted_tuple(shape: Type) -> bool:
    """Without a length, a first token `none` could stand for this tuple, or for its first item."""
    if shape.name != "optional" or shape.item.name != "tuple":
        return False
    first = shape.item
    while first.name == "tuple":
        first = first.parts[0]
    return first.name == "optional"


def write_turn(arguments: Arguments, changes: dict[str, Any] | None) -> str:
    """One line for a bot: the arguments given, each list after its length, and then the changes likewise."""
    changed_cells = [[list(change) for change in cells] for cells in (changes or {}).values()]
    return " ".join(map(_counted, [*arguments.values(), *changed_cells])) + "\n"


def _counted(value: Any) -> str:
    if not isinstance(value, list):
        return _token(value)
    return f"{len(value)} {' '.join(map(_counted, value))}"


def read_input(signature: Signature, text: str) -> Arguments:
    value_types = signature.input_types
    if list(value_types.values()) == [_TEXT]:
        return dict.fromkeys(value_types, text.removesuffix("\n"))
    tokens = _Tokens(text)
    last = next(reversed(value_types), None)
    arguments = {}
    for name, value_type in value_types.items():
        shape = plain_shape(value_type)
        value = tokens.read(shape, name, to_the_end=name == last and _is_flat_list(shape))
        try:
            arguments[name] = plain_argument(value_type, value)
        except Mismatch as mismatch:
            raise tokens.error(f"{name} has {mismatch}") from None
    tokens.expect_end()
    return arguments


def write_answer(value_type: Type, value: Any, decimals: int | None = None) -> str:
    """One line; or a line for each item, if those are texts or have parts. The outermost lengths are left out."""
    if isinstance(value, str):
        return value
    shape = plain_shape(value_type)
    if not isinstance(value, list) or _is_flat_tuple(shape.without_none):
        return write_line(shape, value, decimals)
    separator = (
        "\n" if _has_a_line_for_each(shape.without_none) or any(isinstance(item, str) for item in value) else " "
    )
    pairs = zip(_item_shapes(shape.without_none, value), value, strict=False)
    return separator.join(write_line(part, item, decimals) for part, item in pairs)


def write_line(shape: Type, value: Any, decimals: int | None = None) -> str:
    """One line of an answer, which is never blank."""
    return " ".join(_words(shape, value, decimals, counted=False)) or "[]"


def read_line(shape: Type, line: str, name: str) -> Any:
    """Raises InputError."""
    is_list = shape.without_none.name == "list"
    if is_list and line == "[]":
        return []
    if shape.name == "optional" and line.lower() == "none":
        return None
    tokens = _Tokens(line)
    value = tokens.read(shape.without_none if is_list else shape, name, to_the_end=True)
    tokens.expect_end()
    return value


def for_diff(text: str, one_line: bool = True) -> str:
    """An answer's text in a form that is safe to print, and that diff can compare."""
    text = text.replace("\t", " ").replace("\r\n", "\n").rstrip("\n")
    return printable(text.replace("\n", " ") if one_line else text)


def read_answer(value_type: Type, text: str) -> Any:
    """Raises InputError if the text is not a value of this type."""
    try:
        return plain_answer(value_type, _read_answer(plain_shape(value_type), text))
    except Mismatch as mismatch:
        raise InputError(f"the answer has {mismatch}", place="1") from None


def _read_answer(shape: Type, text: str) -> Any:
    if shape.name == "optional" and text.strip().lower() == "none":
        return None
    if shape.without_none == _TEXT:
        return text.replace("\r\n", "\n").strip("\n")
    if not _has_a_line_for_each(shape.without_none):
        tokens = _Tokens(text)
        value = tokens.read(shape if _is_counted_tuple(shape) else shape.without_none, "the answer", to_the_end=True)
        tokens.expect_end()
        return value
    shape = shape.without_none
    lines = filled_lines(text)
    if shape.name == "tuple" and len(lines) != len(shape.parts):
        raise InputError(f"the answer must have {len(shape.parts)} lines, not {len(lines):,}", place="1")
    parts = _item_shapes(shape, lines)
    return [read_line(part, line, "the answer") for part, line in zip(parts, lines, strict=False)]


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def filled_lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("\n"))))


def _is_flat_list(shape: Type) -> bool:
    return shape.name == "list" and shape.item.without_none.is_scalar


def _is_flat_tuple(shape: Type) -> bool:
    return shape.name == "tuple" and all(part.without_none.is_scalar for part in shape.parts)


def _has_a_line_for_each(shape: Type) -> bool:
    return shape.name in ("list", "tuple") and not (_is_flat_list(shape) or _is_flat_tuple(shape))


def _token(value: Any) -> str:
    if isinstance(value, str):
        return value if _BARE.fullmatch(value) and value.lower() not in ("none", "[]") else json.dumps(value)
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


class _Tokens:
    """Errors carry the line number as their `place`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.taken = 0
        self.left: deque[str] = deque(tokens_of(text))

    def read(self, shape: Type, name: str, to_the_end: bool = False) -> Any:
        """A list that goes `to_the_end` has no length before it."""
        if shape.name == "optional":
            spellings_of_none = ("none",) if shape.contains("str") else ("none", "null")
            if self.left and self.left[0].lower() in spellings_of_none:
                self.take(name)
                return None
            if _is_counted_tuple(shape):
                self.read(INT, f"the length of {name}")
            return self.read(shape.item, name)
        if shape.name == "tuple":
            return [self.read(part, f"item {index} of {name}") for index, part in enumerate(shape.parts, 1)]
        if shape.name == "call":
            return self.call(shape)
        if shape.name != "list":
            return self.scalar(SCALARS[shape.name], name)
        item_name = f"an item of {name}"
        if to_the_end:
            items = []
            while self.left:
                items.append(self.read(shape.item, item_name))
            return items
        length = self.scalar(int, f"the length of {name}")
        if length < 0:
            raise self.error(f"the length of {name} cannot be {length}")
        return [self.read(shape.item, item_name) for _ in range(length)]

    def call(self, shape: Type) -> list[Any]:
        method = self.scalar(str, "a method's name")
        if method not in shape.methods:
            raise self.error(f"{clip(method, 40)!r} is none of the methods {', '.join(shape.methods)}")
        parts = enumerate(shape.arguments_of(method), 1)
        return [method, *(self.read(part, f"argument {index} of {method}") for index, part in parts)]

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
