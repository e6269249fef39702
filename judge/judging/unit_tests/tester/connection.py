"""The test's end of the line. All that arrives is the solution's word, and is read as JSON of a limited size."""

import builtins
import json
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

import msgspec

from judge.execution.inside import wire
from judge.execution.inside.relay.codec import Decoder
from judge.execution.inside.relay.links import Links
from judge.execution.inside.relay.peer import Peer
from judge.execution.inside.relay.shared_types import shared_value
from judge.execution.messages import Raised
from judge.judging.unit_tests.protocol import Gauge, Order
from judge.judging.unit_tests.tester.ending import Reporter
from judge.judging.unit_tests.tester.handles import Handles
from judge.judging.unit_tests.tester.lending import CannotLend, Lender
from judge.judging.unit_tests.tester.shared_files import SharedFiles
from judge.model.errors import closest_name
from judge.model.files import MB

MAX_CROSSINGS = 500_000
_OUTPUTS_PER_TEST = 8  # all replies together may be this many times the output limit
# The child says how much of its time went to the relay. It is believed up to these.
_RELAY_SECONDS_PER_MESSAGE = 500e-6
_RELAY_SECONDS_PER_BYTE = 1e-6
_RELAY_SECONDS_TO_START = 0.02
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().decode
_real_print = print


class _Surroundings(NamedTuple):
    """What the solution's process takes over from the test's."""

    folder: str
    is_print_patched: bool
    variables: tuple[tuple[str, str], ...]  # of the environment, which the test has set


