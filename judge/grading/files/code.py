"""What can be told of a student's source file by reading it as text, and which other files it needs."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from judge.grading.files.unpacking import File
from judge.model.files import HEADERS, file_suffix
from judge.model.sourcetext import functions_in, imported_names, types_in, without_comments
from judge.model.stored_python import without_padding, written_line
from judge.model.text import decode

_PYTHON_COMMENT_OR_DOCSTRING = re.compile(r'#[^\n]*|"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)')
_WORD_IN_NAME = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")  # capitals, a word, or a number
_TEST_WORDS = {"test", "tests", "tester", "testing", "conftest"}


def is_python(language: str) -> bool:
    return language in ("python", "pypy")


def without_remarks(text: str, language: str) -> str:
    """Remarks are comments and, in Python, docstrings."""
    return _PYTHON_COMMENT_OR_DOCSTRING.sub(" ", text) if is_python(language) else without_comments(text)


def words_of(name: str) -> list[str]:
    """The words of "myHW_2" are "my", "hw" and "2"."""
    return [word.casefold() for word in _WORD_IN_NAME.findall(name)]


@dataclass(eq=False)
class Code:
    """A file that is source code in a known language."""

    file: File
    language: str
    main_pattern: str  # a regular expression for a program's entry point

    @property
    def is_notebook(self) -> bool:
        return bool(self.file.stored_ending)

    @cached_property
    def full_text(self) -> str:
        """Of a notebook, its cells as they were written: a function with a syntax error still marks the solution."""
        text = decode(self.file.data)
        return "\n".join(map(written_line, without_padding(text).split("\n"))) if self.is_notebook else text

    @cached_property
    def text(self) -> str:
        """It has no comments, unless it is Python."""
        return self.full_text if is_python(self.language) else without_comments(self.full_text)

    @cached_property
    def has_main(self) -> bool:
        return bool(re.search(self.main_pattern, self.text))

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.file.path)

    @cached_property
    def is_test(self) -> bool:
        return not _TEST_WORDS.isdisjoint(words_of(self.path.stem))

    @cached_property
    def module(self) -> str:
        """The name by which it would be imported, in lower case."""
        name = self.path.parent.name if self.path.stem == "__init__" else self.path.stem
        return name.lower()

    @cached_property
    def imported_names(self) -> set[str]:
        return imported_names(self.full_text)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))

    @cached_property
    def provided_names(self) -> set[str]:
        """The names through which a compiled file is used without being imported."""
        return functions_in(self.text) if self.language in ("c", "cpp") else types_in(self.text)

    def imports(self, other: "Code") -> bool:
        can_import = self is not other and self.language == other.language and not other.is_notebook
        return can_import and other.module in self.imported_names


def helpers(entry: Code, all_code: list[Code], files: list[File]) -> list[File]:
    """The files that the entry needs, directly or not. Tests, drafts and other programs would only break its build."""

    def distance(code: Code) -> tuple[int, int]:
        shared_path = os.path.commonpath([code.file.path, entry.file.path])
        return -len(shared_path), len(code.file.path)

    others = [code for code in all_code if code is not entry and not code.is_notebook]
    candidates = [code for code in others if code.language == entry.language]
    # Of two with one name, as in two copies of a project, the one nearer the entry is meant.
    candidates.sort(key=distance)
    if is_python(entry.language):
        return [code.file for code in _python_helpers(entry, candidates)]
    headers = [Code(file, entry.language, "") for file in files if file_suffix(file.path) in HEADERS]
    # A helper may have a main of its own in Java, or where the entry has none.
    if entry.language != "java" and entry.has_main:
        candidates = [code for code in candidates if not (code.main_pattern and code.has_main)]
    return [code.file for code in _compiled_helpers(entry, headers, candidates)]


def _compiled_helpers(entry: Code, headers: list[Code], sources: list[Code]) -> list[Code]:
    needed = [entry]
    imported_modules = set(entry.imported_names)
    used_words = set(entry.words)
    provided_names = set(entry.provided_names)
    while True:
        taken_names = {code.path.name for code in needed}
        unused = [code for code in headers + sources if code.path.name not in taken_names]
        imported = (code for code in unused if code.module in imported_modules)
        called = (
            code for code in unused if code not in headers and (code.provided_names - provided_names) & used_words
        )
        helper = next(imported, None) or next(called, None)
        if helper is None:
            return needed[1:]
        needed.append(helper)
        imported_modules |= helper.imported_names
        used_words |= helper.words
        provided_names |= helper.provided_names


def _python_helpers(entry: Code, candidates: list[Code]) -> list[Code]:
    needed = [entry]
    taken_modules: set[str] = set()
    for importer in needed:  # the list grows as it is read
        for code in candidates:
            if code in needed or not importer.imports(code):
                continue
            # A second module of the same name is needed only if its folder is named too.
            if code.module not in taken_modules or code.path.parent.name.lower() in importer.imported_names:
                needed.append(code)
                taken_modules.add(code.module)
    if needed == [entry]:
        return []
    folders = {code.path.parent for code in needed}
    package_files = [code for code in candidates if code.path.stem == "__init__" and code.path.parent in folders]
    return needed[1:] + [code for code in package_files if code not in needed]
