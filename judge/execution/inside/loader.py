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


class Loader:
    """Also an import finder, for the solution's own modules and the packages granted to it."""

    def __init__(self, setup: dict[str, Any], grant: Callable[[str], str]) -> None:
        self.setup, self.grant = setup, grant
        self.root: str = grant(setup["root"])
        self.adapter = Adapter(setup["function"], setup["arguments"], setup["aliases"], setup["optional"])
        self.granted: dict[str, str] = {}
        self.own: dict[str, str] = {}
        self.code: dict[str, CodeType] = {}
        self.driven: set[str] = set()  # the names under which a driver imports the solution
        self.shadowed: list[str] = []  # loaded modules that the solution has its own version of

    def adopt(self, plan: dict[str, Any]) -> str:
        """Take the compiled solution, and import what it needs. Returns what went wrong, if anything."""
        for name, path in plan["grants"].items():
            self.granted[name] = self.grant(path)
        sys.meta_path.insert(0, self)
        for name in plan["preload"]:
            try:
                importlib.import_module(name)
            except Exception as error:
                # A submodule that does not exist is the solution's mistake, and fails again in the child.
                if "." not in name:
                    return f"{name} cannot be imported: {type(error).__name__}: {error}"
        compiled = marshal.loads(bytes.fromhex(plan["code"]))
        self.code = {f"{self.root}/{name}": code for name, code in compiled.items()}
        self.entry_file = f"{self.root}/{plan['entry']}"
        self.entry_code = self.code[self.entry_file]
        self._name_modules(list(compiled), plan["entry"])
        self.own.update({name: f"{self.root}/{file}" for name, file in plan["modules"].items()})
        self.driven = set(plan["modules"])
        sys.argv[:] = [plan["entry"]]
        # Programs look there for their own files. Their modules are found by `find_spec`, which shadows fewer names.
        sys.path.insert(0, os.path.dirname(self.entry_file))
        sys.path_importer_cache[sys.path[0]] = None
        # Each child starts from the same state, so a verdict repeats. The seed says nothing about the case.
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(0)
        self.seed = sys.modules["random"].seed if "random" in plan["preload"] else None
        return ""

    def _name_modules(self, files: list[str], entry: str) -> None:
        """Give each file its dotted name in the package, and its short name as seen from the entry."""
        package = self.setup["package"] or "_solution"
        if package in sys.modules or package in sys.stdlib_module_names or package in self.granted:
            package = "_solution"
        self.own[package] = self.root
        beside = os.path.dirname(entry)
        for file in files:
            parts = os.path.splitext(file)[0].split("/")
            for depth in range(1, len(parts)):
                self.own.setdefault(".".join([package, *parts[:depth]]), "/".join([self.root, *parts[:depth]]))
            self.own[_dotted([package, *parts])] = f"{self.root}/{file}"
        self.entry_name = _dotted([package, *os.path.splitext(entry)[0].split("/")])
        if not self.setup["package"]:
            return  # a lone file called json.py must still get the real json
        for prefix in {package, _dotted([package, *filter(None, beside.split("/"))])}:
            for name, path in list(self.own.items()):
                short = name.removeprefix(f"{prefix}.")
                if short != name and short.split(".")[0] not in ("judge", *sys.builtin_module_names):
                    self.own.setdefault(short, path)
        self.shadowed = [name for name in self.own if name in sys.modules]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        location = self.own.get(name) or self.granted.get(name)
        if location is None:
            return None
        if location in self.code:
            loader = (_Quiet if name in self.driven else _Precompiled)(name, location, self.code[location])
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

    def _begin(self) -> None:
        for name in self.shadowed:
            del sys.modules[name]
        seed = int(sys.argv[1]) if self.setup["seeded"] else 0
        if self.seed:
            self.seed(seed)
        if seed and "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed)

    def load_plugin(self) -> Callable[[dict[str, Any]], Any]:
        self._begin()
        if self.setup["package"]:
            module = importlib.import_module(self.entry_name)
        else:
            # The import system costs a tenth of a small case, and a lone file does not need it.
            module = self._module(self.entry_name)
            exec(self.entry_code, vars(module))
        return self.adapter.register(module, self.setup["attribute"])

    def main_module(self) -> ModuleType:
        self._begin()
        module = self._module("__main__")
        if self.setup["package"]:
            module.__package__ = self.entry_name.rpartition(".")[0]
        return module

    def _module(self, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self.entry_file
        vars(module)["__builtins__"] = builtins if name == "__main__" else vars(builtins)
        return module


def _dotted(parts: list[str]) -> str:
    return ".".join(part.replace(".", "_") for part in parts).removesuffix(".__init__")


class _Precompiled(SourceFileLoader):
    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self.code = code

    def get_code(self, fullname: str) -> CodeType:
        return self.code


class _Quiet(_Precompiled):
    """What a solution prints as a driver imports it is its author's own test, and goes to stderr."""

    def exec_module(self, module: ModuleType) -> None:
        sys.stdout.flush()
        output = os.dup(1)
        os.dup2(2, 1)
        try:
            super().exec_module(module)
        finally:
            sys.stdout.flush()
            os.dup2(output, 1)
            os.close(output)
