"""The unit of work and its results. All of it is plain data: files travel by digest."""

from typing import Any, Literal

from msgspec import UNSET, Struct

from judge.model.files import MB
from judge.model.signature import Arguments, Signature

Verdict = Literal["AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE", "JE", "SKIP"]
FAILURES = frozenset({"WA", "TLE", "MLE", "OLE", "RTE", "CE", "JE"})

Cause = Literal["", "prompt", "exit status", "output file", "input file", "denied call", "misfit", "scratch", "waiting"]
"""A reason for a failure that lies beside the algorithm. It tells nothing of the case, so anyone may be told it."""

USUAL_STACK = 64 * MB
LEAST_SCRATCH = 64 * MB
MAX_SCRATCH_FILES = 10_000


class Limits(Struct, frozen=True):
    """Per case: seconds of CPU time, bytes of resident memory and bytes of output."""

    time: float = 1.0
    memory: int = 256 * MB
    output: int = 8 * MB
    move: float | None = None  # in a game, seconds of CPU time for each move
    deep: bool = False  # the stack may take the whole memory limit
    free_scratch: bool = False  # for a checker, whose scratch folder holds the case's files

    @property
    def stack(self) -> int:
        return max(self.memory, USUAL_STACK) if self.deep else USUAL_STACK

    @property
    def scratch(self) -> int:
        """The bytes that its files may hold together."""
        return max(LEAST_SCRATCH, 2 * self.output)

    @property
    def idle(self) -> float:
        """The wall-clock limit. It counts only time asleep or blocked, so load cannot trip it."""
        return 2 * self.time + 1


class Call(Struct, frozen=True):
    """A generator or a checker, by name, with its parameters."""

    name: str
    parameters: dict[str, Any] = {}

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={value}' for key, value in self.parameters.items())})"


class Stored(Struct, frozen=True):
    """A text too long to travel in a case: the digest of a file in the store."""

    digest: str


class Case(Struct, frozen=True):
    """Listed `arguments`, or a `generator` and its `seed`. Without an `answer`, the reference gives it.

    A game has its options as `arguments`, and a `seed`.
    """

    name: str
    group: str
    arguments: Arguments | None = None
    answer: Any = UNSET
    generator: Call | None = None
    seed: int = 0
    place: str = ""
    args: list[str] = []  # a program's command line
    checker_args: list[str] = []
    worth: float = 0  # the most that a checker program may give it, if one may score it
    strict: bool = False  # in a game, a blunder is WA
    unscored: bool = False  # its group has no points, so a score from a checker program is ignored


class Source(Struct, frozen=True):
    """A solution's code: the digest of its files, and how to enter them."""

    files: str
    package: str = ""  # the name under which a folder is imported
    entry: str = ""  # the file to load; found by looking when empty
    attribute: str = ""  # the object that an entry point names
    libraries: dict[str, str] = {}
    language: str = "python"


class LanguageSetup(Struct, frozen=True):
    flags: str | None = None
    driver: dict[str, str] = {}  # its name and text, and then the headers beside it
    includes: str = ""  # the name under which the driver includes the solution


class CheckerProgram(Struct, frozen=True):
    source: str
    protocol: Literal["testlib", "kattis", "interactive"]
    flags: str | None = None  # for its compiler


class Definition(Struct, frozen=True):
    """All of a problem that a worker needs, apart from the cases."""

    name: str
    signature: Signature
    checker: Call
    imports: list[str]
    code: str | None
    libraries: dict[str, str]
    reference: str | None
    limits: Limits
    move: Signature | None = None  # a game's; the signature then makes the bot
    languages: dict[str, LanguageSetup] = {}
    checker_program: CheckerProgram | None = None
    options: dict[str, str] = {}  # a game's defaults
    generator_program: str | None = None  # stands in for every generator

    @property
    def is_interactive(self) -> bool:
        return bool(self.checker_program and self.checker_program.protocol == "interactive")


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


class Drawing(Struct, frozen=True, forbid_unknown_fields=True):
    """A case as a grid. `marks` has a character for each cell: a key of `legend`, or a space."""

    cells: list[list[str] | str]
    marks: list[str]
    legend: dict[str, str]
    chances: list[list[float | None]] = []  # shown in place of the cells that have one; `%` is their key in `legend`
    caption: str = ""
