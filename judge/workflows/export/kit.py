"""A student kit: all that is needed to work on a problem and check a solution, and nothing that gives it away."""

from dataclasses import dataclass
from pathlib import Path

from judge.execution.packages import distributions_for
from judge.judging.context import Context
from judge.judging.kinds import kind_of
from judge.judging.problem_checks import check_problem
from judge.judging.starters import starters
from judge.judging.time_limit import with_time_limit
from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.files import Tree, display_path, write_file
from judge.specs.problem import Group, Problem
from judge.workflows.catalogue import statement_of
from judge.workflows.export import wheel
from judge.workflows.export.course_files import DECIMALS, course_files, suits_diff
from judge.workflows.export.kit_spec import spec_files
from judge.workflows.export.public_cases import public_groups, tiny_group
from judge.workflows.export.public_code import public_code
from judge.workflows.export.public_tests import public_test_files
from judge.workflows.export.scripts import render

_TINY_TESTS = 30  # for a problem with no public cases
_EXECUTABLES = ("setup.sh", "judge", "try")


@dataclass(frozen=True)
class Kit:
    cases: int
    tests: int
    code: list[str]  # the problem's own files that it holds


def export_kit(context: Context, problem: Problem, folder: Path) -> Kit:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("exists already", hint="Choose a new or empty folder.", place=display_path(folder))
    check_problem(context, problem)
    code = public_code(context, problem)
    public = public_groups(context, problem)
    problem = with_time_limit(context, problem)
    tiny = tiny_group(context, problem)
    groups = [*public, tiny] if tiny else public
    if not groups:
        raise InputError(f"{problem.name} has no public cases", hint="Mark a group with 'public: true'.")
    tests = _tests(problem, public, tiny)
    files = spec_files(context.store, problem, groups, code)
    if tests:
        files |= context.code(problem).ask(course_files, tests)
    files |= _starter_files(problem)
    files |= _scripts(problem, tiny, has_tests=bool(tests))
    files["statement.md"] = (statement_of(problem) or f"{problem.title}\n").encode()
    files[wheel.NAME] = wheel.core_wheel()
    test_files = public_test_files(context, problem)
    if clashes := sorted(name for name in test_files if files.get(name, test_files[name]) != test_files[name]):
        raise InputError(f"the tests use {clashes[0]}, and a kit has a file of its own by that name", hint="Rename it.")
    for name, data in (files | test_files).items():
        write_file(folder / name, data)
        if name in _EXECUTABLES:
            (folder / name).chmod(0o755)
    return Kit(sum(len(group.cases) for group in groups), len(tests), sorted([*code, *test_files]))


def _tests(problem: Problem, public: list[Group], tiny: Group | None) -> list[Case]:
    """The cases that go into tests.sh."""
    if kind_of(problem).is_dialogue:
        return []
    cases = [case for group in public if not group.suite for case in group.cases]
    if tiny and not cases:
        cases = tiny.cases[:_TINY_TESTS]
    return [case for case in cases if suits_diff(case)]


def _solution_file(problem: Problem) -> str:
    return f"{problem.definition.module or problem.name}.py"


def _starter_files(problem: Problem) -> Tree:
    files = {}
    for name, text in starters(problem).items():
        path = _solution_file(problem) if name.endswith(".py") else f"starters/{name}"
        files[path] = text.encode()
    return files


def _scripts(problem: Problem, tiny: Group | None, has_tests: bool) -> Tree:
    values = {
        "problem": problem,
        "mine": _solution_file(problem),
        "test_files": sorted({group.suite.file for group in problem.groups if group.suite and group.public}),
        "wheel": wheel.NAME,
        "tests": has_tests,
        "tiny": tiny,
        "decimals": DECIMALS,
        "distributions": distributions_for(problem.definition.imports),
    }
    names = ["README.md", "setup.sh", "judge"]
    if has_tests:
        names.append("try")
    return {name: render(f"kit/{name}", **values) for name in names}
