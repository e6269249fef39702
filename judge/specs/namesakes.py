"""Whether an import means a student's module, or the standard or allowed one of the same name.

A stray `random.py` must not break a solution that wants Python's own. So the student's is taken only if the importer
could not work without it.
"""

import functools
import re
import subprocess
import sys
from pathlib import Path

from judge.model.errors import InputError
from judge.model.files import read_text
from judge.specs.python_imports import code_of, imports_in

_ACTS_ON_IMPORT = ("antigravity", "this")
_LISTING_SECONDS = 20
_LIST_NAMES = """
import importlib, pkgutil, sys
module = importlib.import_module(sys.argv[1])
print(*dir(module), *(found.name for found in pkgutil.iter_modules(getattr(module, "__path__", []))))
for member in [*vars(module).values(), list, dict, set, str, int]:
    if isinstance(member, type):
        print(*dir(member))
"""
_DEFINITION = r"\b(?:def|class)[ \t]{1,50}(\w+)"


def is_meant(path: Path, name: str, importer: str) -> bool:
    """It is if it has all that the `importer` asks of the module, and something that it uses and the other lacks."""
    try:
        own_code = code_of(read_text(path))
    except InputError:
        return False
    offered = set(re.findall(_DEFINITION, own_code)) | set(re.findall(r"(?m)^(\w+)[ \t]{0,50}[:=]", own_code))
    offered |= {imported for statement in imports_in(own_code) for imported in statement.names}
    if path.name == "__init__.py":
        offered |= {member.stem for member in path.parent.glob("*")}
    asked = _names_asked_of(name, importer)
    if "*" in asked:
        asked = (asked - {"*"}) | (offered & set(re.findall(r"(?<![\w.])(\w+)\(", importer)))
        asked -= set(re.findall(_DEFINITION, importer))
    if not asked or not asked <= offered:
        return False
    methods = (set(re.findall(r"\.(\w+)\(", importer)) & offered) - set(re.findall(_DEFINITION, importer))
    return not (asked | methods) <= _names_in_provided(name)


def _names_asked_of(module: str, importer: str) -> set[str]:
    names: set[str] = set()
    for statement in imports_in(importer):
        top_level, *submodules = statement.module.split(".")
        if top_level != module:
            continue
        if submodules or statement.names:
            names.update(submodules[:1] or statement.names)
        else:
            names.update(re.findall(rf"(?<![\w.]){re.escape(statement.alias or module)}\.(\w+)", importer))
    return names


@functools.cache
def _names_in_provided(module: str) -> set[str]:
    """Those of the module and of its classes. It is imported in another process, which leaves this one as it was."""
    if module in _ACTS_ON_IMPORT:
        return set()
    command = [sys.executable, "-I", "-c", _LIST_NAMES, module]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LISTING_SECONDS)
    except subprocess.TimeoutExpired:
        return set()
    return set(done.stdout.decode(errors="replace").split())
