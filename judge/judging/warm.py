"""The runners that a worker keeps ready from case to case."""

import contextlib
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from judge.execution.runners import CommandRunner, Mode, PythonRunner, Runner
from judge.execution.system import System
from judge.extensions import Extensions
from judge.judging.forms import Forms
from judge.model.definition import Definition, LanguageSetup, Source
from judge.model.errors import JudgeError
from judge.model.files import Tree
from judge.model.signature import RAW_TEXT, Interface
from judge.model.store import Store
from judge.model.text import decode

_KEPT = 5


class WarmRunners:
    """Of one problem. The least recently used makes room for a new one."""

    def __init__(self, store: Store, system: System, extensions: Extensions, problem: Definition) -> None:
        self.store = store
        self.system = system
        self.extensions = extensions
        self.problem = problem
        self.runners: dict[tuple[str, Mode, str], Runner] = {}
        self.texts: dict[str, str] = {}
        self.forms: dict[str, Forms | None] = {}

    def close(self) -> None:
        while self.runners:
            self.runners.popitem()[1].close()

    def solution(self, source: str, mode: Mode) -> contextlib.AbstractContextManager[Runner]:
        return self._lend(source, mode, "")

    def helper(self, source: str, job: Literal["checker", "generator"]) -> contextlib.AbstractContextManager[Runner]:
        return self._lend(source, Mode(seeded=job == "generator"), job)

    def forms_of(self, source: str) -> Forms | None:
        """None unless the problem has a driver for its language."""
        if source not in self.forms:
            setup = self.problem.languages.get(self.store.get(source, Source).language, LanguageSetup())
            driver = next(iter(setup.driver.values()), None)
            self.forms[source] = None if driver is None else Forms.of(self.text_of(source), driver)
        return self.forms[source]

    def text_of(self, source: str) -> str:
        """All of a solution's files, one after another."""
        if source not in self.texts:
            files = self.store.get(self.store.get(source, Source).files, Tree)
            self.texts = {source: "\n".join(map(decode, files.values()))}
        return self.texts[source]

    @contextlib.contextmanager
    def _lend(self, source: str, mode: Mode, helper: str) -> Iterator[Runner]:
        runner = self.runners.pop((source, mode, helper), None) or self._start(source, mode, helper)
        try:
            yield runner
        except BaseException:
            runner.close()  # it may be in the middle of a case
            raise
        self.runners[source, mode, helper] = runner

    def _start(self, digest: str, mode: Mode, helper: str) -> Runner:
        if len(self.runners) >= _KEPT:
            self.runners.pop(next(iter(self.runners))).close()
        source = self.store.get(digest, Source)
        problem = replace(self.problem, signature=RAW_TEXT, languages={}) if helper else self.problem
        runner: Runner
        if source.language == "python":
            interface = Interface(problem.signature, problem.move)
            setup = problem.languages.get("python", LanguageSetup())
            runner = PythonRunner(self.system, self.store, source, interface, problem.imports, setup, mode)
        elif language := self.extensions.languages.get(source.language):
            setup = problem.languages.get(language.name, LanguageSetup())
            if helper == "checker" and problem.checker_program:
                setup = LanguageSetup(problem.checker_program.flags)
            runner = CommandRunner(self.system, self.store, source, language, setup, mode)
        else:
            raise JudgeError(f"no extension adds the language {source.language}")
        if helper and runner.survey.error:
            runner.close()
            raise JudgeError(f"the {helper} does not compile: {runner.survey.error[0]}")
        return runner