class Connection(Peer):
    def __init__(self, line: int, order: Order, gauge: Gauge, reporter: Reporter) -> None:
        super().__init__(Links(key_step=1))
        self.line = line
        self.reader = open(line, "rb")  # noqa: SIM115
        self.order = order
        self.gauge = gauge
        self.reporter = reporter
        self.handles = Handles(self, reporter)
        self.lender = Lender(self, reporter, order)
        self.files = SharedFiles(order)
        self.module: Any = None
        self.first_environment = dict(os.environ)
        self.surroundings = _Surroundings(order.scratch, is_print_patched=False, variables=())

        self.was_used = False  # the test has learnt more of the solution than that it has some names
        self.raised: dict[int, tuple[BaseException, Raised]] = {}  # by the id of each exception from the solution
        self.missing: dict[str, str] = {}  # a hint for each name that the module was asked for in vain

        self.crossings = 0
        self.bytes_sent = 0
        self.bytes_received = 0
        self.relay_seconds = 0.0

    # What the test's stand-in for the module needs.

    def load(self) -> None:
        self._share_surroundings()
        try:
            self.module = self.request("import")
        except BaseException as error:
            self.end_if_solutions(error)
            raise
        self.was_used = False

    def look_up(self, name: str) -> Any:
        was_used = self.was_used
        try:
            value = self.request("get", self.module, name)
        except AttributeError:
            match = closest_name(name, [other for other in self.names() if other != name], cutoff=0.7)
            self.missing[name] = f"Is {match} meant to be {name}?" if match else ""
            raise AttributeError(f"the solution does not define {name}", name=name) from None
        self.was_used = was_used or not self.handles.number_of(value)
        return value

    def names(self) -> list[str]:
        names = self.request("dir", self.module)
        return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []

    def end_if_solutions(self, error: BaseException) -> None:
        """Ends the test if the solution raised this."""
        if id(error) in self.raised:
            _, raised = self.raised[id(error)]
            if raised.kind == "AttributeError" and not (raised.frames or raised.loading):
                self.reporter.end("missing", raised.text, error=error)
            self.reporter.end("raised", error=error, raised=raised)

    # Asking.

    def call(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        """A request that runs the solution's code with the test's arguments, which may name files."""
        self._share_surroundings()
        keywords = {name: self.files.share(value) for name, value in keywords.items()}
        return self.request(operation, *map(self.files.share, arguments), **keywords)

    def _share_surroundings(self) -> None:
        variables = tuple(
            (name, value)
            for name, value in os.environ.items()
            if self.first_environment.get(name) != value and not name.startswith("PYTEST_")
        )
        surroundings = _Surroundings(self.files.solutions_folder(), builtins.print is not _real_print, variables)
        if surroundings != self.surroundings:
            self.surroundings = surroundings
            self.request("follow", *surroundings)

    def seed(self, module: str, *arguments: Any, **keywords: Any) -> None:
        """Seeds the solution's own random generator, which tells the test nothing of the solution."""
        was_used = self.was_used
        self.request("library", module, "seed", *arguments, **keywords)
        self.was_used = was_used

    def request(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        self.was_used = True
        try:
            return super().request(operation, *arguments, **keywords)
        except CannotLend as refusal:
            self.reporter.cannot_cross(f"it passes {refusal} to the solution")

    def send(self, message: list[Any]) -> None:
        self.crossings += 1
        if self.crossings > MAX_CROSSINGS:
            self.reporter.end("too many crossings", f"the test was not over after {MAX_CROSSINGS:,} steps in it")
        # A message that is being read may hold an object that was dropped earlier.
        dropped = [] if self.decoding_depth else self.handles.take_dropped()
        data = _encode([message, dropped]).encode()
        self.bytes_sent += len(data)
        self.gauge.write(True, self.crossings, self.relay_seconds + _relay_allowance(1, len(data)))
        try:
            wire.write(self.line, wire.frame(data))
        except OSError:
            self.reporter.end("lost")

    def receive(self) -> list[Any]:
        size = int.from_bytes(self._read(wire.HEADER_BYTES), "big")
        self._count_bytes(size)
        data = self._read(size)
        try:
            message, claimed_seconds, console = _decode(data.decode())
            allowance = _relay_allowance(self.crossings, self.bytes_sent + self.bytes_received)
            self.relay_seconds = max(0.0, min(allowance + _RELAY_SECONDS_TO_START, claimed_seconds))
            if len(message) != {"request": 5, "return": 4, "raise": 5}[message[0]]:
                raise ValueError("the message has the wrong length")
            printed = msgspec.convert(console, tuple[str, str, list[tuple[str, str]]]) if console else None
        except Exception:
            self._garbled()
        self.gauge.write(False, self.crossings, self.relay_seconds)
        if printed:
            self._replay(*printed)
        return list(message)

    def _read(self, size: int) -> bytes:
        try:
            data = self.reader.read(size)
        except OSError:
            data = b""
        if len(data) < size:
            self.reporter.end("lost")
        return data

    def _count_bytes(self, size: int) -> None:
        """What the test has sent may come back, changed, on top of the limit."""
        self.bytes_received += size
        echo = 2 * self.bytes_sent
        limit = self.order.output_limit
        if size > limit + echo:
            self.reporter.end("too much data", f"it returned more than {limit / MB:g} MB at once")
        if self.bytes_received > _OUTPUTS_PER_TEST * limit + echo:
            self.reporter.end("too much data", f"it returned more than {_OUTPUTS_PER_TEST * limit / MB:g} MB in all")

    def _replay(self, stdout: str, stderr: str, raised_warnings: list[tuple[str, str]]) -> None:
        """As if the solution had run here, where capsys and the like can see it."""
        for stream, text in (sys.stdout, stdout), (sys.stderr, stderr):
            if text:
                stream.write(text)
        for name, text in raised_warnings:
            category = vars(builtins).get(name)
            if isinstance(category, type) and issubclass(category, Warning):
                warnings.warn(text, category, stacklevel=1)

    def _garbled(self) -> NoReturn:
        self.reporter.end("garbled")

    def read_reply(self, message: list[Any], containers: Sequence[Any]) -> Any:
        try:
            return super().read_reply(message, containers)
        except Exception:
            self._garbled()

    def read_request(self, message: list[Any], decoder: Decoder) -> tuple[str, list[Any], dict[str, Any]]:
        try:
            return super().read_request(message, decoder)
        except Exception:
            self._garbled()

    def error_from(self, error: Any, note: Any) -> BaseException:
        try:
            raised = msgspec.convert(["Raised", *note], Raised)
        except (TypeError, msgspec.ValidationError):
            self._garbled()
        if not isinstance(error, BaseException):
            self._garbled()
        if id(error) in self.lent:  # the test's own, from a function that the solution called
            return error
        if isinstance(error, (KeyboardInterrupt, MemoryError)):  # one would end pytest, and the other is a limit
            self.reporter.end("raised", raised=raised)
        self.raised[id(error)] = (error, raised)
        return error

    # Objects, in both directions.

    def export(self, value: Any) -> Any:
        if number := self.handles.number_of(value):
            return ["yours", number]
        return self.lender.export(value)

    def resolve(self, tag: str, fields: list[Any]) -> Any:
        if tag == "shared":
            return shared_value(*fields)
        if tag == "class":
            return self.handles.mirror(*fields)
        if tag == "object":
            return self.handles.handle(*fields)
        if tag == "error":
            number, error_class, arguments, text, cause = fields
            error = self.handles.error(number, Decoder(self).value(error_class), Decoder(self).items(arguments), text)
            error.__cause__ = Decoder(self).value(cause)
            return error
        return super().resolve(tag, fields)

    def new_record_type(self, name: str, field_names: list[str]) -> type:
        return self.handles.with_methods(super().new_record_type(name, field_names))

    def perform(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        return self.lender.perform(operation, arguments, keywords)

    def note_on(self, error: BaseException) -> None:
        """The solution may not catch pytest.fail, and the like, in a function that it calls."""
        if not isinstance(error, Exception):
            raise error


def _relay_allowance(messages: int, size: int) -> float:
    return messages * _RELAY_SECONDS_PER_MESSAGE + size * _RELAY_SECONDS_PER_BYTE
