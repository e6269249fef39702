"""Finds a problem's solution among a student's files, whatever they are called."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.extensions import Extensions
from judge.grading.files.choice import Choice
from judge.grading.files.code import Code, helpers, is_python, without_remarks, words_of
from judge.grading.files.criteria import SolutionCriteria
from judge.grading.files.unpacking import File
from judge.model.files import HEADERS, file_suffix
from judge.model.sourcetext import imported_names, reads_input
from judge.model.text import decode
from judge.specs.sources import suffixes

_PYTHON_MAIN_PATTERN = r"\b(input|stdin|fileinput)\b|\bopen\(0"  # Python that reads input is a program
_PYTHON_SHEBANG = re.compile(rb"#![^\n]*python")
_PYPY_SHEBANG = re.compile(rb"#![^\n]*pypy")
_USUAL_NAMES = ("main", "__main__", "solution", "sol")
_MAX_NAMES_LISTED = 5


class _Claim(NamedTuple):
    """The signs that a file is meant for one problem and not another, the strongest first."""

    defines_entry_point: bool
    has_problem_name: bool


class _Merit(NamedTuple):
    """The signs that a file is the solution, the strongest first. Files that tie are equally likely to be."""

    is_written: bool  # and is not just the starter
    runs: bool
    is_not_test: bool
    outranks_notebooks: bool  # it is a whole solution, and no notebook
    defines_entry_point: bool
    is_not_helper: bool
    is_requested_file: bool

    @property
    def might_be_solution(self) -> bool:
        return self.is_written and self.runs and self.is_not_test


class _TieBreak(NamedTuple):
    """Of files that are equally likely, the one that is least in this is judged."""

    age: int
    lacks_exact_name: bool
    lacks_problem_name: bool
    lacks_usual_name: bool
    depth: int
    path: str


class _NameEvidence(NamedTuple):
    """The signs that a path is the one that its student meant, the strongest first."""

    is_imported: bool
    problems_named: int


class Finder:
    """One student's code, read once for all of an assignment's problems."""

    def __init__(
        self, files: list[File], extensions: Extensions, problems: list[SolutionCriteria], allowed: list[str]
    ) -> None:
        """`allowed` holds the languages that the assignment allows. If it is empty, all are."""
        self._files = _with_likely_paths(files, problems)
        self._problems = problems
        self._allowed_languages = allowed
        self._languages = extensions.languages
        self._language_by_suffix = suffixes(extensions)
        sources = self._read_sources()
        self.code = sources + self._read_lone_headers(sources)

    def named(self, name: str) -> list[Code]:
        """The code whose path, as the student knows it or in the download, ends in this name."""
        ending = f"/{name}".casefold()
        return [
            code
            for code in self.code
            if f"/{code.file.path}".casefold().endswith(ending) or f"/{code.file.origin}".casefold().endswith(ending)
        ]

    def find(self, criteria: SolutionCriteria, picked: list[Code]) -> Choice:
        """`picked` is the instructor's own choice, if any."""
        available = [code for code in self.code if not self._is_for_another_problem(code, criteria)]
        candidates = picked or [code for code in available if len(self._problems) == 1 or any(_claim(code, criteria))]
        if not candidates:
            return Choice(note=self._why_none(criteria, available))
        permitted = [code for code in candidates if self._is_allowed(code.language)]
        if not permitted:
            first = candidates[0]
            return Choice(
                note=f"{first.file.path} is in {first.language}; allowed: {', '.join(self._allowed_languages)}"
            )
        return self._choose(permitted, criteria)

    def _read_sources(self) -> list[Code]:
        readings = [self._as_code(file) for file in self._files if file_suffix(file.path) not in HEADERS]
        return [code for code in readings if code]

    def _read_lone_headers(self, sources: list[Code]) -> list[Code]:
        """A C++ class may be all in its header."""
        if "cpp" not in self._languages or any(code.language in ("c", "cpp") for code in sources):
            return []
        main_pattern = self._languages["cpp"].main
        headers = [Code(file, "cpp", main_pattern) for file in self._files if file_suffix(file.path) in HEADERS]
        return [header for header in headers if self._defines_any_problem(header)]

    def _as_code(self, file: File) -> Code | None:
        """A file whose suffix names no language may still be Python."""
        suffix = file_suffix(file.path)
        language = self._language_by_suffix.get(suffix)
        if language and language != "python":
            return Code(file, language, self._languages[language].main)
        code = self._as_python(file)
        if language or suffix == ".pyw" or _PYTHON_SHEBANG.match(file.data):
            return code
        is_program = code.has_main and "print(" in code.text
        if (is_program and not self._has_known_suffix()) or self._defines_any_problem(code):
            return code
        return None

    def _as_python(self, file: File) -> Code:
        """PyPy runs only programs. Where it cannot serve, its #! line must not cost the marks."""
        code = Code(file, "python", _PYTHON_MAIN_PATTERN)
        if not (_PYPY_SHEBANG.match(file.data) and self._is_allowed("pypy")):
            return code
        is_function = any(problem.entry_points and problem.is_defined_in(code) for problem in self._problems)
        return code if is_function else Code(file, "pypy", _PYTHON_MAIN_PATTERN)

    def _has_known_suffix(self) -> bool:
        suffixes_of_sources = (file_suffix(file.path) for file in self._files if not file.stored_ending)
        return any(suffix in self._language_by_suffix for suffix in suffixes_of_sources)

    def _is_allowed(self, language: str) -> bool:
        return not self._allowed_languages or language in self._allowed_languages

    def _defines_any_problem(self, code: Code) -> bool:
        return any(problem.is_defined_in(code) for problem in self._problems)

    def _is_for_another_problem(self, code: Code, criteria: SolutionCriteria) -> bool:
        return _claim(code, criteria) < max(_claim(code, problem) for problem in self._problems)

    def _why_none(self, criteria: SolutionCriteria, unclaimed: list[Code]) -> str:
        if not unclaimed:
            return "no file was found for it" if self.code else "no source file was found"
        return f"nothing says which problem {_list_paths(unclaimed)} is for; put {criteria.names[0]} in the file's name"

    def _choose(self, candidates: list[Code], criteria: SolutionCriteria) -> Choice:
        merits = {code: self._merit(code, criteria) for code in candidates}
        best_merit = max(merits.values())
        rivals = [code for code in candidates if merits[code] == best_merit]
        rivals.sort(key=lambda code: _tie_break(code, criteria))
        chosen = self._outermost(rivals, criteria)
        files = self._with_helpers(chosen)
        if criteria.has_driver_for(chosen):
            rivals = [code for code in rivals if code is chosen or code.file not in files]
        others = [code for code in candidates if code not in rivals and code.file not in files]
        spares = [code.file.path for code in others if merits[code].might_be_solution]
        top_folders = {code.path.parts[0] for code in rivals if len(code.path.parts) > 1}
        return Choice(files, chosen.language, _doubt(chosen, rivals), spares[:_MAX_NAMES_LISTED], len(top_folders))

    def _merit(self, code: Code, criteria: SolutionCriteria) -> _Merit:
        is_imported = any(other.imports(code) and not other.is_test for other in self.code)
        # Beside the class that a driver tests, a whole program is as likely to be the solution.
        defines = criteria.is_defined_in(code) or (not is_imported and self._is_program_with_driver(code, criteria))
        starts_other_code = is_python(code.language) and any(code.imports(other) for other in self.code)
        return _Merit(
            is_written=not criteria.is_starter_or_empty(code),
            runs=defines or code.has_main or starts_other_code,
            is_not_test=not code.is_test,
            outranks_notebooks=self._outranks_notebooks(code, defines, is_imported),
            defines_entry_point=defines,
            is_not_helper=defines or not is_imported,
            is_requested_file=criteria.is_requested_file(code.file.path),
        )

    def _outranks_notebooks(self, code: Code, defines: bool, is_imported: bool) -> bool:
        """It says nothing where there is no notebook."""
        if code.is_notebook or not any(other.is_notebook for other in self.code):
            return False
        if defines or is_imported:
            return defines
        texts = (without_remarks(decode(file.data), code.language) for file in self._with_helpers(code))
        return any(map(reads_input, texts))

    def _outermost(self, rivals: list[Code], criteria: SolutionCriteria) -> Code:
        """It is the first, or else a program that uses the first, which brings that along for the driver too."""
        first = rivals[0]
        programs = [code for code in rivals if self._is_program_with_driver(code, criteria)]
        if first in programs:
            return first
        return next((program for program in programs if first.file in self._with_helpers(program)), first)

    def _is_program_with_driver(self, code: Code, criteria: SolutionCriteria) -> bool:
        """Whether it reads input, if only through a helper, in a language for which the problem has a driver."""
        can_start = code.has_main or is_python(code.language)
        if not (can_start and criteria.has_driver_for(code)):
            return False
        return any(reads_input(decode(file.data)) for file in self._with_helpers(code))

    def _with_helpers(self, code: Code) -> list[File]:
        return [code.file, *helpers(code, self.code, self._files)]


