"""A cluster worker's side. Dask calls these in its threads, but a Worker needs a process to itself: an agent.

Clients of other versions call `describe` by this module's name, so neither may move.
"""

import contextlib
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from dataclasses import dataclass
from typing import IO, Any, cast

from msgspec.structs import replace

import judge
from judge.execution.system import detect
from judge.extensions import Extensions
from judge.judging.pools.local import LocalPool
from judge.judging.worker import Worker
from judge.model import transfer
from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.jobs import Job
from judge.model.store import Store, default_root

_ARRIVAL_SECONDS = 2
_IDLE_SECONDS = 60  # after which an agent takes its client to have been killed
_agents: list["_Agent"] = []
_ended: deque[str] = deque(maxlen=100)
_lock = threading.Lock()


@dataclass(frozen=True)
class Parcel:
    """A Job, with what its worker has not been sent before."""

    session: str
    job: Job[Any]
    cases: list[Case | str]  # a long case goes by the digest of its pickle
    needs: list[str]  # the names of all the store's entries that the Job needs
    entries: dict[str, bytes]


@dataclass(frozen=True)
class Lacking:
    names: list[str]


Reply = list[Any] | InputError | Lacking


def describe() -> dict[str, Any]:
    """Every version must keep this function and these keys, since they are how a difference is found."""
    return {"version": judge.__version__, "missing": detect(Store(default_root())).missing}


def run_parcel(data: bytes) -> bytes:
    """Bytes in and out, so that the scheduler need not understand them."""
    parcel: Parcel = pickle.loads(data)
    store = Store(default_root())
    for name, content in parcel.entries.items():
        transfer.unload(store, name, content)
    if lacking := _wait_for_entries(store, parcel.needs):
        return pickle.dumps(Lacking(lacking))
    cases = [pickle.loads(transfer.load(store, case)) if isinstance(case, str) else case for case in parcel.cases]
    agent = _claim(parcel.session, parcel.job.target.solution)
    reply = agent.run(replace(parcel.job, cases=cases))
    agent.busy = False
    return reply


def _wait_for_entries(store: Store, names: list[str]) -> list[str]:
    """What was sent with another job may still be on its way in. Returns the names of those that never come."""
    deadline = time.monotonic() + _ARRIVAL_SECONDS
    while True:
        names = [name for name in names if not transfer.is_present(store, name)]
        if not names or time.monotonic() > deadline:
            return names
        time.sleep(0.02)


def dismiss(session: str) -> None:
    """End a client's agents, with whatever they are running."""
    with _lock:
        _ended.append(session)
        for agent in (agent for agent in _agents if agent.session == session):
            agent.process.terminate()


def _claim(session: str, solution: str) -> "_Agent":
    """An idle agent, best of all one that has this solution warm; or else a new one."""
    with _lock:
        if session in _ended:
            raise ConnectionError("its client has left")
        _agents[:] = [agent for agent in _agents if agent.process.poll() is None]
        idle = [agent for agent in _agents if agent.session == session and not agent.busy]
        if not idle:
            idle = [_Agent(session)]
            _agents.extend(idle)
        agent = max(idle, key=lambda agent: agent.solution == solution)
        agent.busy = True
        agent.solution = solution
        return agent


class _Agent:
    def __init__(self, session: str) -> None:
        # With -I, a file in the worker's folder cannot stand in for a module; the paths are handed over instead.
        boot = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
        command = [sys.executable, "-I", "-c", boot, *filter(None, sys.path)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)
        self.session = session
        self.solution = ""
        self.busy = False

    def run(self, job: Job[Any]) -> bytes:
        try:
            pickle.dump(job, self.requests)
            self.requests.flush()
            return bytes(pickle.load(self.replies))
        except BaseException:
            with contextlib.suppress(OSError), self.process:
                self.process.terminate()
            raise


def serve() -> None:
    """An agent's life: the same pool as a local run has, of one worker."""
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    store = Store(default_root())
    worker = Worker(store, detect(store), Extensions())
    with (
        contextlib.closing(LocalPool(worker, 1)) as pool,
        contextlib.suppress(EOFError, BrokenPipeError, KeyboardInterrupt),
    ):
        while select.select([sys.stdin], [], [], _IDLE_SECONDS)[0]:
            try:
                [(_, reply)] = cast(Any, pool.map([(None, pickle.load(sys.stdin.buffer))]))
            except InputError as error:
                reply = error
            pickle.dump(pickle.dumps(reply), replies)
            replies.flush()
