"""Shows that the judge is at work: by a bar on a terminal, and otherwise by a line every few seconds."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import click

QUIET_SECONDS = 4


class Display:
    def __init__(self) -> None:
        self.started = self.last_shown = time.monotonic()
        self.bar: Any = None
        self.unit = ""  # empty between the stages that can be counted
        self.done = 0
        self.total: int | None = None

    @contextlib.contextmanager
    def counting(self, total: int | None, unit: str = "case") -> Iterator[Callable[[int], object]]:
        """The value is to be called as work is finished."""
        self.unit = unit
        self.done = 0
        self.total = total
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # no thread, since workers are forked while the bar is up
            self.bar = tqdm(total=total, unit=unit, leave=False, miniters=1)
        try:
            yield self._advance
        finally:
            if self.bar is not None:
                self.bar.close()
                self.last_shown = time.monotonic()
            self.bar = None
            self.unit = ""

    def _advance(self, more: int) -> None:
        self.done += more
        if self.bar is not None:
            self.bar.update(more)
        self.heartbeat()

    def heartbeat(self) -> None:
        now = time.monotonic()
        if self.bar is not None and now - self.last_shown >= 1:
            self.bar.refresh()
            self.last_shown = now
        elif self.bar is None and now - self.last_shown >= QUIET_SECONDS:
            click.echo(f"judge: still running after {now - self.started:.0f} s{self._counts()}", err=True)
            self.last_shown = now

    def _counts(self) -> str:
        if not self.unit:
            return ""
        out_of = f" of {self.total:,}" if self.total else ""
        return f"; {self.unit}s done: {self.done:,}{out_of}"
