"""A handle's special methods, with the rules that keep an object from passing a test by agreeing with everything."""

import numbers
import operator
import typing
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from judge.execution.inside.relay.specials import ARITHMETIC, ORDERINGS
from judge.judging.unit_tests.tester.ending import Reporter

if TYPE_CHECKING:
    from judge.judging.unit_tests.tester.connection import Connection

# With these, `abs(x - 3) < 0.01` and its like turn a difference into a plain number.
_MEASURES = frozenset({"__abs__", "__round__"})
# After this many steps in a row through one iterator, nothing can depend on when each item is made.
_STEPS_BEFORE_PREFETCHING = 5000
_MAX_PREFETCHED_ITEMS = 2_000_000
_HINT_MODULES = ("typing", "types")


class Operators:
    def __init__(self, connection: "Connection", reporter: Reporter, number_of: Callable[[Any], int | None]) -> None:
        self.connection = connection
        self.reporter = reporter
        self.number_of = number_of
        self.derived: set[int] = set()  # the ids of the handles that came of a difference with a plain number
        self.vetted: set[tuple[type, str]] = set()
        self.plain_subclasses: set[type] = set()  # the mirrors of subclasses of list, int and the like
        self.compared_with_plain = ""  # the name of the last class for which that was refused
        self.prefetched: dict[int, deque[Any]] = {}  # by the id of the iterator's handle
        self.items_prefetched = 0
        self.last_step = (0, 0)  # the id of the iterator, and the number of the crossing
        self.steps_in_a_row = 0

    def forget(self, identity: int) -> None:
        self.derived.discard(identity)
        self.prefetched.pop(identity, None)

    def method(self, name: str) -> Callable[..., Any]:
        if name == "__call__":
            return lambda handle, /, *arguments, **keywords: self._call(handle, arguments, keywords)
        if name == "__exit__":
            return lambda handle, kind, error, traceback: self._exit(handle, error)
        if name == "__next__":
            return lambda handle: self._next(handle)
        rule: Callable[..., Any] = self._ask
        if name == "__eq__" or name in ORDERINGS:
            rule = self._compare
        elif name == "__contains__":
            rule = self._agrees
        elif name in ARITHMETIC or name in ("__neg__", "__pos__"):
            rule = self._calculate
        elif name in _MEASURES:
            rule = self._measure
        return lambda handle, *arguments: rule(handle, name, *arguments)

    def _ask(self, handle: Any, name: str, *arguments: Any) -> Any:
        return self.connection.request("special", handle, name, *arguments)

    def _call(self, handle: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        try:
            return self.connection.call("call", handle, *arguments, **keywords)
        except StopIteration as error:
            if type(handle).__name__ == "function":  # it would silently end `all(map(function, cases))`
                self.connection.end_if_solutions(error)
            raise

    def _next(self, handle: Any) -> Any:
        items = self.prefetched.get(id(handle))
        if items:
            return items.popleft()
        if items is None:
            is_in_a_row = self.last_step == (id(handle), self.connection.crossings)
            self.steps_in_a_row = self.steps_in_a_row + 1 if is_in_a_row else 0
            if self.steps_in_a_row < _STEPS_BEFORE_PREFETCHING:
                item = self._ask(handle, "__next__")
                self.last_step = (id(handle), self.connection.crossings)
                return item
        batch = self.connection.request("next several", handle)
        if type(batch) is not tuple or not batch:
            self.reporter.end("garbled")
        self.items_prefetched += len(batch)
        if self.items_prefetched > _MAX_PREFETCHED_ITEMS:
            self.reporter.end(
                "too many crossings", f"the test was not over after {_MAX_PREFETCHED_ITEMS:,} items from it"
            )
        self.prefetched[id(handle)] = deque(batch[1:])
        return batch[0]

    def _exit(self, handle: Any, error: BaseException | None) -> Any:
        """A context manager may swallow an error, but not the failure of the test."""
        is_verdict = error is not None and (isinstance(error, AssertionError) or not isinstance(error, Exception))
        swallows = self._ask(handle, "__exit__", None if error is None else type(error), error, None)
        return swallows and not is_verdict

    def _compare(self, handle: Any, name: str, other: Any) -> Any:
        if not self.number_of(other):
            return self._compare_with_plain(handle, name, other)
        if name == "__eq__":
            return self._agrees(handle, name, other)
        answer = self._ask(handle, name, other)
        return answer if answer is NotImplemented else bool(answer)

    def _compare_with_plain(self, handle: Any, name: str, other: Any) -> Any:
        """The solution has no say in it. With NotImplemented, Python makes `==` false, and `<` a TypeError."""
        if type(handle) in self.plain_subclasses:
            value = self.connection.request("as plain", handle)
            if not self.number_of(value):
                return getattr(operator, name)(value, other)
        elif name == "__eq__" and _is_type_hint(other):
            return repr(handle) == repr(other)
        elif isinstance(other, (numbers.Number, str, list, tuple, dict, set)):
            self.compared_with_plain = type(handle).__name__
        return NotImplemented

    def _agrees(self, handle: Any, name: str, other: Any) -> Any:
        answer = self._ask(handle, name, other)
        if answer is NotImplemented:
            return answer
        if not answer:
            return False
        if (type(handle), name) not in self.vetted:
            self.vetted.add((type(handle), name))
            if self.connection.request("agrees with strangers", handle, name):
                claim = "equals" if name == "__eq__" else "contains"
                self.reporter.end("failed", f"its {type(handle).__name__} says that it {claim} everything")
        return True

    def _calculate(self, handle: Any, name: str, *operands: Any) -> Any:
        result = self._ask(handle, name, *operands)
        has_number = any(isinstance(operand, numbers.Number) for operand in operands)
        is_derived = any(id(operand) in self.derived for operand in (handle, *operands))
        if has_number and isinstance(result, numbers.Number):
            self._is_no_number(handle)
        is_difference = has_number and "sub" in name
        if (is_difference or is_derived) and self.number_of(result):
            self.derived.add(id(result))
        return result

    def _measure(self, handle: Any, name: str, *arguments: Any) -> Any:
        result = self._ask(handle, name, *arguments)
        if id(handle) in self.derived and not self.number_of(result):
            self._is_no_number(handle)
        return result

    def _is_no_number(self, handle: Any) -> NoReturn:
        self.reporter.end("failed", f"the test calculates with a number here, but got a {type(handle).__name__}")


def _is_type_hint(value: Any) -> bool:
    """Such as `list[int]` or `int | None`."""
    return type(value).__module__ in _HINT_MODULES and typing.get_origin(value) is not None
