"""What the test's end asks about an object of the solution's, apart from using it."""

from typing import Any

from judge.execution.inside.relay.specials import call_special

_STRANGERS_TRIED = 8  # so many that a Bloom filter does not hold them all by chance


def ancestry(owner: type) -> list[str]:
    """The full names of a class and of its bases."""
    return [f"{base.__module__}.{base.__qualname__}" for base in owner.__mro__]


def signature(function: Any) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The arguments for each `inspect.Parameter`, and the keywords for `inspect.Signature`."""
    import inspect  # slow to import

    def given(**fields: Any) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value is not inspect.Parameter.empty}

    found = inspect.signature(function)
    parameters = [
        given(name=each.name, kind=int(each.kind), default=each.default, annotation=each.annotation)
        for each in found.parameters.values()
    ]
    return parameters, given(return_annotation=found.return_annotation)


def as_plain(value: Any) -> Any:
    """What an instance of a subclass of a plain type holds, as that type. None of the subclass's code runs."""
    copiers: dict[type, Any] = {
        list: list.copy,
        dict: lambda mapping: dict(dict.items(mapping)),
        set: lambda members: set(set.__iter__(members)),
        frozenset: lambda members: frozenset(frozenset.__iter__(members)),
        tuple: lambda items: tuple(tuple.__iter__(items)),
        str: str.__str__,
        int: int.__int__,
        float: float.__float__,
    }
    return next(copier(value) for base, copier in copiers.items() if isinstance(value, base))


def agrees_with_strangers(target: Any, name: str) -> bool:
    """Whether `__eq__` or `__contains__` says yes to objects that it cannot have met."""
    try:
        # A twin keeps the question from showing in any count that the object keeps.
        twin = object.__new__(type(target))
        vars(twin).update(vars(target))
    except Exception:
        twin = target
    strangers = [object() for _ in range(_STRANGERS_TRIED)]
    try:
        answers = (call_special(twin, name, stranger) for stranger in strangers)
        return all(answer is not NotImplemented and answer for answer in answers)
    except Exception:
        return False
