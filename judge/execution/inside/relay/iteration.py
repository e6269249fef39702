"""Takes many items from an iterator at once, so that a long loop in a test need not cross the line for each."""

from typing import Any

_MAX_ITEMS = 1000
_UNCHANGEABLE = frozenset({int, float, bool, str, type(None)})


class Prefetcher:
    def __init__(self) -> None:
        self.pending: tuple[Any, Exception] | None = None  # an iterator, and what it raised after some items

    def next_several(self, iterator: Any) -> tuple[Any, ...]:
        """At least one. It stops at an item that the iterator might change as it goes on."""
        if self.pending and self.pending[0] is iterator:
            _, pending_error = self.pending
            self.pending = None
            raise pending_error
        items = [next(iterator)]
        try:
            while len(items) < _MAX_ITEMS and _is_unchangeable(items[-1]):
                items.append(next(iterator))
        except Exception as error:
            self.pending = (iterator, error)
        return tuple(items)


def _is_unchangeable(item: Any) -> bool:
    return set(map(type, item if type(item) is tuple else [item])) <= _UNCHANGEABLE
