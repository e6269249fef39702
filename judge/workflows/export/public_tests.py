"""The unit tests that students get: the files of the public groups, and none that is private."""

import msgspec

from judge.judging.context import Context
from judge.model.errors import InputError
from judge.model.files import Tree
from judge.specs.problem import Problem, Suite


def public_test_files(context: Context, problem: Problem) -> Tree:
    """By their paths in the problem's folder."""
    hidden_suites = [group.suite for group in problem.groups if group.suite and not group.public]
    public_suites = [group.suite for group in problem.groups if group.suite and group.public]
    hidden_tests = {suite.file for suite in hidden_suites} - {suite.file for suite in public_suites}
    used_by_hidden = {name for suite in hidden_suites for name in _files_of(context, suite)}
    files: Tree = {}
    for suite in public_suites:
        for name, data in _files_of(context, suite).items():
            if name in hidden_tests or _is_private(problem, name):
                cause = f"{suite.file} is public, but it imports {name}, which students may not see"
                raise InputError(cause, hint="Move what it needs to a helper module.")
            if name in suite.swept_files and name in used_by_hidden:
                context.notify(f"{name} is left out: a hidden test may use it, and no public test names it in full")
            else:
                files[name] = data
    return files


def _files_of(context: Context, suite: Suite) -> Tree:
    return msgspec.msgpack.decode(context.store.file(suite.stored.digest).read_bytes(), type=Tree)


def _is_private(problem: Problem, name: str) -> bool:
    path = problem.folder / name
    is_solution = any(path.is_relative_to(solution.path) for solution in problem.solutions)
    return is_solution or name == "problem.py" or name.startswith("solutions/")
