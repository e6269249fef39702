"""A loaded problem."""

from dataclasses import dataclass, field
from pathlib import Path

from judge.model.files import MB
from judge.model.jobs import Case, Definition, Limits
from judge.specs.nodes import Node
from judge.specs.schema import OptionSpec


@dataclass(frozen=True)
class Solution:
    """Where a solution's code is, and what the spec expects of it."""

    name: str
    path: Path
    module: str = ""  # from an entry point: the module within `path`
    attribute: str = ""
    listed: bool = False
    reference: bool = False
    expect: str | dict[str, str] = "AC"
    libraries: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Group:
    name: str
    points: float
    public: bool
    scoring: str
    cases: list[Case]
    ladder: dict[float, float] = field(default_factory=dict)  # win rates, and the share of the points for each


@dataclass(frozen=True)
class Problem:
    definition: Definition
    digest: str
    title: str
    folder: Path
    groups: list[Group]
    solutions: list[Solution]
    language_limits: dict[str, Limits]
    spec: Node
    options: dict[str, OptionSpec]  # a game's

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def reference(self) -> Solution | None:
        return next((solution for solution in self.solutions if solution.reference), None)

    def limits(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        move: float | None = None,
        language: str = "python",
    ) -> Limits:
        """The spec's limits, with those that the user gave in their place."""
        own = self.language_limits.get(language, self.definition.limits)
        return Limits(seconds or own.time, int((megabytes or 0) * MB) or own.memory, own.output, move or own.move)
