"""Parses C, C++ and Java with tree-sitter, in bounded time and without recursion."""

import bisect
import re
import time
from collections.abc import Iterator

from tree_sitter import Language, Node, Parser, Point

# Ordinary code takes under a second for each MB, but the parser's recovery from errors can be quadratic.
_PARSING_SECONDS = 5
_CHUNK_BYTES = 256


class SourceFile:
    """Its text is made ASCII, so that the parser's offsets in bytes are also offsets in the text."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = re.sub(r"[^\x01-\x7f]", "_", text)
        self._line_ends = [line_end.start() for line_end in re.finditer("\n", text)]

    def line_at(self, offset: int) -> int:
        return bisect.bisect_left(self._line_ends, offset) + 1

    def text_of(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""


class BoundedParser:
    """For all the files of one solution, which share its time."""

    def __init__(self, grammar: object) -> None:
        self._parser = Parser(Language(grammar))
        self._seconds_left: float = _PARSING_SECONDS

    @property
    def has_given_up(self) -> bool:
        """If so, declarations may have been lost, so nothing can be said of what is the student's own."""
        return self._seconds_left < 0

    def parse(self, text: str) -> Node:
        data = text.encode()
        deadline = time.thread_time() + self._seconds_left

        def read(offset: int, _: Point) -> bytes:
            return data[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

        root = self._parser.parse(read).root_node
        self._seconds_left = deadline - time.thread_time()
        return root


def walk(root: Node) -> Iterator[tuple[Node, list[Node]]]:
    """Each named node in the source's order, with its ancestors from the root down. That list is reused."""
    ancestors: list[Node] = []
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        del ancestors[depth:]
        yield node, ancestors
        ancestors.append(node)
        pending.extend((child, depth + 1) for child in reversed(node.named_children))


def parts(node: Node | None) -> list[Node]:
    """Its named children, apart from comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []
