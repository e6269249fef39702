"""The two kinds of error. The command line turns each into one message."""

from collections.abc import Iterable

_MAX_CHOICES_LISTED = 15
_MAX_CHARACTERS_COMPARED = 100
_MAX_CHARACTERS_QUOTED = 80


class InputError(Exception):
    """Something that the user typed or saved is wrong.

    `hint` says what to try. A validator passes `path`, such as `("layout", 2)`, to point at
    one argument or item; the judge then fills in `place`, the file and line.
    """

    def __init__(self, cause: str, *, hint: str = "", place: str = "", path: tuple[str | int, ...] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint
        self.place = place
        self.path = path

    def at(self, place: str) -> "InputError":
        return InputError(self.cause, hint=self.hint, place=place)

    def __str__(self) -> str:
        text = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{text}. {self.hint}" if self.hint else text


class JudgeError(Exception):
    """The judge or the problem is at fault. It never counts against a solution."""


def closest_name(name: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that is most like `name`, if any is alike enough. Letter case does not matter."""
    import difflib

    by_folded_name = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(name[:_MAX_CHARACTERS_COMPARED].casefold(), by_folded_name, n=1, cutoff=cutoff)
    return by_folded_name[matches[0]] if matches else None


def unknown_name(kind: str, name: str, choices: Iterable[str], place: str = "") -> InputError:
    """An error for a name that is not among `choices`, with the best suggestion."""
    names = list(choices)
    if match := closest_name(name, names):
        hint = f"Did you mean '{match}'?"
    elif len(names) > _MAX_CHOICES_LISTED:
        hint = f"Choose from: {', '.join(names[:_MAX_CHOICES_LISTED])}, ...."
    elif names:
        hint = f"Choose from: {', '.join(names)}."
    else:
        hint = "There are none to choose from."
    return InputError(f"unknown {kind} {name[:_MAX_CHARACTERS_QUOTED]!r}", hint=hint, place=place)
