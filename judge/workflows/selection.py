"""The cases that `--group` and `--case` choose."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from judge.model.errors import InputError, unknown_name
from judge.specs.problem import Group, Problem
from judge.workflows import saved
from judge.workflows.context import Context


def select(
    context: Context, problems: list[Problem], groups: tuple[str, ...], cases: tuple[str, ...]
) -> list[list[Group]]:
    """For each problem, the chosen groups whole, and of the others their chosen cases for a share of the points."""
    if not (groups or cases):
        return [problem.groups for problem in problems]
    known = [case.name for problem in problems for case in problem.cases]
    names = [_in_full(name, problems) for name in cases]
    folded = {name.casefold() for name in known}
    files = list(dict.fromkeys(name for name in names if name.casefold() not in folded and Path(name).is_file()))
    check_names("group", groups, [group.name for problem in problems for group in problem.groups])
    check_names("case", (name for name in names if name not in files), known)
    if files and len(problems) != 1:
        raise InputError("a saved case belongs to one problem", hint="Name the problem.", place=files[0])
    chosen = {name.casefold() for name in (*groups, *names)}
    selected = [list(_share(problem, chosen)) for problem in problems]
    if files:
        loaded = [saved.load(context, problems[0], Path(file)) for file in files]
        selected[0].append(Group(saved.SAVED, len(loaded), True, "each", loaded))
    return selected


def check_names(kind: str, chosen: Iterable[str], known: list[str]) -> None:
    folded = {name.casefold() for name in known}
    for name in chosen:
        if name.casefold() not in folded:
            if kind == "case" and Path(name).suffix in (".in", ".json"):
                raise InputError("there is no such file", place=name)
            raise unknown_name(kind, name, known)


def _in_full(name: str, problems: list[Problem]) -> str:
    """A case may go without its group, if only one group has such a case."""
    matches = [case.name for problem in problems for case in problem.cases if case.name == f"{case.group}/{name}"]
    return matches[0] if len(matches) == 1 else name


def _share(problem: Problem, chosen: set[str]) -> Iterable[Group]:
    for group in problem.groups:
        if cases := [case for case in group.cases if {group.name.casefold(), case.name.casefold()} & chosen]:
            yield replace(group, cases=cases, points=group.points * len(cases) / len(group.cases))
