"""Shares solutions' cases out as Jobs, and gathers results that do not depend on how."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from judge.judging.pool import Pool
from judge.judging.scoring import GroupResult
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.model.results import FAILURES, CaseResult
from judge.specs.problem import Expectation, Group, Requirement

MAX_CHUNK = 50
HOPELESS_GAMES = 10  # a bot that faults in all of a group's first games is spared the rest


@dataclass
class Task:
    """One solution on one group."""

    problem: str
    solution: str
    limits: Limits
    group: Group
    tolerated: frozenset[str] = frozenset()  # failures after which an expectation is still open
    results: dict[int, CaseResult] = field(default_factory=dict)
    failed_at: int | None = None

    @property
    def needed(self) -> int:
        """How many cases count: with `scoring: all`, none after the first failure."""
        return len(self.group.cases) if self.failed_at is None else self.failed_at + 1

    @property
    def stop_at(self) -> frozenset[str]:
        return FAILURES - self.tolerated if self.group.scoring == "all" else frozenset()

    def record(self, start: int, results: list[CaseResult]) -> None:
        for index, result in enumerate(results, start):
            self.results[index] = result
            if result.verdict in self.stop_at and index < self.needed:
                self.failed_at = index
        opening = [self.results.get(index) for index in range(HOPELESS_GAMES)]
        if self.group.scoring == "games" and all(result and result.verdict != "AC" for result in opening):
            self.failed_at = HOPELESS_GAMES - 1

    def result(self) -> GroupResult:
        cases = [
            self.results[index] if index < self.needed else CaseResult(case.name, case.group, "SKIP")
            for index, case in enumerate(self.group.cases)
        ]
        return GroupResult(self.group, cases)


def tasks_for(
    problem: str, solution: str, limits: Limits, groups: list[Group], expect: Expectation = "AC"
) -> list[Task]:
    tolerated = expect.permitted - expect.required if isinstance(expect, Requirement) else frozenset()
    return [Task(problem, solution, limits, group, tolerated) for group in groups]


def run_tasks(tasks: list[Task], pool: Pool, advance: Callable[[int], object]) -> None:
    total = sum(len(task.group.cases) for task in tasks)

    def jobs() -> Iterator[tuple[tuple[Task, int, int], Job]]:
        for task in tasks:
            most = HOPELESS_GAMES // 2 if task.group.scoring == "games" else MAX_CHUNK
            chunk = max(1, min(most, total // (4 * pool.size)))
            for start in range(0, len(task.group.cases), chunk):
                cases = task.group.cases[start : start + chunk]
                if start < task.needed:
                    job = Job(task.problem, task.solution, cases, task.limits, task.stop_at)
                    yield (task, start, len(cases)), job
                else:
                    advance(len(cases))

    for (task, start, size), results in pool.map(jobs()):
        task.record(start, results)
        advance(size)
