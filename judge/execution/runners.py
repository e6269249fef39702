"""A solution made ready to run: Python loaded into a warm supervisor, or any other language compiled."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec

from judge.execution import messages
from judge.execution.packages import package_files
from judge.execution.process import Process
from judge.execution.supervisor import Input, Supervisor, stack_for
from judge.execution.system import System
from judge.model.definition import LanguageSetup, Source
from judge.model.errors import JudgeError
from judge.model.files import MB, Tree, file_suffix
from judge.model.language import Language
from judge.model.limits import Limits
from judge.model.signature import RAW_TEXT, Interface
from judge.model.sourcetext import offers_to
from judge.model.store import Store
from judge.model.text import decode

_PYTHON_DRIVER = "judge_driver.py"
_MAX_RUNTIME_STACK = 1024 * MB  # the JVM takes no more
_SURVEY_LIMITS = Limits(time=10, memory=1024 * MB, output=64 * MB)
# Standard modules that do nothing but define things, and so may be imported ahead of time.
_PRELOADABLE = frozenset(
    """__future__ abc array asyncio bisect cmath collections concurrent contextlib copy dataclasses datetime
    decimal enum fileinput fractions functools graphlib heapq io itertools logging math numbers operator
    pathlib pprint queue random re statistics string struct tempfile textwrap threading typing""".split()  # noqa: SIM905
)


class Mode(msgspec.Struct, frozen=True):
    """How a program is to be run, where that is not as it stands."""

    driven: bool = False  # under the problem's driver, in place of any main of its own
    seeded: bool = False  # its first argument seeds its random numbers
    sanitized: bool = False
    fatal: bool = False  # a denied try at starting a process, or at using the network, ends it with SIGSYS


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

    def __init__(
        self,
        system: System,
        store: Store,
        source: Source,
        interface: Interface | None,
        imports: list[str],
        setup: LanguageSetup,
        mode: Mode,
    ) -> None:
        """Without an `interface`, the solution can only be a program."""
        self.sources = store.get(source.files, Tree)
        interface = interface or Interface(RAW_TEXT)
        self.is_bot = bool(interface.move)
        self.modules: dict[str, str] = {}  # files that are imported under another name than their own
        signature = interface.signature
        entry = self._add_driver(setup, source.entry) if mode.driven else source.entry
        self.supervisor = Supervisor(
            system,
            self.sources,
            "python",
            mode.fatal,
            package=source.package,
            entry=entry,
            attribute=source.attribute,
            function=signature.function,
            arguments=list(signature.arguments),
            aliases=signature.aliases,
            seeded=mode.seeded,
            optional=list(signature.optional),
            move=interface.move and (interface.move.function, list(interface.move.arguments)),
        )
        with self.supervisor.closed_on_error():
            self.survey = self._survey()
            if not self.survey.error:
                libraries = {name: str(store.folder(tree) / name) for name, tree in source.libraries.items()}
                self._load(imports, libraries)

    def _add_driver(self, setup: LanguageSetup, entry: str) -> str:
        """Returns its name. It imports, as `solution`, the file that has most of what it needs."""
        driver = next(iter(setup.driver.values()))
        own = [name for name in self.sources if file_suffix(name) == ".py" or name == entry]
        if own:
            solution = max(own, key=lambda name: (offers_to(driver, decode(self.sources[name])), name == entry))
            self.modules = dict.fromkeys(["solution", setup.includes.removesuffix(".py") or "solution"], solution)
        self.sources = self.sources | {_PYTHON_DRIVER: driver.encode()}
        return _PYTHON_DRIVER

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
        plan = {"grants": grants, "preload": preload, "code": self.survey.code, "entry": self.survey.entry}
        self.supervisor.load(plan | {"modules": self.modules, "thread_pools": "multiprocessing" in used})

    def start(self, limits: Limits, stdin: Input = None, args: Sequence[str] = ()) -> AbstractContextManager[Process]:
        order = "program" if not self.survey.plugin else "bot" if self.is_bot else "plugin"
        return self.supervisor.start(limits, stdin, order, args)


class CommandRunner(Runner):
    language: Language

    def __init__(
        self, system: System, store: Store, source: Source, language: Language, setup: LanguageSetup, mode: Mode
    ) -> None:
        from judge.execution import compiling, toolchain  # a Python solution starts sooner without them

        self.language = language
        self.toolchain = toolchain.find_toolchain(language)
        sanitize = mode.sanitized
        extra = language.sanitize if sanitize else compiling.quick_start_flags(system, store, self.toolchain)
        self.flags = f"{language.flags if setup.flags is None else setup.flags} {extra}"
        self.commands: dict[Limits, list[str]] = {}
        built = compiling.build(system, store, self.toolchain, source, setup if mode.driven else None, self.flags)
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
                mode.fatal,
                reads=reads,
                own_proc=own_proc,
                path=self.toolchain.home,
                sanitize=sanitize,
            )

    def start(self, limits: Limits, stdin: Input = None, args: Sequence[str] = ()) -> AbstractContextManager[Process]:
        if self.supervisor is None:
            raise JudgeError("a program that does not compile was started")
        if (command := self.commands.get(limits)) is None:
            values = {
                "out": self.supervisor.root,
                "main": self.main,
                "memory": max(limits.memory // MB, 32),
                "stack": min(stack_for(limits), _MAX_RUNTIME_STACK) // 1024,
            }
            command = self.commands[limits] = self.toolchain.command(self.language.run, self.flags, [], **values)
        if self.language.runtime_mb:
            limits = msgspec.structs.replace(limits, memory=limits.memory + self.language.runtime_mb * MB)
        return self.supervisor.start(limits, stdin, command=[*command, *args])
