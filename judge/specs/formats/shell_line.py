"""Reads a line of a course's tests.sh without a shell, so that its program can run confined."""

import re
import shlex
from pathlib import Path
from typing import Any

from judge.model.text import clip

_PLAIN_CHARACTER = r"""[^\s|<>&;()$`*?\[~'"\\]"""  # one that a shell would not act on
_ESCAPED_CHARACTER = r"\\."
_SINGLE_QUOTED = r"'[^']*'"
_DOUBLE_QUOTED = r'"[^"$`\\]*"'  # with nothing in it that a shell would expand
_WORD = f"(?:{_PLAIN_CHARACTER}|{_ESCAPED_CHARACTER}|{_SINGLE_QUOTED}|{_DOUBLE_QUOTED})+"
_COMMENT = "#.*"
_TOKEN = re.compile(rf"\s*(?:(?P<operator>[|<])|{_COMMENT}|(?P<word>{_WORD}))")
_QUOTING = re.compile(r"""['"\\]""")
_PROGRAM = re.compile(r"(\./|bin/)[\w./+-]+")
_ECHO_OPTIONS = ("-e", "-n", "-E")
_MAX_FILE_NAME_LENGTH = 200


def parse(line: str, folder: Path) -> dict[str, Any]:
    """A line's stdin and arguments, as the keys of a case. Raises ValueError for what only a shell could work out."""
    stdin: dict[str, str]
    match _split_at_operators(line):
        case "", [command]:
            stdin = {"input": ""}
        case "|", [["echo", *words], command] if _is_plain_echo(words):
            stdin = {"input": " ".join(words) + "\n"}
        case ("|", [["cat", file], command]) | ("<", [command, [file]]):
            if not (folder / file).is_file():
                raise ValueError(f"there is no file {file}")
            stdin = {"input_file": file}
        case _:
            raise ValueError("its form is not known")
    _check_command(command, folder)
    return {**stdin, "args": command[1:]}


def _split_at_operators(line: str) -> tuple[str, list[list[str]]]:
    """The line's operators, and the words before, between and after them."""
    operators = ""
    parts: list[list[str]] = [[]]
    position = 0
    while position < len(line):
        token = _TOKEN.match(line, position)
        if token is None:
            raise ValueError(f"it needs a shell from {clip(line[position:].strip(), 20)!r} on")
        position = token.end()
        if token["operator"]:
            operators += token["operator"]
            parts.append([])
        elif word := token["word"]:
            parts[-1] += shlex.split(word) if _QUOTING.search(word) else [word]
    return operators, parts


def _is_plain_echo(words: list[str]) -> bool:
    """Shells differ in what echo does with options and backslashes."""
    if words and words[0] in _ECHO_OPTIONS:
        return False
    return not any("\\" in word for word in words)


def _check_command(command: list[str], folder: Path) -> None:
    program = command[0] if command else ""
    if not _PROGRAM.fullmatch(program):
        raise ValueError(f"{clip(program, 30)!r} is not a program such as ./a.out")
    for argument in command[1:]:
        if len(argument) < _MAX_FILE_NAME_LENGTH and (folder / argument).is_file():
            raise ValueError(f"it names the file {argument}, which a confined program cannot open")
