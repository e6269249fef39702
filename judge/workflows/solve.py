"""`judge solve`: one input, and a solution's unjudged answer."""

from judge.model.errors import InputError
from judge.model.jobs import Case, CaseResult, Job, Limits
from judge.model.signature import Arguments
from judge.specs.problem import Problem, Solution
from judge.specs.solutions import find
from judge.specs.sources import store_solution
from judge.workflows.context import Context


def choose(context: Context, problem: Problem, name: str | None) -> Solution:
    if problem.definition.move:
        raise InputError(f"{problem.name} is a game, and has no single answer", hint="Use run or arena.")
    if (program := problem.definition.checker_program) and program.protocol == "interactive":
        raise InputError(f"{problem.name} is interactive, and has no single answer", hint="Use run.")
    solution = find(problem, name, context.extensions) if name is not None else problem.reference
    if solution is None:
        raise InputError(f"{problem.name} has no reference", hint="Name a solution.")
    return solution


def solve(context: Context, problem: Problem, solution: Solution, text: str, limits: Limits) -> CaseResult:
    hooks = context.worker.open(problem.digest)
    arguments: Arguments = {}
    try:
        arguments = hooks.read_input(text)
        hooks.validate(arguments)
    except InputError as error:
        raise error.at(f"stdin:{error.place or _line_of(error.path, arguments, text)}") from None
    context.warn_if_unconfined()
    job = Job(
        problem.digest,
        store_solution(solution, context.store, context.extensions),
        [Case("stdin", "", arguments)],
        limits,
        check=False,
    )
    try:
        return context.worker.run(job)[0]
    finally:
        context.worker.close()


def _line_of(path: tuple[str | int, ...], arguments: Arguments, text: str) -> int:
    """The line of the list item that a validator pointed at, found by following the items through the text."""
    text, start, end = text.casefold(), 0, 0
    match path:
        case (str(name), int(index), *_) if isinstance(arguments.get(name), list):
            for item in arguments[name][: index + 1]:
                if (found := text.find(str(item).casefold(), end)) >= 0:
                    start, end = found, found + len(str(item))
    return text.count("\n", 0, start) + 1
