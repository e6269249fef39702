"""Finds the imports in Python source. It reads the text alone, since a parser can be made to crash or hang."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MAX_CHARACTERS = 2**20
# A string may lack its end, and other repeats are bounded, so that no source can make a search slow.
_NOT_CODE = r"""(?sx)
      \b(?:import_module|__import__)\(\s{0,50}["'](?P<module>[\w.]{1,200})["']
    | \#[^\n]*
    | (?P<quotes>"{3}|'{3}) (?:\\.|.)*? (?:(?P=quotes)|\Z)
    | (?P<quote>["']) (?:\\.|[^\n])*? (?:(?P=quote)|(?=\n)|\Z)
    | \\\n
"""
_IMPORT = r"""(?x)
    (?:\bfrom\b[ \t]{0,50}(?P<source>[\w.]{1,200})[ \t]{0,50})?
    \bimport\b[ \t]{0,50}(?P<names>\([^()]{0,20000}|[^\n;]{1,20000})
"""
_CATCHES_MISSING_MODULE = r"\s*except\b.{0,200}\b(?:ImportError|ModuleNotFoundError)\b"
_CATCHES_ALL = r"\s*except\s{0,50}(?::|(?:Base)?Exception\b)"
_STARTS_WITH_IMPORT = r"\s*try\s*:\s*(?:from|import)\b"
_GIVES_UP = r"\b(?:raise|exit|quit)\b"


class Import(NamedTuple):
    module: str  # it starts with dots if it is relative
    names: tuple[str, ...] = ()  # those that follow `from module import`
    alias: str = ""  # as in `import module as alias`


def code_of(source: str) -> str:
    """The source without comments and strings. A call such as `import_module("x")` becomes `import x`."""

    def replacement(match: re.Match[str]) -> str:
        return f"(;import {match['module']};" if match["module"] else " "

    return re.sub(_NOT_CODE, replacement, source[:_MAX_CHARACTERS])


def imports_in(code: str) -> list[Import]:
    """`code` is from `code_of`."""
    return list(dict.fromkeys(_imports(code)))


def _imports(code: str) -> Iterator[Import]:
    for match in re.finditer(_IMPORT, code):
        clauses = [clause.split() for clause in match["names"].lstrip("(").split(",") if clause.strip()]
        if match["source"]:
            yield Import(match["source"], names=tuple(words[0] for words in clauses))
        else:
            yield from (Import(words[0], alias=words[2] if words[2:] else "") for words in clauses)


def without_optional_imports(code: str) -> str:
    """Leaves out the body of each `try` that carries on when a module is missing."""
    lines = [line for line in code.split("\n") if line.strip()]
    kept = []
    index = 0
    while index < len(lines):
        if _is_optional_block(lines, index):
            index = _end_of_block(lines, index)
        else:
            kept.append(lines[index])
            index += 1
    return "\n".join(kept)


def _is_optional_block(lines: list[str], start: int) -> bool:
    if not lines[start].lstrip().startswith(("try:", "try :")):
        return False
    end = _end_of_block(lines, start)
    if end == len(lines):
        return False
    handler = "\n".join(lines[end : _end_of_block(lines, end)])
    is_for_imports = re.match(_STARTS_WITH_IMPORT, "\n".join(lines[start : start + 2]))
    catches = re.match(_CATCHES_MISSING_MODULE, handler) or (is_for_imports and re.match(_CATCHES_ALL, handler))
    return bool(catches) and not re.search(_GIVES_UP, handler)


def _end_of_block(lines: list[str], start: int) -> int:
    depth = _depth(lines[start])
    return next((index for index in range(start + 1, len(lines)) if _depth(lines[index]) <= depth), len(lines))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
