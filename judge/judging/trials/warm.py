"""The runners that a worker keeps ready from case to case."""

import contextlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from judge.execution.command_runner import CommandRunner
from judge.execution.python_runner import PythonRunner
from judge.execution.runners import Mode, Runner
from judge.execution.system import System
from judge.extensions import Extensions
from judge.model.definition import Definition, LanguageSetup, Source
from judge.model.errors import JudgeError
from judge.model.signature import Interface
from judge.model.store import Store

_MAX_RUNNERS = 5
Helper = Literal["checker", "generator"]


class _Purpose(NamedTuple):
    source: str
    mode: Mode
    helper: Helper | None  # None for a solution


class WarmRunners:
    """Of one problem. The least recently used makes room for a new one."""

    def __init__(
        self, store: Store, system: System, extensions: Extensions, problem: Definition, interface: Interface | None
    ) -> None:
        self.store = store
        self.system = system
        self.extensions = extensions
        self.problem = problem
        self.interface = interface
        self.runners: dict[_Purpose, Runner] = {}  # the least recently used comes first

    def close(self) -> None:
        while self.runners:
            _, runner = self.runners.popitem()
            runner.close()

    def solution(self, source: str, mode: Mode) -> contextlib.AbstractContextManager[Runner]:
        return self._lend(_Purpose(source, mode, None))

    def helper(self, source: str, helper: Helper) -> contextlib.AbstractContextManager[Runner]:
        return self._lend(_Purpose(source, Mode(seeded=helper == "generator"), helper))

    @contextlib.contextmanager
    def _lend(self, purpose: _Purpose) -> Iterator[Runner]:
        runner = self.runners.pop(purpose, None) or self._start(purpose)
        try:
            yield runner
        except BaseException:
            runner.close()  # it may be in the middle of a case
            raise
        self.runners[purpose] = runner

    def _start(self, purpose: _Purpose) -> Runner:
        if len(self.runners) >= _MAX_RUNNERS:
            least_recently_used = next(iter(self.runners))
            self.runners.pop(least_recently_used).close()
        runner = self._new_runner(self.store.get(purpose.source, Source), purpose)
        if purpose.helper and runner.survey.error:
            runner.close()
            cause, _, _ = runner.survey.error
            raise JudgeError(f"the {purpose.helper} does not compile: {cause}")
        return runner

    def _new_runner(self, source: Source, purpose: _Purpose) -> Runner:
        setup = self._setup(source.language, purpose.helper)
        interface = None if purpose.helper else self.interface
        if source.language == "python":
            module = "" if purpose.helper else self.problem.module
            imports = self.problem.imports
            return PythonRunner(self.system, self.store, source, interface, imports, setup, purpose.mode, module)
        language = self.extensions.languages.get(source.language)
        if language is None:
            raise JudgeError(f"no extension adds the language {source.language}")
        return CommandRunner(self.system, self.store, source, language, interface, setup, purpose.mode)

    def _setup(self, language: str, helper: Helper | None) -> LanguageSetup:
        """The problem's flags and drivers are for solutions alone."""
        if helper == "checker" and self.problem.checker_program:
            return LanguageSetup(self.problem.checker_program.flags)
        if helper:
            return LanguageSetup()
        return self.problem.languages.get(language, LanguageSetup())
