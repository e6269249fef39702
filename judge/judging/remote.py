"""A cluster worker's side. Dask calls these in its threads, but a Worker needs a process to itself: an agent."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from typing import IO, Any, cast

from msgspec.structs import replace

import judge
from judge.execution.system import detect
from judge.extensions import Extensions
from judge.judging.pool import LocalPool
from judge.judging.worker import Worker
from judge.model import cargo
from judge.model.errors import InputError
from judge.model.jobs import Case, CaseResult, Job
from judge.model.store import Store, default_root

_ARRIVAL_SECONDS = 2
_idle: list["_Agent"] = []
_lock = threading.Lock()


@dataclass(frozen=True)
class Parcel:
    """A Job, with what its worker has not been sent before."""

    job: Job
    cases: list[Case | str]  # a long case goes by the digest of its pickle
    needs: list[str]
    cargo: dict[str, bytes]


@dataclass(frozen=True)
class Lacking:
    names: list[str]


Reply = list[CaseResult] | InputError | Lacking


def describe() -> dict[str, Any]:
    """Every version must keep this function and these keys, since they are how a difference is found."""
    return {"version": judge.__version__, "missing": detect(Store(default_root())).missing}


def run_parcel(data: bytes) -> bytes:
    """Bytes in and out, so that the scheduler need not understand them."""
    parcel: Parcel = pickle.loads(data)
    store = Store(default_root())
    for name, content in parcel.cargo.items():
        cargo.unload(store, name, content)
    # What was sent with another job may still be on its way in.
    deadline, lacking = time.monotonic() + _ARRIVAL_SECONDS, parcel.needs
    while (lacking := [name for name in lacking if not cargo.is_present(store, name)]) and time.monotonic() < deadline:
        time.sleep(0.02)
    if lacking:
        return pickle.dumps(Lacking(lacking))
    cases = [pickle.loads(cargo.load(store, case)) if isinstance(case, str) else case for case in parcel.cases]
    with _lock:
        warm = max(reversed(_idle), key=lambda agent: agent.solution == parcel.job.solution, default=None)
        _idle[:] = [agent for agent in _idle if agent is not warm]
    agent = warm if warm and warm.process.poll() is None else _Agent()
    reply = agent.run(replace(parcel.job, cases=cases))
    with _lock:
        _idle.append(agent)
    return reply


def dismiss() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()


class _Agent:
    def __init__(self) -> None:
        # With -I, a file in the worker's folder cannot stand in for a module; the paths are handed over instead.
        boot = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
        command = [sys.executable, "-I", "-c", boot, *filter(None, sys.path)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests, self.replies = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.solution = ""

    def run(self, job: Job) -> bytes:
        self.solution = job.solution
        try:
            pickle.dump(job, self.requests)
            self.requests.flush()
            return bytes(pickle.load(self.replies))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with contextlib.suppress(OSError), self.process:
            self.process.terminate()


def serve() -> None:
    """An agent's life: the same pool as a local run has, of one worker."""
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    store = Store(default_root())
    worker = Worker(store, detect(store), Extensions())
    with LocalPool(worker, 1) as pool, contextlib.suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            try:
                [(_, reply)] = cast(Any, pool.map([(None, pickle.load(sys.stdin.buffer))]))
            except InputError as error:
                reply = error
            pickle.dump(pickle.dumps(reply), replies)
            replies.flush()
