"""Finds a problem's solution among a student's files, whatever they are called."""

import itertools
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from judge.extensions import Extensions
from judge.grading.files.code import Code, helpers, is_python, without_remarks, words_of
from judge.grading.files.unpacking import File
from judge.model.definition import LanguageSetup
from judge.model.files import HEADERS, Tree, file_suffix
from judge.model.sourcetext import imported_names, offers_to, reads_input
from judge.model.text import decode
from judge.specs.sources import suffixes

_READS = r"\b(input|stdin|fileinput)\b|\bopen\(0"
_USUAL_NAMES = ("main", "__main__", "solution", "sol")
_NAMES_SHOWN = 5


@dataclass(frozen=True)
class SolutionCriteria:
    """What marks a file as the solution to one problem."""

    entry_points: list[str]  # the function's name and its aliases; none if solutions are programs
    languages: dict[str, LanguageSetup]
    names: list[str]  # any of which may be in its path
    starters: list[str]
    is_file_given: bool = False  # the first of the names is the assignment's own `file`


@dataclass(frozen=True)
class Choice:
    files: list[File] = field(default_factory=list)  # the entry comes first
    language: str = ""
    note: str = ""  # why there is none, or why the choice is in doubt
    spares: list[str] = field(default_factory=list)  # less likely files that might be a solution too
    folders: int = 1  # how many at the top hold an equally likely one

    def layout(self) -> tuple[Tree, str, str]:
        """The files by their paths below the folder that holds them all, that folder's name, and the entry."""
        root = os.path.commonpath([os.path.dirname(file.path) for file in self.files])
        paths = [PurePosixPath(file.path).relative_to(root) for file in self.files]
        placed = list(zip(paths, self.files, strict=True))
        # A header in include/ is found by its bare name in the student's own build.
        folders = {path.parent for path in paths if path.suffix not in HEADERS}
        placed += [(folder / path.name, file) for path, file in placed if path.suffix in HEADERS for folder in folders]
        tree: dict[PurePosixPath, bytes] = {}
        for path, file in placed:
            if not any(path == other or other in path.parents or path in other.parents for other in tree):
                tree[path] = file.data
        package = re.sub(r"\W", "_", os.path.basename(root)) or "submission"
        return {str(path): data for path, data in tree.items()}, package, str(paths[0])


