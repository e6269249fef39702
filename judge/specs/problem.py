"""A loaded problem."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec import structs

from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.files import MB
from judge.model.limits import Limits
from judge.model.store import Store
from judge.specs.nodes import Node
from judge.specs.schema import DerivedTime, OptionSpec


@dataclass(frozen=True)
class Requirement:
    """What a solution's cases must be like, where one verdict cannot say it. An empty field asks nothing."""

    permitted: frozenset[str]  # every verdict that a case may get, besides AC
    required: frozenset[str]  # some case must get one of these
    score: tuple[float, ...]  # the least and the most

    def __str__(self) -> str:
        return "/".join(sorted(self.required)) or ("part of the score" if self.score else "any verdict")


Expectation = str | dict[str, str] | Requirement


@dataclass(frozen=True)
class Solution:
    """Where a solution's code is, and what the spec expects of it."""

    name: str
    path: Path
    module: str = ""  # from an entry point: the module within `path`
    attribute: str = ""
    language: str | None = None  # by its files, if not given
    listed: bool = False
    reference: bool = False
    expect: Expectation = "AC"
    libraries: dict[str, str] = field(default_factory=dict)
    sets_time: bool | list[str] = False  # whether it bears on a derived time limit, or by which cases
    home: Path | None = None  # the problem's folder, if it comes with one: its links may lead anywhere in that


@dataclass(frozen=True)
class Group:
    name: str
    points: float
    public: bool
    scoring: str
    cases: list[Case]
    needs: list[str] = field(default_factory=list)
    ladder: dict[float, float] = field(default_factory=dict)  # win rates, and the share of the points for each


@dataclass(frozen=True)
class Problem:
    definition: Definition
    digest: str
    title: str
    folder: Path
    groups: list[Group]
    solutions: list[Solution]
    spec: Node
    language_limits: dict[str, Limits] = field(default_factory=dict)
    options: dict[str, OptionSpec] = field(default_factory=dict)  # a game's
    derived_time: DerivedTime | None = None
    statement: Path | None = None
    notes: list[str] = field(default_factory=list)
    size_parameter: str | None = None
    warnings: list[str] = field(default_factory=list)  # of settings that have no effect
    derived_seconds: float | None = None  # once `derived_time` has been measured

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def cases(self) -> list[Case]:
        return [case for group in self.groups for case in group.cases]

    @property
    def interactive(self) -> bool:
        return self.definition.is_interactive

    @property
    def reference(self) -> Solution | None:
        return next((solution for solution in self.solutions if solution.reference), None)

    def redefined(self, store: Store, **changes: Any) -> "Problem":
        definition = structs.replace(self.definition, **changes)
        return replace(self, definition=definition, digest=store.put(definition))

    def limits(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        move: float | None = None,
        language: str = "python",
    ) -> Limits:
        """The spec's limits, with those that the user gave in their place."""
        own = self.language_limits.get(language, self.definition.limits)
        if language not in self.language_limits:
            seconds = seconds or self.derived_seconds
        return Limits(seconds or own.time, int((megabytes or 0) * MB) or own.memory, own.output, move or own.move)
