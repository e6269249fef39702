"""Finds the solutions that take part in a run, and puts their files in the store."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.judging.context import Context
from judge.model.definition import Source
from judge.model.errors import InputError, JudgeError, unknown_name
from judge.specs.problem import Problem, Solution
from judge.specs.solutions import discover, find
from judge.specs.sources import UnknownLanguage, store_solution

_UNKNOWN_LANGUAGE = "not in a supported language"


@dataclass(frozen=True)
class StoredSolution:
    solution: Solution
    digest: str
    language: str

    @property
    def name(self) -> str:
        return self.solution.name


class Lineup(NamedTuple):
    solutions: list[StoredSolution]
    has_unreadable: bool  # one was left out, with a notice, since it could not be read


def toolchain_of(context: Context, language: str) -> object:
    """Changes when what runs the language is upgraded. Raises JudgeError if that is missing."""
    if language == "python":
        return sys.version
    from judge.execution.toolchain import find_toolchain  # a Python solution starts sooner without it

    return find_toolchain(context.extensions.languages[language]).identity


def put_in_store(context: Context, solution: Solution) -> StoredSolution:
    digest = store_solution(solution, context.store, context.extensions)
    return StoredSolution(solution, digest, context.store.get(digest, Source).language)


def put_runnable_in_store(context: Context, solution: Solution) -> StoredSolution:
    """Raises JudgeError if its toolchain is missing."""
    stored = put_in_store(context, solution)
    toolchain_of(context, stored.language)
    return stored


def store_named(context: Context, problem: Problem, name: str, language: str | None = None) -> StoredSolution:
    """Raises JudgeError if its toolchain is missing."""
    return put_runnable_in_store(context, _find(context, problem, name, language))


def store_all(context: Context, problem: Problem, names: Sequence[str], language: str | None = None) -> Lineup:
    """The named solutions; or with none named, all that are found and can run here."""
    if names:
        return _store_named(context, [_find(context, problem, name, language) for name in names])
    solutions = discover_some(context, problem)
    if language:
        context.notify("--language has no effect, since no solution is named")
    lineup = _store_discovered(context, solutions)
    if not (lineup.solutions or lineup.has_unreadable):
        raise JudgeError(f"none of the solutions of {problem.name} can run here")
    return lineup


def store_found(context: Context, problem: Problem, names: Sequence[str]) -> Lineup:
    """Of the solutions that are found, the named ones. A file that has such a name is not taken instead."""
    found = {solution.name: solution for solution in discover(problem, context.extensions)}
    for name in names:
        if name not in found:
            raise unknown_name("solution", name, found)
    return _store_named(context, [found[name] for name in names])


def discover_some(context: Context, problem: Problem) -> list[Solution]:
    """Raises InputError if there are none."""
    solutions = discover(problem, context.extensions)
    if not solutions:
        raise InputError(f"{problem.name} has no solutions of its own", hint="Name a file to judge after the problem.")
    return solutions


def why_skipped(context: Context, solution: Solution) -> str:
    """Why it cannot run on this machine. Empty if it can, or if it has a fault of its own."""
    try:
        put_runnable_in_store(context, solution)
    except UnknownLanguage:
        return _UNKNOWN_LANGUAGE
    except JudgeError as error:
        return str(error)
    except InputError:
        return ""
    return ""


def _find(context: Context, problem: Problem, name: str, language: str | None) -> Solution:
    solution = find(problem, name, context.extensions)
    return replace(solution, language=language.lower()) if language else solution


def _store_named(context: Context, solutions: list[Solution]) -> Lineup:
    """One whose toolchain is missing takes part, and gets its JE."""
    stored = []
    for solution in solutions:
        try:
            stored.append(put_in_store(context, solution))
        except InputError as error:
            if len(solutions) == 1:
                raise
            context.notify(f"{solution.name} is left out: {error}")
    return Lineup(stored, has_unreadable=len(stored) < len(solutions))


def _store_discovered(context: Context, solutions: list[Solution]) -> Lineup:
    stored = []
    has_unreadable = False
    skipped_names = defaultdict(list)
    for solution in solutions:
        try:
            stored.append(put_runnable_in_store(context, solution))
        except UnknownLanguage:
            skipped_names[_UNKNOWN_LANGUAGE].append(solution.name)
        except JudgeError as error:
            skipped_names[str(error)].append(solution.name)
        except InputError as error:
            context.notify(f"{solution.name} is left out: {error}")
            has_unreadable = True
    for reason, names in skipped_names.items():
        context.notify(f"skipping {', '.join(names)}: {reason}")
    return Lineup(stored, has_unreadable)
