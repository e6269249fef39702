"""What a test gets in place of the solution's objects. Each class there has a mirror here, with the same bases."""

import contextlib
import functools
import sys
import weakref
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from judge.execution.inside.relay.specials import SPECIALS, is_dunder
from judge.judging.unit_tests.tester.ending import Reporter
from judge.judging.unit_tests.tester.operators import Operators

if TYPE_CHECKING:
    from judge.judging.unit_tests.tester.connection import Connection

# Libraries probe objects for other such names, and would act on the answers.
FORWARDED_DUNDERS = frozenset({"__name__", "__qualname__", "__doc__", "__all__", "__version__", "__author__"})
_PYTESTS_PROBES = ("_pytest", "_mock_")
_MIRRORS_OWN = frozenset({"__handles__", "__class__", "__name__", "__mro__", "__bases__"})
_PLAIN_BASES = (list, dict, set, frozenset, tuple, str, int, float, Counter, OrderedDict, defaultdict)
_CODE_TYPES = ("module", "function", "method")


class _Description(NamedTuple):
    name: str
    bases: list[Any]
    specials: list[str]
    methods: list[str]


class Mirror(type):
    """The type of the mirrors. A test's use of one reaches the solution's class."""

    __handles__: "Handles"

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> "Mirror":
        if "__handles__" not in namespace:
            base = next(base for base in bases if isinstance(base, Mirror))
            base.__handles__.reporter.cannot_cross(f"it makes a subclass of the solution's {base.__name__}")
        return super().__new__(cls, name, bases, namespace)

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        return cls.__handles__.connection.call("call", cls, *arguments, **keywords)

    def __getattribute__(cls, name: str) -> Any:
        """A test means the solution's `__init__` or `__doc__`, and a library means the mirror's."""
        if name not in _MIRRORS_OWN and cls.__handles__.reporter.owns(sys._getframe(1).f_code.co_filename):
            return cls.__handles__.connection.request("get", cls, name)
        return super().__getattribute__(name)

    def __getattr__(cls, name: str) -> Any:
        return cls.__handles__.get(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        cls.__handles__.reporter.cannot_cross(f"it patches {cls.__name__}.{name}")

    def __delattr__(cls, name: str) -> None:
        cls.__handles__.reporter.cannot_cross(f"it patches {cls.__name__}.{name}")

    def __getitem__(cls, key: Any) -> Any:
        return cls.__handles__.connection.request("item", cls, key)

    def __iter__(cls) -> Any:
        return cls.__handles__.connection.request("special", cls, "__iter__")

    def __len__(cls) -> Any:
        return cls.__handles__.connection.request("special", cls, "__len__")

    def __bool__(cls) -> bool:
        return True

    def __instancecheck__(cls, instance: Any) -> bool:
        """A named tuple has crossed by value, but still knows its class."""
        handles = cls.__handles__
        record_number = handles.connection.record_numbers.get(type(instance))
        return issubclass(handles.mirror(record_number) if record_number else type(instance), cls)


class BoundMethod:
    """Calling it crosses the line once, where getting the method and then calling it would cross twice."""

    def __init__(self, handles: "Handles", target: Any, name: str) -> None:
        self.__call = functools.partial(handles.connection.call, "method", target, name)
        self.__get = functools.partial(handles.connection.request, "get")
        self.__place = (target, name)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.__call(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name not in ("__name__", "__qualname__", "__annotations__", "__func__", "__self__"):
            raise AttributeError(name)
        return self.__get(self.as_handle(), name)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self.__get(self.as_handle(), "__doc__")

    def as_handle(self) -> Any:
        return self.__get(*self.__place)


class Handles:
    def __init__(self, connection: "Connection", reporter: Reporter) -> None:
        self.connection = connection
        self.reporter = reporter
        self.operators = Operators(connection, reporter, self.number_of)
        self.mirrors: dict[int, Mirror] = {}
        self.methods: dict[type, frozenset[str]] = {}  # of each mirror
        self.live: dict[int, weakref.ref[Any]] = {}  # by the number that the solution's process gave each
        self.numbers: dict[int, int] = {}  # by the id of each handle or mirror
        self.dropped: list[int] = []

    def number_of(self, value: Any) -> int | None:
        """None unless it stands for something of the solution's."""
        return self.numbers.get(id(value))

    def take_dropped(self) -> list[int]:
        """The objects that the test no longer holds, so that they do not count against the solution's memory."""
        dropped, self.dropped = self.dropped, []
        return [number for number in dropped if number not in self.live]

    def handle(self, number: int, class_number: int) -> Any:
        known = self._known(number)
        if known is not None:
            return known
        mirror: Any = self.mirror(class_number)
        return self._keep(number, object.__new__(mirror))

    def error(self, number: int, error_class: Any, arguments: list[Any], text: str) -> BaseException:
        if not (issubclass(error_class, BaseException) and isinstance(text, str)):
            raise TypeError("it is no exception")
        if isinstance(error_class, Mirror):
            known: BaseException | None = self._known(number)
            return known or self._keep(number, _new_error(error_class, arguments, text))
        with contextlib.suppress(Exception):
            rebuilt: BaseException = error_class(*arguments)
            if type(rebuilt) is error_class:
                return rebuilt
        return _new_error(error_class, arguments, text)

    def mirror(self, number: int) -> Mirror:
        if number not in self.mirrors:
            described = msgspec.convert(self.connection.request("describe", number), _Description)
            mirror = self._new_mirror(described)
            self.mirrors[number] = mirror
            self.methods[mirror] = frozenset(described.methods)
            self.numbers[id(mirror)] = number
            plain_bases = {*_PLAIN_BASES, *self.operators.plain_subclasses}
            if any(isinstance(base, type) and base in plain_bases for base in described.bases):
                self.operators.plain_subclasses.add(mirror)
        return self.mirrors[number]

    def with_methods(self, record_type: type) -> type:
        """A named tuple's other attributes are those of the solution's class."""
        namespace = {"__slots__": (), "__getattr__": lambda record, name: self.get(record, name)}
        return type(record_type.__name__, (record_type,), namespace)

    def get(self, target: Any, name: str) -> Any:
        is_probe = (is_dunder(name) and name not in FORWARDED_DUNDERS) or name.startswith(_PYTESTS_PROBES)
        if is_probe and not self.reporter.owns(sys._getframe(2).f_code.co_filename):
            raise AttributeError(name)
        if name in self.methods.get(type(target), ()):  # this saves a crossing in each call
            return BoundMethod(self, target, name)
        return self.connection.request("get", target, name)

    def _set(self, target: Any, name: str, *value: Any) -> None:
        """Without a value, it deletes the attribute."""
        if type(target).__name__ in _CODE_TYPES or name in self.methods[type(target)]:
            self.reporter.cannot_cross(f"it patches the solution's {name}")
        self.connection.request("set" if value else "delete", target, name, *value)

    def _known(self, number: int) -> Any:
        return self.live[number]() if number in self.live else None

    def _keep(self, number: int, handle: Any) -> Any:
        if type(number) is not int or not number:
            raise TypeError("it is no number")
        identity = id(handle)

        def forget(reference: object) -> None:
            self.numbers.pop(identity, None)
            self.live.pop(number, None)
            self.operators.forget(identity)
            self.dropped.append(number)

        self.live[number] = weakref.ref(handle, forget)
        self.numbers[identity] = number
        return handle

    def _new_mirror(self, described: _Description) -> Mirror:
        classes = [base for base in described.bases if isinstance(base, type)]
        error_bases = [base for base in classes if issubclass(base, BaseException)]
        bases: list[Any] = error_bases or [base for base in classes if isinstance(base, Mirror)]
        namespace = self._error_methods() if error_bases else self._object_methods(described.specials)
        namespace |= {"__handles__": self, "__module__": "solution", "__getattr__": lambda *names: self.get(*names)}
        return Mirror(described.name, tuple(bases), namespace)

    def _error_methods(self) -> dict[str, Any]:
        return {"__str__": lambda error: vars(error).get("__text__", "")}

    def _object_methods(self, specials: list[str]) -> dict[str, Any]:
        request: Callable[..., Any] = self.connection.request
        namespace: dict[str, Any] = {name: self.operators.method(name) for name in SPECIALS.intersection(specials)}
        return namespace | {
            "__eq__": self.operators.method("__eq__"),
            "__hash__": namespace.get("__hash__"),
            "__doc__": property(lambda handle: request("get", handle, "__doc__")),
            "__dict__": property(lambda handle: request("get", handle, "__dict__")),
            "__setattr__": lambda handle, name, value: self._set(handle, name, value),
            "__delattr__": lambda handle, name: self._set(handle, name),
            "__dir__": lambda handle: request("dir", handle),
            "__copy__": lambda handle: request("copy", handle),
            "__deepcopy__": lambda handle, memo: request("deepcopy", handle),
            "__reduce_ex__": lambda handle, protocol: self.reporter.cannot_cross(
                "it pickles an object of the solution's"
            ),
        }


def _new_error(error_class: Any, arguments: list[Any], text: str) -> BaseException:
    """Without running `__init__`, whose parameters need not be the arguments that the exception keeps."""
    built_in = next(base for base in error_class.__mro__ if base.__module__ == "builtins")
    error: BaseException = built_in.__new__(error_class, *arguments)
    error.args = tuple(arguments)
    vars(error)["__text__"] = text
    return error
