"""Reads a group of unit tests: the file that it names, and the files that this needs. None of them is run."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from judge.model.cases import StoredText
from judge.model.files import MAX_FILE_BYTES, MAX_TREE_FILES, MB, Tree, find_ignoring_case, read_bytes, read_tree
from judge.specs import suite_source
from judge.specs.groups import GroupReader
from judge.specs.nodes import Node
from judge.specs.problem import Group, Suite

_KEYS_OF_OTHER_KINDS = ("cases", "generate", "games", "options", "ladder")
_NOT_DATA = ("solutions", "problem.yaml", "problem.yml", "__pycache__")


def read_test_group(reader: GroupReader, name: str, kind: str) -> Group:
    """It has no cases until its tests have been listed."""
    group = reader.spec.groups[name]
    node = reader.node(name)
    for key in _KEYS_OF_OTHER_KINDS:
        if node.find(key) is not node:
            raise node.find(key).error(
                f"a group with 'tests' cannot have '{key}'", "Put those in a group of their own."
            )
    assert group.tests is not None
    is_scoring_given = node.find("scoring") is not node
    return Group(
        name=name,
        kind=kind,
        points=group.points,
        public=group.public,
        scoring=group.scoring if is_scoring_given else "each",
        cases=[],
        needs=group.needs,
        suite=_read_suite(reader, group.tests, node.find("tests"), group.public),
    )


def _read_suite(reader: GroupReader, written: str, node: Node, is_public: bool) -> Suite:
    module = reader.spec.module or reader.spec.name
    test_file = _test_file(reader.folder, written, module, node)
    finder = _FileFinder(reader.folder, test_file, module)
    paths = [*finder.code, *finder.named_data, *finder.swept_data]
    if len(paths) > MAX_TREE_FILES or sum(path.stat().st_size for path in paths) > MAX_FILE_BYTES:
        limit = f"{MAX_TREE_FILES:,} files or {MAX_FILE_BYTES // MB} MB"
        raise node.error(f"with the files that it names, {written} comes to more than {limit}")
    files: Tree = {finder.name_of(path): read_bytes(path) for path in sorted(paths)}
    names = [
        name for code in finder.code.values() for name in suite_source.names_taken_from(module, code, not is_public)
    ]
    return Suite(
        file=finder.name_of(test_file),
        stored=StoredText(reader.store.put_chunks([msgspec.msgpack.encode(files)])),
        tested_names=list(dict.fromkeys(names)),
        swept_files=sorted(map(finder.name_of, finder.swept_data)),
    )


def _test_file(folder: Path, written: str, module: str, node: Node) -> Path:
    path = Path(os.path.normpath(folder / written))
    if not path.is_relative_to(folder):
        raise node.error(f"{written} is outside the problem's folder", "Move it there.")
    found = find_ignoring_case(path)
    if found is None:
        raise node.error(f"there is no {written}", "The path is relative to the spec.")
    if not (found.is_file() and found.suffix == ".py"):
        raise node.error(f"{written!r} is not a Python file", "Name one file of tests, such as test_stack.py.")
    if found.stem == module:
        raise node.error(f"{written} has the name by which the tests import the solution", "Rename the file.")
    return found


class _FileFinder:
    """Follows imports and file names from a test file. So a key, or a kit, holds nothing else from its folder."""

    def __init__(self, root: Path, test_file: Path, module: str) -> None:
        self.root = root
        self.test_file = test_file
        self.test_folder = test_file.parent
        self.module = module
        self.code: dict[Path, bytes] = {}
        self.named_data: set[Path] = set()
        self.swept_data: set[Path] = set()  # found only by a folder's name, a pattern or an unused helper
        self._add_code(test_file)
        for folder in self._folders_above(test_file):
            self._add_code(folder / "conftest.py")
        self._add_data()

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _folders_above(self, path: Path) -> list[Path]:
        return [folder for folder in path.parents if folder.is_relative_to(self.root)]

    def _add_code(self, path: Path) -> None:
        if path in self.code or not (path.is_relative_to(self.root) and os.path.isfile(path)):
            return
        self.code[path] = read_bytes(path)
        for folder in self._folders_above(path)[:-1]:
            self._add_code(folder / "__init__.py")
        for name in suite_source.imported_modules(self.code[path]):
            if name.partition(".")[0] != self.module:
                for candidate in self._files_of_module(name, path):
                    self._add_code(candidate)

    def _files_of_module(self, name: str, importer: Path) -> Iterator[Path]:
        dotted = name.lstrip(".")
        level = len(name) - len(dotted)
        bases = list(importer.parents)[level - 1 : level] if level else [importer.parent, self.test_folder, self.root]
        for base in bases:
            package = base.joinpath(*dotted.split("."))
            yield package / "__init__.py"
            yield package.parent / f"{package.name}.py"

    def _add_data(self) -> None:
        patterns = {pattern for source in self.code.values() for pattern in suite_source.file_patterns(source)}
        bases = {self.root, *(path.parent for path in self.code)}
        folders = {path for path in self._matches(bases, patterns) if path.is_dir() and path not in bases}
        for folder in folders:
            self.swept_data.update(folder / name for name in read_tree(folder, trusted=True))
        self.swept_data.update(self._matches(bases, patterns))
        test_source = self.code[self.test_file]
        helpers = [source for path, source in self.code.items() if path != self.test_file]
        used_code = [test_source, *suite_source.without_unused(helpers, test_source)]
        exact_names = {glob.escape(pattern) for source in used_code for pattern in suite_source.file_patterns(source)}
        self.named_data = set(filter(self._is_data, self._matches(bases | folders, exact_names)))
        self.swept_data = set(filter(self._is_data, self.swept_data)) - self.named_data

    def _matches(self, bases: set[Path], patterns: set[str]) -> Iterator[Path]:
        for base in bases:
            for pattern in patterns:
                for name in glob.glob(pattern.lstrip("/"), root_dir=base):
                    path = Path(os.path.normpath(base / name))
                    if path.is_relative_to(self.root) and not set(self.name_of(path).split("/")) & set(_NOT_DATA):
                        yield path

    def _is_data(self, path: Path) -> bool:
        return path.is_file() and path.suffix != ".py"
