"""What the user may choose about how solutions are run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunOptions:
    jobs: int
    seed: int = 0
    time_limit: float | None = None
    memory_limit: float | None = None
    move_limit: float | None = None
    language: str | None = None
    groups: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()
