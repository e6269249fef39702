"""The two kinds of error. The command line turns each into one message."""

from collections.abc import Iterable


class InputError(Exception):
    """Something that the user typed or saved is wrong.

    `hint` says what to try. A validator passes `path`, such as `("layout", 2)`, to point at
    one argument or item; the judge then fills in `place`, the file and line.
    """

    def __init__(self, cause: str, *, hint: str = "", place: str = "", path: tuple[str | int, ...] = ()) -> None:
        super().__init__(cause)
        self.cause, self.hint, self.place, self.path = cause, hint, place, path

    def at(self, place: str) -> "InputError":
        return InputError(self.cause, hint=self.hint, place=place)

    def __str__(self) -> str:
        text = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{text}. {self.hint}" if self.hint else text


class JudgeError(Exception):
    """The judge or the problem is at fault. It never counts against a solution."""


def closest_name(name: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def unknown_name(kind: str, name: str, choices: Iterable[str], place: str = "") -> InputError:
    """An error for a name that is not among `choices`, with the best suggestion."""
    names = list(choices)
    if match := closest_name(name, names):
        hint = f"Did you mean '{match}'?"
    elif names:
        hint = f"Choose from: {', '.join(names[:15])}{', ...' if len(names) > 15 else ''}."
    else:
        hint = "There are none to choose from."
    return InputError(f"unknown {kind} {name[:80]!r}", hint=hint, place=place)
