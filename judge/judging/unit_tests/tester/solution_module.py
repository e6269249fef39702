"""The module that a test gets when it imports the solution."""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from judge.execution.inside.relay.specials import is_dunder
from judge.judging.unit_tests.tester.ending import Reporter
from judge.judging.unit_tests.tester.handles import FORWARDED_DUNDERS
from judge.specs.suite_source import undefined_names


class Solution(Protocol):
    def load(self) -> None: ...

    def look_up(self, name: str) -> Any: ...

    def names(self) -> list[str]: ...


class SolutionFinder(MetaPathFinder, Loader):
    def __init__(self, name: str, solution: Solution, reporter: Reporter) -> None:
        self.name = name
        self.solution = solution
        self.reporter = reporter
        self.is_loaded = False

    def install(self) -> None:
        sys.modules.pop(self.name, None)  # the solution may be called `queue`
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == self.name else None

    def exec_module(self, module: ModuleType) -> None:
        if self.is_loaded:
            self.reporter.cannot_cross(f"it imports {self.name} a second time")
        self.is_loaded = True
        self.solution.load()
        del module.__doc__
        module.__class__ = self._module_class()

    def _module_class(self) -> type[ModuleType]:
        def patch(module: ModuleType, name: str, *value: Any) -> None:
            if not is_dunder(name):
                self.reporter.cannot_cross(f"it patches {self.name}.{name}")

        methods = {
            "__getattr__": lambda module, name: self._get(name),
            "__doc__": property(lambda module: self.solution.look_up("__doc__")),
            "__dir__": lambda module: self.solution.names(),
            "__setattr__": patch,
            "__delattr__": patch,
        }
        return type("module", (ModuleType,), methods)

    def _get(self, name: str) -> Any:
        if name == "__all__":
            return self._names_for_star(sys._getframe(2).f_globals)
        if is_dunder(name) and name not in FORWARDED_DUNDERS:
            raise AttributeError(f"a test cannot use {self.name}.{name}")
        return self.solution.look_up(name)

    def _names_for_star(self, importer: dict[str, Any]) -> list[str]:
        """Only those that the importing file lacks, or a solution could replace `len` or `pytest` in it."""
        file = importer.get("__file__", "")
        wanted = undefined_names(Path(file).read_bytes()) if self.reporter.owns(file) else []
        return [name for name in wanted if name not in importer and self._has(name)]

    def _has(self, name: str) -> bool:
        try:
            self.solution.look_up(name)
        except AttributeError:
            return False
        return True
