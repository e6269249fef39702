"""`judge run`: choose problems, solutions and cases, and judge them."""

from dataclasses import dataclass, replace
from pathlib import Path

from judge.judging.pool import Pool
from judge.judging.schedule import Task, run_tasks
from judge.judging.scoring import SolutionResult
from judge.model.errors import InputError, JudgeError, unknown
from judge.model.files import existing
from judge.specs.loading import installed_problems
from judge.specs.problem import Group, Problem, Solution
from judge.specs.solutions import discover, find, store_solution
from judge.workflows.context import Context, Progress


@dataclass(frozen=True)
class RunOptions:
    jobs: int
    seed: int = 0
    time_limit: float | None = None
    memory_limit: float | None = None
    move_limit: float | None = None
    groups: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Run:
    results: list[SolutionResult]
    status: int


def run(context: Context, wanted: str | None, names: tuple[str, ...], options: RunOptions, progress: Progress) -> Run:
    """Named solutions are held to AC. With none named, each that is found is held to its expected verdict."""
    problems, status = _problems(context, wanted, options.seed)
    _check_selection(problems, options)
    plans: list[tuple[Problem, Solution, list[Task]]] = []
    for problem in problems:
        groups = _select(problem, options)
        limits = problem.limits(options.time_limit, options.memory_limit, options.move_limit)
        found = [find(problem, name, context.extensions) for name in names] or discover(problem, context.extensions)
        if wanted and not found:
            raise InputError(f"{problem.name} has no solutions", hint=f"Name one: judge run {wanted} FILE")
        for solution in found if groups else ():
            try:
                digest = store_solution(solution, context.store)
            except InputError as error:
                if len(found) == 1:
                    raise
                context.notify(f"{solution.name} is left out: {error}")
                status = max(status, 2)
            else:
                plans.append((problem, solution, [Task(problem.digest, digest, limits, group) for group in groups]))

    context.warn_if_unconfined()
    tasks = [task for _, _, own in plans for task in own]
    total = sum(len(task.group.cases) for task in tasks)
    with Pool(context.worker, options.jobs) as pool, progress(total) as advance:
        run_tasks(tasks, pool, advance)
    partial = bool(options.groups or options.cases)
    results = [
        SolutionResult(problem, solution, [task.result() for task in own], "AC" if names else solution.expect, partial)
        for problem, solution, own in plans
    ]
    statuses = [3 if result.verdict == "JE" else int(bool(result.surprises)) for result in results]
    return Run(results, max([status, *statuses]))


def _problems(context: Context, wanted: str | None, seed: int) -> tuple[list[Problem], int]:
    """The named problem, or every installed one that loads; and the exit status so far."""
    problems, status = [], 0
    for name in [wanted] if wanted is not None else installed_problems(context.extensions):
        try:
            problem = context.load(name, seed)
            if _code_loads(context, problem):
                context.vet(problem)
            problems.append(problem)
        except (InputError, JudgeError) as error:
            if wanted is not None:
                raise
            context.notify(f"{name} is left out: {error}")
            status = max(status, 2 if isinstance(error, InputError) else 3)
    if wanted is None and existing(Path("problem.yaml")):
        context.notify("judging the installed problems; for the one in this folder, name it with a dot: run .")
    return problems, status


def _code_loads(context: Context, problem: Problem) -> bool:
    """Code that does not is left to fail in the workers, where each solution gets its JE."""
    try:
        context.worker.open(problem.digest)
    except JudgeError:
        return False
    return True


def _check_selection(problems: list[Problem], options: RunOptions) -> None:
    groups = [group for problem in problems for group in problem.groups]
    for kind, chosen, known in (
        ("group", options.groups, [group.name for group in groups]),
        ("case", options.cases, [case.name for group in groups for case in group.cases]),
    ):
        folded = {name.casefold() for name in known} if chosen else set()
        for name in chosen:
            if name.casefold() not in folded:
                raise unknown(kind, name, known)


def _select(problem: Problem, options: RunOptions) -> list[Group]:
    """The chosen groups whole, and of the others their chosen cases, for a share of the points."""
    if not (options.groups or options.cases):
        return problem.groups
    chosen = {name.casefold() for name in (*options.groups, *options.cases)}
    selected = []
    for group in problem.groups:
        cases = [case for case in group.cases if {group.name.casefold(), case.name.casefold()} & chosen]
        if cases:
            selected.append(replace(group, cases=cases, points=group.points * len(cases) / len(group.cases)))
    return selected