def _claim(code: Code, criteria: SolutionCriteria) -> _Claim:
    return _Claim(criteria.is_defined_in(code), criteria.is_named_in(code.file.path))


def _tie_break(code: Code, criteria: SolutionCriteria) -> _TieBreak:
    return _TieBreak(
        age=-code.file.upload,
        lacks_exact_name=all(words_of(name) != words_of(code.path.stem) for name in criteria.names),
        lacks_problem_name=not criteria.is_named_in(code.file.path),
        lacks_usual_name=code.module not in _USUAL_NAMES,
        depth=len(code.path.parts),
        path=code.file.path,
    )


def _doubt(chosen: Code, rivals: list[Code]) -> str:
    """Copies of one text leave no doubt."""
    if len({code.full_text for code in rivals}) == 1:
        return ""
    return f"any of {_list_paths(rivals)} could be the solution; {chosen.file.path} was judged"


def _list_paths(all_code: list[Code]) -> str:
    return ", ".join(code.file.path for code in all_code[:_MAX_NAMES_LISTED])


def _with_likely_paths(files: list[File], problems: list[SolutionCriteria]) -> list[File]:
    """A suffix such as -1 may be the LMS's or the student's. An import, or a problem's name, can tell."""
    if not any(file.other_path for file in files):
        return files
    imported = {name for file in files for name in imported_names(decode(file.data))}

    def evidence_for(path: str) -> _NameEvidence:
        return _NameEvidence(
            is_imported=PurePosixPath(path).stem.lower() in imported,
            problems_named=sum(problem.is_named_in(path) for problem in problems),
        )

    taken_paths = {file.path for file in files}
    renamed_files = []
    for file in sorted(files, key=lambda file: -file.upload):
        can_rename = file.other_path and file.other_path not in taken_paths
        if can_rename and evidence_for(file.other_path) > evidence_for(file.path):
            taken_paths.add(file.other_path)
            file = replace(file, path=file.other_path)
        renamed_files.append(file)
    return renamed_files
