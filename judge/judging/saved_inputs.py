"""An input that a person typed or saved: NAME.in in the problem's text form, with its answer in NAME.ans."""

from pathlib import Path

from msgspec import UNSET

from judge.judging.kinds.base import SAVED_GROUP, Kind
from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case, read_text, write_file
from judge.model.results import Evidence
from judge.model.signature import Arguments
from judge.model.store import digest
from judge.specs.hooks import Hooks


def read_typed_input(kind: Kind, hooks: Hooks, text: str, place: str) -> Arguments:
    """The valid arguments that a text stands for. An error names its line in `place`."""
    arguments: Arguments = {}
    try:
        arguments = kind.read_input(hooks, text)
        hooks.validate(arguments)
    except InputError as error:
        line = error.place or _line_of(error.path, arguments, text)
        raise error.at(f"{place}:{line}") from None
    return arguments


def _line_of(path: tuple[str | int, ...], arguments: Arguments, text: str) -> int:
    """The line of the list item that a validator pointed at, found by following the items through the text."""
    text = text.casefold()
    item_start = 0
    item_end = 0
    match path:
        case (str(name), int(index), *_) if isinstance(arguments.get(name), list):
            for item in arguments[name][: index + 1]:
                position = text.find(str(item).casefold(), item_end)
                if position >= 0:
                    item_start = position
                    item_end = position + len(str(item))
    return text.count("\n", 0, item_start) + 1


def save_input(kind: Kind, hooks: Hooks, evidence: Evidence, folder: Path) -> Path:
    """The file is named after its content, so it never replaces another case."""
    data = longtext.whole(kind.write_input(hooks, evidence.arguments)).encode(errors="surrogateescape")
    has_answer = evidence.expected is not UNSET
    suffix = ".in" if has_answer else ".txt"  # a NAME.in without its answer would spoil the folder as a problem
    path = folder / f"{digest(data)[:8]}{suffix}"
    write_file(path, data)
    if has_answer:
        answer = longtext.whole(kind.write_answer(hooks.signature, evidence.arguments, evidence.expected))
        write_file(path.with_suffix(".ans"), (answer.rstrip("\n") + "\n").encode(errors="surrogateescape"))
    return path


def read_saved_input(kind: Kind, hooks: Hooks, path: Path) -> Case:
    """The file beside it gives the answer, or if there is none, the reference does."""
    place = display_path(path)
    name = f"{SAVED_GROUP}/{place}"
    arguments = read_typed_input(kind, hooks, read_text(path), place)
    answer_file = find_ignoring_case(path.with_suffix(".ans"))
    if answer_file is None:
        if hooks.definition.reference:
            return Case(name, SAVED_GROUP, arguments)
        cause = f"has no answer, and {hooks.definition.name} has no reference"
        raise InputError(cause, hint=f"Add {path.stem}.ans.", place=place)
    answer_text = read_text(answer_file)
    try:
        answer = kind.read_answer(hooks.signature, arguments, answer_text)
    except InputError as error:
        raise error.at(f"{display_path(answer_file)}:{error.place}") from None
    return Case(name, SAVED_GROUP, arguments, answer)