class Finder:
    def __init__(
        self, files: list[File], extensions: Extensions, problems: list[SolutionCriteria], allowed: list[str]
    ) -> None:
        self.files = files = _with_likely_paths(files, problems)
        self.problems = problems
        self.allowed = allowed
        self.languages = extensions.languages
        self.known = suffixes(extensions)
        self.code = [code for file in files if file_suffix(file.path) not in HEADERS and (code := self._read(file))]
        if "cpp" in self.languages and not any(code.language in ("c", "cpp") for code in self.code):
            # A class may be all in its header.
            headers = [
                Code(file, "cpp", self.languages["cpp"].main) for file in files if file_suffix(file.path) in HEADERS
            ]
            self.code += [code for code in headers if any(self._defines(code, each) for each in problems)]

    def _read(self, file: File) -> Code | None:
        language = self.known.get(file_suffix(file.path))
        if language and language != "python":
            return Code(file, language, self.languages[language].main)
        code = Code(file, "python", _READS)
        # PyPy runs only programs. Where it cannot serve, its #! line must not cost the marks.
        may_be_pypy = not self.allowed or "pypy" in self.allowed
        is_function = any(each.entry_points and self._defines(code, each) for each in self.problems)
        if re.match(rb"#![^\n]*pypy", file.data) and may_be_pypy and not is_function:
            code = Code(file, "pypy", _READS)
        if language or file_suffix(file.path) == ".pyw" or re.match(rb"#![^\n]*python", file.data):
            return code
        is_program = (
            code.has_main and "print(" in code.text and not any(file_suffix(f.path) in self.known for f in self.files)
        )
        return code if is_program or any(self._defines(code, each) for each in self.problems) else None

    def named(self, name: str) -> list[Code]:
        ends = f"/{name}".casefold()
        return [
            c for c in self.code if any(f"/{path}".casefold().endswith(ends) for path in (c.file.path, c.file.origin))
        ]

    def find(self, wanted: SolutionCriteria, picked: list[Code]) -> Choice:
        """`picked` is the instructor's own choice, if any."""
        own = [
            code for code in self.code if self._claim(code, wanted) >= max(self._claim(code, o) for o in self.problems)
        ]
        candidates = picked or [code for code in own if len(self.problems) == 1 or any(self._claim(code, wanted))]
        if not candidates:
            return Choice(note=self._absence(wanted, own))
        permitted = [code for code in candidates if not self.allowed or code.language in self.allowed]
        if not permitted:
            first = candidates[0]
            return Choice(note=f"{first.file.path} is in {first.language}; allowed: {', '.join(self.allowed)}")
        merit = {code: self._merit(code, wanted) for code in permitted}
        best = max(merit.values())
        rivals = sorted((code for code in permitted if merit[code] == best), key=lambda code: self._order(code, wanted))
        chosen = self._outermost(rivals, wanted)
        files = [chosen.file, *helpers(chosen, self.code, self.files)]
        if _has_driver(chosen, wanted):
            rivals = [code for code in rivals if code is chosen or code.file not in files]
        doubt = len({code.raw for code in rivals}) > 1
        note = f"any of {_listed(rivals)} could be the solution; {chosen.file.path} was judged" * doubt
        spares = [c.file.path for c in permitted if all(merit[c][:3]) and c not in rivals and c.file not in files]
        folders = len({code.path.parts[0] for code in rivals if code.path.parts[1:]})
        return Choice(files, chosen.language, note, spares[:_NAMES_SHOWN], folders)

    def _outermost(self, rivals: list[Code], wanted: SolutionCriteria) -> Code:
        """The first; or a program that uses it, which brings it along for the driver too."""
        first = rivals[0]
        programs = [code for code in rivals if _has_driver(code, wanted) and self._reads_input(code)]
        if first in programs:
            return first
        return next((code for code in programs if first.file in helpers(code, self.code, self.files)), first)

    def _reads_input(self, code: Code) -> bool:
        """Whether it is a program that does, if only through a helper."""
        if not (code.has_main or is_python(code.language)):
            return False
        files = [code.file, *helpers(code, self.code, self.files)]
        return any(reads_input(decode(file.data)) for file in files)

    def _claim(self, code: Code, wanted: SolutionCriteria) -> tuple[bool, bool]:
        return self._defines(code, wanted), _is_named_for(code.file.path, wanted)

    def _defines(self, code: Code, problem: SolutionCriteria) -> bool:
        if code.language == "python" and problem.entry_points:
            heads = "|".join(name.split(".")[0] for name in problem.entry_points)
            given = re.findall(rf"(?m)^(?:{heads})[ \t]*=[ \t]*(\w+)", code.text)[:3]
            is_function = any(name == "lambda" or re.search(rf"(?m)^(def|class) {name}\b", code.text) for name in given)
            return is_function or bool(re.search(rf"(?m)^(?:def|class)[ \t]+(?:{heads})\b", code.text))
        setup = problem.languages.get(code.language)
        if not (setup and setup.driver):
            return False
        classes = [alias.split(".")[0] for alias in problem.entry_points if "." in alias]
        by_name = code.path.name.casefold() == setup.includes.casefold()
        offered = offers_to(next(iter(setup.driver.values())), code.text)
        by_content = any(offered) if not problem.entry_points else bool(offered[0])
        return (
            by_name
            or by_content
            or any(re.search(rf"\b(?:class|struct)\s+{name}\b|\b{name}::", code.text) for name in classes)
        )

    def _merit(self, code: Code, wanted: SolutionCriteria) -> tuple[bool, ...]:
        """Files that tie in this are equally likely to be the solution."""
        defines, bare = self._defines(code, wanted), without_remarks(code.raw, code.language).split()
        is_imported = any(other.imports(code) and not other.is_test for other in self.code)
        # Beside the class that a driver tests, a whole program is as likely to be the solution.
        defines = defines or (_has_driver(code, wanted) and not is_imported and self._reads_input(code))
        written = bool(bare) and all(bare != without_remarks(each, code.language).split() for each in wanted.starters)
        runs = defines or code.has_main or (is_python(code.language) and any(map(code.imports, self.code)))
        imported = is_imported and not defines
        is_asked_for = wanted.is_file_given and _is_named_for(code.file.path, replace(wanted, names=wanted.names[:1]))
        return written, runs, not code.is_test, defines, not imported, is_asked_for

    def _order(self, code: Code, wanted: SolutionCriteria) -> tuple[object, ...]:
        exact = any(words_of(name) == words_of(code.path.stem) for name in wanted.names)
        telling = exact, self._claim(code, wanted)[1], code.module in _USUAL_NAMES
        return -code.file.upload, [not each for each in telling], len(code.path.parts), code.file.path

    def _absence(self, wanted: SolutionCriteria, unclaimed: list[Code]) -> str:
        if not unclaimed:
            return "no file was found for it" if self.code else "no source file was found"
        return f"nothing says which problem {_listed(unclaimed)} is for; put {wanted.names[0]} in the file's name"


def _is_named_for(path: str, wanted: SolutionCriteria) -> bool:
    words = words_of(path)
    spans = itertools.combinations(range(len(words) + 1), 2)
    runs = {"".join(words[start:end]) for start, end in spans if end - start < 7}
    return any("".join(words_of(name)) in runs for name in wanted.names)


def _with_likely_paths(files: list[File], problems: list[SolutionCriteria]) -> list[File]:
    """A suffix such as -1 may be the LMS's or the student's. An import, or a problem's name, can tell."""
    if not any(file.other_path for file in files):
        return files
    imported = {name for file in files for name in imported_names(decode(file.data))}

    def signs(path: str) -> tuple[bool, int]:
        return PurePosixPath(path).stem.lower() in imported, sum(_is_named_for(path, each) for each in problems)

    taken = {file.path for file in files}
    likely = []
    for file in sorted(files, key=lambda file: -file.upload):
        if file.other_path and file.other_path not in taken and signs(file.other_path) > signs(file.path):
            taken.add(file.other_path)
            file = replace(file, path=file.other_path)
        likely.append(file)
    return likely


def _has_driver(code: Code, wanted: SolutionCriteria) -> bool:
    setup = wanted.languages.get(code.language)
    return bool(setup and setup.driver)


def _listed(codes: list[Code]) -> str:
    return ", ".join(code.file.path for code in codes[:_NAMES_SHOWN])
