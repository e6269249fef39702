"""What all operations share."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from judge.api.requests import Request
from judge.judging.context import Context
from judge.model.files import display_path, write_file
from judge.specs.problem import LimitOverrides

SUCCESS = 0
FAILURE = 1  # of a solution
BAD_INPUT = 2
JUDGE_ERROR = 3


class FinishedRequest(ABC):
    """A finished request, in each form that may be wanted of it."""

    @abstractmethod
    def as_data(self) -> dict[str, Any]:
        """What `--json` prints, apart from its `format`."""

    @abstractmethod
    def as_text(self) -> str:
        """What the command prints, in colour."""

    @abstractmethod
    def exit_status(self) -> int: ...

    def write_reports(self) -> None:  # noqa: B027
        """Those that flags such as `--html` ask for."""


def limits_of(request: Request) -> LimitOverrides:
    return LimitOverrides(seconds=request.time_limit, megabytes=request.memory_limit, move_seconds=request.move_limit)


def write_page(context: Context, path: str, page: bytes) -> None:
    write_file(Path(path), page)
    context.notify(f"wrote {display_path(Path(path))}")
