"""Calls into a problem's own code, with what comes back checked. Only a worker makes these calls."""

import itertools
import marshal
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec
from msgspec import UNSET

from judge.extensions import ProblemHooks, SharedHooks, plugin_manager, register
from judge.model import longtext
from judge.model.cases import Call
from judge.model.definition import Definition
from judge.model.drawing import Drawing
from judge.model.errors import InputError
from judge.model.randomness import Random
from judge.model.results import Evidence
from judge.model.signature import MAX_DIGITS, TOO_MANY_DIGITS, Arguments, Signature, python_type
from judge.specs import checkers, textform
from judge.specs.guard import Guard
from judge.specs.outline import Outline, parameters_of

Functions = Mapping[str, Callable[..., Any]]


class Hooks:
    """One problem's generators, validator, checker, text form and referee."""

    def __init__(
        self, definition: Definition, module: ModuleType | None, shared_checkers: Functions, guard: Guard
    ) -> None:
        self.definition = definition
        self.signature = definition.signature
        self._guard = guard
        manager = plugin_manager(ProblemHooks, SharedHooks)
        self._hook = manager.hook
        with guard("problem.py"):
            if module:
                register(manager, module, "problem.py")
            self._generators = _merged(self._hook.judge_generators())
            self._own_checkers = _merged(self._hook.judge_checkers())
        self._checkers = {**shared_checkers, **self._own_checkers}
        self._defined = frozenset(name for name, caller in vars(self._hook).items() if caller.get_hookimpls())

    def outline(self) -> Outline:
        with self._guard("problem.py"):
            return Outline(
                hooks=self._defined,
                generators={name: parameters_of(function, 1) for name, function in self._generators.items()},
                checkers={name: parameters_of(function, 3) for name, function in self._checkers.items()},
                own_checkers=frozenset(self._own_checkers),
            )

    def generate_arguments(self, generator: Call, seed: int) -> Arguments:
        with self._guard(f"the generator {generator}", refusals=(InputError,)):
            arguments = _typed_arguments(self._call_generator(generator, seed), self.signature)
            for name, written_type in self.signature.arguments.items():
                if "int" in written_type and _has_long_integer(arguments[name]):
                    raise ValueError(f"it made {TOO_MANY_DIGITS}")
            return arguments

    def generate_options(self, generator: Call, seed: int) -> dict[str, str]:
        with self._guard(f"the generator {generator}", refusals=(InputError,)):
            return msgspec.convert(self._call_generator(generator, seed), dict[str, str])

    def _call_generator(self, generator: Call, seed: int) -> Any:
        return self._generators[generator.name](Random(seed), **generator.parameters)

    def validate(self, arguments: Arguments) -> None:
        if "judge_validate" not in self._defined:
            return
        with self._guard("the validator", refusals=(InputError, ValueError, AssertionError)):
            if self._hook.judge_validate(arguments=_copy_arguments(arguments)):
                raise TypeError("judge_validate must return nothing, and raise InputError to refuse an input")

    def check(self, arguments: Arguments, expected: Any, actual: Any, flags: list[str]) -> str | None:
        """What is wrong with an answer, or None."""
        checker = self.definition.checker
        is_built_in = self._checkers.get(checker.name) in checkers.STREAMING
        if is_built_in and not flags and longtext.identical(expected, actual):
            return None  # the usual case, without the cost of the guard
        parameters = {**checker.parameters, "flags": flags} if flags else checker.parameters
        with self._guard(f"the checker '{checker.name}'"):
            check = self._checkers[checker.name]
            if is_built_in:
                difference = check(arguments, expected, actual, **parameters)
            else:
                difference = check(_copy_arguments(arguments), _copy(expected), _copy(actual), **parameters)
            if difference is None or (isinstance(difference, str) and difference):
                return difference
            raise TypeError(f"a checker must return None, or a text that says what is wrong; not {difference!r}")

    def write_input(self, arguments: Arguments) -> str | None:
        """None unless the problem has a text form of its own."""
        if "judge_write_input" not in self._defined:
            return None
        with self._guard("judge_write_input"):
            texts = self._hook.judge_write_input(arguments=_copy(arguments))
            return msgspec.convert(texts[0], str) if texts else None

    def read_input(self, text: str) -> Arguments | None:
        """None unless the problem has a text form of its own."""
        with self._guard("judge_read_input", refusals=(InputError, ValueError)):
            inputs = self._hook.judge_read_input(text=text)
            return _typed_arguments(inputs[0], self.signature) if inputs else None

    def smaller_inputs(self, arguments: Arguments) -> Iterator[Arguments]:
        with self._guard("judge_shrink"):
            offers = itertools.chain(*self._hook.judge_shrink(arguments=_copy(arguments)))
        while True:
            with self._guard("judge_shrink"):
                offer = next(offers, None)
                if offer is None:
                    return
                candidate = _typed_arguments(offer, self.signature)
            yield candidate

    def draw_case(self, evidence: Evidence) -> Drawing | None:
        expected = None if evidence.expected is UNSET else _copy(evidence.expected)
        actual = None if evidence.actual is UNSET else _copy(evidence.actual)
        with self._guard("judge_draw_case"):
            drawn = self._hook.judge_draw_case(arguments=_copy(evidence.arguments), expected=expected, actual=actual)
            return _checked_drawing(drawn[0]) if drawn else None

    def play(self, game: Any, progress: Callable[[], int]) -> float:
        """A game may last long, so the referee has hung only if `progress` stands still."""
        with self._guard("the referee", progress=progress):
            scores = self._hook.judge_play(game=game)
            if len(scores) != 1 or not 0 <= scores[0] <= 1:
                raise TypeError("judge_play must return a score from 0 to 1")
            return float(scores[0])

    def write_turn(self, arguments: Arguments, changes: dict[str, Any] | None) -> str:
        """The referee makes this call, so it is guarded already."""
        texts = self._hook.judge_write_turn(arguments=arguments, changes=changes)
        return str(texts[0]) if texts else textform.write_turn(arguments, changes)

    def draw_game(self, options: dict[str, str], record: dict[str, Any], grids: bool) -> Iterator[Drawing]:
        """A drawing of each move. A picture that is a text becomes a drawing's caption."""
        # The record may come from a file, so one that does not fit is the user's mistake.
        refusals = (InputError, ValueError, TypeError, LookupError)
        with self._guard("judge_draw_game", refusals):
            drawn = self._hook.judge_draw_game(options=options, record=record, grids=grids)
            pictures = iter(drawn[0] if drawn else [msgspec.json.encode(record).decode()])
        while True:
            with self._guard("judge_draw_game", refusals):
                picture = next(pictures, None)
                if picture is None:
                    return
                if grids and isinstance(picture, dict):
                    drawing = _checked_drawing(picture)
                else:
                    drawing = Drawing(cells=[], marks=[], legend={}, caption=str(picture))
            yield drawing


