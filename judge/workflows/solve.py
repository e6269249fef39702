"""`judge solve`: one input, and a solution's unjudged answer."""

from judge.model.cases import Case
from judge.model.definition import Source
from judge.model.errors import InputError
from judge.model.jobs import Job
from judge.model.results import CaseResult
from judge.specs.inputs import typed_input
from judge.specs.problem import Problem, Solution
from judge.specs.solutions import find
from judge.specs.sources import store_solution
from judge.workflows.context import Context


def choose(context: Context, problem: Problem, name: str | None) -> Solution:
    if problem.definition.move:
        raise InputError(f"{problem.name} is a game, and has no single answer", hint="Use run or arena.")
    if problem.interactive:
        raise InputError(f"{problem.name} is interactive, and has no single answer", hint="Use run.")
    solution = find(problem, name, context.extensions) if name is not None else problem.reference
    if solution is None:
        raise InputError(f"{problem.name} has no reference", hint="Name a solution.")
    return solution


def solve(
    context: Context, problem: Problem, solution: Solution, text: str, seconds: float | None, megabytes: float | None
) -> CaseResult:
    case = Case("stdin", "", typed_input(context.worker.open(problem.digest), text, "stdin"))
    context.warn_if_unconfined()
    source = store_solution(solution, context.store, context.extensions)
    limits = problem.limits(seconds, megabytes, language=context.store.get(source, Source).language)
    try:
        return context.worker.run(Job(problem.digest, source, [case], limits, check=False))[0]
    finally:
        context.worker.close()
