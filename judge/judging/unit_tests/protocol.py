"""What a worker and a tester tell each other. Both are trusted."""

import mmap
from typing import Any, Literal

from msgspec import Struct

from judge.execution.messages import Frames, Raised


class TestAddress(Struct, frozen=True):
    """Ids of parameters may depend on the solution, so a test is found by its function and its position."""

    function: str  # such as "TestCache::test_get"
    position: int  # among the tests that the function gives


class ListedTest(Struct, frozen=True):
    name: str
    address: TestAddress


class Order(Struct, frozen=True, kw_only=True):
    task: Literal["list", "run", "import"]  # to list the tests, to run one, or only to import the solution
    module: str
    folder: str = ""  # holds the tests' files
    file: str = ""
    address: TestAddress | None = None
    scratch: str = ""  # the solution's working folder
    output_limit: int = 0
    imports: list[str] = []  # the packages that the solution may use


Ending = Literal[
    "passed",
    "failed",  # by an assertion, or by what the test made of a value
    "raised",  # the solution raised an exception, and the test did not catch it
    "missing",  # the solution lacks a name
    "lost",  # the solution's process closed the line
    "garbled",
    "too much data",
    "too many crossings",
    "broken",  # the tests' own fault
]


class Report(Struct, frozen=True):
    ending: Ending
    message: str = ""
    explanation: str = ""  # in full, where the message is only its first line
    hint: str = ""
    frames: Frames = []  # in the tests' files
    raised: Raised | None = None
    tests: list[ListedTest] = []


class Gauge:
    """Figures that the tester keeps up to date, in memory that it shares with the worker."""

    SIZE = 24

    def __init__(self, descriptor: int) -> None:
        self._figures: Any = memoryview(mmap.mmap(descriptor, self.SIZE)).cast("d")

    def write(self, is_waiting: bool, crossings: int, relay_seconds: float) -> None:
        self._figures[0] = is_waiting
        self._figures[1] = crossings
        self._figures[2] = relay_seconds

    @property
    def is_waiting(self) -> bool:
        """For the solution."""
        return bool(self._figures[0])

    @property
    def crossings(self) -> int:
        return int(self._figures[1])

    @property
    def relay_seconds(self) -> float:
        """The part of the child's CPU time that is not the solution's."""
        return float(self._figures[2])
