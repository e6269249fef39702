"""Imports a problem's code from the store. This changes `sys.path` and `sys.modules`, so only a worker does it."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from judge.model.store import Store

_PACKAGE = "_problem"


class ProblemModules:
    """One problem's modules. Two problems may each have a `helpers.py`, so only one is active at a time."""

    def __init__(self, store: Store, code: str, libraries: Iterable[str]) -> None:
        self.code_root = str(store.code_root)
        self.folder = str(store.folder(code))
        self.library_folders = [str(store.folder(tree)) for tree in libraries]
        self.set_aside: dict[str, ModuleType] = {}

    def activate(self) -> None:
        # A library wins over an installed package of its name; a file beside problem.py does not.
        sys.path[:] = [*self.library_folders, *sys.path, self.folder]
        sys.modules.update(self.set_aside)

    def deactivate(self) -> None:
        self.set_aside = {name: sys.modules.pop(name) for name in self.imported_files()}
        sys.path[:] = [folder for folder in sys.path if not folder.startswith(self.code_root)]

    def import_hooks(self) -> ModuleType:
        """A module with the hooks of kit.py and of problem.py. Those of problem.py win."""
        main_file = f"{self.folder}/problem.py"
        spec = importlib.util.spec_from_file_location(_PACKAGE, main_file, submodule_search_locations=[self.folder])
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        sys.modules[_PACKAGE] = module
        if os.path.exists(f"{self.folder}/kit.py"):
            kit = importlib.import_module(f"{_PACKAGE}.kit")
            vars(module).update({name: value for name, value in vars(kit).items() if name.startswith("judge_")})
        if os.path.exists(main_file):
            spec.loader.exec_module(module)
        return module

    def imported_files(self) -> dict[str, Path]:
        """The files of the modules that the problem has imported so far, its libraries' among them."""
        files = {}
        for name, module in list(sys.modules.items()):
            # Plain getattr could wake a module that loads its attributes lazily.
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            if file.startswith(self.code_root):
                files[name] = Path(file)
        return files
