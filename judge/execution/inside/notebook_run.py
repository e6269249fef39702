"""Runs a notebook's statements in the child, and goes on past those whose failure need not matter."""

import builtins
import contextlib
import inspect
import marshal
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any, NamedTuple, NoReturn

from judge.execution.inside.ending import flush_streams
from judge.model.stored_python import LEFT_OUT_CALL, position_in
from judge.model.text import clip

_ERROR_CHARACTERS_KEPT = 120
_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_OTHER_USES = """getattr setattr call getitem setitem delitem iter next reversed len contains bool int float index round
neg pos abs invert hash eq ne lt le gt ge str repr format enter exit mro_entries instancecheck"""


class Step(NamedTuple):
    """A statement at the top level of a notebook."""

    code: CodeType
    line: int
    binds: list[str]
    is_needed: bool  # when the notebook is imported
    affects: list[str]  # the solution's names that may have wrong values if it fails
    is_of_program: bool  # when the notebook is a program, its failure is the program's
    has_input_or_output: bool


class _Failure(NamedTuple):
    step: Step
    error: BaseException
    reason: str  # such as "cell 2, line 1 failed: ..."


def run(namespace: dict[str, Any], plan: bytes) -> None:
    entry_names, rows = marshal.loads(plan)
    steps = [Step(*row) for row in rows]
    session = _Session(namespace, entry_names)
    if namespace["__name__"] == "__main__":
        session.run_program(steps)
    else:
        session.load_definitions(steps)


class _Session:
    def __init__(self, namespace: dict[str, Any], entry_names: list[str]) -> None:
        self.namespace = namespace
        self.entry_names = entry_names
        self.event_loop: Any = None
        namespace.update({"display": _display, "get_ipython": _Shell, LEFT_OUT_CALL: _raise})
        namespace.update(exit=sys.exit, quit=sys.exit)  # Python's own would close stdin

    def load_definitions(self, steps: list[Step]) -> None:
        failures = []
        with _silenced():
            for step in steps:
                if not step.is_needed:
                    self._mark_as_lost(step, f"{position_in(step.code.co_filename, step.line)} is scratch work")
                elif failure := self._try(step):
                    failures.append(failure)
        if self.entry_names and not any(name in self.namespace for name in self.entry_names):
            causes = [failure for failure in failures if set(failure.step.binds) & set(self.entry_names)][-1:]
            causes += [failure for failure in failures if isinstance(failure.error, SyntaxError)]
            if causes:
                raise causes[0].error
        for failure in failures:
            if any(self._has_value(name) for name in failure.step.affects):
                _tell_of(failure)

    def run_program(self, steps: list[Step]) -> None:
        has_begun = False
        for step in steps:
            has_begun |= step.is_of_program
            failure = self._try(step)
            if failure is None:
                continue
            # A chart of the input is no part of the program, and fails for want of matplotlib.
            is_excused = hasattr(failure.error, "lost_because") and not step.has_input_or_output
            if (step.is_of_program and not is_excused) or (has_begun and isinstance(failure.error, SystemExit)):
                raise failure.error
            is_told_on_use = step.binds and not any(map(self._has_value, step.binds))
            if not is_told_on_use:
                _tell_of(failure)

    def _try(self, step: Step) -> _Failure | None:
        try:
            result = eval(step.code, self.namespace)
            if step.code.co_flags & inspect.CO_COROUTINE:
                self._wait_for(result)
        except BaseException as error:
            reason = getattr(error, "lost_because", None) or _reason_for(error, step)
            self._mark_as_lost(step, reason)
            return _Failure(step, error, reason)
        return None

    def _wait_for(self, coroutine: Any) -> None:
        import asyncio

        self.event_loop = self.event_loop or asyncio.new_event_loop()
        self.event_loop.run_until_complete(coroutine)

    def _mark_as_lost(self, step: Step, reason: str) -> None:
        for name in step.binds:
            is_special = name.startswith("__") or name in self.entry_names or hasattr(builtins, name)
            if not (is_special or self._has_value(name)):
                self.namespace[name] = _Lost(name, reason)

    def _has_value(self, name: str) -> bool:
        return name in self.namespace and type(self.namespace[name]) is not _Lost


class _Lost:
    """Stands for a name that a statement failed to set. Any use of it says why."""

    def __init__(self, name: str, reason: str) -> None:
        vars(self).update(_name=name, _reason=reason)

    def _fail(self, *arguments: object, **keywords: object) -> NoReturn:
        name = vars(self)["_name"]
        reason = vars(self)["_reason"]
        error = NameError(f"name {name!r} is not defined, since {reason}")
        vars(error)["lost_because"] = reason
        raise error


for _use in [*_OTHER_USES.split(), *(side + operator for operator in _OPERATORS.split() for side in ("", "r"))]:
    setattr(_Lost, f"__{_use}__", _Lost._fail)


class _Shell:
    """What `get_ipython()` gives. Its methods run magics and shell lines, so they are left out too."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **keywords: None


def _display(*values: object, **options: object) -> None:
    """What is displayed is for a person, and is never the answer."""
    print(*values, sep="\n", file=sys.stderr)


def _raise(error: Exception, words: str) -> NoReturn:
    raise error


def _reason_for(error: BaseException, step: Step) -> str:
    file = step.code.co_filename
    line = step.line
    traceback = error.__traceback__
    while traceback:
        if traceback.tb_frame.f_code.co_filename == file:
            line = traceback.tb_lineno or line
        traceback = traceback.tb_next
    headline = type(error).__name__
    with contextlib.suppress(Exception):
        headline = f"{headline}: {error}".removesuffix(": ").partition("\n")[0]
    return f"{position_in(file, line)} failed with {clip(headline, _ERROR_CHARACTERS_KEPT)}"


def _tell_of(failure: _Failure) -> None:
    """Feedback shows this among what the solution printed."""
    print(f"[the notebook went on after {failure.reason}]", file=sys.stderr)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Nothing is printed, and a driver's input is not used up."""
    flush_streams()
    originals = {stream: os.dup(stream) for stream in (0, 1, 2)}
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in originals:
        os.dup2(nowhere, stream)
    os.close(nowhere)
    try:
        yield
    finally:
        flush_streams()
        for stream, original in originals.items():
            os.dup2(original, stream)
            os.close(original)
