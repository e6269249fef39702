"""A student kit: all that is needed to work on a problem and check a solution, and nothing that gives it away."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.execution.packages import distributions_for
from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.files import Tree, display_path, find_ignoring_case, read_text, write_file
from judge.specs.hooks import Hooks
from judge.specs.problem import Problem
from judge.specs.textform import answer_line
from judge.workflows.context import Context
from judge.workflows.entrants import with_time_limit
from judge.workflows.export import wheel
from judge.workflows.export.kit_spec import public_code, spec_files
from judge.workflows.export.public_cases import public_groups, tiny_group
from judge.workflows.export.scripts import render
from judge.workflows.new import starters

_DECIMALS, _ECHOED = 6, 200
_WITHOUT_PUBLIC_CASES = 30


@dataclass(frozen=True)
class Kit:
    cases: int
    tests: int
    code: list[str]  # the problem's own files that it holds


def export_kit(context: Context, problem: Problem, folder: Path, jobs: int) -> Kit:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("exists already", hint="Choose a new or empty folder.", place=display_path(folder))
    context.vet(problem)
    code, groups = public_code(context, problem), public_groups(context, problem)
    with context.pool(jobs) as pool:
        problem = with_time_limit(context, problem, pool)
        tiny = tiny_group(context, problem, pool)
    if not (groups or tiny):
        raise InputError(f"{problem.name} has no public cases", hint="Mark a group with 'public: true'.")
    files = spec_files(context, problem, [*groups, tiny] if tiny else groups, code)
    tests = [case for group in groups for case in group.cases] or (tiny.cases[:_WITHOUT_PUBLIC_CASES] if tiny else [])
    if problem.definition.move or problem.interactive:
        tests = []
    tests = [case for case in tests if not (case.args or _on_a_boundary(case.answer))]
    files |= _course_files(context.worker.open(problem.digest), tests) if tests else {}
    starter, mine = starters(problem), f"{problem.name}.py"
    files |= {(mine if name.endswith(".py") else f"starters/{name}"): text.encode() for name, text in starter.items()}
    statement = problem.statement and find_ignoring_case(problem.statement)
    files["statement.md"] = (read_text(statement) if statement else f"{problem.title}\n").encode()
    values = {
        "problem": problem,
        "mine": mine,
        "wheel": wheel.NAME,
        "tests": bool(tests),
        "tiny": tiny,
        "decimals": _DECIMALS,
    }
    values["distributions"] = distributions_for(problem.definition.imports)
    scripts = ["README.md", "setup.sh", "judge", *["try"] * bool(tests)]
    files |= {name: render(f"kit/{name}", **values) for name in scripts} | {wheel.NAME: wheel.core_wheel()}
    for name, data in files.items():
        write_file(folder / name, data)
        if name in scripts[1:]:
            (folder / name).chmod(0o755)
    return Kit(sum(len(group.cases) for group in groups) + (len(tiny.cases) if tiny else 0), len(tests), sorted(code))


def _course_files(hooks: Hooks, cases: list[Case]) -> Tree:
    files, lines = {}, []
    for number, case in enumerate(cases, 1):
        assert case.arguments is not None
        text = longtext.whole(hooks.write_input(case.arguments))
        if _survives_echo(hooks, text, case.arguments):
            lines.append(f"echo {shlex.join(text.split())} | sh try\n")
        else:
            files[f"inputs/{number}.in"] = text.encode(errors="surrogateescape")
            lines.append(f"sh try < inputs/{number}.in\n")
    answers = (longtext.whole(case.answer) if isinstance(case.answer, Path) else case.answer for case in cases)
    expected = "".join(f"{answer_line(answer, _DECIMALS)}\n" for answer in answers)
    return files | {"tests.sh": "".join(lines).encode(), "answers.txt": expected.encode()}


def _survives_echo(hooks: Hooks, text: str, arguments: dict[str, Any]) -> bool:
    """Shells' echoes differ on backslashes and on what looks like an option."""
    if len(text) > _ECHOED or "\\" in text or not text.isascii() or text[:2] in ("-n", "-e", "-E"):
        return False
    try:
        return hooks.read_input(" ".join(text.split()) + "\n") == arguments
    except InputError:
        return False


def _on_a_boundary(answer: Any) -> bool:
    """Whether a right answer might round either way, and so differ under diff."""
    if isinstance(answer, list):
        return any(map(_on_a_boundary, answer))
    return isinstance(answer, float) and abs(answer * 10**_DECIMALS % 1 - 0.5) < 0.002
