"""A small container and its copy at the other end stay linked, so that they act as one object.

That is how `cart.items.append(3)` reaches the solution, and how a test sees that two carts share a list.
Every message compares each linked container with what it last held, which is why only small ones are linked.
"""

import operator
import sys
from typing import Any, NamedTuple

from judge.execution.inside.relay.plain import FORMS, Mutable, form_name

MAX_CONTAINERS = 100
MAX_ITEMS = 2000
_CHARACTERS_PER_ITEM = 100
_UNLINKED_FORMS = ("numpy.ndarray", "random.Random", "bytearray", "array.array")
_REFERENCES_OF_A_LINK_ALONE = 2  # its own, and getrefcount's argument


class _Link(NamedTuple):
    container: Any
    form: Mutable
    contents: list[Any]  # as the other end has them


class Links:
    def __init__(self, key_step: int) -> None:
        """One end counts its keys up, and the other down."""
        self.key_step = key_step
        self.last_key = 0
        self.by_key: dict[int, _Link] = {}  # the oldest first
        self.keys: dict[int, int] = {}  # by the id of the container

    def key_of(self, container: Any) -> int | None:
        return self.keys.get(id(container))

    def container_with(self, key: int) -> Any:
        return self.by_key[key].container if key in self.by_key else None

    def new_key(self) -> int:
        self.last_key += self.key_step
        return self.last_key

    def record(self, key: int, container: Any) -> None:
        """Both ends now have what it holds."""
        form = FORMS[form_name(container)]
        assert isinstance(form, Mutable)
        self.by_key[key] = _Link(container, form, form.contents(container))
        self.keys[id(container)] = key

    def drop(self, key: int) -> None:
        if key in self.by_key:
            self.keys.pop(id(self.by_key.pop(key).container), None)

    def changed(self) -> list[Any]:
        """One that has grown too large is unlinked instead."""
        changed = []
        for key, (container, form, contents) in list(self.by_key.items()):
            if len(container) > MAX_ITEMS:
                self.drop(key)
            elif not are_identical(contents, form.contents(container)):
                if is_small(container):
                    changed.append(container)
                else:
                    self.drop(key)
        return changed

    def prune(self) -> list[int]:
        """Unlinks what this end no longer holds, and then the oldest while there is too much. Gives their keys."""
        dropped = []
        for key in list(self.by_key):
            if sys.getrefcount(self.by_key[key].container) <= _REFERENCES_OF_A_LINK_ALONE:
                self.drop(key)
                dropped.append(key)
        items = sum(len(link.container) for link in self.by_key.values())
        while len(self.by_key) > MAX_CONTAINERS or items > MAX_ITEMS:
            oldest = next(iter(self.by_key))
            items -= len(self.by_key[oldest].container)
            self.drop(oldest)
            dropped.append(oldest)
        return dropped


def can_be_linked(form: str) -> bool:
    return isinstance(FORMS.get(form), Mutable) and form not in _UNLINKED_FORMS


def is_small(value: Any) -> bool:
    """With all that it holds, at any depth."""
    items = 0
    seen = set()
    unvisited = [value]
    while unvisited:
        part = unvisited.pop()
        name = form_name(part)
        if type(part) in (str, bytes):
            items += len(part) // _CHARACTERS_PER_ITEM
        elif name in _UNLINKED_FORMS:
            return False
        elif (can_be_linked(name) or type(part) in (tuple, frozenset)) and id(part) not in seen:
            items += len(part)
            if can_be_linked(name):
                seen.add(id(part))
            if items <= MAX_ITEMS:
                unvisited += [*part, *part.values()] if isinstance(part, dict) else part
        if items > MAX_ITEMS or len(seen) > MAX_CONTAINERS:
            return False
    return True


def are_identical(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and all(map(operator.is_, before, after))


def are_alike(before: Any, after: Any) -> bool:
    """Whether a copy adds nothing. It runs no `__eq__` of anyone's."""
    if before is after:
        return True
    if type(before) is not type(after):
        return False
    if type(before) is tuple:
        return len(before) == len(after) and all(map(are_alike, before, after))
    if type(before) is float:
        return bool(before.hex() == after.hex())  # which tells -0.0 from 0.0
    return type(before) in (int, str, bytes) and bool(before == after)
