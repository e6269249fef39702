"""Finds a problem's solution among a student's files, whatever they are called. It reads them only as text."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from judge.classes.unpacking import File
from judge.extensions import Extensions
from judge.model.files import HEADERS, Tree, ending
from judge.model.jobs import Definition
from judge.model.text import decode, without_comments
from judge.specs.sources import suffixes

_READS = r"\b(input|stdin|fileinput)\b|\bopen\(0"
_USUAL_NAMES = ("main", "__main__", "solution", "sol")


@dataclass(frozen=True)
class Wanted:
    """What marks a file as the solution to one problem."""

    definition: Definition
    words: list[str]  # any of which may be in its file's or folder's name
    starters: list[str]


@dataclass(frozen=True)
class Choice:
    files: list[File] = field(default_factory=list)  # the entry comes first
    language: str = ""
    note: str = ""  # why there is none, or why the choice is in doubt

    def layout(self) -> tuple[Tree, str, str]:
        """The files by their paths below the folder that holds them all, that folder's name, and the entry."""
        root = os.path.commonpath([os.path.dirname(file.path) for file in self.files])
        names = [str(PurePosixPath(file.path).relative_to(root)) for file in self.files]
        tree = {name: file.data for name, file in reversed(list(zip(names, self.files, strict=True)))}
        return tree, re.sub(r"\W", "_", os.path.basename(root)) or "submission", names[0]


@dataclass(eq=False)
class _Code:
    file: File
    language: str
    text: str
    has_main: bool

    @cached_property
    def stem(self) -> str:
        return PurePosixPath(self.file.path).stem.lower()

    @cached_property
    def module(self) -> str:
        return PurePosixPath(self.file.path).parent.name.lower() if self.stem == "__init__" else self.stem

    @cached_property
    def imported(self) -> set[str]:
        """Every word of its import statements, which is more than the modules that it needs."""
        statements = re.findall(r"\b(?:from|import|import_module)\b(?:[^\n(]{0,200}\([^)]{0,500}|.{0,200})", self.text)
        return set(re.findall(r"\w+", " ".join(statements).lower()))


