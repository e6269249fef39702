"""The shape of `problem.yaml`. Both the loader and the published JSON Schema come from these classes."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from judge.model.signature import Signature

MAX_CASES = 100_000
Expected = Literal["AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE"]
Points = Annotated[float, Meta(ge=0, le=1_000_000)]
_CALL = {"required": ["with"], "properties": {"with": {"type": "string"}}}
Parameters = Annotated[dict[str, Any], Meta(extra_json_schema=_CALL)]


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    pass


class LanguageSpec(Strict):
    """For one language. A driver supplies the main that tests a solution's class or function."""

    time: float | str | None = None
    flags: str | None = None
    driver: str | None = None
    includes: str = ""


class DerivedTime(Strict):
    """The slowest case of the solutions that set the time, times factor, rounded up to a multiple of step seconds."""

    factor: Annotated[float, Meta(ge=1, le=100)]
    step: Annotated[float, Meta(ge=0.001, le=100)] = 1


class CheckerProgramSpec(Strict):
    """A checker in any language."""

    path: str
    protocol: Literal["testlib", "kattis", "interactive"]
    flags: str | None = None


class LimitsSpec(Strict):
    """Per case. Times are like 1s or 500ms, sizes like 256MB; bare numbers are seconds and MB."""

    time: float | str | DerivedTime = "1s"
    memory: float | str = "256MB"
    output: float | str = "8MB"
    move: float | str | None = None


class GroupSpec(Strict):
    """Cases that earn points together. A case has one key per argument, and perhaps an answer.

    With tests, each test in that pytest or unittest file is a case, and scoring is each unless it is given.
    """

    points: Points = 1
    public: bool = False
    scoring: Literal["all", "each"] = "all"
    cases: list[dict[str, Any]] = []
    generate: list[Parameters] = []
    tests: str | None = None
    needs: list[str] = []
    games: Annotated[int, Meta(ge=0, le=MAX_CASES)] = 0
    options: dict[str, str] = {}
    ladder: dict[str, Annotated[float, Meta(ge=0, le=1)]] = {}


class OptionSpec(Strict):
    """A rule of a game that a group or the command line may choose."""

    default: str
    choices: list[str] = []
    help: str = ""


class GameSpec(Strict):
    """Makes the problem a game: the signature makes a bot, and move is the bot's method."""

    move: Signature
    options: dict[str, OptionSpec] = {}


class SolutionSpec(Strict):
    """A solution that comes with the problem. Groups that a mapping in expect leaves out must be AC."""

    reference: bool = False
    expect: Expected | dict[str, Expected] = "AC"
    permitted: list[Expected] = []
    required: list[Expected] = []
    score: list[float] = []
    language: str | None = None
    entry: str = ""
    path: str | None = None
    libraries: list[str] = []
    sets_time: bool | list[str] | None = None


class Spec(Strict):
    """A plugjudge problem. Without a signature, cases have an input text and an answer text."""

    judge: Literal[1]
    name: str
    groups: dict[str, GroupSpec]
    title: str = ""
    signature: Signature | None = None
    module: str | None = None
    game: GameSpec | None = None
    limits: LimitsSpec = msgspec.field(default_factory=LimitsSpec)
    size: str | None = None
    checker: str | Parameters | None = None
    checker_program: CheckerProgramSpec | None = None
    languages: dict[str, LanguageSpec] = {}
    forbid: dict[str, list[str]] = {}
    notes: list[str] = []
    code: str = "."
    statement: str = "statement.md"
    imports: list[str] = []
    libraries: list[str] = []
    solutions: dict[str, Literal["reference", Expected] | SolutionSpec] = {}


if __name__ == "__main__":
    document = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Spec)}
    print(msgspec.json.format(msgspec.json.encode(document)).decode())
