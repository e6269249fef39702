"""What results.sqlite keeps of each finished run. The fields' names are part of its format."""

from msgspec import Struct

from judge.model.results import Verdict


class ProblemSetup(Struct, frozen=True):
    points: float
    definition: str  # a digest of its spec, code and reference, apart from the cases
    groups: dict[str, str]  # a digest of each one's cases and scoring


class RunSetup(Struct, frozen=True):
    """What was the same for the whole class."""

    version: str  # of the judge
    seed: int
    column: str | None  # of the gradebook, if one was filled in
    problems: dict[str, ProblemSetup]


class SetScore(Struct, frozen=True):
    """A score that the instructor set in place of the judge's."""

    score: float
    reason: str
    judged_then: float | None  # what the judge gave in the first run that had this score and reason


class ProblemRecord(Struct, frozen=True, omit_defaults=True):
    verdict: Verdict
    judged: float | None
    solution: str = ""  # its digest; empty if there was none
    limits: str = ""
    groups: dict[str, float | None] = {}  # the score of each
    set_score: SetScore | None = None


class GradeDetails(Struct, frozen=True, omit_defaults=True):
    """All that a score is the sum of, and what tells its student from a namesake in another folder."""

    layout: str
    problems: dict[str, ProblemRecord]
    marks: dict[str, float | None] = {}
    penalty: float = 0
    adjust: float = 0
    set_score: SetScore | None = None
    team: str = ""
    emails: list[str] = []
    doubt: str = ""  # about whose work it is
    why_unscored: str = ""


class GradeRecord(Struct, frozen=True):
    id: str
    name: str
    late: bool
    verdict: Verdict
    score: float | None
    max_score: float
    file: str  # the stem of the student's feedback files
    details: GradeDetails | None = None  # format 1 kept none


class RunRecord(Struct, frozen=True):
    finished: str | None  # in UTC, as 2026-10-02 23:59:00; format 1 kept none of these three
    title: str | None
    setup: RunSetup | None
    grades: list[GradeRecord]


class PastScore(Struct, frozen=True):
    run: int
    finished: str | None
    score: float | None
