"""The special methods that are passed on to an object at the other end."""

from typing import Any

_OPERATORS = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor divmod"
_OTHERS = (
    "call len iter next reversed contains getitem setitem delitem enter exit bool hash str repr format"
    " int float complex index round trunc floor ceil abs neg pos invert"
)

ARITHMETIC = frozenset(f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r", "i"))
ORDERINGS = frozenset({"__lt__", "__le__", "__gt__", "__ge__"})
SPECIALS = ARITHMETIC | ORDERINGS | {"__eq__"} | {f"__{name}__" for name in _OTHERS.split()}


def specials_of(owner: type) -> list[str]:
    """Those that its instances have. Plain getattr would also find those of its metaclass."""
    methods: dict[str, Any] = {}
    for base in reversed(owner.__mro__):
        methods.update(vars(base))
    return sorted(name for name in SPECIALS.intersection(methods) if methods[name] is not None)


def call_special(target: Any, name: str, *arguments: Any) -> Any:
    """As the interpreter does it, which looks on the type."""
    for base in type(target).__mro__:
        if name in vars(base):
            method = vars(base)[name]
            bind = getattr(type(method), "__get__", None)
            return (bind(method, target, type(target)) if bind else method)(*arguments)
    raise TypeError(f"{type(target).__name__!r} object has no {name}")


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
