"""The unit of work."""

from msgspec import Struct

from judge.model.cases import Case
from judge.model.limits import Limits


class Job(Struct, frozen=True):
    problem: str  # the digest of a Definition
    solution: str  # the digest of a Source
    cases: list[Case]
    limits: Limits
    stop_at: frozenset[str] = frozenset()  # verdicts that end the job
    check: bool = True  # when false, the solution's answers come back unjudged
    keep_records: bool = False  # of games
    sanitize: bool = False  # look for the line at fault; the verdicts then mean nothing
    probe: bool = False  # a search for faults: no case is cached, and one that is of no use is SKIP
