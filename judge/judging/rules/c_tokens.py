"""C and C++ as the preprocessor sees them: tokens, includes, macros, and the branches that are left out.

tree-sitter does not parse a macro's body, and is misled by directives, so it is given only the code.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.judging.rules.syntax import SourceFile

_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\(.*?(?:\)(?P=fence)"|\Z)  # a raw string
    | (?:u8|[uUL])?"(?:[^"\\\n]|\\.)*"?\w*  # a string
    | (?:u8|[uUL])?'(?:[^'\\\n]|\\.)*'?  # a character
    | \d(?:'\w|[\w.])*  # a number
    | (?P<word> [\w$]+ )
    | :: | -> | -- | \#\# | \.\.\. | \n | \S
    """,
    re.DOTALL | re.VERBOSE,
)
_DEFINED_BY_THE_JUDGE = "ONLINE_JUDGE"


class Token(NamedTuple):
    text: str
    start: int
    is_word: bool = False


class Include(NamedTuple):
    header: str
    start: int
    is_quoted: bool


class Macro(NamedTuple):
    name: str
    parameters: set[str]
    body: list[Token]


class _Branch(NamedTuple):
    """Of an #if. Where its condition is not known, every branch is taken to be compiled."""

    is_compiled: bool
    is_settled: bool  # no later branch can be compiled


class CFile:
    def __init__(self, source: SourceFile, lines: list[list[Token]], defined: set[str]) -> None:
        """`defined` has every macro that the solution defines anywhere."""
        self.source = source
        self.tokens: list[Token] = []
        self.includes: list[Include] = []
        self.macros: list[Macro] = []
        self._defined = defined
        self._branches = [_Branch(is_compiled=True, is_settled=True)]
        for line in lines:
            if line[0].text == "#":
                self._read_directive(line[1:])
            elif self._branches[-1].is_compiled:
                self.tokens += line

    def code(self) -> str:
        """Its compiled tokens in their places, with spaces for all else."""
        pieces = []
        end = 0
        for token in self.tokens:
            pieces.append(" " * (token.start - end) + token.text)
            end = token.start + len(token.text)
        return "".join(pieces)

    def _read_directive(self, tokens: list[Token]) -> None:
        if not tokens:
            return
        directive = tokens[0].text
        operands = tokens[1:]
        if directive in ("if", "ifdef", "ifndef"):
            is_outer_compiled = self._branches[-1].is_compiled
            self._branches.append(_Branch(is_compiled=False, is_settled=not is_outer_compiled))
        if directive.startswith(("if", "el")) and len(self._branches) > 1:
            holds = self._condition(directive, operands)
            is_settled = self._branches[-1].is_settled
            self._branches[-1] = _Branch(not is_settled and holds is not False, is_settled or holds is True)
        elif directive == "endif" and len(self._branches) > 1:
            self._branches.pop()
        elif operands and self._branches[-1].is_compiled:
            if directive == "define":
                self.macros.append(_macro(operands))
            elif directive in ("include", "include_next", "import"):
                written = "".join(token.text for token in operands)
                self.includes.append(Include(written.strip('<>"'), tokens[0].start, written.startswith('"')))

    def _condition(self, directive: str, operands: list[Token]) -> bool | None:
        """None if it is not known."""
        if directive == "else":
            return True
        words = [token.text for token in operands if token.text not in ("(", ")", "defined")]
        is_negated = directive.endswith("ndef")
        if words[:1] == ["!"]:
            is_negated = True
            words = words[1:]
        # The compiler's own macros start with an underscore.
        if len(words) != 1 or words[0] in self._defined or words[0].startswith("_"):
            return None
        is_true = words[0] in (_DEFINED_BY_THE_JUDGE, "true") or (words[0].isdigit() and words[0] != "0")
        return is_true != is_negated


def read_files(sources: list[SourceFile]) -> list[CFile]:
    lines_by_source = {source: list(_lines(source.text)) for source in sources}
    defined = {
        line[2].text
        for lines in lines_by_source.values()
        for line in lines
        if len(line) > 2 and (line[0].text, line[1].text) == ("#", "define")
    }
    return [CFile(source, lines, defined) for source, lines in lines_by_source.items()]


def _lines(text: str) -> Iterator[list[Token]]:
    """Those that have any token. A backslash joins two lines."""
    line: list[Token] = []
    for match in _TOKEN.finditer(text.replace("\\\n", "  ")):
        if match[0] == "\n":
            if line:
                yield line
            line = []
        elif not match["comment"]:
            line.append(Token(match[0], match.start(), bool(match["word"])))
    if line:
        yield line


def _macro(tokens: list[Token]) -> Macro:
    name, *rest = tokens
    texts = [token.text for token in rest]
    has_parameters = texts[:1] == ["("] and rest[0].start == name.start + len(name.text) and ")" in texts
    body_start = texts.index(")") + 1 if has_parameters else 0
    return Macro(name.text, set(texts[:body_start]), rest[body_start:])
