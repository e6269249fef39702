"""Advice for a C or C++ solution that was named as one file, and includes headers that lie beside it."""

import itertools
import os
import re
from pathlib import Path

from judge.model.files import HEADERS, display_path, read_text
from judge.model.results import CaseResult
from judge.reports.command_lines import shell_word
from judge.specs.problem import Solution

_MISSING_HEADER = r"(\S+): No such file"
_INCLUDED_HEADER = r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"/]+)"'


def files_left_behind(solution: Solution, failure: CaseResult) -> list[Path]:
    """The file whose absence is the failure, and the others beside the solution that it uses, directly or not."""
    missing = _beside(solution.path, re.findall(_MISSING_HEADER, failure.message))
    if not (missing and solution.path.is_file()):
        return []
    needed = [solution.path, *missing]
    for path in needed:  # the list grows as it is read
        used = _beside(solution.path, re.findall(_INCLUDED_HEADER, read_text(path)))
        needed += [other for other in dict.fromkeys(used) if other not in needed]
    return needed[1:]


def _beside(solution: Path, headers: list[str]) -> list[Path]:
    """Each header, with the source file of its name."""
    candidates = []
    for header in headers:
        if "/" not in header and Path(header).suffix in HEADERS:
            path = solution.parent / header
            candidates += [path, path.with_suffix(solution.suffix)]
    return [path for path in candidates if os.path.isfile(path)]


def free_folder_name(solution: Solution) -> str:
    names = (f"./{solution.path.stem}-files{number or ''}" for number in itertools.count())
    return next(name for name in names if not os.path.lexists(name))


def gathering_command(files: list[Path], folder: str) -> str:
    paths = " ".join(shell_word(os.path.join(".", display_path(path))) for path in files)
    return f"mkdir {shell_word(folder)} && cp {paths} {shell_word(folder)}"
