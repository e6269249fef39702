"""One input, with its expected answer or the means to make both."""

from typing import Any

from msgspec import UNSET, Struct

from judge.model.signature import Arguments


class Call(Struct, frozen=True):
    """A generator or a checker, by name, with its parameters."""

    name: str
    parameters: dict[str, Any] = {}

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={value}' for key, value in self.parameters.items())})"


class StoredText(Struct, frozen=True):
    """A text too long to travel in a case: the digest of a file in the store."""

    digest: str


class Case(Struct, frozen=True):
    """Listed `arguments`, or a `generator` and its `seed`. Without an `answer`, the reference gives it.

    A game has its options as `arguments`, and a `seed`.
    """

    name: str
    group: str
    arguments: Arguments | None = None
    answer: Any = UNSET
    generator: Call | None = None
    seed: int = 0
    place: str = ""
    args: list[str] = []  # a program's command line
    checker_args: list[str] = []
    worth: float = 0  # the most that a checker program may give it, if one may score it
    strict: bool = False  # in a game, a blunder is WA
    unscored: bool = False  # its group has no points, so a score from a checker program is ignored
    some_answers: dict[int, Any] = {}  # of a class, by the call's index; the reference gives the rest
