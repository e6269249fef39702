"""What the submissions that are graded together share, so that no work is done twice."""

from dataclasses import dataclass
from typing import NamedTuple

from judge.grading.examples import ExampleFinder
from judge.grading.grades import JudgedSolution
from judge.grading.intake import SubmittedSolution
from judge.grading.loaded_assignment import AssignedProblem, LoadedAssignment
from judge.grading.result_store import ResultStore
from judge.grading.resumable_run import ResumableRun, case_keys
from judge.grading.similarity import read_source, skeleton
from judge.judging.context import Context
from judge.judging.job_steps import Steps, Wait


class _SolutionKey(NamedTuple):
    problem: str  # its name, which no other problem of the assignment has
    solution: str  # its digest


@dataclass(frozen=True)
class _PreparedProblem:
    case_keys: dict[str, str]
    examples: ExampleFinder
    description_by_skeleton: dict[str, str]  # of the problem's own solutions


class GradingSession:
    """For one LoadedAssignment. With a `store`, results are kept, and those that it has are not judged again."""

    def __init__(self, context: Context, store: ResultStore | None = None) -> None:
        self.context = context
        self.store = store
        self.cases_judged = 0
        self._prepared: dict[str, _PreparedProblem] = {}
        self._started: set[_SolutionKey] = set()
        self._finished: dict[_SolutionKey, JudgedSolution] = {}

    def judge(
        self, assignment: LoadedAssignment, assigned: AssignedProblem, solution: SubmittedSolution
    ) -> Steps[JudgedSolution]:
        """Equal solutions are judged once."""
        key = _SolutionKey(assigned.problem.name, solution.digest)
        if key in self._started:
            yield Wait(lambda: key in self._finished)
        else:
            self._started.add(key)
            self._finished[key] = yield from self._judge_anew(assignment, assigned, solution)
        return self._finished[key]

    def _judge_anew(
        self, assignment: LoadedAssignment, assigned: AssignedProblem, solution: SubmittedSolution
    ) -> Steps[JudgedSolution]:
        problem = assigned.problem
        if problem.name not in self._prepared:
            self._prepared[problem.name] = self._prepare(assigned, assignment.seed)
        prepared = self._prepared[problem.name]
        limits = problem.limits(solution.language, assignment.limits)
        run = ResumableRun(self.context, problem, prepared.case_keys, solution, limits, self.store)
        scorecard, near_limit = yield from run.judge()
        self.cases_judged += run.cases_judged
        example = yield from prepared.examples.find(run, scorecard)
        own_skeleton = skeleton(read_source(self.context.store, solution.digest))
        copy_of = prepared.description_by_skeleton.get(own_skeleton, "") if own_skeleton else ""
        return JudgedSolution(scorecard, example, near_limit, copy_of)

    def _prepare(self, assigned: AssignedProblem, seed: int) -> _PreparedProblem:
        description_by_skeleton = {}
        for own in assigned.own_solutions:
            if own_skeleton := skeleton(own.source):
                description_by_skeleton[own_skeleton] = own.description
        examples = ExampleFinder(self.context, assigned.problem, seed)
        return _PreparedProblem(case_keys(assigned.problem), examples, description_by_skeleton)
