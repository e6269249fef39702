"""Measures a running child against its limits."""

import time
from typing import Literal

from judge.execution import scratch
from judge.execution.system import Sample, System
from judge.model.limits import Limits

Breach = Literal["time", "move", "idle", "memory", "output", "threads", "scratch"]
_STALL_FACTOR = 100  # a child stuck on a disk looks busy, and must end too
_FAMILY_SLOWDOWN = 10  # measuring a family of processes costs more, so it is done this much less often
_MAX_SLOWDOWN = 4  # a child that has run for long is measured up to this much less often
_INTERVALS_PER_RUN = 8  # the interval grows to this fraction of the CPU time so far
_MAX_INTERVALS_PER_TICK = 4


class Meter:
    def __init__(
        self, system: System, limits: Limits, counts_family: bool, max_threads: int, scratch_folder: str
    ) -> None:
        """With `counts_family`, the processes that the child starts count too."""
        self.system = system
        self.limits = limits
        self.counts_family = counts_family
        self.max_threads = max_threads
        self.scratch_folder = scratch_folder
        self.interval = system.poll_seconds
        if counts_family:
            self.interval *= _FAMILY_SLOWDOWN
        self.measured_at = time.monotonic()

        self.cpu = 0.0
        self.discount = 0.0  # CPU time that went to the judge's own work in the child
        self.idle = 0.0
        self.memory = 0
        self.slowest_move = 0.0
        self.is_stalled = False  # it was asleep when last measured, and had done nothing since the time before

        # The limits in force. In a game, each move brings them closer.
        self.cpu_limit = limits.time
        self.idle_limit = limits.idle
        self.cpu_at_move_start = 0.0
        self.idle_at_move_start = 0.0

    def hold_to(self, limits: Limits) -> None:
        self.limits = limits
        self.cpu_limit = limits.time
        self.idle_limit = limits.idle

    def tick(self) -> float:
        """The seconds to account for, if it is time to measure again; or else 0."""
        now = time.monotonic()
        elapsed = now - self.measured_at
        if elapsed < self.interval:
            return 0
        self.measured_at = now
        # A long gap means that the worker was starved, and perhaps that the child waited for it.
        return min(elapsed, _MAX_INTERVALS_PER_TICK * self.interval)

    def measure(self, pid: int, elapsed: float, is_excused: bool) -> Breach | None:
        """The limit that the child has passed, if any. `is_excused` means that it has every reason to be waiting."""
        take_sample = self.system.sample_family if self.counts_family else self.system.sample
        sample = take_sample(pid, self.cpu)
        self._record(sample, elapsed, is_excused)
        if self.memory > self.limits.memory:
            return "memory"
        if self.idle > self.limits.idle:
            self.idle_limit = self.limits.idle
            return "idle"
        if self.idle - self.idle_at_move_start > self.idle_limit:
            return "idle"
        if sample and sample.threads > self.max_threads:
            return "threads"
        if self.scratch_is_overfull(pid):
            return "scratch"
        return self._cpu_breach()

    def scratch_is_overfull(self, pid: int | None) -> bool:
        """`pid` is None if the child has gone."""
        if self.limits.free_scratch:
            return False
        nameless_bytes = self.system.nameless_bytes(pid, self.scratch_folder) if pid else 0
        return scratch.is_overfull(self.scratch_folder, self.limits.scratch - nameless_bytes)

    def begin_move(self) -> None:
        self.idle_at_move_start = self.idle
        if self.limits.move:
            self.cpu_limit = min(self.limits.time, self.cpu_at_move_start + self.limits.move)
            self.idle_limit = 2 * self.limits.move + 1

    def end_move(self, pid: int | None) -> Breach | None:
        """`pid` is None if the child has gone."""
        if pid:
            self.cpu = self.system.cpu(pid) or self.cpu
        self.slowest_move = max(self.slowest_move, self.cpu - self.cpu_at_move_start)
        self.cpu_at_move_start = self.cpu
        return self._cpu_breach()

    def _record(self, sample: Sample | None, elapsed: float, is_excused: bool) -> None:
        is_asleep = sample is not None and not sample.busy
        self.is_stalled = False
        if sample:
            self.is_stalled = is_asleep and sample.cpu <= self.cpu
            self.cpu = max(self.cpu, sample.cpu)
            self.memory = max(self.memory, sample.memory)
        if is_asleep and not is_excused:
            self.idle += elapsed
        else:
            self.idle += elapsed / _STALL_FACTOR
        # Measuring costs the worker time, and the final figures catch what falls in between.
        relaxed_interval = min(self.cpu / _INTERVALS_PER_RUN, _MAX_SLOWDOWN * self.system.poll_seconds)
        self.interval = max(self.interval, relaxed_interval)

    def _cpu_breach(self) -> Breach | None:
        charged = self.cpu - self.discount
        if charged > self.limits.time:
            return "time"
        if charged > self.cpu_limit:
            return "move"
        return None
