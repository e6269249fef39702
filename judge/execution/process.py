"""One running child, seen from the worker: its streams and its end."""

import contextlib
import os
import select
import signal
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeVar

from judge.execution import messages, scratch
from judge.execution.inside import wire
from judge.execution.inside.portable import MAX_THREADS
from judge.execution.meter import Breach, Meter
from judge.model.errors import JudgeError
from judge.model.longtext import Text

T = TypeVar("T")
_GRACE_SECONDS = 1  # for a child that is out of time to say where it was; a deep stack is slow to unwind
_PATIENCE_SECONDS = 60  # for the supervisor to start or to reap a child
_KEPT_BYTES = 2**20  # of each stream, in memory


@dataclass
class Outcome:
    status: int  # the exit status, or minus the signal
    cpu: float
    wall: float
    memory_kb: int
    breach: Breach | None
    stdout: bytes  # its start, if there is a `stdout_file`
    stdout_file: Path | None  # all of a long output, until the supervisor's next child
    stderr: bytes
    printed: int
    unread: list[messages.Message]
    still_printing: bool  # in the last tenth of its CPU time
    idle_limit: float
    files: dict[str, bytes]  # the start of some that it left in its scratch folder
    has_read_input: bool  # from a stdin that was given in full

    @property
    def output(self) -> Text:
        return self.stdout_file or self.stdout.decode(errors="surrogateescape")


