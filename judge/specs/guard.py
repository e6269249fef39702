"""A problem's code is trusted, but its crash or hang is a JE, not the judge's end."""

import contextlib
import os
import signal
from collections.abc import Callable, Iterator

from judge.model.errors import InputError, JudgeError
from judge.model.store import Store


class _Hang(BaseException):
    pass


class Guard:
    """It takes over the alarm signal, so a worker has one, and no other process has any."""

    def __init__(self, store: Store) -> None:
        try:
            self.seconds = max(0.01, float(os.environ.get("JUDGE_HOOK_SECONDS", "60")))
        except ValueError:
            raise InputError("must be a number of seconds", place="JUDGE_HOOK_SECONDS") from None
        self.code_root = str(store.code_root)
        self.progress: Callable[[], int] | None = None
        self.last_progress = 0
        signal.signal(signal.SIGALRM, self._on_alarm)

    @contextlib.contextmanager
    def __call__(
        self, what: str, refusals: tuple[type[Exception], ...] = (), progress: Callable[[], int] | None = None
    ) -> Iterator[None]:
        """Turns `refusals` into an InputError, and every other failure into a JudgeError.

        With `progress`, the code has hung only if that stands still.
        """
        self.progress = progress
        self.last_progress = progress() if progress else 0
        try:
            try:
                _set_timers(self.seconds)
                yield
            finally:
                _set_timers(0)
        except refusals as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{_cause_of(error)} (raised{self._where(error)})") from None
        except JudgeError:
            raise
        except _Hang as error:
            raise JudgeError(f"{what} ran for more than {self.seconds:g} s{self._where(error)}") from None
        except (Exception, SystemExit) as error:
            raise JudgeError(f"{what} failed{self._where(error)}: {type(error).__name__}: {error}") from None

    def _on_alarm(self, number: int, frame: object) -> None:
        if self.progress is None or self.progress() == self.last_progress:
            raise _Hang
        self.last_progress = self.progress()
        _set_timers(self.seconds)

    def _where(self, error: BaseException) -> str:
        """The innermost line of the problem's own code."""
        import traceback

        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename.startswith(self.code_root):
                _, _digest, file = frame.filename.removeprefix(self.code_root).split("/", 2)
                return f" at {file}:{frame.lineno}"
        return ""


def _set_timers(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_REAL, seconds)
    # A loop in C never reaches a Python handler. This timer ends the process.
    signal.setitimer(signal.ITIMER_VIRTUAL, 2 * seconds)


def _cause_of(refusal: Exception) -> str:
    if isinstance(refusal, KeyError):
        return f"{refusal} is missing"
    return str(refusal) or "it is refused"
