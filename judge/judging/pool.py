"""What maps Jobs, and the local worker processes that do."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from msgspec.structs import replace

from judge.judging.outcomes import judge_error
from judge.judging.worker import Worker
from judge.model.errors import InputError
from judge.model.jobs import Job
from judge.model.results import CaseResult

Tag = TypeVar("Tag")
_CLOSING_SECONDS = 5


class Pool(ABC):
    size: int  # how many jobs run at once

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def map(self, jobs: Iterable[tuple[Tag, Job]]) -> Iterator[tuple[Tag, list[CaseResult]]]:
        """Results as they come. A job is drawn only when there is room for it, so it may depend on them."""


class LocalPool(Pool):
    """Workers are forks of `worker`, started only as jobs need them. One that dies costs its case a JE."""

    def __init__(self, worker: Worker, size: int, heartbeat: Callable[[], None] = lambda: None) -> None:
        self.worker = worker
        self.size = size
        self.heartbeat = heartbeat
        self.processes: dict[Connection, BaseProcess] = {}
        self.idle: list[Connection] = []
        # Only the judge holds the writing end, so workers see end of file however it dies.
        self.lifeline, self.held = os.pipe()

    def close(self) -> None:
        for connection, process in self.processes.items():
            if connection not in self.idle:
                process.terminate()
            connection.close()
        for process in self.processes.values():
            process.join(_CLOSING_SECONDS)
            process.kill()
        os.close(self.lifeline)
        os.close(self.held)

    def map(self, jobs: Iterable[tuple[Tag, Job]]) -> Iterator[tuple[Tag, list[CaseResult]]]:
        pending = iter(jobs)
        busy: dict[Any, tuple[Tag, Job]] = {}
        while True:
            while len(busy) < self.size and (item := next(pending, None)):
                connection = self.idle.pop() if self.idle else self._start()
                with contextlib.suppress(OSError):  # its death shows when we wait
                    connection.send(item[1])
                busy[connection] = item
            if not busy:
                return
            self.heartbeat()
            if ready := wait(list(busy), timeout=1):
                tag, job = busy.pop(ready[0])
                yield tag, self._results(ready[0], job)

    def _results(self, connection: Any, job: Job) -> list[CaseResult]:
        try:
            reply = connection.recv()
        except (EOFError, OSError):
            return self._after_death(connection, job)
        self.idle.append(connection)
        if isinstance(reply, InputError):
            raise reply
        return list(reply)

    def _after_death(self, connection: Connection, job: Job) -> list[CaseResult]:
        process = self.processes.pop(connection)
        connection.close()
        process.join()
        if len(job.cases) == 1:
            cause = f"its worker died with status {process.exitcode}; the problem's code may have crashed or hung"
            return [judge_error(job.cases[0], cause)]
        # One case at a time, so that the blame does not depend on how cases were shared out.
        results: list[CaseResult] = []
        for case in job.cases:
            alone = replace(job, cases=[case])
            results += next(self.map([(None, alone)]))[1]
            if results[-1].verdict in job.stop_at:
                break
        return results

    def _start(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        self.worker.close()  # a supervisor serves the process that started it
        process = multiprocessing.get_context("fork").Process(target=self._serve, args=(theirs, ours))
        # A Ctrl-C that comes before the worker ignores it must reach only the judge.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            process.start()
            self.processes[ours] = process
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        theirs.close()
        return ours

    def _serve(self, connection: Connection, other_end: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        signal.signal(signal.SIGTERM, _dismiss)
        for inherited in (other_end, *self.processes):
            inherited.close()
        os.close(self.held)
        threading.Thread(target=self._leave_with_judge, daemon=True).start()
        try:
            while True:
                job = connection.recv()
                try:
                    connection.send(self.worker.run(job))
                except InputError as error:
                    connection.send(error)
        except (EOFError, OSError, _Dismissed):
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        finally:
            self.worker.close()

    def _leave_with_judge(self) -> None:
        os.read(self.lifeline, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait(_CLOSING_SECONDS)
        os._exit(1)


class _Dismissed(BaseException):
    pass


def _dismiss(number: int, frame: object) -> None:
    if not isinstance(sys.exc_info()[1], (EOFError, OSError, _Dismissed)):  # unless it is leaving already
        raise _Dismissed
