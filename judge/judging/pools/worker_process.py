"""One forked worker: the judge's handle on it, and the loop that it runs."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from judge.judging.worker import Query, Worker
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Job

_CLOSING_SECONDS = 5


class WorkerDied(JudgeError):
    pass


class Lifeline(NamedTuple):
    """A pipe whose writing end only the judge holds, so that workers see its end however the judge dies."""

    reading: int
    writing: int


class _Raised(NamedTuple):
    error: Exception


class WorkerProcess:
    def __init__(self, worker: Worker, lifeline: Lifeline, siblings: Sequence["WorkerProcess"]) -> None:
        self.connection, workers_end = multiprocessing.Pipe()
        self.is_busy = False
        judges_ends = [self.connection, *(sibling.connection for sibling in siblings)]
        arguments = (worker, workers_end, judges_ends, lifeline)
        self.process = multiprocessing.get_context("fork").Process(target=_serve, args=arguments)
        # A Ctrl-C that comes before the worker ignores it must reach only the judge.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self.process.start()
            workers_end.close()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def send(self, request: Job[Any] | Query) -> None:
        self.is_busy = True
        with contextlib.suppress(OSError):  # its death shows in `receive`
            self.connection.send(request)

    def receive(self) -> Any:
        """The reply to the last request. Raises what the request raised, or WorkerDied."""
        try:
            reply = self.connection.recv()
        except (EOFError, OSError):
            self.process.join()
            status = self.process.exitcode
            cause = f"its worker died with status {status}; the problem's code may have crashed or hung"
            raise WorkerDied(cause) from None
        self.is_busy = False
        if isinstance(reply, _Raised):
            raise reply.error
        return reply

    def dismiss(self) -> None:
        if self.is_busy:
            self.process.terminate()
        self.connection.close()

    def wait_for_end(self) -> None:
        self.process.join(_CLOSING_SECONDS)
        self.process.kill()


class _Dismissed(BaseException):
    pass


def _serve(worker: Worker, connection: Connection, judges_ends: list[Connection], lifeline: Lifeline) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    signal.signal(signal.SIGTERM, _on_dismissal)
    for inherited in judges_ends:
        inherited.close()
    os.close(lifeline.writing)
    # What a problem's code prints must not spoil --json.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_leave_with_judge, args=(lifeline,), daemon=True).start()
    try:
        while True:
            connection.send(_reply(worker, connection.recv()))
    except (EOFError, OSError, _Dismissed):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    finally:
        worker.close()


def _reply(worker: Worker, request: Job[Any] | Query) -> Any:
    try:
        return worker.answer(request) if isinstance(request, Query) else worker.run(request)
    except (InputError, JudgeError) as error:
        return _Raised(error)
    except Exception as error:
        if isinstance(request, Query) and not os.environ.get("JUDGE_DEBUG"):
            return _Raised(error)
        raise  # the worker dies, which costs only the case that it was on


def _leave_with_judge(lifeline: Lifeline) -> None:
    os.read(lifeline.reading, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    threading.Event().wait(_CLOSING_SECONDS)
    os._exit(1)


def _on_dismissal(number: int, frame: object) -> None:
    is_leaving_already = isinstance(sys.exc_info()[1], (EOFError, OSError, _Dismissed))
    if not is_leaving_already:
        raise _Dismissed
