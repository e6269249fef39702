"""The way to a problem's code from outside a worker. That code is never imported by the process that asks."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from judge.judging.loaded_problem import LoadedProblem
from judge.judging.pools.local import LocalPool
from judge.judging.worker import Query
from judge.model.cases import Case
from judge.model.drawing import Drawing
from judge.model.errors import InputError, JudgeError
from judge.model.results import Evidence
from judge.specs.outline import Outline

P = ParamSpec("P")
T = TypeVar("T")


class InvalidCase(NamedTuple):
    case: Case
    error: InputError


class ProblemCode:
    def __init__(self, workers: LocalPool, digest: str) -> None:
        self.workers = workers
        self.digest = digest

    def ask(self, function: Callable[Concatenate[LoadedProblem, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls a module-level function in a worker that has the problem loaded. Its errors are raised here."""
        with self.workers.one_worker() as ask:
            answer: T = ask(Query(self.digest, functools.partial(function, **kwargs), args))
            return answer

    def stream(
        self, function: Callable[Concatenate[LoadedProblem, P], Iterable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> Iterator[T]:
        """Like `ask`, for a generator. Each item is made only when it is wanted."""
        with self.workers.one_worker() as ask:
            ask(Query(self.digest, _open_stream, (functools.partial(function, **kwargs), args)))
            while items := ask(Query(self.digest, _next_of_stream, ())):
                yield from items

    @functools.cached_property
    def outline(self) -> Outline:
        """Raises JudgeError if the code cannot be loaded."""
        return self.ask(_outline)

    def loads(self) -> bool:
        try:
            return self.outline is not None
        except JudgeError:
            return False

    def first_invalid(self, cases: list[Case]) -> InvalidCase | None:
        """Of listed cases, by the problem's validator."""
        return self.ask(_first_invalid, cases) if self.outline.has_validator else None

    def draw(self, evidence: Evidence) -> list[Drawing]:
        return self.ask(_draw, evidence)


def _open_stream(problem: LoadedProblem, function: Callable[..., Iterable[Any]], args: tuple[Any, ...]) -> None:
    problem.open_stream = iter(function(problem, *args))


def _next_of_stream(problem: LoadedProblem) -> list[Any]:
    """One item, or none at the end."""
    return list(itertools.islice(problem.open_stream, 1))


def _outline(problem: LoadedProblem) -> Outline:
    return problem.hooks.outline()


def _first_invalid(problem: LoadedProblem, cases: list[Case]) -> InvalidCase | None:
    # All the games of a group share their options, so those are validated once.
    distinct = {id(case.arguments): case for case in reversed(cases)}
    for case in cases:
        if distinct[id(case.arguments)] is case:
            try:
                problem.hooks.validate(problem.arguments(case))
            except InputError as error:
                return InvalidCase(case, error)
    return None


def _draw(problem: LoadedProblem, evidence: Evidence) -> list[Drawing]:
    return problem.kind.draw(problem.hooks, evidence)
