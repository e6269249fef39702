"""A solution made ready to run: Python loaded into a warm supervisor, or any other language compiled."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec

from judge.execution import messages
from judge.execution.packages import package_files
from judge.execution.process import Process
from judge.execution.supervisor import Input, Supervisor
from judge.execution.system import System
from judge.model.errors import JudgeError
from judge.model.files import MB, Tree
from judge.model.jobs import Definition, LanguageSetup, Limits, Source
from judge.model.language import Language
from judge.model.store import Store

_SURVEY_LIMITS = Limits(time=10, memory=1024 * MB, output=64 * MB)
# Standard modules that do nothing but define things, and so may be imported ahead of time.
_PRELOADABLE = frozenset(
    """__future__ abc array asyncio bisect cmath collections concurrent contextlib copy dataclasses datetime
    decimal enum fileinput fractions functools graphlib heapq io itertools logging math numbers operator
    pathlib pprint queue random re statistics string struct tempfile textwrap threading typing""".split()  # noqa: SIM905
)


class Runner:
    """`survey` says what form the solution has, or why it cannot run. `sources` are for showing its lines."""

    survey: messages.Survey
    sources: Tree
    supervisor: Supervisor | None = None
    language: Language | None = None

    def start(self, limits: Limits, stdin: Input = None, args: Sequence[str] = ()) -> AbstractContextManager[Process]:
        raise NotImplementedError

    @property
    def scratch(self) -> Path:
        assert self.supervisor
        return Path(self.supervisor.scratch)

    def close(self) -> None:
        if self.supervisor:
            self.supervisor.close()


class PythonRunner(Runner):
    supervisor: Supervisor

    def __init__(self, system: System, store: Store, source: Source, problem: Definition, seeded: bool) -> None:
        """If `seeded`, the first argument of the program seeds its random numbers."""
        self.sources, signature, self.is_bot = store.get(source.files, Tree), problem.signature, bool(problem.move)
        self.supervisor = Supervisor(
            system,
            self.sources,
            "python",
            package=source.package,
            entry=source.entry,
            attribute=source.attribute,
            function=signature.function,
            arguments=list(signature.arguments),
            aliases=signature.aliases,
            seeded=seeded,
            optional=list(signature.optional),
            move=problem.move and (problem.move.function, list(problem.move.arguments)),
        )
        with self.supervisor.closed_on_error():
            self.survey = self._survey()
            if not self.survey.error:
                libraries = {name: str(store.folder(tree) / name) for name, tree in source.libraries.items()}
                self._load(problem.imports, libraries)

    def _survey(self) -> messages.Survey:
        with self.supervisor.start(_SURVEY_LIMITS, order="survey") as process:
            reply, outcome = process.receive(), process.finish()
        if isinstance(reply, messages.Value):
            return msgspec.convert(reply.value, messages.Survey)
        cause = f"it passed the {outcome.breach} limit" if outcome.breach else "it crashed the compiler"
        return messages.Survey(error=(f"the code could not be compiled: {cause}", "", 0))

    def _load(self, imports: list[str], libraries: dict[str, str]) -> None:
        used = {name.partition(".")[0] for name in self.survey.imports}
        grants = dict(libraries)
        # What a library imports is not surveyed, so it gets all that the problem allows.
        for name in set(imports if libraries else used.intersection(imports)) - sys.stdlib_module_names:
            grants.update(package_files(name))
        known = _PRELOADABLE | {*imports, *libraries}
        wanted = {*used, *self.survey.imports}
        if "numpy" in used and self.survey.mentions_random:
            wanted.add("numpy.random")
        preload = sorted(n for n in wanted if n.partition(".")[0] in known and not n.endswith("__main__"))
        self.supervisor.load(
            {"grants": grants, "preload": preload, "code": self.survey.code, "entry": self.survey.entry}
        )

    def start(self, limits: Limits, stdin: Input = None, args: Sequence[str] = ()) -> AbstractContextManager[Process]:
        order = "program" if not self.survey.plugin else "bot" if self.is_bot else "plugin"
        return self.supervisor.start(limits, stdin, order, args)


class CommandRunner(Runner):
    language: Language

    def __init__(
        self, system: System, store: Store, source: Source, language: Language, setup: LanguageSetup, sanitize: bool
    ) -> None:
        from judge.execution import compiling, toolchain  # a Python solution starts sooner without them

        self.language, self.toolchain, self.sanitize = language, toolchain.find_toolchain(language), sanitize
        extra = language.sanitize if sanitize else compiling.quick_start_flags(system, store, self.toolchain)
        self.flags = f"{language.flags if setup.flags is None else setup.flags} {extra}"
        self.commands: dict[int, list[str]] = {}
        built = compiling.build(system, store, self.toolchain, store.get(source.files, Tree), setup, self.flags)
        self.sources, self.main = built.sources, built.main
        self.survey = messages.Survey(error=(built.error, "", 0) if built.error else None, log=built.log)
        if not built.error:
            reads = self.toolchain.readable(compiling.private_paths(store), compiling=False)
            # Runtimes and sanitizers look at their own /proc entry. Granting it costs a plain program time.
            own_proc = sanitize or not language.run.startswith("{out}")
            self.supervisor = Supervisor(
                system,
                built.files,
                "command",
                reads=reads,
                own_proc=own_proc,
                path=self.toolchain.home,
                sanitize=sanitize,
            )

    def start(self, limits: Limits, stdin: Input = None, args: Sequence[str] = ()) -> AbstractContextManager[Process]:
        if self.supervisor is None:
            raise JudgeError("a program that does not compile was started")
        if (command := self.commands.get(limits.memory)) is None:
            values = {"out": self.supervisor.root, "main": self.main, "memory": max(limits.memory // MB, 32)}
            command = self.commands[limits.memory] = self.toolchain.command(self.language.run, self.flags, [], **values)
        if self.language.runtime_mb:
            limits = msgspec.structs.replace(limits, memory=limits.memory + self.language.runtime_mb * MB)
        return self.supervisor.start(limits, stdin, command=[*command, *args])
