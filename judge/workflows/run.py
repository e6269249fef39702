"""`judge run`: choose problems, solutions and cases, and judge them."""

from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from judge.judging.errands import run_one
from judge.judging.pool import Pool
from judge.judging.sanitizers import OVERFLOW
from judge.judging.schedule import Task, run_tasks, tasks_for
from judge.judging.scoring import SolutionResult, with_needs
from judge.judging.shrinking.search import Budget, can_shrink, shrink
from judge.model.errors import InputError, JudgeError
from judge.model.files import MB, find_ignoring_case
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.specs.loading import installed_problems
from judge.specs.problem import Expectation, Group, Problem
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import Entrant, enter, with_time_limit
from judge.workflows.options import RunOptions
from judge.workflows.selection import select

_SHRINKS, _SHRINK_BUDGET = 3, Budget(runs=150, seconds=2)


@dataclass(frozen=True)
class Run:
    results: list[SolutionResult]
    status: int


@dataclass(frozen=True)
class _Plan:
    """One solution on one problem, with a task for each group."""

    problem: Problem
    entrant: Entrant
    tasks: list[Task]
    expect: Expectation
    partial: bool

    def result(self) -> SolutionResult:
        groups = with_needs([task.result() for task in self.tasks])
        return SolutionResult(self.problem, self.entrant.solution, groups, self.expect, self.partial)


def run(context: Context, wanted: str | None, names: tuple[str, ...], options: RunOptions, progress: Progress) -> Run:
    """Named solutions are held to AC. With none named, each that is found is held to its expected verdict."""
    problems, status = _problems(context, wanted, options.seed)
    chosen = select(context, problems, options.groups, options.cases)
    context.check_options(problems, options)
    context.warn_if_unconfined()
    plans: list[_Plan] = []
    with context.pool(options.jobs) as pool:
        for problem, groups in zip(problems, chosen, strict=True):
            if groups:
                entrants, trouble = enter(context, problem, names, options.language)
                status = max(status, trouble)
                timed = with_time_limit(context, problem, pool, options.time_limit)
                plans += [_plan(timed, groups, entrant, bool(names), options) for entrant in entrants]
        tasks = [task for plan in plans for task in plan.tasks]
        with progress(sum(len(task.group.cases) for task in tasks)) as advance:
            run_tasks(tasks, pool, advance)
        _sanitize(context, pool, plans)
        results = _with_shrunk(context, pool, plans)
    statuses = [3 if result.verdict == "JE" else int(bool(result.surprises)) for result in results]
    return Run(results, max([status, *statuses]))


def _plan(problem: Problem, groups: list[Group], entrant: Entrant, named: bool, options: RunOptions) -> _Plan:
    expect = "AC" if named else entrant.solution.expect
    limits = problem.limits(options.time_limit, options.memory_limit, options.move_limit, entrant.language)
    tasks = tasks_for(problem.digest, entrant.digest, limits, groups, expect)
    return _Plan(problem, entrant, tasks, expect, bool(options.groups or options.cases))


def _sanitize(context: Context, pool: Pool, plans: list[_Plan]) -> None:
    """Run each failure that will be shown once more with sanitizers, and add the line that they point at."""
    jobs = []
    for plan in plans:
        language = context.extensions.languages.get(plan.entrant.language)
        if not (language and language.sanitize and (result := plan.result()).surprises):
            continue
        if (failure := result.failure) and failure.verdict in ("WA", "RTE"):
            task = next(task for task in plan.tasks if task.group.name == failure.group)
            index = next(index for index, case in enumerate(task.group.cases) if case.name == failure.name)
            roomy = Limits(10 * task.limits.time + 2, 4 * task.limits.memory + 512 * MB, task.limits.output)
            job = Job(task.problem, task.solution, [task.group.cases[index]], roomy, sanitize=True)
            jobs.append(((task, index), job))
    for (task, index), [again] in pool.map(jobs):
        failure = task.results[index]
        finding = again.details.traceback if again.details else ""
        # Sanitizers make each call take more stack, so their overflow counts only if the program had one too.
        if failure.details and finding and (OVERFLOW not in finding or "SIGSEGV" in failure.message):
            details = structs.replace(failure.details, traceback=finding)
            task.results[index] = structs.replace(failure, details=details)


def _with_shrunk(context: Context, pool: Pool, plans: list[_Plan]) -> list[SolutionResult]:
    """Offer a smaller input for the first few failures. Without a validator it might not be a fair one."""
    results, offers = [plan.result() for plan in plans], 0
    for index, (plan, result) in enumerate(zip(plans, results, strict=True)):
        failure, definition, task = result.failure, plan.problem.definition, plan.tasks[0]
        if not (result.surprises and failure and can_shrink(failure)) or offers == _SHRINKS:
            continue
        hooks = context.worker.open(task.problem)
        if definition.reference and definition.signature.function and hooks.has_validator and not definition.move:
            job, offers = Job(task.problem, task.solution, [], task.limits), offers + 1
            shrunk = run_one(pool, shrink(hooks, job, failure, _SHRINK_BUDGET, pool.size)).result
            if shrunk.details and failure.details and shrunk.details.size < failure.details.size:
                results[index] = replace(result, shrunk=shrunk)
    return results


def _problems(context: Context, wanted: str | None, seed: int) -> tuple[list[Problem], int]:
    """The named problem, or every installed one that loads; and the exit status so far."""
    problems, status = [], 0
    for name in [wanted] if wanted is not None else installed_problems(context.extensions):
        try:
            problem = context.load(name, seed)
            if _code_loads(context, problem):
                context.vet(problem)
            problems.append(problem)
            for note in problem.notes:
                context.notify(note)
        except (InputError, JudgeError) as error:
            if wanted is not None:
                raise
            context.notify(f"{name} is left out: {error}")
            status = max(status, 2 if isinstance(error, InputError) else 3)
    if wanted is None and find_ignoring_case(Path("problem.yaml")):
        context.notify("judging the installed problems; for the one in this folder, name it with a dot: run .")
    return problems, status


def _code_loads(context: Context, problem: Problem) -> bool:
    """Code that does not is left to fail in the workers, where each solution gets its JE."""
    try:
        context.worker.open(problem.digest)
    except JudgeError:
        return False
    return True
