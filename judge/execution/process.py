"""One running child, seen from the worker: its streams, its limits and its end."""

import contextlib
import os
import select
import signal
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

from judge.execution import messages
from judge.execution.inside import wire
from judge.execution.system import System
from judge.model.errors import JudgeError
from judge.model.jobs import Limits

Breach = Literal["time", "move", "idle", "memory", "output", "threads"]
MAX_THREADS = 64
_GRACE_SECONDS = 1  # for a child that is out of time to say where it was; a deep stack is slow to unwind
_PATIENCE_SECONDS = 60  # for the supervisor to start or to reap a child
_STALL_FACTOR = 100  # a child stuck on a disk looks busy, and must end too


@dataclass
class Outcome:
    status: int  # the exit status, or minus the signal
    cpu: float
    wall: float
    memory_kb: int
    breach: Breach | None
    stdout: bytes
    stderr: bytes
    unread: list[messages.Message]
    still_printing: bool  # in the last tenth of its CPU time
    idle_limit: float


class Process:
    """Waits are short polls, between which the child is measured against its limits."""

    def __init__(self, system: System, limits: Limits, control: int, channel: int, outputs: list[int]) -> None:
        self.system, self.limits, self.control, self.channel = system, limits, control, channel
        self.outputs = outputs
        self.buffers = {stream: bytearray() for stream in (channel, *outputs)}
        self.poller = select.poll()
        for stream in (control, *self.buffers):
            self.poller.register(stream, select.POLLIN)
        os.set_blocking(channel, False)
        self.inbox: deque[messages.Message] = deque()
        self.unsent, self.blocked = b"", False
        self.pid = 0
        self.report: tuple[int, float, int] | None = None
        self.breach: Breach | None = None
        self.printed = self.memory = 0
        self.cpu = self.idle = self.cpu_at_last_print = 0.0
        self.started = self.sampled = time.monotonic()
        self.stopped = 0.0
        self.slowest_move = 0.0
        # The limits in force. In a game, each move brings them closer.
        self.move_began, self.cpu_limit = 0.0, limits.time
        self.idle_began, self.idle_limit = 0.0, limits.idle

    def send(self, message: object) -> None:
        self.unsent += wire.pack(message)
        self._write()

    def receive(self) -> messages.Message | None:
        """The next message, or None if the child ends first."""
        while not self.inbox and self.report is None:
            self._step()
        return self.inbox.popleft() if self.inbox else None

    def exchange(self, message: object) -> messages.Message | None:
        """One move of a game, under the limits for a move and for the game."""
        self.idle_began = self.idle
        if move := self.limits.move:
            self.cpu_limit, self.idle_limit = min(self.limits.time, self.move_began + move), 2 * move + 1
        self.send(message)
        reply = self.receive()
        if self.report is None and (cpu := self.system.cpu(self.pid)) is not None:
            self.slowest_move, self.move_began, self.cpu = max(self.slowest_move, cpu - self.move_began), cpu, cpu
            if cpu > self.cpu_limit and not self.breach:
                self._out_of_time()
        elif self.breach == "move":
            self.slowest_move = max(self.slowest_move, self.cpu - self.move_began)
        return reply

    def dismiss(self) -> None:
        """Tell a bot that its game is over."""
        self.send(None)

    def finish(self) -> Outcome:
        while self.report is None:
            self._step()
        if not self.pid:
            raise JudgeError("the solution's process ended before it was confined")
        status, cpu, memory_kb = self.report
        memory_kb = max(memory_kb, self.memory // 1024)
        breach = self.breach
        if breach is None and memory_kb * 1024 > self.limits.memory:
            breach = "memory"
        elif breach is None and cpu > self.limits.time:
            breach = "time"
        stdout, stderr = (bytes(self.buffers[stream]) for stream in self.outputs)
        wall = time.monotonic() - self.started
        printing = self.cpu_at_last_print >= 0.1 * self.move_began + 0.9 * self.cpu_limit
        return Outcome(
            status, cpu, wall, memory_kb, breach, stdout, stderr, list(self.inbox), printing, self.idle_limit
        )

    def close(self) -> None:
        self.kill()
        for stream in self.buffers:
            os.close(stream)

    def kill(self, number: int = signal.SIGKILL) -> None:
        if self.pid and self.report is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(self.pid, number)

    def _step(self) -> None:
        events = self.poller.poll(self.system.poll_seconds * 1000)
        ended = False
        for stream, event in events:
            if stream == self.control:
                ended = True
            elif event != select.POLLOUT:
                self._read(stream)
        if self.unsent:
            self._write()
        if ended:
            self._collect()
        elif (now := time.monotonic()) - self.sampled >= self.system.poll_seconds:
            self._measure(now)

    def _collect(self) -> None:
        self.poller.unregister(self.control)
        while self.breach != "output" and (events := self.poller.poll(0)):
            if not any([self._read(stream) for stream, _ in events]):  # noqa: C419 (each must be read)
                break
        try:
            self.report = wire.receive(self.control)
        except (EOFError, OSError):
            raise JudgeError("the supervisor ended unexpectedly") from None

    def _write(self) -> None:
        try:
            self.unsent = self.unsent[os.write(self.channel, self.unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.unsent = b""  # it has closed its end
        if self.unsent or self.blocked:
            self.blocked = bool(self.unsent)
            with contextlib.suppress(OSError):  # no longer polled, after end of file
                self.poller.modify(self.channel, select.POLLIN | (select.POLLOUT if self.unsent else 0))

    def _read(self, stream: int) -> bool:
        try:
            data = os.read(stream, 1 << 16)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            self.poller.unregister(stream)
            return False
        if self.breach == "output":
            return True
        buffer = self.buffers[stream]
        buffer += data
        if stream == self.channel:
            self._parse(buffer)
        else:
            self.printed += len(data)
            if not self.breach:
                self.cpu_at_last_print = self.cpu
        if self.pid and (max(self.printed, len(buffer)) > self.limits.output or len(self.inbox) > MAX_THREADS):
            self._stop("output")
        return True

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

    def _measure(self, now: float) -> None:
        # A long gap means that the worker was starved, and perhaps that the child waited for it.
        elapsed, self.sampled = min(now - self.sampled, 4 * self.system.poll_seconds), now
        if self.breach or not self.pid:
            self.stopped += elapsed
            if self.stopped > _GRACE_SECONDS:
                self.kill()
            if self.stopped > _PATIENCE_SECONDS:
                raise JudgeError("the supervisor does not answer")
            return
        sample = self.system.sample(self.pid, self.cpu)
        if sample:
            self.cpu, self.memory = sample.cpu, max(self.memory, sample.memory)
        self.idle += elapsed / _STALL_FACTOR if sample is None or sample.busy or self.inbox else elapsed
        if self.memory > self.limits.memory:
            self._stop("memory")
        elif self.cpu > self.cpu_limit:
            self._out_of_time()
        elif self.idle - self.idle_began > self.idle_limit:
            self._stop("idle")
        elif self.idle > self.limits.idle:
            self.idle_limit = self.limits.idle
            self._stop("idle")
        elif sample and sample.threads > MAX_THREADS:
            self._stop("threads")

    def _out_of_time(self) -> None:
        self._stop("time" if self.cpu > self.limits.time else "move")

    def _stop(self, breach: Breach) -> None:
        self.breach, self.stopped = self.breach or breach, 0.0
        self.kill(signal.SIGXCPU if breach in ("time", "move", "idle") else signal.SIGKILL)
