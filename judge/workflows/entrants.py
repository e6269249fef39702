"""The solutions that take part in a run, and the time limit that they may set."""

import contextlib
import math
import sys
from dataclasses import dataclass, replace

import judge
from judge.execution.toolchain import find_toolchain
from judge.judging.pool import Pool
from judge.judging.schedule import Task, run_tasks
from judge.model.definition import Source
from judge.model.errors import InputError, JudgeError
from judge.model.results import FAILURES
from judge.model.store import cache_key
from judge.specs.problem import Problem, Solution
from judge.specs.solutions import discover, find
from judge.specs.sources import UnknownLanguage, store_solution
from judge.workflows.context import Context


@dataclass(frozen=True)
class Entrant:
    solution: Solution
    digest: str
    language: str

    def toolchain(self, context: Context) -> object:
        return toolchain_of(context, self.language)


def toolchain_of(context: Context, language: str) -> object:
    """Changes when what runs the language is upgraded. Raises JudgeError if that is missing."""
    return sys.version if language == "python" else find_toolchain(context.extensions.languages[language]).identity


def enter(
    context: Context, problem: Problem, names: tuple[str, ...], language: str | None = None
) -> tuple[list[Entrant], int]:
    """The named solutions, or all that are found and can run here; and 2 if any could not be read, or else 0."""
    found = [find(problem, name, context.extensions) for name in names] or discover(problem, context.extensions)
    if not found:
        raise InputError(f"{problem.name} has no solutions of its own", hint="Name a file to judge after the problem.")
    if language and not names:
        context.notify("--language has no effect, since no solution is named")
    entrants, status, skipped = [], 0, dict[str, list[str]]()
    for solution in found:
        try:
            entrants.append(
                _entrant(
                    context,
                    replace(solution, language=language.lower()) if language and names else solution,
                    bool(names),
                )
            )
        except (InputError, JudgeError) as error:
            if names and len(found) == 1:
                raise
            if names or not isinstance(error, (JudgeError, UnknownLanguage)):
                context.notify(f"{solution.name} is left out: {error}")
                status = 2
            else:
                why = "not in a supported language" if isinstance(error, UnknownLanguage) else str(error)
                skipped.setdefault(why, []).append(solution.name)
    for why, left_out in skipped.items():
        context.notify(f"skipping {', '.join(left_out)}: {why}")
    if not entrants and not status:
        raise JudgeError(f"none of the solutions of {problem.name} can run here")
    return entrants, status


def enter_one(context: Context, problem: Problem, name: str, language: str | None = None) -> Entrant:
    [entrant], _ = enter(context, problem, (name,), language)
    entrant.toolchain(context)
    return entrant


def _entrant(context: Context, solution: Solution, named: bool) -> Entrant:
    """Raises JudgeError for a missing toolchain, unless the solution is named: then it is to get its JE."""
    digest = store_solution(solution, context.store, context.extensions)
    entrant = Entrant(solution, digest, context.store.get(digest, Source).language)
    if not named:
        entrant.toolchain(context)
    return entrant


def with_time_limit(context: Context, problem: Problem, pool: Pool, given: float | None = None) -> Problem:
    """With the limit that its solutions set, if the spec asks for that and none is `given`. That is cached."""
    rule = problem.derived_time
    if rule is None or given:
        return problem
    setters = []
    for solution in problem.solutions:
        if solution.sets_time:
            with contextlib.suppress(InputError, JudgeError):  # it cannot run here
                setters.append(_entrant(context, solution, named=False))
    cases = [(case.arguments, case.generator, case.seed, case.args) for case in problem.cases]
    programs = [(each.digest, each.toolchain(context), each.solution.sets_time) for each in setters]
    name = cache_key("slowest", judge.__version__, problem.digest, programs, cases)
    if not (kept := context.store.recall(name)):
        kept = str(_slowest_case(problem, setters, pool)).encode()
        context.store.remember(name, kept)
    slowest = float(kept)
    limit = round(max(1, math.ceil(slowest * rule.factor / rule.step)) * rule.step, 6)
    context.notify(
        f"the time limit is {limit:g} s: the slowest case that must not time out takes {slowest:.3f} s,"
        f" times {rule.factor:g}, rounded up"
    )
    return replace(problem, derived_seconds=limit)


def _slowest_case(problem: Problem, setters: list[Entrant], pool: Pool) -> float:
    """In seconds. A wrong answer or a crash counts too, so no failure but a TLE ends a group."""
    tasks = []
    for setter in setters:
        chosen = setter.solution.sets_time
        for group in problem.groups:
            cases = group.cases if isinstance(chosen, bool) else [case for case in group.cases if case.name in chosen]
            timed = replace(group, cases=cases)
            tasks.append(Task(problem.digest, setter.digest, problem.limits(), timed, FAILURES - {"TLE", "CE"}))
    run_tasks(tasks, pool, lambda done: None)
    results = [result for task in tasks for result in task.result().cases]
    if broken := next((result for result in results if result.verdict == "JE"), None):
        raise JudgeError(f"the time limit cannot be derived: {broken.message}")
    if not any(result.verdict == "AC" for result in results):
        raise JudgeError("no accepted solution passes here, so there is no time limit. Give --time-limit")
    return max(result.cpu_ms for result in results if result.verdict != "TLE") / 1000
