"""Calls into a problem's own code, with what comes back checked."""

import itertools
import marshal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET

from judge.extensions import Extensions, ProblemHooks, SharedHooks, plugin_manager, register
from judge.model import longtext
from judge.model.cases import Call, StoredText
from judge.model.definition import Definition
from judge.model.drawing import Drawing
from judge.model.errors import InputError
from judge.model.longtext import Text
from judge.model.randomness import Random
from judge.model.results import Evidence
from judge.model.signature import MAX_DIGITS, TOO_MANY_DIGITS, Arguments, python_type
from judge.model.store import Store
from judge.specs import checkers, textform
from judge.specs.guard import Guard
from judge.specs.importing import import_problem


class Hooks:
    """One problem's generators, validator, checker and text form. Only the newest in a process may be used."""

    def __init__(self, definition: Definition, store: Store, extensions: Extensions) -> None:
        self.definition, self.signature = definition, definition.signature
        self.store, self._guard = store, Guard(store)
        manager = plugin_manager(ProblemHooks, SharedHooks)
        self.hook = manager.hook
        if definition.code:
            with self._guard("problem.py"):
                register(manager, import_problem(store, definition.code, definition.libraries.values()), "problem.py")
        with self._guard("problem.py"):
            self.generators: dict[str, Callable[..., Any]] = _merged(self.hook.judge_generators())
            self.own_checkers = _merged(self.hook.judge_checkers())
        self.checkers: dict[str, Callable[..., Any]] = extensions.named("judge_checkers") | self.own_checkers

    def defines(self, hook: str) -> bool:
        return bool(getattr(self.hook, hook).get_hookimpls())

    def generate(self, generator: Call, seed: int) -> Arguments:
        with self._guard(f"the generator {generator}", refusals=(InputError,)):
            made = self.generators[generator.name](Random(seed), **generator.parameters)
            if self.definition.move:
                return self.definition.options | msgspec.convert(made, dict[str, str])
            arguments = self._typed(made)
            if any(
                _has_long_integer(arguments[name]) for name, kind in self.signature.arguments.items() if "int" in kind
            ):
                raise ValueError(f"it made {TOO_MANY_DIGITS}")
            return arguments

    def resolve(self, value: Any) -> Any:
        """A value from a case, with a stored text as its path."""
        return self.store.file(value.digest) if isinstance(value, StoredText) else value

    @property
    def has_validator(self) -> bool:
        return self.defines("judge_validate")

    def validate(self, arguments: Arguments) -> None:
        if not self.has_validator:
            return
        with self._guard("the validator", refusals=(InputError, ValueError, AssertionError)):
            if self.hook.judge_validate(
                arguments={name: _copy(self.resolve(value)) for name, value in arguments.items()}
            ):
                raise TypeError("judge_validate must return nothing, and raise InputError to refuse an input")

    def check(self, arguments: Arguments, expected: Any, actual: Any, flags: list[str]) -> str | None:
        checker = self.definition.checker
        if not flags and self.checkers.get(checker.name) in checkers.STREAMING and longtext.identical(expected, actual):
            return None  # the usual case, without the cost of the guard
        with self._guard(f"the checker '{checker.name}'"):
            check, parameters = self.checkers[checker.name], checker.parameters | ({"flags": flags} if flags else {})
            if check not in checkers.STREAMING:
                arguments = {name: _copy(value) for name, value in arguments.items()}
                expected, actual = _copy(expected), _copy(actual)
            verdict = check(arguments, expected, actual, **parameters)
            if verdict is None or (isinstance(verdict, str) and verdict):
                return verdict
            raise TypeError(f"a checker must return None, or a text that says what is wrong; not {verdict!r}")

    def write_input(self, arguments: Arguments) -> Text:
        if not self.signature.function:
            text: Text = arguments["input"]
            return text
        if not self.defines("judge_write_input"):
            return textform.write_input(self.signature, arguments)
        with self._guard("judge_write_input"):
            written = self.hook.judge_write_input(arguments=_copy(arguments))
            return msgspec.convert(written[0], str) if written else textform.write_input(self.signature, arguments)

    def read_input(self, text: str) -> Arguments:
        with self._guard("judge_read_input", refusals=(InputError, ValueError)):
            read = self.hook.judge_read_input(text=text)
            return self._typed(read[0]) if read else textform.read_input(self.signature, text)

    def shrink(self, arguments: Arguments) -> Iterator[Arguments]:
        with self._guard("judge_shrink"):
            offered = itertools.chain(*self.hook.judge_shrink(arguments=_copy(arguments)))
        while True:
            with self._guard("judge_shrink"):
                if (made := next(offered, None)) is None:
                    return
                candidate = self._typed(made)
            yield candidate

    def draw(self, evidence: Evidence) -> Drawing | None:
        expected, actual = (None if each is UNSET else _copy(each) for each in (evidence.expected, evidence.actual))
        with self._guard("judge_draw_case"):
            drawn = self.hook.judge_draw_case(arguments=_copy(evidence.arguments), expected=expected, actual=actual)
            return _drawing(drawn[0]) if drawn else None

    def play(self, game: Any, progress: Callable[[], int]) -> float:
        """A game may last long, so the referee has hung only if `progress` stands still."""
        with self._guard("the referee", progress=progress):
            scores = self.hook.judge_play(game=game)
            if len(scores) != 1 or not 0 <= scores[0] <= 1:
                raise TypeError("judge_play must return a score from 0 to 1")
            return float(scores[0])

    def write_turn(self, arguments: Arguments, changes: dict[str, Any] | None) -> str:
        """Called from within the referee, and so guarded already."""
        written = self.hook.judge_write_turn(arguments=arguments, changes=changes)
        return str(written[0]) if written else textform.write_turn(arguments, changes)

    def frames(self, options: dict[str, str], record: dict[str, Any], grids: bool = False) -> Iterator[Drawing]:
        """A text is a drawing's caption. The record may come from a file, so a misfit is the user's mistake."""
        refusals = (InputError, ValueError, TypeError, LookupError)
        with self._guard("judge_draw_game", refusals):
            drawn = self.hook.judge_draw_game(options=options, record=record, grids=grids)
            pictures = iter(drawn[0] if drawn else [msgspec.json.encode(record).decode()])
        while True:
            with self._guard("judge_draw_game", refusals):
                if (picture := next(pictures, None)) is None:
                    return
                drawing = (
                    _drawing(picture) if grids and isinstance(picture, dict) else Drawing([], [], {}, [], str(picture))
                )
            yield drawing

    def _typed(self, made: Any) -> Arguments:
        wanted = self.signature.arguments
        if not isinstance(made, dict) or set(made) != set(wanted):
            raise TypeError(f"it must return a dict with the keys {', '.join(wanted)}")
        try:
            plain = msgspec.to_builtins(made, enc_hook=lambda value: value.tolist())
            return {name: msgspec.convert(plain[name], python_type(kind)) for name, kind in wanted.items()}
        except (msgspec.ValidationError, AttributeError) as error:
            raise TypeError(f"what it returned does not fit the signature: {error}") from None


def _drawing(made: Any) -> Drawing:
    drawing = msgspec.convert(made, Drawing)
    if any(
        list(map(len, rows)) != list(map(len, drawing.cells))
        for rows in (drawing.marks, drawing.chances or drawing.marks)
    ):
        raise TypeError("cells, marks and chances must have the same shape")
    return drawing


def _has_long_integer(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_long_integer, value))
    return value is not None and value.bit_length() > 3 * MAX_DIGITS and abs(value) >= 10**MAX_DIGITS


def _copy(value: Any) -> Any:
    """So that a hook that sorts its argument does not change the case."""
    return longtext.whole(value) if isinstance(value, Path) else marshal.loads(marshal.dumps(value))


def _merged(answers: list[Any]) -> dict[str, Any]:
    return {name: item for answer in answers for name, item in dict(answer).items()}
