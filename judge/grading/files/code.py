"""What can be told of a student's source file by reading it as text, and which other files it needs."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from judge.grading.files.unpacking import File
from judge.model.files import HEADERS, file_suffix
from judge.model.sourcetext import functions_in, imported_names, types_in, without_comments
from judge.model.text import decode

_PYTHON_REMARKS = r'#[^\n]*|"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)'


def is_python(language: str) -> bool:
    return language in ("python", "pypy")


def without_remarks(text: str, language: str) -> str:
    return re.sub(_PYTHON_REMARKS, " ", text) if is_python(language) else without_comments(text)


@dataclass(eq=False)
class Code:
    file: File
    language: str
    main: str  # a regular expression for a program's entry point

    @cached_property
    def raw(self) -> str:
        return decode(self.file.data)

    @cached_property
    def text(self) -> str:
        return self.raw if is_python(self.language) else without_comments(self.raw)

    @cached_property
    def has_main(self) -> bool:
        return bool(re.search(self.main, self.text))

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.file.path)

    @cached_property
    def is_test(self) -> bool:
        return bool({"test", "tests", "tester", "testing", "conftest"} & set(words_of(self.path.stem)))

    @cached_property
    def module(self) -> str:
        return (self.path.parent.name if self.path.stem == "__init__" else self.path.stem).lower()

    @cached_property
    def imported(self) -> set[str]:
        return imported_names(self.raw)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))

    @cached_property
    def provides(self) -> set[str]:
        """The names through which a compiled file is used without being imported."""
        return functions_in(self.text) if self.language in ("c", "cpp") else types_in(self.text)

    def imports(self, other: "Code") -> bool:
        return self is not other and self.language == other.language and other.module in self.imported


def words_of(name: str) -> list[str]:
    return [word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+", name)]


def helpers(entry: Code, every: list[Code], files: list[File]) -> list[File]:
    """What the entry needs, directly or not. Tests, drafts and other programs would only break its build."""
    pool = [code for code in every if code.language == entry.language and code is not entry]
    # Of two with one name, as in two copies of a project, the one nearer the entry is meant.
    pool.sort(key=lambda code: (-len(os.path.commonpath([code.file.path, entry.file.path])), len(code.file.path)))
    if is_python(entry.language):
        return _python_helpers(entry, pool)
    headers = [Code(file, entry.language, "") for file in files if file_suffix(file.path) in HEADERS]
    # A helper may have a main of its own in Java, or where the entry has none.
    if entry.language != "java" and entry.has_main:
        pool = [code for code in pool if not (code.main and code.has_main)]
    pool = headers + pool
    needed = [entry]
    imported, words, provided = set(entry.imported), set(entry.words), set(entry.provides)
    while unused := [
        code for code in pool if code not in needed and all(code.path.name != n.path.name for n in needed)
    ]:
        by_name = (code for code in unused if code.module in imported)
        by_use = (code for code in unused if code not in headers and (code.provides - provided) & words)
        if not (found := next(by_name, None) or next(by_use, None)):
            break
        needed.append(found)
        imported, words, provided = imported | found.imported, words | found.words, provided | found.provides
    return [code.file for code in needed[1:]]


def _python_helpers(entry: Code, pool: list[Code]) -> list[File]:
    needed, modules = [entry], set[str]()
    for code in needed:
        for other in pool:
            spelt_out = other.path.parent.name.lower() in code.imported
            if code.imports(other) and other not in needed and (spelt_out or other.module not in modules):
                needed.append(other)
                modules.add(other.module)
    folders = {code.path.parent for code in needed} if needed[1:] else set()
    inits = [
        code for code in pool if code.path.stem == "__init__" and code.path.parent in folders and code not in needed
    ]
    return [code.file for code in (*needed[1:], *inits)]
