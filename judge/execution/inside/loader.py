"""Importing: what the supervisor loads ahead of time, and how a child loads the solution."""

import builtins
import importlib
import importlib.util
import marshal
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from judge.execution.inside.adapter import Adapter

_FALLBACK_PACKAGE = "_solution"


class Loader:
    """Also an import finder, for the solution's own modules and the packages granted to it."""

    def __init__(self, setup: dict[str, Any], grant: Callable[[str], str]) -> None:
        self.setup = setup
        self.grant = grant
        self.root: str = grant(setup["root"])
        self.adapter = Adapter(setup["function"], setup["arguments"], setup["aliases"], setup["optional"])
        self.granted_paths: dict[str, str] = {}  # by module name
        self.solution_paths: dict[str, str] = {}  # by module name
        self.code: dict[str, CodeType] = {}  # by path
        self.driver_imports: set[str] = set()  # the names under which a driver imports the solution
        self.shadowed: list[str] = []  # loaded modules that the solution has its own version of

    def adopt(self, plan: dict[str, Any]) -> str:
        """Take the compiled solution, and import what it needs. Returns what went wrong, if anything."""
        for name, path in plan["grants"].items():
            self.granted_paths[name] = self.grant(path)
        sys.meta_path.insert(0, self)
        for name in plan["preload"]:
            package, _, last_name = name.rpartition(".")
            try:
                # As `from package import last_name`, which leaves an attribute of that name alone.
                __import__(package or name, fromlist=[last_name] if package else [])
            except (Exception, SystemExit) as error:
                # A submodule that does not exist, or that exits, fails again in the child if it is really imported.
                if not package:
                    return f"{name} cannot be imported: {type(error).__name__}: {error}"
        compiled = marshal.loads(bytes.fromhex(plan["code"]))
        self.code = {f"{self.root}/{name}": code for name, code in compiled.items()}
        self.entry_file = f"{self.root}/{plan['entry']}"
        self.entry_code = self.code[self.entry_file]
        self._name_modules(list(compiled), plan["entry"])
        for name, file in plan["driver_imports"].items():
            self.solution_paths[name] = f"{self.root}/{file}"
            self.driver_imports.add(name)
        sys.argv[:] = [plan["entry"]]
        # Programs look there for their own files. Their modules are found by `find_spec`, which shadows fewer names.
        sys.path.insert(0, os.path.dirname(self.entry_file))
        sys.path_importer_cache[sys.path[0]] = None
        # Each child starts from the same state, so a verdict repeats. The seed says nothing about the case.
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(0)
        self.seed_random = sys.modules["random"].seed if "random" in plan["preload"] else None
        return ""

    def _name_modules(self, files: list[str], entry: str) -> None:
        """Give each file, and each folder above it, its dotted name in the solution's package."""
        package = self.setup["package"] or _FALLBACK_PACKAGE
        if package in sys.modules or package in sys.stdlib_module_names or package in self.granted_paths:
            package = _FALLBACK_PACKAGE
        self.solution_paths[package] = self.root
        for file in files:
            parts = os.path.splitext(file)[0].split("/")
            for depth in range(1, len(parts)):
                folders = parts[:depth]
                self.solution_paths.setdefault(".".join([package, *folders]), "/".join([self.root, *folders]))
            self.solution_paths[_dotted_name([package, *parts])] = f"{self.root}/{file}"
        self.entry_name = _dotted_name([package, *os.path.splitext(entry)[0].split("/")])
        if self.setup["package"]:  # a lone file called json.py must still get the real json
            self._add_short_names(package, entry)
            self.shadowed = [name for name in self.solution_paths if name in sys.modules]

    def _add_short_names(self, package: str, entry: str) -> None:
        """Let each module be imported by its name as seen from the top folder, and from the entry's."""
        entry_folders = entry.split("/")[:-1]
        reserved_names = ("judge", *sys.builtin_module_names)
        for prefix in {package, _dotted_name([package, *entry_folders])}:
            for name, path in list(self.solution_paths.items()):
                short_name = name.removeprefix(f"{prefix}.")
                if short_name != name and short_name.split(".")[0] not in reserved_names:
                    self.solution_paths.setdefault(short_name, path)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        location = self.solution_paths.get(name) or self.granted_paths.get(name)
        if location is None:
            return None
        if location in self.code:
            loader_class = _QuietLoader if name in self.driver_imports else _PrecompiledLoader
            loader = loader_class(name, location, self.code[location])
            spec = ModuleSpec(name, loader, origin=location)
            spec.has_location = True
            if location.endswith("/__init__.py"):
                spec.submodule_search_locations = [os.path.dirname(location)]
            return spec
        if not os.path.isdir(location):
            return importlib.util.spec_from_file_location(name, location)
        if os.path.exists(f"{location}/__init__.py"):
            return importlib.util.spec_from_file_location(name, f"{location}/__init__.py")
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [location]
        return spec

    def _prepare_child(self) -> None:
        for name in self.shadowed:
            del sys.modules[name]
        seed = int(sys.argv[1]) if self.setup["seeded"] else 0
        if self.seed_random:
            self.seed_random(seed)
        if seed and "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed)

    def import_solution(self) -> ModuleType:
        self._prepare_child()
        if self.setup["package"]:
            return importlib.import_module(self.entry_name)
        # The import system costs a tenth of a small case, and a lone file does not need it.
        module = self._new_entry_module(self.entry_name)
        exec(self.entry_code, vars(module))
        return module

    def main_module(self) -> ModuleType:
        """The empty module in which a program is to run."""
        self._prepare_child()
        module = self._new_entry_module("__main__")
        if self.setup["package"]:
            module.__package__ = self.entry_name.rpartition(".")[0]
        return module

    def _new_entry_module(self, name: str) -> ModuleType:
        module = ModuleType(name)
        sys.modules[name] = module
        module.__file__ = self.entry_file
        vars(module)["__builtins__"] = builtins if name == "__main__" else vars(builtins)
        return module


def _dotted_name(parts: list[str]) -> str:
    return ".".join(part.replace(".", "_") for part in parts).removesuffix(".__init__")


class _PrecompiledLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self.code = code

    def get_code(self, fullname: str) -> CodeType:
        return self.code


class _QuietLoader(_PrecompiledLoader):
    """What a solution prints as a driver imports it is its author's own test, and goes to stderr."""

    def exec_module(self, module: ModuleType) -> None:
        sys.stdout.flush()
        real_stdout = os.dup(1)
        os.dup2(2, 1)
        try:
            super().exec_module(module)
        finally:
            sys.stdout.flush()
            os.dup2(real_stdout, 1)
            os.close(real_stdout)