def _typed_arguments(returned: Any, signature: Signature) -> Arguments:
    types = signature.arguments
    if not isinstance(returned, dict) or set(returned) != set(types):
        raise TypeError(f"it must return a dict with the keys {', '.join(types)}")
    try:
        plain = msgspec.to_builtins(returned, enc_hook=lambda array: array.tolist())
        return {name: msgspec.convert(plain[name], python_type(written)) for name, written in types.items()}
    except (msgspec.ValidationError, AttributeError) as error:
        raise TypeError(f"what it returned does not fit the signature: {error}") from None


def _checked_drawing(returned: Any) -> Drawing:
    drawing = msgspec.convert(returned, Drawing)
    shape = [len(row) for row in drawing.cells]
    for rows in drawing.marks, drawing.chances or drawing.marks:
        if [len(row) for row in rows] != shape:
            raise TypeError("cells, marks and chances must have the same shape")
    return drawing


def _has_long_integer(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_long_integer, value))
    return value is not None and value.bit_length() > 3 * MAX_DIGITS and abs(value) >= 10**MAX_DIGITS


def _copy(value: Any) -> Any:
    """So that a hook that sorts its argument does not change the case."""
    return longtext.whole(value) if isinstance(value, Path) else marshal.loads(marshal.dumps(value))


def _copy_arguments(arguments: Arguments) -> Arguments:
    return {name: _copy(value) for name, value in arguments.items()}


def _merged(answers: list[Any]) -> Functions:
    return {name: function for answer in answers for name, function in dict(answer).items()}