class Finder:
    def __init__(self, files: list[File], extensions: Extensions, problems: list[Wanted], allowed: list[str]) -> None:
        self.files, self.problems, self.allowed, self.languages = files, problems, allowed, extensions.languages
        self.known = suffixes(extensions)
        self.code = [code for file in files if (code := self._read(file))]

    def _read(self, file: File) -> _Code | None:
        text, language = decode(file.data), self.known.get(ending(file.path))
        if language is None:
            functions = "|".join(filter(None, (name for each in self.problems for name in _heads(each.definition))))
            looks_like_python = re.search(rf"(?m)^(def|class) +({functions or '(?!)'})\b|\A#!.*python", text)
            if ending(file.path) in HEADERS or not (looks_like_python or ending(file.path) == ".pyw"):
                return None
            language = "python"
        if language == "python":
            pypy = text.startswith("#!") and "pypy" in text.partition("\n")[0]
            return _Code(file, "pypy" if pypy else "python", text, bool(re.search(_READS, text)))
        text = without_comments(text)
        return _Code(file, language, text, bool(re.search(self.languages[language].main, text)))

    def find(self, wanted: Wanted, named: str) -> Choice:
        """`named` is the instructor's own choice of file, if any."""
        picked = [code for code in self.code if named and _ends_with(code.file, named)]
        if named and not picked:
            return Choice(note=f"the override names {named}, and there is no such source file")
        others = len(self.problems) > 1
        own = [
            code for code in self.code if self._claim(code, wanted) >= max(self._claim(code, o) for o in self.problems)
        ]
        candidates = [code for code in own if not others or any(self._claim(code, wanted))]
        candidates = picked or candidates
        if not candidates:
            return Choice(note=self._absence(wanted, own))
        permitted = [code for code in candidates if not self.allowed or code.language in self.allowed]
        if not permitted:
            return Choice(
                note=f"{candidates[0].file.path} is in {candidates[0].language}; allowed: {', '.join(self.allowed)}"
            )
        merit = {id(code): self._merit(code, wanted) for code in permitted}
        best = max(merit.values())
        rivals = sorted(
            (code for code in permitted if merit[id(code)] == best), key=lambda code: self._order(code, wanted)
        )
        chosen, note = rivals[0], ""
        if len({code.text for code in rivals}) > 1:
            names = ", ".join(code.file.path for code in rivals[:5])
            note = f"any of {names} could be the solution; {chosen.file.path} was judged"
        return Choice([chosen.file, *self._helpers(chosen)], chosen.language, note)

    def _claim(self, code: _Code, wanted: Wanted) -> tuple[bool, bool]:
        path = _squeezed(code.file.path)
        return self._defines(code, wanted.definition), any(_squeezed(word) in path for word in wanted.words)

    def _defines(self, code: _Code, problem: Definition) -> bool:
        if code.language == "python":
            heads = "|".join(filter(None, _heads(problem))) or "(?!)"
            return bool(
                re.search(rf"(?m)^(?:(?:def|class)[ \t]+(?:{heads})\b|(?:{heads})[ \t]*=[ \t]*[A-Za-z_])", code.text)
            )
        setup, classes = (
            problem.languages.get(code.language),
            [a.split(".")[0] for a in problem.signature.aliases if "." in a],
        )
        if not (setup and setup.driver):
            return False
        by_name = os.path.basename(code.file.path).casefold() == setup.includes.casefold()
        return by_name or any(re.search(rf"\b(?:class|struct)\s+{name}\b|\b{name}::", code.text) for name in classes)

    def _merit(self, code: _Code, wanted: Wanted) -> tuple[bool, ...]:
        """Files that tie in this are equally likely to be the solution."""
        defines = self._defines(code, wanted.definition)
        untouched = any(code.text.split() == _as_read(starter, code).split() for starter in wanted.starters)
        is_test = bool(re.search(r"^tests?(_|$)|_tests?$|^conftest$", code.stem))
        imported = not defines and any(self._imports(other, code) for other in self.code)
        imports_another = any(self._imports(code, other) for other in self.code)
        return (
            not code.file.superseded,
            bool(code.text.strip()) and not untouched,
            not is_test,
            defines,
            defines or code.has_main or imports_another,
            not imported,
        )

    def _order(self, code: _Code, wanted: Wanted) -> tuple[object, ...]:
        exact = any(_squeezed(word) == _squeezed(code.stem) for word in wanted.words)
        return (
            not exact,
            not self._claim(code, wanted)[1],
            code.stem not in _USUAL_NAMES,
            code.file.path.count("/"),
            code.file.path,
        )

    def _imports(self, one: _Code, other: _Code) -> bool:
        return one is not other and one.language == other.language and other.module in one.imported

    def _helpers(self, entry: _Code) -> list[File]:
        """The files that go with the entry: not rivals, and not programs of their own."""
        current = [code for code in self.code if code.language == entry.language and code is not entry]
        # Of two helpers with one name, as in two copies of a project, the one nearer the entry is meant.
        current.sort(key=lambda code: -len(os.path.commonpath([code.file.path, entry.file.path])))
        current = [code for code in current if code.file.superseded == entry.file.superseded]
        if entry.language in ("python", "pypy"):
            needed = [entry]
            for code in needed:
                for other in current:
                    if self._imports(code, other) and all(known.module != other.module for known in needed):
                        needed.append(other)
            folders = {os.path.dirname(code.file.path) for code in needed} if len(needed) > 1 else set()
            inits = [c for c in current if c.stem == "__init__" and os.path.dirname(c.file.path) in folders]
            return [code.file for code in (*needed[1:], *(code for code in inits if code not in needed))]
        folder = os.path.dirname(entry.file.path)
        defining = any(self._defines(entry, each.definition) for each in self.problems)
        beside = [
            code.file
            for code in current
            if code.file.path.startswith(f"{folder}/" * bool(folder))
            and not (code.has_main and self.languages[code.language].main)
            and not (defining and any(self._defines(code, each.definition) for each in self.problems))
        ]
        return beside + [file for file in self.files if ending(file.path) in HEADERS and not file.superseded]

    def _absence(self, wanted: Wanted, unclaimed: list[_Code]) -> str:
        if not unclaimed:
            return "no file was found for it" if self.code else "no source file was found"
        names = ", ".join(code.file.path for code in unclaimed[:5])
        return f"nothing says which problem {names} is for; put {wanted.words[0]} in the file's name"


def _as_read(starter: str, like: _Code) -> str:
    return starter if like.language in ("python", "pypy") else without_comments(starter)


def _heads(problem: Definition) -> list[str]:
    return [name.split(".")[0] for name in (problem.signature.function, *problem.signature.aliases)]


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _ends_with(file: File, name: str) -> bool:
    return any(f"/{path}".casefold().endswith(f"/{name}".casefold()) for path in (file.path, file.origin))
