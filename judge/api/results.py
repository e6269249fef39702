"""What `judge.run`, `judge.stress` and `judge.grade` return. The fields are named as in `--json`."""

from typing import Any

from msgspec import Struct

from judge.model.results import Verdict


class _Frozen(Struct, frozen=True, forbid_unknown_fields=True):
    """A field that is added to `--json` must be added here too."""


class Confinement(_Frozen, frozen=True):
    layers: tuple[str, ...]
    missing: tuple[str, ...]


class _Result(_Frozen, frozen=True, kw_only=True):
    confinement: Confinement
    notices: tuple[str, ...]  # what the command says on stderr
    text: str  # what the command prints

    def __str__(self) -> str:
        return self.text


class CaseResult(_Frozen, frozen=True):
    name: str
    group: str
    verdict: Verdict
    score: float  # from 0 to 1
    cpu_ms: float
    wall_ms: float
    memory_kb: int
    message: str


class GroupResult(_Frozen, frozen=True):
    name: str
    verdict: Verdict
    score: float | None
    max_score: float
    games: int | None = None  # these three are only for a game
    wins: float | None = None
    interval: tuple[float, float] | None = None


class FailedCase(_Frozen, frozen=True):
    """Each text is cut short, and safe to show."""

    case: str
    message: str
    arguments: str
    input: str
    call: str
    drawing: str
    expected: str
    actual: str
    traceback: str
    printed: str
    hint: str


class RunResult(_Result, frozen=True, kw_only=True):
    problem: str
    solution: str
    verdict: Verdict
    score: float | None  # None after a JE, which is never a zero
    max_score: float
    score_range: tuple[float, float] | None = None  # only for a game
    as_expected: bool
    groups: tuple[GroupResult, ...]
    cases: tuple[CaseResult, ...]
    failure: FailedCase | None
    shrunk: FailedCase | None
    seed: int

    def __repr__(self) -> str:
        return f"<RunResult of {self.solution} on {self.problem}: {self.verdict}, {self.score} of {self.max_score}>"


class FamilyTried(_Frozen, frozen=True):
    name: str
    cases: int
    largest: int


class StressFailure(_Frozen, frozen=True):
    verdict: Verdict
    message: str
    arguments: dict[str, Any] | None
    expected: Any
    actual: Any
    family: str
    size: int  # as it was found, before shrinking
    shrunk: bool
    minimal: bool
    file: str | None


class StressResult(_Result, frozen=True, kw_only=True):
    problem: str
    solution: str
    against: str
    cases_tried: int
    families: tuple[FamilyTried, ...]
    notes: tuple[str, ...]
    failure: StressFailure | None
    seed: int

    def __repr__(self) -> str:
        outcome = self.failure.verdict if self.failure else "no failure"
        return f"<StressResult of {self.solution} on {self.problem}: {outcome} in {self.cases_tried} cases>"


class GroupGrade(_Frozen, frozen=True):
    name: str
    verdict: Verdict
    score: float | None


class ProblemGrade(_Frozen, frozen=True):
    name: str
    file: str | None
    verdict: Verdict
    score: float | None
    max_score: float
    cpu_ms: float
    groups: tuple[GroupGrade, ...]


class Mark(_Frozen, frozen=True):
    item: str
    score: float | None  # None while it is missing
    max_score: float


class StudentGrade(_Frozen, frozen=True):
    id: str
    name: str
    late: bool
    verdict: Verdict
    score: float | None  # None after a JE or while a mark is missing; neither is ever a zero
    max_score: float
    judged_score: float | None
    marks: tuple[Mark, ...]
    comment: str
    penalty: float
    adjust: float
    team: str | None
    review: tuple[str, ...]
    feedback: str  # the path of the student's file, within `out`
    problems: tuple[ProblemGrade, ...]


class Change(_Frozen, frozen=True):
    id: str
    name: str
    before: float | None
    after: float | None
    why: tuple[str, ...]


class FailureCluster(_Frozen, frozen=True):
    symptom: str
    students: tuple[str, ...]  # their ids


class SimilarPair(_Frozen, frozen=True):
    problem: str
    ids: tuple[str | None, str | None]  # None for a solution that comes with the problem
    names: tuple[str, str]
    shares: tuple[float, float]


class GradebookUpdate(_Frozen, frozen=True):
    column: str
    written: int
    notes: tuple[str, ...]
    without_row: tuple[str, ...]
    without_submission: tuple[str, ...]


class GradeResult(_Result, frozen=True, kw_only=True):
    title: str
    layout: str
    cases_judged: int
    warnings: tuple[str, ...]
    students: tuple[StudentGrade, ...]
    changes: tuple[Change, ...]
    clusters: tuple[FailureCluster, ...]
    similar: tuple[SimilarPair, ...] | None
    gradebook: GradebookUpdate | None

    def __repr__(self) -> str:
        return f"<GradeResult of {self.title}: {len(self.students)} students>"


class FoundSolution(_Frozen, frozen=True):
    """For the pytest plugin, and not public."""

    name: str
    why_skipped: str  # empty if it can run here
