"""A problem's code is trusted, but its crash or hang is a JE, not the judge's end."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator

from judge.model.errors import InputError, JudgeError
from judge.model.store import Store


class _Hang(BaseException):
    pass


class Guard:
    """Only the newest in a process may be used, since it holds the alarm."""

    def __init__(self, store: Store) -> None:
        try:
            self.seconds = max(0.01, float(os.environ.get("JUDGE_HOOK_SECONDS", "60")))
        except ValueError:
            raise InputError("must be a number of seconds", place="JUDGE_HOOK_SECONDS") from None
        self.code_root, self.seen = str(store.code_root), 0
        self.progress: Callable[[], int] | None = None
        self.timed = threading.current_thread() is threading.main_thread()
        if self.timed:
            signal.signal(signal.SIGALRM, self._on_alarm)

    @contextlib.contextmanager
    def __call__(
        self, what: str, refusals: tuple[type[Exception], ...] = (), progress: Callable[[], int] | None = None
    ) -> Iterator[None]:
        """Turns `refusals` into an InputError, and every other failure into a JudgeError.

        With `progress`, the code has hung only if that stands still.
        """
        stdout, sys.stdout = sys.stdout, sys.stderr  # a setter's prints must not spoil --json
        try:
            try:
                self.progress, self.seen = progress, progress() if progress else 0
                self._set_timers(self.seconds)
                yield
            finally:
                self._set_timers(0)
                sys.stdout = stdout
        except refusals as error:
            if isinstance(error, InputError):
                raise
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error) or "it is refused"
            raise InputError(f"{cause} (raised{self._where(error)})") from None
        except JudgeError:
            raise
        except _Hang as error:
            raise JudgeError(f"{what} ran for more than {self.seconds:g} s{self._where(error)}") from None
        except (Exception, SystemExit) as error:
            raise JudgeError(f"{what} failed{self._where(error)}: {type(error).__name__}: {error}") from None

    def _on_alarm(self, number: int, frame: object) -> None:
        if self.progress is None or self.progress() == self.seen:
            raise _Hang
        self.seen = self.progress()
        self._set_timers(self.seconds)

    def _set_timers(self, seconds: float) -> None:
        if self.timed:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            # A loop in C never reaches a Python handler. This one ends the process.
            signal.setitimer(signal.ITIMER_VIRTUAL, 2 * seconds)

    def _where(self, error: BaseException) -> str:
        import traceback

        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(self.code_root)]
        if not own:
            return ""
        return f" at {own[-1].filename.removeprefix(self.code_root).split('/', 2)[2]}:{own[-1].lineno}"
