"""The names that C and C++ tokens mention, each with the words around it."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.judging.rules.c_tokens import Token
from judge.judging.rules.violation import Path

_MAX_PATH_PARTS = 12
# After any other word, as in `long count` or `struct list`, a name is being declared.
_KEYWORDS_BEFORE_A_USE = {
    *("return", "else", "do", "case", "throw", "new", "delete", "sizeof", "co_return", "co_yield", "co_await"),
    *("and", "or", "not", "xor", "bitand", "bitor", "compl", "not_eq"),
    *("const", "constexpr", "consteval", "constinit", "volatile", "static", "extern", "inline", "mutable"),
    *("register", "thread_local", "virtual", "explicit", "friend", "operator", "public", "protected", "private"),
    *("typedef", "typename", "template", "using", "namespace"),
}
_NO_TOKEN = Token("", 0)


class Mention(NamedTuple):
    path: Path
    start: int
    before: str  # the token before it, and the one after it
    after: str
    receiver: str | None = None  # for a member, the token before its dot or arrow
    follows_a_type: bool = False


def mentions(tokens: list[Token]) -> Iterator[Mention]:
    def at(index: int) -> Token:
        return tokens[index] if 0 <= index < len(tokens) else _NO_TOKEN

    for index, token in enumerate(tokens):
        if not token.is_word or token.text in _KEYWORDS_BEFORE_A_USE:
            continue
        previous = index - 1
        if at(previous).text == "template":
            previous -= 1
        before = at(previous)
        is_continued = before.text == "::" and (_is_name(at(previous - 1)) or at(previous - 1).text in (">", ")"))
        if is_continued and not _starts_statement(at(previous - 1), token):
            continue
        path = [token.text]
        last = index
        while at(last + 1).text == "::" and at(last + 2).is_word and len(path) < _MAX_PATH_PARTS:
            last += 2
            path.append(at(last).text)
        after = at(last + 1).text
        if "##" in (before.text, after):  # it is only a piece of a name
            continue
        receiver = at(previous - 1).text if before.text in (".", "->") else None
        yield Mention(tuple(path), token.start, before.text, after, receiver, _is_name(before))


def _is_name(token: Token) -> bool:
    return token.is_word and token.text not in _KEYWORDS_BEFORE_A_USE


def _starts_statement(before_colons: Token, name: Token) -> bool:
    """In `if (n) ::qsort(...)` a space shows that the name is global. `decltype(a)::size_type` has none."""
    return before_colons.text == ")" and name.start > before_colons.start + len(")::")
