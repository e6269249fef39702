"""Course folders: a tests.sh with one test on each line, an answers.txt, and perhaps a main.cpp."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case, read_text
from judge.model.text import clip, count_of
from judge.specs.formats.pairs import plain_spec

# A word has no character, outside single quotes, that a shell would act on.
_PIECE = re.compile(r"""\s*(?:([|<])|#.*|((?:[^\s|<>&;()$`*?\[~'"\\]|\\.|'[^']*'|"[^"$`\\]*")+))""")
_PROGRAM = re.compile(r"(\./|bin/)[\w./+-]+")
_FORMS = "A line must be like ./a.out ARGS, echo WORDS | ./a.out ARGS, cat FILE | ./a.out ARGS, or ./a.out < FILE."


@dataclass(frozen=True)
class Test:
    line: int
    command: str
    expected: str


def read_tests(tests: Path, answers: Path) -> list[Test]:
    lines = enumerate(map(str.strip, read_text(tests).split("\n")), start=1)
    commands = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if not commands:
        raise InputError("holds no tests", hint="Write one shell command on each line.", place=display_path(tests))
    rows = read_text(answers).removesuffix("\n").split("\n")
    # A blank line is an answer only if the count needs it to be one.
    while len(rows) > len(commands) and not rows[-1].strip():
        rows.pop()
    if len(rows) != len(commands):
        rows = [row for row in rows if row.strip()]
    if len(rows) != len(commands):
        raise InputError(
            f"has {count_of(len(rows), 'answer')}, but {display_path(tests)} has {count_of(len(commands), 'test')}",
            hint="Each test needs one line of answer.",
            place=display_path(answers),
        )
    return [Test(number, command, row) for (number, command), row in zip(commands, rows, strict=True)]


def load(folder: Path) -> dict[str, Any] | None:
    tests = find_ignoring_case(folder / "tests.sh")
    if tests is None:
        return None
    cases = []
    for test in read_tests(tests, find_ignoring_case(folder / "answers.txt") or folder / "answers.txt"):
        try:
            cases.append({"name": str(test.line), "answer": test.expected, **_understand(test.command, folder)})
        except ValueError as error:
            hint = f"{_FORMS} 'judge check' runs any line, unconfined."
            raise InputError(
                f"this line cannot be judged: {error}", hint=hint, place=f"{display_path(tests)}:{test.line}"
            ) from None
    spec: dict[str, Any] = {**plain_spec(folder, cases), "checker": "exact"}
    spec["groups"]["tests"]["public"] = True  # students are given tests.sh
    if main := find_ignoring_case(folder / "main.cpp"):
        included = re.search(r'#\s*include\s*"([^"]+\.(?:cpp|cc))"', read_text(main))
        spec["languages"] = {"cpp": {"driver": main.name, "includes": included[1] if included else ""}}
    return spec


def _understand(line: str, folder: Path) -> dict[str, Any]:
    """A line's stdin and arguments. Raises ValueError for what only a shell could work out."""
    parts: list[list[str]] = [[]]
    operators, position = "", 0
    while position < len(line):
        piece = _PIECE.match(line, position)
        if piece is None:
            raise ValueError(f"it needs a shell from {clip(line[position:].strip(), 20)!r} on")
        position = piece.end()
        if piece[1]:
            operators += piece[1]
            parts.append([])
        elif piece[2]:
            parts[-1] += shlex.split(piece[2]) if re.search(r"""['"\\]""", piece[2]) else [piece[2]]
    stdin: dict[str, str]
    match operators, parts:
        case "", [command]:
            stdin = {"input": ""}
        case "|", [["echo", *words], command] if "\\" not in "".join(words) and words[:1] not in (
            ["-e"],
            ["-n"],
            ["-E"],
        ):
            stdin = {"input": " ".join(words) + "\n"}
        case ("|", [["cat", file], command]) | ("<", [command, [file]]):
            if not (folder / file).is_file():
                raise ValueError(f"there is no file {file}")
            stdin = {"input_file": file}
        case _:
            raise ValueError("its form is not known")
    if not (command and _PROGRAM.fullmatch(command[0])):
        raise ValueError(f"{clip(' '.join(command[:1]), 30)!r} is not a program such as ./a.out")
    if named := next((word for word in command[1:] if len(word) < 200 and (folder / word).is_file()), None):
        raise ValueError(f"it names the file {named}, which a confined program cannot open")
    return {**stdin, "args": command[1:]}
