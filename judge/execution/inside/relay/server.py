"""The solution's end of the line: it carries out a test's requests in the confined child."""

import copy
import json
import operator
import os
import time
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from judge.execution.inside import wire
from judge.execution.inside.relay import questions
from judge.execution.inside.relay.borrowed import Borrowed, named
from judge.execution.inside.relay.codec import Decoder, Encoder
from judge.execution.inside.relay.console import Console
from judge.execution.inside.relay.iteration import Prefetcher
from judge.execution.inside.relay.links import Links
from judge.execution.inside.relay.peer import Peer
from judge.execution.inside.relay.shared_types import shared_name
from judge.execution.inside.relay.specials import call_special, is_dunder, specials_of

_MAX_ERROR_CHARACTERS = 100_000
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().decode
_cpu_seconds = time.process_time

ErrorDescriber = Callable[[BaseException, bool], tuple[Any, ...]]
"""Gives the fields of `messages.Raised`. It is told whether the solution was being imported."""


def serve_tests(import_solution: Callable[[], ModuleType], describe_error: ErrorDescriber) -> NoReturn:
    """The line arrives as stdin and stdout. It lasts until the worker ends this process."""
    line = os.dup(0)
    empty, unused_end = os.pipe()
    os.close(unused_end)
    os.dup2(empty, 0)
    os.dup2(2, 1)
    server = _Server(line, import_solution, describe_error)
    while True:
        server.serve(server.receive())


class _Server(Peer):
    def __init__(self, line: int, import_solution: Callable[[], ModuleType], describe_error: ErrorDescriber) -> None:
        super().__init__(Links(key_step=-1))
        self.line = line
        self.reader = open(line, "rb")  # noqa: SIM115
        self.import_solution = import_solution
        self.describe_error = describe_error
        self.is_loading = False
        self.borrowed = Borrowed(self)
        self.console = Console(self)
        self.solution_seconds = 0.0  # the rest of the CPU time is the relay's
        self.entered_at = 0.0
        self.operations: dict[str, Callable[..., Any]] = {
            "import": self._import,
            "follow": self.console.follow,
            "describe": self._describe,
            "get": getattr,
            "set": setattr,
            "delete": delattr,
            "dir": dir,
            "item": operator.getitem,
            "copy": copy.copy,
            "deepcopy": copy.deepcopy,
            "call": lambda target, /, *arguments, **keywords: target(*arguments, **keywords),
            "method": lambda target, name, /, *arguments, **keywords: getattr(target, name)(*arguments, **keywords),
            "special": call_special,
            "next several": Prefetcher().next_several,
            "library": lambda module, name, /, *arguments, **keywords: named(module, name)(*arguments, **keywords),
            "ancestry": questions.ancestry,
            "signature": questions.signature,
            "as plain": questions.as_plain,
            "agrees with strangers": questions.agrees_with_strangers,
        }

    def send(self, message: list[Any]) -> None:
        """The figure for the relay includes making this message, since no later one may follow."""
        envelope = [message, _cpu_seconds() - self.solution_seconds, self.console.take()]
        wire.write(self.line, wire.frame(_encode(envelope).encode()))

    def receive(self) -> list[Any]:
        header = self.reader.read(wire.HEADER_BYTES)
        if not header:
            os._exit(0)
        message, dropped = _decode(self.reader.read(int.from_bytes(header, "big")).decode())
        for number in dropped:
            self.lent.pop(number, None)
        return list(message)

    def perform(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        function = self.operations[operation]
        self.entered_at = _cpu_seconds()
        try:
            return function(*arguments, **keywords)
        finally:
            self._leave_solution()

    def request(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        self._leave_solution()
        try:
            return super().request(operation, *arguments, **keywords)
        finally:
            self.entered_at = _cpu_seconds()

    def _leave_solution(self) -> None:
        now = _cpu_seconds()
        self.solution_seconds += now - self.entered_at
        self.entered_at = now

    def note_on(self, error: BaseException) -> Any:
        return self.describe_error(error, self.is_loading)

    def export(self, value: Any) -> Any:
        if id(value) in self.borrowed.numbers:
            return ["yours", self.borrowed.numbers[id(value)]]
        if name := shared_name(value):
            return ["shared", name]
        if isinstance(value, type):
            return ["class", self.lend(value)]
        if isinstance(value, BaseException):
            return self._export_error(value, value.__cause__)
        return ["object", self.lend(value), self.lend(type(value))]

    def _export_error(self, error: BaseException, cause: BaseException | None) -> list[Any]:
        try:
            text = str(error)[:_MAX_ERROR_CHARACTERS]
        except Exception:
            text = ""
        arguments = error.args
        if isinstance(error, OSError) and error.filename is not None:
            arguments = (error.errno, error.strerror, error.filename)
        if any(argument is error for argument in arguments):
            arguments = ()
        # A cause's own cause is left out, since they may go round in a circle.
        exported_cause = None if cause is None else self._export_error(cause, None)
        return [
            "error",
            self.lend(error),
            self.export(type(error)),
            Encoder(self).items(arguments),
            text,
            exported_cause,
        ]

    def resolve(self, tag: str, fields: list[Any]) -> Any:
        if tag == "named":
            return named(*fields)
        if tag == "object":
            return self.borrowed.handle(*fields)
        if tag == "error class":
            number, name, bases = fields
            return self.borrowed.error_class(number, name, Decoder(self).items(bases))
        if tag == "error":
            number, error_class, arguments = fields
            return self.borrowed.error(number, Decoder(self).value(error_class), Decoder(self).items(arguments))
        return super().resolve(tag, fields)

    def _import(self) -> ModuleType:
        self.is_loading = True
        module = self.import_solution()
        self.is_loading = False
        return module

    def _describe(self, number: int) -> tuple[Any, ...]:
        """A class's name, bases, special methods and plain methods."""
        owner = self.lent[number]
        members: dict[str, Any] = {}
        for base in reversed(owner.__mro__):
            members.update(vars(base))
        methods = [name for name, member in members.items() if type(member) is FunctionType and not is_dunder(name)]
        return owner.__name__, list(owner.__bases__), specials_of(owner), methods
