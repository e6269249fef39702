"""How a solution did on one case."""

from typing import Any, Literal

from msgspec import UNSET, Struct

from judge.model.signature import Arguments

Verdict = Literal["AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE", "JE", "SKIP"]
FAILURES = frozenset({"WA", "TLE", "MLE", "OLE", "RTE", "CE", "JE"})

Cause = Literal["", "prompt", "exit status", "output file", "input file", "denied call", "misfit", "scratch", "waiting"]
"""A reason for a failure that lies beside the algorithm. It tells nothing of the case, so anyone may be told it."""


class Evidence(Struct, frozen=True):
    """A failing case in full, for shrinking and drawing. An answer that there is none of is UNSET."""

    arguments: Arguments
    expected: Any = UNSET
    actual: Any = UNSET


class Details(Struct, frozen=True, omit_defaults=True):
    """What a person needs to understand a failure. Each text is bounded and safe to show."""

    size: int = 0
    arguments: str = ""  # on a program's command line
    input: str = ""
    expected: str = ""
    actual: str = ""
    traceback: str = ""
    printed: str = ""
    hint: str = ""
    evidence: Evidence | None = None
    call: str = ""  # of a Python function, as its author would write it

    def as_given(self) -> list[tuple[str, str]]:
        """The input under its labels. A call says it all, though a grid is easier to read in rows."""
        if not self.call:
            return [("args", self.arguments), ("input", self.input)]
        is_grid = not self.arguments and "\n" in self.input
        return [("call", self.call), ("input", self.input if is_grid else "")]


class Played(Struct, frozen=True):
    """What a referee says of one game."""

    slowest_move_ms: float
    stats: dict[str, float]
    loss: str
    record: dict[str, Any]


class CaseResult(Struct, frozen=True):
    name: str
    group: str
    verdict: Verdict
    score: float = 0.0  # from 0 to 1
    cpu_ms: float = 0.0
    wall_ms: float = 0.0
    memory_kb: int = 0
    message: str = ""
    details: Details | None = None
    answer: Any = None  # only from a job that does not check
    played: Played | None = None
    input_hash: int = 0  # only from a probe, like the next
    unusable: Literal["", "invalid", "too large"] = ""
    cause: Cause = ""

    @property
    def evidence(self) -> Evidence | None:
        return self.details.evidence if self.details else None
