"""What grading comes to: a mark for each problem, and a grade for each student."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from judge.grading.lms.gradebook import GradebookUpdate
from judge.grading.lms.student import Student
from judge.grading.policy import Adjustments
from judge.judging.scoring import GroupResult, verdict_of
from judge.model.results import FAILURES, CaseResult, Cause, Verdict
from judge.specs.problem import Problem
from judge.workflows.grading.copies import Pair

# The algorithm may well be right, so a person decides what these are worth.
_CAUSES_TO_REVIEW: dict[Cause, str] = {
    "prompt": "its output has a prompt in it",
    "exit status": "its output is right, but its exit status is not 0",
    "output file": "it writes its output to a file",
    "input file": "it opens a file that is not there",
    "denied call": "it makes a system call that confinement denies",
    "misfit": "the problem's driver does not fit it, so its own main ran",
}


@dataclass
class Mark:
    problem: Problem
    points: float
    file: str = ""
    solution: str = ""  # its digest, if one was found
    language: str = ""
    note: str = ""  # why none was found, or why the choice is in doubt
    spares: list[str] = field(default_factory=list)  # other files that might be a solution
    groups: list[GroupResult] = field(default_factory=list)
    example: CaseResult | None = None  # a failure that the student may see
    near: float | None = None  # the share of the time limit, if it is close
    copy_of: str = ""
    override: float | None = None

    @property
    def cases(self) -> list[CaseResult]:
        return [case for group in self.groups for case in group.cases]

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.cases) if self.solution else "CE"

    @property
    def raw(self) -> tuple[float, float]:
        """The score in the problem's own points, and their sum."""
        return sum(group.score or 0 for group in self.groups), sum(group.points for group in self.problem.groups)

    @property
    def score(self) -> float | None:
        if self.override is not None or self.verdict == "JE":
            return self.override
        earned, possible = self.raw
        return round(self.points * earned / possible, 6) if possible else 0.0

    @property
    def failure(self) -> CaseResult | None:
        """For the instructor: it may be of a hidden case."""
        return next((case for case in self.cases if case.verdict == self.verdict != "AC"), None)

    @property
    def causes(self) -> list[Cause]:
        """The most frequent first."""
        found = Counter(case.cause for case in self.cases if case.cause and case.verdict in FAILURES)
        return [cause for cause, _ in found.most_common()]

    def concerns(self) -> list[str]:
        if self.override is not None:
            return []
        found = [self.note] * bool(self.note)
        if self.spares and self.verdict != "AC":
            found.append(f"{self.file} was judged, and not {', '.join(self.spares)}")
        if (failure := self.failure) and failure.verdict in ("CE", "JE"):
            found.append(f"{failure.verdict}: {failure.message}")
        found += [_CAUSES_TO_REVIEW[cause] for cause in self.causes if cause in _CAUSES_TO_REVIEW]
        if self.near:
            found.append(f"near the time limit: {self.near:.0%} of it")
        return found + [f"a copy of the bundled solution {self.copy_of}"] * bool(self.copy_of)


@dataclass
class Grade:
    student: Student
    terms: Adjustments
    marks: list[Mark]
    troubles: list[str]  # with the files
    stem: str = ""  # of its feedback files; safe on any file system
    doubts: list[str] = field(default_factory=list)  # for the instructor alone

    @property
    def verdict(self) -> Verdict:
        verdicts = [mark.verdict for mark in self.marks if mark.verdict != "AC"]
        return "JE" if "JE" in verdicts else next(iter(verdicts), "AC")

    @property
    def max_score(self) -> float:
        return round(sum(mark.points for mark in self.marks), 6)

    @property
    def subtotal(self) -> float | None:
        scores = [mark.score for mark in self.marks if mark.score is not None]
        return round(sum(scores), 6) if len(scores) == len(self.marks) else None

    @property
    def score(self) -> float | None:
        """None after a JE, which is never a zero."""
        if self.terms.override and self.terms.override.score is not None:
            return self.terms.override.score
        return None if self.subtotal is None else round(max(0.0, self.subtotal - self.terms.penalty), 6)

    def concerns(self) -> list[str]:
        """Why a person should look. One who has set the score has looked."""
        if self.terms.override and self.terms.override.score is not None:
            return self.doubts if self.student.doubt else []
        own = [
            f"{mark.problem.name}: {text}" if len(self.marks) > 1 else text
            for mark in self.marks
            for text in mark.concerns()
        ]
        return [*self.doubts, *self.troubles, *own, *[self.terms.doubt] * bool(self.terms.doubt)]


@dataclass(frozen=True)
class Cluster:
    """Students who fail in the same way."""

    problem: str
    verdict: Verdict
    groups: tuple[str, ...]
    example: CaseResult | None
    grades: list[Grade]


@dataclass
class Graded:
    title: str
    layout: str
    grades: list[Grade]
    files: list[tuple[str, str, str]]  # every file: its place in the download, its student's id, and its fate
    warnings: list[str] = field(default_factory=list)  # about the whole class
    judged: int = 0  # cases, in this run
    pairs: list[Pair] | None = None
    gradebook: GradebookUpdate | None = None
    gradebook_bytes: bytes = b""
    stale: list[str] = field(default_factory=list)  # feedback stems of students who are no longer there

    def clusters(self) -> list[Cluster]:
        """The largest first."""
        found: dict[tuple[object, ...], list[tuple[Grade, Mark]]] = defaultdict(list)
        for grade in self.grades:
            for mark in grade.marks:
                if mark.solution and mark.verdict in FAILURES:
                    found[mark.problem.name, mark.verdict, _failed_groups(mark), _symptom(mark)].append((grade, mark))
        clusters = [
            Cluster(
                first.problem.name, first.verdict, _failed_groups(first), first.example, [grade for grade, _ in alike]
            )
            for alike in found.values()
            for _, first in alike[:1]
        ]
        return sorted(clusters, key=lambda cluster: -len(cluster.grades))


def _failed_groups(mark: Mark) -> tuple[str, ...]:
    return tuple(result.group.name for result in mark.groups if result.verdict != "AC")


def _symptom(mark: Mark) -> object:
    example = mark.example
    if example is None or example.verdict in ("TLE", "MLE", "OLE"):
        return None
    if example.verdict == "WA":
        return example.details and example.details.input, example.message
    return gist(example)


def gist(result: CaseResult) -> str:
    """A crash's or a compiler's message, without what is particular to one student's file."""
    message = re.sub(r"^\S+:\d+(:\d+)?: | \([^()]*, line \d+\)$", "", result.message)
    return message if result.verdict == "CE" else re.sub(r"^move [\d,]+: ", "", message).partition(": ")[0]
