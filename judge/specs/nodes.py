"""YAML as a tree of uninterpreted text with line numbers.

What a scalar means is left to the type that is wanted of it, so a row `010` or `no` stays text.
"""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from judge.model.errors import InputError

MAX_DEPTH = 30
MAX_NODES = 1_000_000
MAX_CHARACTERS = 64 * 2**20
_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node]"
    file: str
    line: int = 0
    quoted: bool = False
    key_line: int = 0  # where a mapping names this value

    @property
    def place(self) -> str:
        line = self.key_line or self.line
        return f"{self.file}:{line}" if line else self.file

    def find(self, *path: str | int) -> "Node":
        """The node at a path, or the deepest one on the way to it."""
        if path and isinstance(self.value, dict):
            for name, child in self.value.items():
                if name.casefold() == str(path[0]).casefold():
                    return self.value.get(str(path[0]), child).find(*path[1:])
        if path and isinstance(self.value, list) and isinstance(path[0], int) and path[0] < len(self.value):
            return self.value[path[0]].find(*path[1:])
        return self

    def error(self, cause: str, hint: str = "") -> InputError:
        return InputError(cause, hint=hint, place=self.place)


def from_data(data: Any, file: str) -> Node:
    """The tree of a spec that a loader built."""
    if isinstance(data, dict):
        return Node({str(key): from_data(value, file) for key, value in data.items()}, file)
    if isinstance(data, (list, tuple)):
        return Node([from_data(item, file) for item in data], file)
    return Node("null" if data is None else str(data), file, quoted=isinstance(data, str))


def parse(text: str, file: str, first_key: str = "judge") -> Node:
    try:
        # Text pasted from a web page has no-break spaces where YAML needs plain ones.
        plain = re.sub(r"(?m)(?:^[ \xa0]+(?:-[ \xa0])?|:\xa0)", lambda match: match[0].replace("\xa0", " "), text)
        return _Builder(plain if "\xa0" in text else text, file, first_key).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = min(mark.line, text.rstrip().count("\n")) if mark else 0
        cause = f"this is not valid YAML: {error.problem}"
        if error.context and error.context_mark and error.context_mark.line != line:
            cause += f" ({error.context} that starts on line {error.context_mark.line + 1})"
        near = "\n".join(text.split("\n")[max(line - 1, 0) : line + 1])
        if "\t" in near:
            hint = "Indent with spaces, not tabs."
        elif "```" in near:
            hint = "Remove the ``` lines."
        else:
            hint = 'Check the indentation and the brackets, and quote any text with symbols, as in "list[str]".'
        raise InputError(cause, hint=hint, place=f"{file}:{line + 1}") from None
    except yaml.reader.ReaderError as error:
        char = chr(error.character) if isinstance(error.character, int) else error.character
        place = f"{file}:{text.count(chr(10), 0, max(text.find(char), 0)) + 1}"
        raise InputError(f"the character {char!r} is not allowed in YAML", place=place) from None


class _Builder:
    """Works from the parser's events, so that it can refuse a bomb before it expands."""

    def __init__(self, text: str, file: str, first_key: str) -> None:
        self.events, self.file, self.first_key = yaml.parse(text, _Parser), file, first_key
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.nodes = self.characters = 0

    def document(self) -> Node:
        root = None
        for start in self.events:
            if not isinstance(start, yaml.DocumentStartEvent) or getattr(first := next(self.events), "value", 1) == "":
                continue
            if root:
                marker = Node("", self.file, start.start_mark.line + 1 if start.start_mark else 0)
                raise marker.error("'---' starts a second document", "Remove it, or quote it if it is a row.")
            root = self.node(first, 0)
        if root is None:
            raise InputError("it is empty", hint=f"It starts with '{self.first_key}: 1'.", place=f"{self.file}:1")
        return root

    def node(self, event: Any, depth: int) -> Node:
        node = Node("", self.file, event.start_mark.line + 1)
        if depth > MAX_DEPTH:
            raise node.error(f"this is nested more than {MAX_DEPTH} deep", "Check the brackets.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise node.error(f"*{event.anchor} refers to no finished anchor", "Quote text that starts with *.")
            original, nodes, characters = self.anchors[event.anchor]
            self.grow(node, nodes, characters)
            node.value, node.quoted = original.value, original.quoted
            return node
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise node.error(f"YAML tags such as {event.tag} are not supported", "Quote text that starts with !.")
        before = self.nodes, self.characters
        if isinstance(event, yaml.ScalarEvent):
            node.value, node.quoted = event.value, bool(event.style or event.tag)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = self.children(depth)
        else:
            node.value = self.mapping(self.children(depth))
        self.grow(node, 1, len(node.value))
        if event.anchor:
            self.anchors[event.anchor] = node, self.nodes - before[0], self.characters - before[1]
        return node

    def children(self, depth: int) -> list[Node]:
        found = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            found.append(self.node(event, depth + 1))
        return found

    def mapping(self, items: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for name, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(name.value, str):
                raise name.error("a key must be a plain name", "Check for a missing comma or a doubled brace.")
            if name.value in own:
                first = own[name.value].key_line
                raise name.error(f"duplicate key {name.value!r}, first used on line {first}", "Remove or rename one.")
            if name.value == "<<" and isinstance(value.value, dict):
                merged.update(value.value)
            else:
                value.key_line, own[name.value] = name.line, value
        return merged | own

    def grow(self, node: Node, nodes: int, characters: int) -> None:
        self.nodes += nodes
        self.characters += characters
        if self.nodes > MAX_NODES or self.characters > MAX_CHARACTERS:
            raise node.error(
                f"with its aliases expanded, the spec passes {MAX_NODES:,} values or {MAX_CHARACTERS >> 20} MB",
                "Nest fewer aliases, or make large cases with a generator.",
            )
