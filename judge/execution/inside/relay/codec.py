"""Values as JSON. A scalar stands for itself, and anything else is a list that starts with a tag.

Each container gets a number as it is met, so one that is shared or holds itself is sent once. A reply goes on with
the numbers of its request, and so can refer to an argument, or say how that has changed. A linked container is always
sent whole, with its key, so an end that has dropped the link just makes a new copy.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from judge.execution.inside.relay.links import MAX_CONTAINERS, Links, are_alike, are_identical, can_be_linked, is_small
from judge.execution.inside.relay.plain import FORMS, Mutable, form_name

MAX_DEPTH = 300
_AS_THEY_ARE = frozenset({str, float, bool, type(None)})
_INT_LIMIT = 2**63  # a longer one goes in hexadecimal, which is quick to read
_MAX_HASHED_ITEMS = 10**8  # of a tuple, where each use of a shared tuple counts


class Objects(Protocol):
    """How one end sends and receives what is not plain data."""

    links: Links

    def export(self, value: Any) -> Any: ...

    def resolve(self, tag: str, fields: list[Any]) -> Any: ...

    def export_record_type(self, record_type: type) -> Any: ...


class Encoder:
    def __init__(self, objects: Objects, containers: Sequence[Any] = ()) -> None:
        self.objects = objects
        self.containers = list(containers)
        self.numbers = {id(container): number for number, container in enumerate(containers)}
        self.depth = 0
        self.links_left = MAX_CONTAINERS
        self.is_linking: bool | None = None  # the outermost container decides for all that it holds

    def value(self, value: Any) -> Any:
        value_type = type(value)
        if value_type in _AS_THEY_ARE or (value_type is int and -_INT_LIMIT < value < _INT_LIMIT):
            return value
        if id(value) in self.numbers:
            return ["again", self.numbers[id(value)]]
        if self.depth < MAX_DEPTH:
            if name := form_name(value):
                return self._plain(name, value)
            if issubclass(value_type, tuple) and hasattr(value_type, "_fields"):
                encoded = ["record", self.objects.export_record_type(value_type), self.items(list(value))]
                self._number(value)
                return encoded
        return self.objects.export(value)

    def items(self, items: Sequence[Any]) -> Sequence[Any]:
        types = set(map(type, items))
        if types <= _AS_THEY_ARE or (types == {int} and min(items) > -_INT_LIMIT and max(items) < _INT_LIMIT):
            return items
        self.depth += 1
        encoded = [self.value(item) for item in items]
        self.depth -= 1
        return encoded

    def _plain(self, name: str, value: Any) -> list[Any]:
        form = FORMS[name]
        if not isinstance(form, Mutable):
            parts = self.items(form.parts(value))
            self._number(value)
            return [name, parts]
        head = self.items(form.head(value))
        self._number(value)
        contents = [] if name == "numpy.ndarray" else form.contents(value)  # its head has them
        was_linking = self.is_linking
        if was_linking is None:
            self.is_linking = self.links_left > 0 and is_small(value)
        key = self._link(name, value)
        encoded = [name, head, self.items(contents), key]
        self.is_linking = was_linking
        return encoded

    def _link(self, name: str, container: Any) -> int | None:
        links = self.objects.links
        key = links.key_of(container)
        if key is None and self.is_linking and can_be_linked(name):
            key = links.new_key()
            self.links_left -= 1
        if key is not None:
            links.record(key, container)
        return key

    def _number(self, container: Any) -> None:
        self.numbers[id(container)] = len(self.containers)
        self.containers.append(container)


class Decoder:
    """Raises some Exception for what no Encoder wrote."""

    def __init__(self, objects: Objects, containers: Sequence[Any] = ()) -> None:
        self.objects = objects
        self.containers = list(containers)
        self.tuple_sizes: dict[int, int] = {}

    def value(self, encoded: Any) -> Any:
        if type(encoded) is not list:
            return encoded
        tag, *fields = encoded
        if tag == "again":
            return self.containers[fields[0]]
        if tag == "record":
            record_type = self.value(fields[0])
            return self._finished(tuple.__new__(record_type, self.items(fields[1])))
        form = FORMS.get(tag)
        if form is None:
            return self.objects.resolve(tag, fields)
        if not isinstance(form, Mutable):
            return self._finished(form.build(*self.items(fields[0])))
        return self._mutable(tag, form, *fields)

    def _mutable(self, name: str, form: Mutable, head: list[Any], encoded: list[Any], key: int | None) -> Any:
        links = self.objects.links
        container = form.build(*self.items(head))
        known = None if key is None else links.container_with(key)
        if key is not None and not (type(key) is int and can_be_linked(name)):
            raise ValueError("it cannot be linked")
        if known is not None:
            if type(known) is not type(container):
                raise ValueError("the key is another container's")
            container = known
        self.containers.append(container)
        contents = self.items(encoded)
        # Refilling would upset a loop over it.
        if known is None or not are_alike(tuple(form.contents(known)), tuple(contents)):
            form.refill(container, contents)
        if key is not None:
            links.record(key, container)
        return container

    def items(self, encoded: list[Any]) -> list[Any]:
        if list not in set(map(type, encoded)):
            return encoded
        return [self.value(item) for item in encoded]

    def apply(self, changes: list[Any]) -> None:
        for number, contents in changes:
            container = self.containers[number]
            form = FORMS[form_name(container)]
            if isinstance(form, Mutable):
                form.refill(container, self.items(contents))
                if key := self.objects.links.key_of(container):
                    self.objects.links.record(key, container)

    def _finished(self, value: Any) -> Any:
        self.containers.append(value)
        if isinstance(value, tuple):
            size = len(value) + sum(self.tuple_sizes.get(id(item), 0) for item in value)
            if size > _MAX_HASHED_ITEMS:  # a few bytes could otherwise make a key that takes years to hash
                raise ValueError("a tuple repeats its parts too often")
            self.tuple_sizes[id(value)] = size
        return value


class Snapshot:
    """What the containers among some arguments held when they arrived."""

    def __init__(self, containers: list[Any]) -> None:
        self.entries = []
        for number, container in enumerate(containers):
            form = FORMS.get(form_name(container))
            if isinstance(form, Mutable):
                self.entries.append((number, container, form, form.contents(container)))

    def changes(self, encoder: Encoder) -> list[Any]:
        changes = []
        for number, container, form, before in self.entries:
            after = form.contents(container)
            if not _are_the_same(before, after):
                changes.append([number, encoder.items(after)])
        return changes


def _are_the_same(before: list[Any], after: list[Any]) -> bool:
    if len(before) == len(after) == 1 and type(before[0]) is type(after[0]) is bytes:
        return before == after
    return are_identical(before, after)
