"""A student's file as numbered, highlighted lines."""

import contextlib
import functools
import itertools
import re
import time
from typing import NamedTuple

import msgspec
from markupsafe import Markup, escape

from judge.grading.files.shown import ShownFile
from judge.model.store import Store, cache_key
from judge.model.stored_python import position_in, written_line
from judge.model.text import printable

_STYLE_VERSION = 1
# A lexer may take long over text that is not what its name says.
_MAX_LINE_LENGTH = 1000
_MAX_SECONDS = 1
_LEXERS = {
    **dict.fromkeys((".py", ".py3", ".pyw", ".ipynb"), "python"),
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh"), "cpp"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    ".c": "c",
    ".java": "java",
    ".rs": "rust",
}
_CLASS_BY_TOKEN = {
    "Comment.Preproc": "kw",
    "Comment": "cm",
    "Keyword": "kw",
    "Operator.Word": "kw",
    "Literal.String": "st",
    "Literal.Number": "nu",
    "Name.Function": "df",
    "Name.Class": "df",
}


class Line(NamedTuple):
    position: str  # as feedback names it: "line 2", or "cell 3, line 2"
    label: str  # beside it: "2", or "3:2"
    html: Markup


def lines_of(file: ShownFile, cache: Store) -> list[Line]:
    texts = [written_line(line) if file.stored_ending else line for line in file.text.rstrip("\n").split("\n")]
    numbers = _written_numbers(texts) if file.stored_ending else list(range(1, len(texts) + 1))
    lexer = _LEXERS.get("." + file.path.rpartition(".")[2].lower(), "python" if file.judged_for else "")
    marked_up = _cached_markup([printable(texts[number - 1].expandtabs(4)) for number in numbers], lexer, cache)
    positions = [position_in(file.path + file.stored_ending, number) for number in numbers]
    return [
        Line(position, ":".join(re.findall(r"\d+", position)), Markup(html))
        for position, html in zip(positions, marked_up, strict=True)
    ]


def _written_numbers(texts: list[str]) -> list[int]:
    """Of a stored notebook's lines, without the padding between its cells. One blank line stays of each run."""
    return [number for number, (before, text) in enumerate(itertools.pairwise(["", *texts]), 1) if text or before]


def _cached_markup(lines: list[str], lexer: str, cache: Store) -> list[str]:
    """Highlighting a class would take longer than all the rest of a regrade."""
    if not lexer or max(map(len, lines), default=0) > _MAX_LINE_LENGTH:
        return [escape(line) for line in lines]
    key = cache_key("listing", _STYLE_VERSION, lexer, lines)
    if cached := cache.recall(key):
        return msgspec.msgpack.decode(cached, type=list[str])
    marked_up = _markup(lines, lexer)
    with contextlib.suppress(OSError):
        cache.remember(key, msgspec.msgpack.encode(marked_up))
    return marked_up


def _markup(lines: list[str], lexer: str) -> list[str]:
    from pygments.lexers import get_lexer_by_name  # slow to import, and a regrade does without

    text = "\n".join(lines) + "\n"
    deadline = time.process_time() + _MAX_SECONDS
    pieces = []
    end = 0
    for _, token, value in get_lexer_by_name(lexer).get_tokens_unprocessed(text):
        if not text.startswith(value, end) or time.process_time() > deadline:
            break
        end += len(value)
        pieces.append(_token_markup(value, _class_of(str(token))))
    pieces.append(str(escape(text[end:])))
    return "".join(pieces).split("\n")[: len(lines)]


def _token_markup(value: str, css_class: str) -> str:
    """No tag spans two lines, so that each line stands alone."""
    escaped = str(escape(value))
    if not css_class:
        return escaped
    return "\n".join(f'<i class="{css_class}">{part}</i>' if part else "" for part in escaped.split("\n"))


@functools.cache
def _class_of(token: str) -> str:
    return next((css_class for start, css_class in _CLASS_BY_TOKEN.items() if token.startswith(f"Token.{start}")), "")
