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


def check_from_faults(name: str, faults: list[str], good: str, bad: str, status: Status = "failed") -> Check:
    """`good` is its summary if there are no faults, and `bad` if there are."""
    if not faults:
        return Check(name, "ok", good)
    notes = faults[:_NOTES_KEPT]
    if len(faults) > _NOTES_KEPT:
        notes.append(f"and {len(faults) - _NOTES_KEPT:,} more")
    return Check(name, status, bad, notes)
