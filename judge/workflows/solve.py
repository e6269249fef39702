"""`judge solve`: one input, and a solution's unjudged answer."""

from judge.judging.context import Context
from judge.judging.job_steps import run_job
from judge.judging.kinds import kind_of
from judge.judging.loaded_problem import LoadedProblem
from judge.judging.saved_inputs import read_typed_input
from judge.judging.stored_solutions import put_in_store
from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.jobs import Answer, AnswerJob
from judge.model.results import CaseResult
from judge.model.signature import Arguments
from judge.specs.problem import LimitOverrides, Problem, Solution
from judge.specs.solutions import find


def choose_solution(context: Context, problem: Problem, name: str | None) -> Solution:
    kind_of(problem).check_command("solve", problem)
    solution = problem.reference if name is None else find(problem, name, context.extensions)
    if solution is None:
        raise InputError(f"{problem.name} has no reference", hint="Name a solution.")
    return solution


def solve(
    context: Context, problem: Problem, solution: Solution, text: str, overrides: LimitOverrides, decimals: int | None
) -> Answer | CaseResult:
    """The answer in its text form, or how the solution failed to give one."""
    arguments = context.code(problem).ask(_read_stdin, text)
    context.warn_if_unconfined()
    stored = put_in_store(context, solution)
    target = problem.target(stored.digest, problem.limits(stored.language, overrides))
    [result] = context.run(run_job(AnswerJob(target, [Case("stdin", "", arguments)])))
    if isinstance(result, CaseResult):
        return result
    answer = kind_of(problem).write_answer(problem.definition.signature, arguments, result.value, decimals)
    return Answer(answer, result.printed)


def _read_stdin(problem: LoadedProblem, text: str) -> Arguments:
    return read_typed_input(problem.kind, problem.hooks, text, "stdin")
