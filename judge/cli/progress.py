"""Shows that the judge is at work: by a bar on a terminal, and otherwise by a line every few seconds."""

import contextlib
import sys
import time
from collections.abc import Iterator
from typing import Any

import click

from judge.judging.context import Advance, Listener
from judge.model.text import printable

QUIET_SECONDS = 4


class Display(Listener):
    def __init__(self) -> None:
        super().__init__()
        self.shows_heartbeats = True
        self.started = time.monotonic()
        self.last_shown = self.started
        self.bar: Any = None
        self.unit = ""  # empty between the stages that can be counted
        self.done = 0
        self.total: int | None = None

    def notify(self, notice: str) -> None:
        """Each is said once."""
        if notice not in self.notices:
            click.echo(f"judge: {printable(notice)}", err=True)
        super().notify(notice)

    @contextlib.contextmanager
    def progress(self, total: int | None, unit: str = "case") -> Iterator[Advance]:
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
        elif self.bar is None and self.shows_heartbeats and now - self.last_shown >= QUIET_SECONDS:
            click.echo(f"judge: still running after {now - self.started:.0f} s{self._counts()}", err=True)
            self.last_shown = now

    def _counts(self) -> str:
        if not self.unit:
            return ""
        out_of = f" of {self.total:,}" if self.total else ""
        return f"; {self.unit}s done: {self.done:,}{out_of}"
