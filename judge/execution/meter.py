"""Measures a running child against its limits."""

import time
from typing import Literal

from judge.execution import scratch
from judge.execution.system import System
from judge.model.limits import Limits

Breach = Literal["time", "move", "idle", "memory", "output", "threads", "scratch"]
_STALL_FACTOR = 100  # a child stuck on a disk looks busy, and must end too


class Meter:
    """With `family`, the processes that the child starts count too."""

    def __init__(self, system: System, limits: Limits, family: bool, threads: int, folder: str) -> None:
        """`threads` is the most that it may have in all, and `folder` is its scratch folder."""
        self.system = system
        self.limits = limits
        self.family = family
        self.threads = threads
        self.folder = folder
        self.interval = 10 * system.poll_seconds if family else system.poll_seconds
        self.cpu = self.idle = self.slowest_move = 0.0
        self.memory = 0
        self.stalled = False  # it was asleep at the last look, and had done nothing since the one before
        self.sampled = time.monotonic()
        # The limits in force. In a game, each move brings them closer.
        self.move_began, self.cpu_limit = 0.0, limits.time
        self.idle_began, self.idle_limit = 0.0, limits.idle

    def tick(self) -> float:
        """The seconds to account for, if it is time for another look; or else 0."""
        now = time.monotonic()
        if now - self.sampled < self.interval:
            return 0
        # A long gap means that the worker was starved, and perhaps that the child waited for it.
        elapsed, self.sampled = min(now - self.sampled, 4 * self.interval), now
        return elapsed

    def look(self, pid: int, elapsed: float, excused: bool) -> Breach | None:
        """`excused` means that the child has every reason to be waiting."""
        sample = self.system.sample_family(pid, self.cpu) if self.family else self.system.sample(pid, self.cpu)
        busy = sample is None or sample.busy
        self.stalled = not busy and sample is not None and sample.cpu <= self.cpu
        if sample:
            self.cpu, self.memory = max(self.cpu, sample.cpu), max(self.memory, sample.memory)
        # Looking costs the worker time, and the final figures catch what falls between looks.
        self.interval = max(self.interval, min(self.cpu / 8, 4 * self.system.poll_seconds))
        self.idle += elapsed / _STALL_FACTOR if busy or excused else elapsed
        if self.memory > self.limits.memory:
            return "memory"
        if self.idle > self.limits.idle:
            self.idle_limit = self.limits.idle
            return "idle"
        if self.idle - self.idle_began > self.idle_limit:
            return "idle"
        if sample and sample.threads > self.threads:
            return "threads"
        return "scratch" if self.scratch_is_overfull(pid) else self._late()

    def scratch_is_overfull(self, pid: int | None) -> bool:
        """`pid` is None if the child has gone."""
        if self.limits.free_scratch:
            return False
        nameless = self.system.nameless_bytes(pid, self.folder) if pid else 0
        return scratch.is_overfull(self.folder, self.limits.scratch - nameless)

    def begin_move(self) -> None:
        self.idle_began = self.idle
        if move := self.limits.move:
            self.cpu_limit, self.idle_limit = min(self.limits.time, self.move_began + move), 2 * move + 1

    def end_move(self, pid: int | None) -> Breach | None:
        """`pid` is None if the child has gone."""
        self.cpu = (pid and self.system.cpu(pid)) or self.cpu
        self.slowest_move, self.move_began = max(self.slowest_move, self.cpu - self.move_began), self.cpu
        return self._late()

    def _late(self) -> Breach | None:
        return "time" if self.cpu > self.limits.time else "move" if self.cpu > self.cpu_limit else None
