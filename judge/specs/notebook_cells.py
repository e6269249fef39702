"""A program that reads a notebook on stdin, and writes its code cells as plain Python, line for line.

Even a parser can be made to crash or hang, so this has a process of its own. It runs none of the code, and imports
nothing of the judge's, so that it starts quickly. `notebooks.py` starts it.
"""

import ast
import json
import keyword
import re
import resource
import sys
import warnings
from collections.abc import Iterator

_MAX_CODE_CHARACTERS = 2**20
_MAX_MEMORY = 2**30
_PYTHON_KERNEL = re.compile(r"i?python|pypy|plaintext", re.IGNORECASE)  # an editor says plaintext if it has no kernel
_OTHER_KERNEL = re.compile(r"ir$|julia", re.IGNORECASE)
_MAGICS_AROUND_PYTHON = ("time", "timeit", "capture", "prun")
_CELL_MAGIC = re.compile(r"%%(\w+)\b(?!\?)")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)")
# Python has no statement that starts like any of these.
_MAGIC = re.compile(r"\s*(?:[%!?,;/]|[\w.*\[\]]+\?\??\s*$|(?:pip3?|conda) +install\b)")
_ASSIGNED_MAGIC = re.compile(r"[\w\s,.*()\[\]]+=\s*(?:!|%\w)")
_TIMED_ASSIGNMENT = re.compile(r"^(\s*)%time +(?=\w[\w, ]*=[^=])")
_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | (?P<quotes>"{3}|'{3}) (?:\\.|.)*? (?:(?P=quotes)|\Z)
    | (?P<quote>["']) (?:\\.|[^\n])*? (?:(?P=quote)|$)
    | \\\n | [()\[\]{}\n]
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_NEVER_IN_BRACKETS = re.compile(r"(?:def|class|import) ")
_CONTINUES_STATEMENT = re.compile(r"[\s#]|$|(?:else|elif|except|finally)\b")
_DEFINED_NAME = re.compile(r"^(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_ASSIGNED_NAMES = re.compile(r"(\w[\w, ]*)=(?!=)")


class _Unusable(Exception):
    """Why the notebook cannot be judged, in words that follow its name; and what to do."""


def _damaged(detail: str) -> _Unusable:
    return _Unusable(f"is not a notebook that can be read: {detail}", "Open it in Jupyter, and save it again.")


def _code_cells(text: str) -> list[str]:
    """Those that are not blank, which are the ones that Jupyter numbers."""
    try:
        notebook = json.loads(text, strict=False, parse_int=float)
    except json.JSONDecodeError as error:
        raise _damaged(f"its JSON breaks off at line {error.lineno}" if text.strip() else "it is empty") from None
    except RecursionError:
        raise _damaged("its JSON is nested too deeply") from None
    if isinstance(notebook, dict) and "worksheets" in notebook and "cells" not in notebook:
        cause = "is a notebook in an old format (nbformat 3 or earlier)"
        raise _Unusable(cause, "Open it in Jupyter, and save it again.")
    cells = _member(notebook, "cells")
    if not isinstance(cells, list):
        raise _damaged("it has no list of cells")
    _check_kernel(_member(notebook, "metadata"))
    if not all(isinstance(_member(cell, "cell_type"), str) for cell in cells):
        raise _damaged("a cell has no type")
    sources = [_source_of(cell) for cell in cells if cell["cell_type"] == "code"]
    if sum(map(len, sources)) > _MAX_CODE_CHARACTERS:
        raise _Unusable("has more than 1 MB of code in its cells", "Remove the cells that the solution does not need.")
    return [source for source in sources if source.strip()]


def _member(holder: object, key: str) -> object:
    return holder.get(key) if isinstance(holder, dict) else None


def _check_kernel(metadata: object) -> None:
    kernel = _member(metadata, "kernelspec")
    stated = [_member(kernel, "language"), _member(_member(metadata, "language_info"), "name")]
    languages = [language for language in stated if isinstance(language, str) and language]
    kernel_name = str(_member(kernel, "name"))
    if not languages and _OTHER_KERNEL.match(kernel_name):
        languages = [f"the kernel {kernel_name}"]
    if languages and not any(map(_PYTHON_KERNEL.match, languages)):
        raise _Unusable(f"is a notebook for {languages[0][:40]}", "Only notebooks in Python are judged.")


def _source_of(cell: object) -> str:
    source = _member(cell, "source")
    parts = source if isinstance(source, list) else [source]
    if not all(isinstance(part, str) for part in parts):
        raise _damaged("a code cell has no text")
    text = "".join(map(str, parts)).encode(errors="replace").decode()
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


class _Converter:
    """What is left out stays as a comment, so that every line keeps its number."""

    def __init__(self, remark: str, call: str) -> None:
        self.remark = remark
        self.call = call

    def convert(self, cell: str) -> str:
        lines = _as_ipython_reads(cell.rstrip().split("\n"))
        for index, line in enumerate(lines):
            if magic := _CELL_MAGIC.match(line):
                if magic[1] not in _MAGICS_AROUND_PYTHON:
                    error = f"ImportError({f'a %%{magic[1]} cell is left out'!r})"
                    return "\n".join(lines[:index] + self._in_place_of(lines[index:], error, 0, words=[]))
                lines[index] = self.remark + line
            elif line.strip() and not line.startswith("#"):
                break
        pieces = list(self._logical_lines("\n".join(lines) + "\n"))
        if not _syntax_error("".join(pieces)):
            return "".join(pieces).rstrip("\n")
        return "".join(map(self._compilable, _statements(pieces))).rstrip("\n")

    def _logical_lines(self, text: str) -> Iterator[str]:
        """Each with its line feed. A magic can only be at the start of one."""
        start = 0
        while start < len(text):
            end = text.index("\n", start) + 1
            line = text[start:end]
            is_magic = _MAGIC.match(line) or _ASSIGNED_MAGIC.match(line)
            while is_magic and text.endswith("\\\n", start, end) and end < len(text):
                end = text.index("\n", end) + 1
            if not is_magic:
                end = _end_of_logical_line(text, start)
            yield self._without_magic(text[start:end]) if is_magic else text[start:end]
            start = end

    def _without_magic(self, text: str) -> str:
        if _TIMED_ASSIGNMENT.match(text):
            return _TIMED_ASSIGNMENT.sub(r"\1", text)
        lines = text.removesuffix("\n").split("\n")
        if _ASSIGNED_NAMES.match(text):
            error = "NameError('a magic or a shell line is left out')"
            return "\n".join(self._in_place_of(lines, error, 0, words=[])) + "\n"
        remarks = [self.remark + line for line in lines]
        if indentation := _indentation(lines[0]):  # it may be all that a block holds
            remarks[0] = f"{indentation}pass  {remarks[0]}"
        return "\n".join(remarks) + "\n"

    def _compilable(self, statement: str) -> str:
        error = _syntax_error(statement)
        if error is None:
            return statement
        lines = statement.removesuffix("\n").split("\n")
        index = min(max(error.lineno or 1, 1), len(statement.rstrip().split("\n"))) - 1
        # Python counts these lines from the start of the statement, which would mislead.
        message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        words = [] if _DEFINED_NAME.search(statement) else sorted(set(re.findall(r"\w+", statement)))
        return "\n".join(self._in_place_of(lines, f"{type(error).__name__}({message!r})", index, words)) + "\n"

    def _in_place_of(self, lines: list[str], error: str, index: int, words: list[str]) -> list[str]:
        """One line becomes a call that raises the error, and tells which names these lines would have set and used."""
        targets = "".join(f"{name} = " for name in _names_set_by("\n".join(lines)))
        remarks = [self.remark + line for line in lines]
        remarks[index] = f"{targets}{self.call}({error}, {' '.join(words)!r})  {remarks[index]}"
        return remarks


def _as_ipython_reads(lines: list[str]) -> list[str]:
    """It forgives a cell that is indented as a whole, or was pasted with its prompts."""
    first_line = next(line for line in lines if line.strip())
    indentation = _indentation(first_line)
    dedented = [line.removeprefix(indentation) for line in lines]
    code_lines = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    if not next(code_lines, indentation).startswith(indentation):  # only a comment is indented
        return lines
    if first_line.lstrip().startswith(">>>"):
        return [_PROMPT.sub("", line) for line in dedented]
    return dedented


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _end_of_logical_line(text: str, start: int) -> int:
    """A bracket that is never closed does not swallow the definitions after it."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        elif token[0] == "\n" and (depth <= 0 or _NEVER_IN_BRACKETS.match(text, token.end())):
            return token.end()
    return len(text)


def _statements(logical_lines: list[str]) -> list[str]:
    """Those at the top level, as far as they can be told apart in code that does not parse."""
    statements: list[list[str]] = [[]]
    is_decorated = False
    for line in logical_lines:
        if not _CONTINUES_STATEMENT.match(line):
            if not is_decorated:
                statements.append([])
            is_decorated = line.startswith("@")
        statements[-1].append(line)
    return ["".join(lines) for lines in statements if lines]


def _syntax_error(code: str) -> SyntaxError | None:
    try:
        compile(code, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("this is too complex to compile")
    return None


def _names_set_by(code: str) -> list[str]:
    names = _DEFINED_NAME.findall(code)
    if assigned := _ASSIGNED_NAMES.match(code):
        names += [name.strip() for name in assigned[1].split(",")]
    return [name for name in names if name.isidentifier() and not keyword.iskeyword(name) and name != "__debug__"]


def _main(seconds: str, remark: str, call: str) -> None:
    warnings.simplefilter("ignore")
    for limit, amount in (resource.RLIMIT_CPU, int(seconds)), (resource.RLIMIT_AS, _MAX_MEMORY):
        try:
            resource.setrlimit(limit, (amount, amount))
        except (ValueError, OSError):
            continue  # it is lower already, or the system has no such limit
    converter = _Converter(remark, call)
    try:
        cells = _code_cells(sys.stdin.buffer.read().decode())
        print(json.dumps({"cells": [converter.convert(cell) for cell in cells]}))
    except _Unusable as error:
        cause, hint = error.args
        print(json.dumps({"cause": cause, "hint": hint}))


if __name__ == "__main__":
    _main(*sys.argv[1:])
