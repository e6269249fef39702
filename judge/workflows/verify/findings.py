"""What the checks report."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["ok", "warning", "failed", "skipped"]
_NOTES_KEPT = 8


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    summary: str
    notes: list[str] = field(default_factory=list)


def judged(name: str, faults: list[str], good: str, bad: str, status: Status = "failed") -> Check:
    if not faults:
        return Check(name, "ok", good)
    more = [f"and {len(faults) - _NOTES_KEPT:,} more"] * (len(faults) > _NOTES_KEPT)
    return Check(name, status, bad, faults[:_NOTES_KEPT] + more)
