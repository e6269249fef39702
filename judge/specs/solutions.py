"""Finding solutions. Nothing here imports one."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path

from judge.extensions import Extensions
from judge.model.errors import InputError, unknown_name
from judge.model.files import display_path, find_ignoring_case, is_clutter
from judge.model.stored_python import NOTEBOOK
from judge.specs.problem import Problem, Solution
from judge.specs.sources import NamedSolution, suffixes


def solutions_in(folder: Path, endings: Collection[str]) -> dict[str, Path]:
    """The source files and the folders directly inside. A Python file or a notebook goes by its stem."""
    try:
        entries = sorted(folder.iterdir())
    except (OSError, UnicodeEncodeError):  # no folder can have that name in this locale
        return {}
    solutions: dict[str, Path] = {}
    for path in entries:
        if path.name.startswith("_") or is_clutter(path):
            continue
        ending = path.suffix.lower()
        if ending == NOTEBOOK and not path.is_dir():
            solutions.setdefault(path.stem, path.resolve())  # a .py file of that name comes later, and wins
        elif ending in endings or path.is_dir():
            name = path.stem if ending == ".py" else path.name
            solutions[name] = path.resolve()
    return solutions


def homes(name: str, folder: Path) -> list[Path]:
    """Where a problem keeps its own solutions: inside it, or in `solutions/NAME` beside `problems/`."""
    return [_inner_home(name, folder), folder.parent.parent / "solutions" / name]


def _inner_home(name: str, folder: Path) -> Path:
    named_home = folder / "solutions" / name
    return named_home if named_home.is_dir() else folder / "solutions"


def discover(problem: Problem, extensions: Extensions) -> list[Solution]:
    """Those that the spec lists, then all others. One whose name is taken goes by its path."""
    solutions = list(problem.solutions)
    for candidate in [*_in_folders(problem, extensions), *_installed(problem.name, extensions)]:
        if any(_are_same(candidate, solution) for solution in solutions):
            continue
        if any(solution.name.casefold() == candidate.name.casefold() for solution in solutions):
            candidate = replace(candidate, name=display_path(candidate.path))
        solutions.append(candidate)
    return solutions


def _in_folders(problem: Problem, extensions: Extensions) -> Iterator[Solution]:
    folders = [_inner_home(problem.name, problem.folder)]
    for root in [*extensions.paths("judge_solution_folders"), Path("solutions")]:
        folders.append(root / problem.name)
    for folder in folders:
        for name, path in solutions_in(folder, suffixes(extensions)).items():
            yield Solution(name, path)


def _are_same(one: Solution, other: Solution) -> bool:
    if (one.path, one.module, one.attribute) == (other.path, other.module, other.attribute):
        return True
    # An installed judge that is run in a clone meets each bundled solution twice.
    if one.name == other.name and _is_readable_file(one.path) and _is_readable_file(other.path):
        return one.path.read_bytes() == other.path.read_bytes()
    return False


def _is_readable_file(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK)


def _installed(problem_name: str, extensions: Extensions) -> Iterator[Solution]:
    """Those that packages offer as entry points, each called PROBLEM.NAME."""
    entry_points = extensions.installed.select(group="judge.solutions")
    for entry_point in sorted(entry_points, key=lambda entry_point: entry_point.name):
        its_problem, _, name = entry_point.name.partition(".")
        if its_problem != problem_name or not name:
            continue
        if solution := _from_entry_point(name, entry_point):
            yield solution
        else:
            extensions.notify(f"the solution '{entry_point.name}' is left out: {entry_point.value} cannot be found")


def _from_entry_point(name: str, entry_point: EntryPoint) -> Solution | None:
    try:
        top_level_name, _, submodule = entry_point.module.partition(".")
        spec = find_spec(top_level_name)  # of a dotted name, this would import the parent
    except (AttributeError, AssertionError, ImportError, ValueError):
        return None
    attribute = entry_point.attr or ""
    if spec and spec.submodule_search_locations:
        folder = Path(next(iter(spec.submodule_search_locations))).resolve()
        stem = submodule.replace(".", "/")
        for entry in (f"{stem}/__init__.py".lstrip("/"), f"{stem}.py"):
            if (folder / entry).is_file():
                return Solution(name, folder, entry, attribute)
    elif spec and spec.origin and spec.has_location and not submodule:
        return Solution(name, Path(spec.origin).resolve(), attribute=attribute)
    return None


def find(problem: Problem, wanted: str, extensions: Extensions) -> Solution:
    """The solution that a user named: a file if there is one, or else a known name, or else a folder."""
    solution = _find(problem, wanted, extensions)
    is_installed = bool(solution.module or solution.attribute)  # what lies beside it is not its author's
    return solution if is_installed else NamedSolution(**vars(solution), problem=problem)


def _find(problem: Problem, wanted: str, extensions: Extensions) -> Solution:
    known = discover(problem, extensions)
    matches = [solution for solution in known if _goes_by(solution, wanted)]
    path = find_ignoring_case(Path(os.path.expanduser(wanted))) if wanted else None
    if path and not (path.is_dir() and matches):
        return _at_path(path, problem, known)
    matches = [solution for solution in matches if solution.path.suffix.lower() != NOTEBOOK] or matches
    if len(matches) > 1:
        paths = " and ".join(display_path(solution.path) for solution in matches)
        raise InputError(f"'{wanted}' could mean {paths}", hint="Give the path of the one you want.")
    if not matches:
        raise _not_found(wanted, known, suffixes(extensions))
    return matches[0]


def _goes_by(solution: Solution, name: str) -> bool:
    """One that the spec does not list also goes by its file's stem."""
    if name.casefold() == solution.name.casefold():
        return True
    if solution.listed or solution.module:
        return False
    return name.casefold() == solution.path.stem.casefold()


def _at_path(path: Path, problem: Problem, known: list[Solution]) -> Solution:
    name = display_path(path)
    if path.is_dir() and any(_goes_by(solution, name) for solution in known):
        name = f"./{name}"  # so that a command with this name means the folder again
    # The spec's grants follow the file itself, never its name.
    for listed in problem.solutions:
        if listed.path == path.resolve():
            return replace(listed, name=name)
    return Solution(name, path.resolve())


def _not_found(wanted: str, known: list[Solution], endings: Collection[str]) -> InputError:
    nearby_paths = solutions_in(Path(wanted).parent, endings).values()
    nearby_files = [display_path(path) for path in nearby_paths if path.is_file()]
    looks_like_a_file = os.sep in wanted or Path(wanted).suffix.lower() in endings
    if looks_like_a_file:
        hint = unknown_name("file", wanted, nearby_files).hint if nearby_files else ""
        return InputError("there is no such file", hint=hint, place=wanted)
    known_names = [solution.name for solution in known]
    return unknown_name("solution", wanted, known_names + nearby_files)
