"""A Python solution, loaded into a warm supervisor."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager

import msgspec

from judge.execution import messages
from judge.execution.drivers import python as python_calls
from judge.execution.packages import package_files
from judge.execution.process import Process
from judge.execution.runners import Mode, Runner
from judge.execution.supervisor import Input, Pipes, Supervisor
from judge.execution.system import System
from judge.model.definition import LanguageSetup, Source
from judge.model.files import MB, Tree, file_suffix
from judge.model.limits import Limits
from judge.model.signature import RAW_TEXT, Interface
from judge.model.sourcetext import offers_to
from judge.model.store import Store
from judge.model.text import decode

_PYTHON_DRIVER = "judge_driver.py"
_SURVEY_LIMITS = Limits(time=10, memory=1024 * MB, output=64 * MB)
# Standard modules that do nothing but define things, and so may be imported ahead of time.
_PRELOADABLE = frozenset(
    """__future__ abc array asyncio bisect cmath collections concurrent contextlib copy dataclasses datetime
    decimal enum fileinput fractions functools graphlib heapq io itertools logging math numbers operator
    pathlib pprint queue random re statistics string struct tempfile textwrap threading typing""".split()  # noqa: SIM905
)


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
        module: str = "",
    ) -> None:
        """Without an `interface`, the solution can only be a program. Unit tests import it as `module`."""
        self.sources = store.get(source.files, Tree)
        interface = interface or Interface(RAW_TEXT)
        signature = interface.signature
        move = interface.move
        self.driver_imports: dict[str, str] = {}  # the solution's file, by each name under which a driver imports it
        self.is_tested = bool(module)
        entry = source.entry
        if module and not entry and f"{module}.py" in self.sources:
            entry = f"{module}.py"
        aliases = signature.aliases
        if mode.driven and not setup.driver:
            aliases = python_calls.other_spellings(signature)
        elif mode.driven:
            self._add_driver(setup, source.entry)
            entry = _PYTHON_DRIVER
        self.supervisor = Supervisor(
            system,
            self.sources,
            "python",
            mode.fatal,
            package=source.package,
            entry=entry,
            attribute=source.attribute,
            function=signature.name,
            arguments=list(signature.arguments),
            aliases=aliases,
            types=python_calls.types_for_child(signature) if signature.name and not move else None,
            seeded=mode.seeded,
            is_tested=self.is_tested,
            optional=list(signature.optional),
            move=(move.function, list(move.arguments)) if move else None,
        )
        with self.supervisor.closed_on_error():
            self.survey = self._survey()
            if not self.survey.error:
                libraries = {name: str(store.folder(tree) / name) for name, tree in source.libraries.items()}
                self._load(imports, libraries)
        if self.survey.plugin and not move:
            all_code = b"".join(self.sources.values())
            self.call_writer = python_calls.PythonCalls(signature, aliases, set(self.survey.defined), all_code)

    def start(self, limits: Limits, stdin: Input = None, args: Sequence[str] = ()) -> AbstractContextManager[Process]:
        order = "plugin" if self.survey.plugin else "program"
        return self.supervisor.start(limits, stdin, order, args)

    def start_for_tests(self, limits: Limits, line: Pipes) -> AbstractContextManager[Process]:
        """The child serves a unit test's requests, on the `line`."""
        return self.supervisor.start(limits, line, "tests")

    def _add_driver(self, setup: LanguageSetup, entry: str) -> None:
        """The driver imports, as `solution`, the file that has most of what it needs."""
        driver = next(iter(setup.driver.values()))
        candidates = [name for name in self.sources if file_suffix(name) == ".py" or name == entry]
        if candidates:
            solution = max(candidates, key=lambda name: (offers_to(driver, decode(self.sources[name])), name == entry))
            self.driver_imports["solution"] = solution
            if included_name := setup.includes.removesuffix(".py"):
                self.driver_imports[included_name] = solution
        self.sources = self.sources | {_PYTHON_DRIVER: driver.encode()}

    def _survey(self) -> messages.Survey:
        with self.supervisor.start(_SURVEY_LIMITS, order="survey") as process:
            reply = process.receive()
            outcome = process.finish()
        if isinstance(reply, messages.Value):
            return msgspec.convert(reply.value, messages.Survey)
        cause = f"it passed the {outcome.breach} limit" if outcome.breach else "it crashed the compiler"
        return messages.Survey(error=messages.CompileError(f"the code could not be compiled: {cause}"))

    def _load(self, allowed_imports: list[str], libraries: dict[str, str]) -> None:
        """Hand the compiled solution to the supervisor. `libraries` are paths by import name."""
        used_packages = {name.partition(".")[0] for name in self.survey.imports}
        if self.is_tested and "numpy" in allowed_imports:
            used_packages.add("numpy")  # a test may pass an array
        plan = {
            "grants": _import_grants(used_packages, allowed_imports, libraries),
            "preload": self._modules_to_preload(used_packages, _PRELOADABLE | {*allowed_imports, *libraries}),
            "code": self.survey.code,
            "entry": self.survey.entry,
            "driver_imports": self.driver_imports,
            "thread_pools": "multiprocessing" in used_packages,
        }
        self.supervisor.load(plan)

    def _modules_to_preload(self, used_packages: set[str], safe_packages: frozenset[str]) -> list[str]:
        modules = {*used_packages, *self.survey.imports}
        if "numpy" in used_packages and self.survey.mentions_random:
            modules.add("numpy.random")
        return sorted(
            name for name in modules if name.partition(".")[0] in safe_packages and not name.endswith("__main__")
        )


def _import_grants(used_packages: set[str], allowed_imports: list[str], libraries: dict[str, str]) -> dict[str, str]:
    """The paths that the solution may import, by name."""
    packages = set(allowed_imports) - sys.stdlib_module_names
    # What a library imports is not surveyed, so with one, all that the problem allows is granted.
    if not libraries:
        packages &= used_packages
    grants = dict(libraries)
    for name in packages:
        grants.update(package_files(name))
    return grants
