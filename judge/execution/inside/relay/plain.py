"""The types that cross by value, taken apart and put together again. The parts may come from a solution."""

import binascii
import functools
import importlib
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

_MAX_RANGE = 10**8
_NUMPY_KINDS = "biufcSUMm"  # numbers, texts and times; not objects or records


class Immutable(NamedTuple):
    parts: Callable[[Any], list[Any]]
    build: Callable[..., Any]


class Mutable(NamedTuple):
    """It is made empty from its `head` and filled afterwards, so that it may hold itself."""

    contents: Callable[[Any], list[Any]]
    refill: Callable[[Any, list[Any]], None]
    build: Callable[..., Any]
    head: Callable[[Any], list[Any]] = lambda value: []


def _lazy(module: str, name: str) -> Callable[..., Any]:
    return lambda *parts: getattr(importlib.import_module(module), name)(*parts)


def _fields(*names: str) -> Callable[[Any], list[Any]]:
    return lambda value: [getattr(value, name) for name in names]


def _pairs(mapping: Any) -> list[Any]:
    return list(chain.from_iterable(mapping.items()))


def _refill_mapping(mapping: Any, items: list[Any]) -> None:
    mapping.clear()
    for key, value in zip(items[::2], items[1::2], strict=True):
        mapping[key] = value


def _refill_sequence(sequence: Any, items: list[Any]) -> None:
    sequence.clear()
    sequence.extend(items)


def _refill_set(members: Any, items: list[Any]) -> None:
    members.clear()
    members.update(items)


def _refill_bytes(buffer: Any, items: list[Any]) -> None:
    [data] = items
    buffer[:] = memoryview(data)


def _refill_array(array: Any, items: list[Any]) -> None:
    [data] = items
    del array[:]
    array.frombytes(data)


def _range(start: int, stop: int, step: int) -> range:
    if len(range(start, stop, step)) > _MAX_RANGE:
        raise ValueError("the range is too long")
    return range(start, stop, step)


def _numpy_array(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    import numpy

    if not isinstance(dtype, str) or numpy.dtype(dtype).kind not in _NUMPY_KINDS:
        raise ValueError("the array holds no plain data")
    return numpy.frombuffer(data, dtype).reshape(shape).copy()


def _refill_numpy_array(array: Any, items: list[Any]) -> None:
    if items:
        array[...] = _numpy_array(array.dtype.str, array.shape, *items)


def _numpy_scalar(dtype: str, data: bytes) -> Any:
    return _numpy_array(dtype, (), data)[()] if data else ""


_DAY = ("year", "month", "day")
_TIME = ("hour", "minute", "second", "microsecond", "tzinfo")
_PATH = Immutable(lambda path: [str(path)], _lazy("pathlib", "Path"))
_KEYS = Immutable(list, lambda *keys: dict.fromkeys(keys).keys())
_VALUES = Immutable(list, lambda *values: dict(enumerate(values)).values())
_ITEMS = Immutable(list, lambda *pairs: dict(pairs).items())

FORMS: dict[str, Immutable | Mutable] = {
    "list": Mutable(list, _refill_sequence, list),
    "dict": Mutable(_pairs, _refill_mapping, dict),
    "set": Mutable(list, _refill_set, set),
    "bytearray": Mutable(lambda data: [bytes(data)], _refill_bytes, lambda: bytearray()),
    "collections.Counter": Mutable(_pairs, _refill_mapping, Counter),
    "collections.OrderedDict": Mutable(_pairs, _refill_mapping, OrderedDict),
    "collections.defaultdict": Mutable(_pairs, _refill_mapping, defaultdict, _fields("default_factory")),
    "collections.deque": Mutable(list, _refill_sequence, lambda most: deque(maxlen=most), _fields("maxlen")),
    "array.array": Mutable(
        lambda array: [array.tobytes()], _refill_array, _lazy("array", "array"), _fields("typecode")
    ),
    "numpy.ndarray": Mutable(
        contents=lambda array: [array.tobytes()],
        refill=_refill_numpy_array,
        build=_numpy_array,
        head=lambda array: [array.dtype.str, array.shape, array.tobytes()],
    ),
    "random.Random": Mutable(
        lambda generator: [generator.getstate()],
        lambda generator, state: generator.setstate(*state),
        _lazy("random", "Random"),
    ),
    "numpy.generic": Immutable(lambda scalar: [scalar.dtype.str, scalar.tobytes()], _numpy_scalar),
    "int": Immutable(lambda number: [hex(number)], lambda digits: int(digits, 16)),
    "tuple": Immutable(list, lambda *items: items),
    "frozenset": Immutable(list, lambda *items: frozenset(items)),
    "bytes": Immutable(lambda data: [binascii.b2a_base64(data).decode()], binascii.a2b_base64),
    "complex": Immutable(_fields("real", "imag"), complex),
    "range": Immutable(_fields("start", "stop", "step"), _range),
    "slice": Immutable(_fields("start", "stop", "step"), slice),
    "dict_keys": _KEYS,
    "dict_values": _VALUES,
    "dict_items": _ITEMS,
    "odict_keys": _KEYS,
    "odict_values": _VALUES,
    "odict_items": _ITEMS,
    "fractions.Fraction": Immutable(
        _fields("numerator", "denominator"), lambda top, bottom: _lazy("fractions", "Fraction")(top, bottom)
    ),
    "decimal.Decimal": Immutable(lambda number: [str(number)], _lazy("decimal", "Decimal")),
    "datetime.date": Immutable(_fields(*_DAY), _lazy("datetime", "date")),
    "datetime.time": Immutable(_fields(*_TIME), _lazy("datetime", "time")),
    "datetime.datetime": Immutable(_fields(*_DAY, *_TIME), _lazy("datetime", "datetime")),
    "datetime.timedelta": Immutable(_fields("days", "seconds", "microseconds"), _lazy("datetime", "timedelta")),
    "datetime.timezone": Immutable(lambda zone: [zone.utcoffset(None)], _lazy("datetime", "timezone")),
    "zoneinfo.ZoneInfo": Immutable(_fields("key"), _lazy("zoneinfo", "ZoneInfo")),
    "pathlib.PosixPath": _PATH,
    "pathlib._local.PosixPath": _PATH,
}


def form_name(value: Any) -> str:
    """Its key in FORMS, or "" if it is not plain data. An instance of a subclass is not."""
    value_type: type = type(value)
    name = _form_name_of_type(value_type)
    if name.startswith("numpy.") and value.dtype.kind not in _NUMPY_KINDS:
        return ""
    if name == "range" and value[_MAX_RANGE:]:
        return ""
    return name


@functools.cache
def _form_name_of_type(value_type: type) -> str:
    name = f"{value_type.__module__}.{value_type.__qualname__}".removeprefix("builtins.")
    if name.startswith("numpy.") and any(base.__name__ == "generic" for base in value_type.__mro__):
        return "numpy.generic"
    return name if name in FORMS else ""
