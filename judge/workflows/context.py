"""What every workflow works with."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property

from judge.execution.packages import locate
from judge.execution.system import System, detect
from judge.extensions import Extensions
from judge.judging.pool import LocalPool, Pool
from judge.judging.worker import Worker
from judge.model.drawing import Drawing
from judge.model.errors import InputError, JudgeError
from judge.model.results import CaseResult
from judge.model.signature import Arguments, allow_long_integers
from judge.model.store import Store
from judge.specs.loading import find_problem
from judge.specs.problem import Problem
from judge.specs.spec_checks import doubtful_parameters, vet
from judge.workflows.options import RunOptions

Progress = Callable[[int | None], AbstractContextManager[Callable[[int], object]]]
"""Given the number of cases if it is known, a context whose value is called as cases finish."""

_EXPOSED = {"landlock": "read and write files", "seccomp": "use the network and start processes"}


class Context:
    def __init__(
        self,
        notify: Callable[[str], None],
        extensions: Extensions,
        cluster: str | None = None,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        """`heartbeat` is called at least once a second while a pool works."""
        self.notify = notify
        self.extensions = extensions
        self.cluster = cluster
        self.heartbeat = heartbeat
        self.store = Store.open(notify)
        allow_long_integers()

    @cached_property
    def system(self) -> System:
        return detect(self.store)

    @cached_property
    def worker(self) -> Worker:
        return Worker(self.store, self.system, self.extensions)

    def pool(self, jobs: int) -> Pool:
        if self.cluster is None:
            return LocalPool(self.worker, jobs, self.heartbeat)
        from judge.judging.cluster import Cluster

        return Cluster(self.cluster, self.store, self.notify, self.heartbeat)

    @property
    def confinement(self) -> tuple[list[str], list[str]]:
        """The layers in force where solutions run, and those missing. A cluster's workers must have both."""
        return (["landlock", "seccomp"], []) if self.cluster else (self.system.layers, self.system.missing)

    def load(self, problem: str, seed: int = 0) -> Problem:
        loaded = find_problem(problem, self.extensions, self.store, seed)
        for warning in loaded.warnings:
            self.notify(warning)
        return loaded

    def vet(self, problem: Problem) -> None:
        hooks = self.worker.open(problem.digest)
        vet(problem, hooks)
        for warning in doubtful_parameters(problem, hooks):
            self.notify(warning)
        for index, name in enumerate(problem.definition.imports):
            if name not in sys.stdlib_module_names and locate(name) is None:
                self.notify(f"{problem.spec.find('imports', index).place}: {name} is allowed, but not installed")

    def check_options(self, problems: list[Problem], options: RunOptions) -> None:
        if options.move_limit and not any(problem.definition.move for problem in problems):
            self.notify("--move-limit has no effect, since it is for games")

    def drawings(self, problem: str, result: CaseResult, options: Arguments | None = None) -> list[Drawing]:
        """A case as its problem draws it, or each move of a game. A fault in that costs only the picture."""
        evidence, record = result.evidence, result.played and result.played.record
        try:
            if record and (options := evidence.arguments if evidence else options) is not None:
                return list(self.worker.open(problem).frames(options, record, grids=True))
            if evidence and not result.played and result.verdict not in ("JE", "CE"):
                return list(filter(None, [self.worker.open(problem).draw(evidence)]))
        except (InputError, JudgeError) as error:
            self.notify(f"a picture is left out: {error}")
        return []

    def require_confinement(self, unconfined: bool) -> None:
        """Other people's code runs without it only if the user says so."""
        if (missing := self.confinement[1]) and not unconfined:
            cause = f"this machine has no {' or '.join(missing)}, so a submission could read or change others' work"
            raise InputError(cause, hint="See 'judge doctor', or accept that with --unconfined.")
        self.warn_if_unconfined()

    def warn_if_unconfined(self) -> None:
        if missing := self.confinement[1]:
            exposed = ", and ".join(_EXPOSED[layer] for layer in missing)
            who = "as the user nobody" if "uid" in self.system.layers else "as you can"
            self.notify(f"running without {' and '.join(missing)}: a solution can {exposed} {who}")