class Process:
    """Waits are short polls, between which the child is measured against its limits."""

    def __init__(
        self, meter: Meter, control: int, channel: int, stdout: int | None, stderr: int, kind: str, home: Path
    ) -> None:
        """`stdout` is None if that goes straight to another child."""
        self.meter = meter
        self.limits = meter.limits
        self.control = control
        self.channel = channel
        self.kind = kind
        self.home = home
        self.stdout_pipe = stdout
        self.left_nothing = False  # in its scratch folder
        self.input_file: int | None = None  # shares its position with the child's stdin
        self.stdout, self.stderr = bytearray(), bytearray()
        self.buffers = {channel: bytearray(), stderr: self.stderr}
        if stdout is not None:
            self.buffers[stdout] = self.stdout
        self.watched = dict.fromkeys((control, *self.buffers), select.POLLIN)
        self.poller = select.poll()
        for stream in self.watched:
            self.poller.register(stream, select.POLLIN)
        os.set_blocking(channel, False)
        self.outlet, self.unsent, self.closing = channel, b"", False
        self.inbox: deque[messages.Message] = deque()
        self.spill: BinaryIO | None = None
        self.pid = self.printed = self.steps = 0
        self.report: tuple[int, float, int] | None = None
        self.breach: Breach | None = None
        self.excused = False  # it is waiting for another process, through no fault of its own
        self.started, self.stopped, self.cpu_at_last_print = time.monotonic(), 0.0, 0.0

    def talk_on(self, stdin: int) -> None:
        """Send to the child's stdin, and keep its stdout in memory for the caller to take."""
        os.set_blocking(stdin, False)
        self.outlet = stdin

    @property
    def has_closed_stdout(self) -> bool:
        return self.stdout_pipe not in self.watched

    def send(self, message: object) -> None:
        self.feed(wire.pack(message))

    def feed(self, data: bytes) -> None:
        self.unsent += data
        self._write()

    def end_input(self) -> None:
        """Close the child's stdin, once all that was fed has gone."""
        self.closing = True
        self._write()

    def receive(self) -> messages.Message | None:
        """The next message, or None if the child ends first."""
        while not self.inbox and self.report is None:
            self.step()
        return self.inbox.popleft() if self.inbox else None

    def read_line(self) -> bytes | None:
        """The next line of stdout that is not blank, or None if the child ends first."""
        while True:
            if (end := self.stdout.find(b"\n")) >= 0:
                line = bytes(self.stdout[:end])
                del self.stdout[: end + 1]
                if line.strip():
                    return line
            elif self.report is not None:
                return None
            else:
                self.step()

    def exchange(self, request: bytes, wait: Callable[[], T]) -> T:
        """One move of a game, under the limits for a move and for the game."""
        self.meter.begin_move()
        self.feed(request)
        reply = wait()
        if (late := self.meter.end_move(None if self.report else self.pid)) and not self.breach:
            self.stop(late)
        return reply

    def finish(self) -> Outcome:
        while self.report is None:
            self.step()
        if not self.pid:
            raise JudgeError("the solution's process ended before it was confined")
        if self.kind != "python" and self.inbox:  # only a failed exec leaves the channel open
            raise JudgeError(f"the program could not be started: {getattr(self.inbox[0], 'cause', '')}")
        (status, cpu, memory_kb), meter, breach = self.report, self.meter, self.breach
        memory_kb = max(memory_kb, meter.memory // 1024)
        files = {} if self.limits.free_scratch else scratch.left_files(meter.folder)
        self.left_nothing = files is None
        if breach is None and files is not None and meter.scratch_is_overfull(None):
            breach = "scratch"
        elif breach is None and memory_kb * 1024 > self.limits.memory:
            breach = "memory"
        elif breach is None and cpu > self.limits.time:
            breach = "time"
        if self.spill:
            self.spill.flush()
        return Outcome(
            status,
            cpu,
            time.monotonic() - self.started,
            memory_kb,
            breach,
            bytes(self.stdout),
            self.home / "stdout" if self.spill else None,
            bytes(self.stderr),
            self.printed,
            list(self.inbox),
            self.cpu_at_last_print >= 0.1 * meter.move_began + 0.9 * meter.cpu_limit,
            meter.idle_limit,
            files or {},
            self.input_file is not None and os.lseek(self.input_file, 0, os.SEEK_CUR) > 0,
        )

    def close(self) -> None:
        self.kill()
        for stream in {*self.buffers, self.outlet} - {-1}:
            os.close(stream)
        if self.input_file is not None:
            os.close(self.input_file)
        if self.spill:
            self.spill.close()

    def dismiss(self) -> None:
        """Kill a child that is no longer needed, even one that has yet to say who it is."""
        while not self.pid and self.report is None:
            self.step()
        self.kill()

    def kill(self, number: int = signal.SIGKILL) -> None:
        if self.pid and self.report is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(self.pid, number)

    def step(self, wait: bool = True) -> None:
        ended, self.steps = False, self.steps + 1
        for stream, _ in self.poller.poll(self.meter.interval * 1000 * wait):
            if stream == self.control:
                ended = True
            elif stream in self.buffers and stream in self.watched:
                self._read(stream)
        if self.unsent:
            self._write()
        if ended:
            self._collect()
        elif elapsed := self.meter.tick():
            self._measure(elapsed)

    def _watch(self, stream: int, events: int) -> None:
        if events and events != self.watched.get(stream):
            self.watched[stream] = events
            self.poller.register(stream, events)
        elif not events and stream in self.watched:
            del self.watched[stream]
            self.poller.unregister(stream)

    def _collect(self) -> None:
        self._watch(self.control, 0)
        while self.breach != "output":
            readable = [stream for stream, _ in self.poller.poll(0) if stream in self.buffers]
            if not sum(map(self._read, readable)):
                break
        try:
            self.report = wire.receive(self.control)
        except (EOFError, OSError):
            raise JudgeError("the supervisor ended unexpectedly") from None

    def _write(self) -> None:
        try:
            self.unsent = self.unsent[os.write(self.outlet, self.unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.unsent = b""  # it has closed its end
        reading = self.watched.get(self.outlet, 0) & select.POLLIN
        self._watch(self.outlet, reading | (select.POLLOUT if self.unsent else 0))
        if self.closing and not self.unsent and self.outlet not in (self.channel, -1):
            os.close(self.outlet)
            self.outlet = -1

    def _read(self, stream: int) -> bool:
        try:
            data = os.read(stream, 1 << 16)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            self._watch(stream, 0)
            return False
        if self.breach == "output":
            return True
        buffer = self.buffers[stream]
        if stream == self.channel:
            buffer += data
            self._parse(buffer)
        else:
            self._keep(buffer, data)
        if self.pid and (max(self.printed, len(buffer)) > self.limits.output or len(self.inbox) > MAX_THREADS):
            self.stop("output")
        return True

    def _keep(self, buffer: bytearray, data: bytes) -> None:
        self.printed += len(data)
        if not self.breach:
            self.cpu_at_last_print = self.meter.cpu
        if len(buffer) < _KEPT_BYTES or (buffer is self.stdout and self.outlet != self.channel):
            buffer += data
        elif buffer is self.stderr:
            buffer[_KEPT_BYTES // 2 :] = buffer[_KEPT_BYTES // 2 + len(data) :] + data  # the middle tells least
        else:
            if not self.spill:
                self.spill = (self.home / "stdout").open("wb")
                self.spill.write(buffer)
            self.spill.write(data)

    def _parse(self, buffer: bytearray) -> None:
        while len(buffer) >= (end := wire.HEADER + int.from_bytes(buffer[: wire.HEADER], "big")):
            message = messages.parse(bytes(buffer[wire.HEADER : end]))
            del buffer[:end]
            if self.pid:
                self.inbox.append(message)
            elif isinstance(message, messages.Ready):
                self.pid = message.pid
            else:
                raise JudgeError(f"the sandbox could not be set up: {getattr(message, 'cause', message)}")

    def _measure(self, elapsed: float) -> None:
        if self.breach or not self.pid:
            self.stopped += elapsed
            if self.breach and self.stopped > _GRACE_SECONDS:
                self.kill()
            if self.stopped > _PATIENCE_SECONDS:
                raise JudgeError("the supervisor does not answer")
        elif breach := self.meter.look(self.pid, elapsed, self.excused or bool(self.inbox)):
            self.stop(breach)

    def stop(self, breach: Breach) -> None:
        self.breach, self.stopped = self.breach or breach, 0.0
        can_report = self.kind == "python" and breach in ("time", "move", "idle")
        self.kill(signal.SIGXCPU if can_report else signal.SIGKILL)


def step_together(*processes: Process) -> None:
    """Wait a moment for any of them, and then let each take a step."""
    running, poller = [process for process in processes if process.report is None], select.poll()
    for process in running:
        for stream, events in process.watched.items():
            poller.register(stream, events)
    poller.poll(running[0].meter.interval * 1000)
    for process in running:
        process.step(wait=False)
