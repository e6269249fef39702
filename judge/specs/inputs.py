"""An input that a person typed or saved."""

from judge.model.errors import InputError
from judge.model.signature import Arguments
from judge.specs.hooks import Hooks


def typed_input(hooks: Hooks, text: str, place: str) -> Arguments:
    """The valid arguments that a text stands for. An error names its line in `place`."""
    arguments: Arguments = {}
    try:
        arguments = hooks.read_input(text)
        hooks.validate(arguments)
    except InputError as error:
        raise error.at(f"{place}:{error.place or _line_of(error.path, arguments, text)}") from None
    return arguments


def _line_of(path: tuple[str | int, ...], arguments: Arguments, text: str) -> int:
    """The line of the list item that a validator pointed at, found by following the items through the text."""
    text, start, end = text.casefold(), 0, 0
    match path:
        case (str(name), int(index), *_) if isinstance(arguments.get(name), list):
            for item in arguments[name][: index + 1]:
                if (found := text.find(str(item).casefold(), end)) >= 0:
                    start, end = found, found + len(str(item))
    return text.count("\n", 0, start) + 1
