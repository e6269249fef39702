"""Maps Jobs on dask.distributed. Each goes to a chosen worker, so that none meets one that has not been vetted."""

import contextlib
import logging
import pickle
import queue
import re
import secrets
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, cast

from msgspec.structs import replace

import judge
from judge.judging import remote
from judge.judging.outcomes import judge_error
from judge.judging.pool import Pool, Tag
from judge.model import transfer
from judge.model.cases import Case
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Job
from judge.model.results import CaseResult
from judge.model.store import Store, digest

CONNECT_SECONDS, FIRST_WORKER_SECONDS, NO_WORKER_SECONDS = 3, 10, 60
JOBS_PER_THREAD = 2  # the second hides the time on the network
_CENSUS_SECONDS = 1
_INLINE_BYTES = 400
_ATTEMPTS = 3


@dataclass
class _Member:
    threads: int
    sent: set[str] = field(default_factory=set)
    load: int = 0


@dataclass
class _Flight(Generic[Tag]):
    tag: Tag
    job: Job
    address: str = ""
    attempts: int = 0


class Cluster(Pool):
    def __init__(
        self, address: str, store: Store, notify: Callable[[str], None], heartbeat: Callable[[], None]
    ) -> None:
        self.address = address
        self.store = store
        self.notify = notify
        self.heartbeat = heartbeat
        self.members: dict[str, _Member] = {}
        self.refused: dict[str, str] = {}
        self.counted, self.latest, self.session = 0.0, "", secrets.token_hex(8)
        self.client = _connect(address)
        try:
            self._wait_for_a_worker(FIRST_WORKER_SECONDS, at_start=True)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may have gone
            if self.members and self.client.status == "running":
                self.client.run(
                    remote.dismiss, self.session, workers=list(self.members), on_error="ignore", callback_timeout=5
                )
        with contextlib.suppress(Exception):
            self.client.close(timeout=CONNECT_SECONDS)

    def map(self, jobs: Iterable[tuple[Tag, Job]]) -> Iterator[tuple[Tag, list[CaseResult]]]:
        pending, again = iter(jobs), deque[_Flight[Tag]]()
        flying, landed = dict[Any, _Flight[Tag]](), queue.SimpleQueue[Any]()
        while True:
            self.heartbeat()
            if time.monotonic() > self.counted + _CENSUS_SECONDS:
                self._wait_for_a_worker(NO_WORKER_SECONDS, at_start=False)
                for future in [future for future, flight in flying.items() if flight.address not in self.members]:
                    again.append(flying.pop(future))
            while address := self._free_worker():
                if not again and (item := next(pending, None)):
                    again.append(_Flight(*item))
                if not again:
                    break
                flight = again.popleft()
                if flight.attempts == _ATTEMPTS:
                    cause = f"its job was lost on the cluster {_ATTEMPTS} times; see the workers' logs"
                    yield flight.tag, [judge_error(case, cause) for case in flight.job.cases]
                    continue
                future = self._submit(flight, address)
                flying[future] = flight
                future.add_done_callback(landed.put)
            if not (flying or again):
                return
            with contextlib.suppress(queue.Empty):
                future = landed.get(timeout=_CENSUS_SECONDS)
                if (done := flying.pop(future, None)) and (results := self._results(future, done)) is None:
                    again.append(done)
                elif done and results is not None:
                    yield done.tag, results

    def _free_worker(self) -> str:
        """The least busy. Of equals, the one that has just finished, since the next job often has the same solution."""
        shares = ((each.load / each.threads, address != self.latest, address) for address, each in self.members.items())
        share, _, address = min(shares)
        return address if share < JOBS_PER_THREAD else ""

    def _submit(self, flight: _Flight[Any], address: str) -> Any:
        job, member, long = flight.job, self.members[address], dict[str, bytes]()
        cases: list[Case | str] = []
        for case in job.cases:
            data = b"" if job.probe or case.generator else pickle.dumps(case)
            long |= {digest(data): data} if len(data) > _INLINE_BYTES else {}
            cases.append(digest(data) if len(data) > _INLINE_BYTES else case)
        files = transfer.of_problem(self.store, job.problem) + transfer.of_source(self.store, job.solution)
        needs = list(dict.fromkeys([*files, *transfer.of_cases(job.cases), *long]))
        new = {name: long.get(name) or transfer.load(self.store, name) for name in needs if name not in member.sent}
        member.sent.update(new)
        member.load, flight.address, flight.attempts = member.load + 1, address, flight.attempts + 1
        parcel = pickle.dumps(remote.Parcel(self.session, replace(job, cases=[]), cases, needs, new))
        with self._reachable(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of large arguments, which go only once
            return self.client.submit(remote.run_parcel, parcel, workers=[address], pure=False)

    def _results(self, future: Any, flight: _Flight[Any]) -> list[CaseResult] | None:
        """None if the job must be sent again."""
        member = self.members.get(flight.address, _Member(1))
        member.load, self.latest = member.load - 1, flight.address
        try:
            reply: remote.Reply = pickle.loads(future.result(timeout=NO_WORKER_SECONDS))
        except Exception:
            self.counted = 0
            return None
        if isinstance(reply, InputError):
            raise reply
        if isinstance(reply, remote.Lacking):
            member.sent.difference_update(reply.names)
            return None
        return [replace(r, message=f"on {flight.address}: {r.message}") if r.verdict == "JE" else r for r in reply]

    def _wait_for_a_worker(self, seconds: float, at_start: bool) -> None:
        deadline = time.monotonic() + seconds
        while not self._census():
            if at_start and self.refused:
                raise InputError("every worker is refused", hint="The causes are above.", place=self.address)
            if time.monotonic() > deadline:
                if at_start:
                    raise InputError(
                        "the cluster has no workers", hint="Start some with 'dask worker'.", place=self.address
                    )
                raise JudgeError(f"the cluster at {self.address} has had no worker for {seconds:g} s")
            time.sleep(0.2)

    def _census(self) -> bool:
        """Drop the workers that have left, and vet those that have come. Returns whether any can work."""
        with self._reachable():
            present = self.client.nthreads()
            new = [address for address in present if address not in self.members and address not in self.refused]
            answers = self.client.run(remote.describe, workers=new, on_error="return") if new else {}
        for address in self.members.keys() - present.keys():
            del self.members[address]
            next_step = "others take its jobs" if self.members else f"waiting up to {NO_WORKER_SECONDS} s for another"
            self.notify(f"the worker {address} has left; {next_step}")
        for address, answer in answers.items():
            if objection := _objection(answer):
                self.refused[address] = objection
                self.notify(f"the worker {address} is refused: {objection}")
            else:
                self.members[address] = _Member(present[address])
        self.counted, self.size = time.monotonic(), sum(member.threads for member in self.members.values())
        return bool(self.members)

    @contextlib.contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            if self.client.status != "running":
                raise OSError
            yield
        except Exception:
            raise JudgeError(f"the scheduler at {self.address} has gone") from None


def _objection(answer: Any) -> str:
    if not isinstance(answer, dict):
        return f"plugjudge does not run there ({type(answer).__name__}: {answer})"
    if answer["version"] != judge.__version__:
        return f"it has plugjudge {answer['version']}, and this is {judge.__version__}"
    return f"it cannot confine solutions, having no {' or '.join(answer['missing'])}" if answer["missing"] else ""


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        hint = "Install the judge with the extra, as in: pip install '.[cluster]'"
        raise InputError("--cluster needs dask.distributed", hint=hint) from None
    for name in ("tornado", "asyncio", *(each for each in logging.root.manager.loggerDict if "distributed" in each)):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    # A Client that fails on these complains again as it is collected.
    written = re.fullmatch(r"(?:(tcp|tls)://)?(?:[\w.-]+|\[[\da-f:]+\]):(\d{1,5})", address)
    if not written or int(written[2]) > 65535:
        raise InputError("is not a scheduler's address", hint="Write it like tcp://HOST:8786.", place=address)
    try:
        if written[1] == "tls" and not cast(Any, distributed.Security)().get_connection_args("client")["ssl_context"]:
            raise ValueError("Dask's configuration names no certificates")
        return cast(Any, distributed.Client)(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        hint = "Check that 'dask scheduler' runs there, and that both ends agree on TLS."
        raise InputError("no scheduler answers", hint=hint, place=address) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot be used: {error}", place=address) from None
