"""The student's modules that a named Python file imports from its own folder, directly or not."""

import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import InputError
from judge.model.files import MAX_FILE_BYTES, MAX_TREE_FILES, MB, Tree, read_bytes
from judge.model.stored_python import REFUSED_MODULE
from judge.model.text import decode
from judge.specs.python_imports import Import, code_of, imports_in, without_optional_imports

_MAX_LOOKUPS = 20_000
_NEVER_HIDDEN = ("judge", "pluggy", "__main__", "__future__", *sys.builtin_module_names)

Refusal = Callable[[Path], str]
"""Why a file or a folder may not be imported, in words that follow its name. It is empty if it may."""


class _Importer(NamedTuple):
    package: tuple[str, ...]
    code: str


def sibling_modules(entry: Path, source: str, provided: Collection[str], refusal: Refusal) -> Tree:
    """`provided` names the packages that the problem supplies. A module that is refused becomes one that says why."""
    search = _Search(entry, provided, refusal)
    # A file that can do without a module is judged without it: that is often how it tells its author's machine.
    importers = [_Importer((), without_optional_imports(code_of(source)))]
    for importer in importers:  # the list grows as it is read
        for statement in imports_in(importer.code):
            importers += search.follow(statement, importer)
    return search.tree


class _Search:
    def __init__(self, entry: Path, provided: Collection[str], refusal: Refusal) -> None:
        self.entry = entry
        self.folder = entry.parent
        self.provided = {*provided, *sys.stdlib_module_names}
        self.refusal = refusal
        self.tree: Tree = {}
        self.bytes_left = MAX_FILE_BYTES
        self.is_package: dict[tuple[str, ...], bool] = {}  # of each module that was looked for
        self.compared: set[tuple[str, int]] = set()  # a provided module's name, and an importer that was asked about it

    def follow(self, statement: Import, importer: _Importer) -> list[_Importer]:
        """Takes the files that one import needs, and returns the new ones."""
        module = self._absolute_name(statement, importer)
        if module is None:
            return []
        found: list[_Importer] = []
        if all(self._take(module[:length], found) for length in range(1, len(module) + 1)):
            for name in self._exported(module) if statement.names == ("*",) else statement.names:
                self._take((*module, name), found)
        return found

    def _absolute_name(self, statement: Import, importer: _Importer) -> tuple[str, ...] | None:
        """None if it cannot be one of the student's."""
        name = statement.module.lstrip(".")
        parts = tuple(name.split(".")) if name else ()
        levels_up = len(statement.module) - len(name) - 1
        if levels_up > len(importer.package):
            return None
        if levels_up >= 0:
            return importer.package[: len(importer.package) - levels_up] + parts
        if parts[0] in _NEVER_HIDDEN or (parts[0] in self.provided and not self._means_own(parts[0], importer)):
            return None
        return parts

    def _means_own(self, name: str, importer: _Importer) -> bool:
        """Whether `import queue`, say, is meant for the student's queue.py and not for Python's."""
        if (name,) in self.is_package:
            return True
        if (name, id(importer.code)) in self.compared:
            return False
        self.compared.add((name, id(importer.code)))
        path = self._file_of((name,))
        if path is None or path == self.entry or self._why_refused(path):
            return False
        from judge.specs.namesakes import is_meant  # few folders have such a file

        return is_meant(path, name, importer.code)

    def _take(self, module: tuple[str, ...], found: list[_Importer]) -> bool:
        """Returns whether it is a package, and so may hold further modules."""
        if module not in self.is_package and module[-1].isidentifier() and len(self.is_package) < _MAX_LOOKUPS:
            self.is_package[module] = self._look_up(module, found)
        return self.is_package.get(module, False)

    def _look_up(self, module: tuple[str, ...], found: list[_Importer]) -> bool:
        folder = self.folder.joinpath(*module)
        path = self._file_of(module)
        if path == self.entry or not (path or os.path.isdir(folder)):
            return False
        try:
            if reason := self._why_refused(path or folder):
                raise InputError(reason)
            if path is None:
                return True  # a package needs no __init__.py
            data = self._read(path)
        except InputError as error:
            self._refuse(module, path or folder, error.cause)
            return False
        self.tree[path.relative_to(self.folder).as_posix()] = data
        is_package = path.parent == folder
        found.append(_Importer(module if is_package else module[:-1], code_of(decode(data))))
        return is_package

    def _file_of(self, module: tuple[str, ...]) -> Path | None:
        """In the order in which Python looks."""
        stem = os.path.join(self.folder, *module)
        return next((Path(path) for path in (f"{stem}/__init__.py", f"{stem}.py") if os.path.isfile(path)), None)

    def _why_refused(self, path: Path) -> str:
        target = Path(os.path.realpath(path))
        if reason := self.refusal(target):
            return reason
        return "" if target.is_relative_to(self.folder) else "is a link that leads out of the solution's folder"

    def _read(self, path: Path) -> bytes:
        if len(self.tree) >= MAX_TREE_FILES or os.path.getsize(path) > self.bytes_left:
            raise InputError(f"is past the limit of {MAX_TREE_FILES:,} files and {MAX_FILE_BYTES // MB} MB of code")
        data = read_bytes(path)
        self.bytes_left -= len(data)
        return data

    def _refuse(self, module: tuple[str, ...], path: Path, reason: str) -> None:
        """The import may never be reached, so this is an error only when it is."""
        message = f"{path.relative_to(self.folder).as_posix()} {reason}"
        if len(self.tree) < 2 * MAX_TREE_FILES:
            self.tree[f"{'/'.join(module)}.py"] = f"{REFUSED_MODULE}raise ImportError({message!r})\n".encode()

    def _exported(self, package: tuple[str, ...]) -> list[str]:
        """The names in its `__all__`, which may be those of its modules."""
        source = decode(self.tree.get("/".join([*package, "__init__.py"]), b""))
        listing = source.partition("__all__")[2].partition("]")[0].partition(")")[0]
        return listing.replace("'", '"').split('"')[1::2]
