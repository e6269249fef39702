"""Imports a problem's code from the store, in place of the last problem's."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from judge.model.store import Store


def import_problem(store: Store, code: str, libraries: Iterable[str]) -> ModuleType:
    """A module with the hooks of kit.py and problem.py. The latter's win."""
    own, root = str(store.folder(code)), str(store.code_root)
    # Two problems may each have a `helpers.py`, so the last one's modules go first.
    for name in imported_from(store):
        del sys.modules[name]
    # A library wins over an installed package of its name; a file beside problem.py does not.
    sys.path[:] = [
        *(str(store.folder(tree)) for tree in libraries),
        *(p for p in sys.path if not p.startswith(root)),
        own,
    ]
    spec = importlib.util.spec_from_file_location("_problem", f"{own}/problem.py", submodule_search_locations=[own])
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if os.path.exists(f"{own}/kit.py"):
        public = vars(importlib.import_module("_problem.kit"))
        vars(module).update({name: value for name, value in public.items() if name.startswith("judge_")})
    if os.path.exists(f"{own}/problem.py"):
        spec.loader.exec_module(module)
    return module


def imported_from(store: Store) -> dict[str, Path]:
    """The files of the modules that the current problem has loaded, its libraries' among them."""
    root = str(store.code_root)
    files = {name: getattr(module, "__dict__", {}).get("__file__") or "" for name, module in list(sys.modules.items())}
    return {name: Path(file) for name, file in files.items() if file.startswith(root)}
