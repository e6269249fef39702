"""A tester ends by sending its report and leaving at once, so no `except` in a test can change the outcome."""

import os
import sys
import traceback
from typing import Any, NoReturn

import msgspec

from judge.execution.inside import wire
from judge.execution.messages import Frames
from judge.judging.unit_tests.protocol import Ending, Order, Report

_MAX_CHARACTERS = 10_000
_MANUAL = "See 'What cannot cross' in the manual's page on unit tests."


class Reporter:
    def __init__(self, descriptor: int, order: Order) -> None:
        self.descriptor = descriptor
        self.prefix = f"{order.folder}/" if order.folder else "\0"

    def end(
        self,
        ending: Ending,
        message: str = "",
        *,
        explanation: str = "",
        error: BaseException | None = None,
        **fields: Any,
    ) -> NoReturn:
        """The frames are those of the `error`, or else those that led here."""
        try:
            fields.setdefault("frames", self.frames(error))
            report = Report(ending, self._tidy(message), self._tidy(explanation), **fields)
            wire.write(self.descriptor, wire.pack(msgspec.to_builtins(report)))
        finally:
            os._exit(0)

    def cannot_cross(self, cause: str) -> NoReturn:
        self.end("broken", f"{cause}, which cannot work while the solution is in a process of its own", hint=_MANUAL)

    def frames(self, error: BaseException | None) -> Frames:
        """Only those in the tests' own files."""
        if error is None:
            steps = list(traceback.walk_stack(sys._getframe()))[::-1]
        else:
            steps = list(traceback.walk_tb(error.__traceback__))
        frames = [(frame.f_code.co_filename, line or 0, frame.f_code.co_name) for frame, line in steps]
        if isinstance(error, SyntaxError) and isinstance(error.filename, str) and isinstance(error.lineno, int):
            frames.append((error.filename, error.lineno, ""))
        return [(file.removeprefix(self.prefix), line, name) for file, line, name in frames if self.owns(file)]

    def owns(self, path: str) -> bool:
        """Whether it is among the tests' files."""
        return path.startswith(self.prefix)

    def _tidy(self, text: str) -> str:
        """No message says where the tests are."""
        return text.replace(self.prefix, "").replace(self.prefix[:-1] or "\0", ".")[:_MAX_CHARACTERS]
