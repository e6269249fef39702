"""The checks of a problem that need its code. They run before any solution does."""

import sys

from judge.execution.packages import locate
from judge.judging.context import Context
from judge.judging.kinds import kind_of
from judge.model.errors import JudgeError
from judge.specs.problem import LimitOverrides, Problem
from judge.specs.spec_checks import check_calls, doubtful_parameters


def check_problem(context: Context, problem: Problem) -> None:
    """Raises InputError for a mistake, and gives notice of what is only doubtful."""
    check_against_code(context, problem)
    _check_listed_cases(context, problem)
    for warning in doubtful_parameters(problem, context.code(problem).outline):
        context.notify(warning)
    for index, name in enumerate(problem.definition.imports):
        if name not in sys.stdlib_module_names and locate(name) is None:
            context.notify(f"{problem.spec.find('imports', index).place}: {name} is allowed, but not installed")


def check_against_code(context: Context, problem: Problem) -> None:
    """That the code has what the spec calls for."""
    if problem.fault_in_tests:
        raise JudgeError(problem.fault_in_tests)
    outline = context.code(problem).outline
    kind_of(problem).check_code(problem, outline)
    check_calls(problem, outline)


def _check_listed_cases(context: Context, problem: Problem) -> None:
    for group in problem.without_tests.groups:
        listed = [case for case in group.cases if case.arguments is not None]
        if listed and (invalid := context.code(problem).first_invalid(listed)):
            index = [case.name for case in listed].index(invalid.case.name)
            node = problem.spec.find("groups", group.name, "cases", index, *invalid.error.path)
            raise invalid.error.at(node.place)


def check_overrides_apply(context: Context, problems: list[Problem], overrides: LimitOverrides) -> None:
    has_games = any(group.is_scored_by_wins for problem in problems for group in problem.groups)
    if overrides.move_seconds and not has_games:
        context.notify("--move-limit has no effect, since it is for games")
