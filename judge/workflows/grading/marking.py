"""One solution on one problem's cases: only those that the records lack, and a second look at close times."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

import judge
from judge.judging.errands import Errand
from judge.judging.schedule import HOPELESS_GAMES, MAX_CHUNK, Task
from judge.judging.scoring import GroupResult, held_to, share_of_limit, with_needs
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.model.results import CaseResult
from judge.model.store import cache_key
from judge.specs.problem import Problem
from judge.workflows.grading.records import Records, lean

MARGIN = 1.5
"""A case may run this many times its limit. Otherwise nothing would tell a near miss from a hopeless one."""

NEAR = 0.8
_SECOND_LOOKS = 2


def case_keys(problem: Problem) -> dict[str, list[str]]:
    """By group. A case's key holds what it is, and not where it stands."""
    return {
        g.name: [cache_key(replace(case, name="", group="", place=""))[:32] for case in g.cases] for g in problem.groups
    }


class Marking:
    def __init__(
        self,
        problem: Problem,
        keys: dict[str, list[str]],
        solution: str,
        limits: Limits,
        toolchain: object,
        records: Records,
    ) -> None:
        self.problem, self.keys, self.limits, self.records = problem, keys, limits, records
        self.run = cache_key(judge.__version__, problem.digest, solution, limits, toolchain)[:32]
        roomy = replace(limits, time=limits.time * MARGIN, move=limits.move and limits.move * MARGIN)
        self.tasks = [Task(problem.digest, solution, roomy, group) for group in problem.groups]
        self.settled: set[str] = set()
        self.judged = 0

    def mark(self, at_once: bool, advance: Callable[[int], object]) -> Errand[None]:
        """Unless `at_once`, jobs go one after another, and so to the worker that has the solution warm."""
        known = self.records.recall(self.run)
        for task in self.tasks:
            for index, (item, case) in enumerate(zip(self.keys[task.group.name], task.group.cases, strict=True)):
                if item in known:
                    task.record(index, [replace(known[item][0], name=case.name, group=case.group)])
                    self.settled.update([case.name] * known[item][1])
        while chunks := list(self._chunks())[: None if at_once else 1]:
            replies = yield [self._job(task, indexes) for task, indexes in chunks]
            for (task, indexes), results in zip(chunks, replies, strict=True):
                self._keep(task, list(zip(indexes, results, strict=False)))
        advance(1)

    def _chunks(self) -> Iterator[tuple[Task, list[int]]]:
        for task in self.tasks:
            if missing := [index for index in range(task.needed) if index not in task.results]:
                yield task, missing[: HOPELESS_GAMES if task.group.scoring == "games" else MAX_CHUNK]

    def _job(self, task: Task, indexes: list[int]) -> Job:
        return Job(
            task.problem, task.solution, [task.group.cases[index] for index in indexes], task.limits, task.stop_at
        )

    def _keep(self, task: Task, results: list[tuple[int, CaseResult]], settled: bool = False) -> None:
        self.records.remember(self.run, ((self.keys[task.group.name][i], result) for i, result in results), settled)
        for index, result in results:
            task.record(index, [lean(result)])
        self.judged += len(results)

    def look_again(self) -> Errand[None]:
        """To be run alone. Each right answer that came too late gets more tries, and keeps its best."""
        for task in self.tasks:
            for index in range(task.needed):
                best = task.results[index]
                if self._only_late(best) and best.name not in self.settled:
                    for _ in range(_SECOND_LOOKS):
                        if self._only_late(best):
                            [[again]] = yield [self._job(task, [index])]
                            best = again if again.verdict == "AC" and self._share(again) < self._share(best) else best
                    self._keep(task, [(index, best)], settled=True)
                if self._only_late(best) and task.group.scoring == "all":
                    break

    def _share(self, result: CaseResult) -> float:
        return share_of_limit(result, self.limits)

    def _only_late(self, result: CaseResult) -> bool:
        return result.verdict == "AC" and self._share(result) > 1

    def groups(self) -> list[GroupResult]:
        final = [Task(task.problem, task.solution, self.limits, task.group) for task in self.tasks]
        for task, held in zip(self.tasks, final, strict=True):
            for index in range(task.needed):
                held.record(index, [held_to(self.limits, task.results[index])])
        return with_needs([task.result() for task in final])

    def closest(self) -> float | None:
        """The largest share of the limit that a right answer took, if that is near it."""
        shares = [
            self._share(r)
            for task in self.tasks
            for i, r in task.results.items()
            if r.verdict == "AC" and i < task.needed
        ]
        return most if (most := max(shares, default=0)) >= NEAR else None
