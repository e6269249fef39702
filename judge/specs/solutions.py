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
from judge.specs.problem import Problem, Solution
from judge.specs.sources import suffixes


def solutions_in(folder: Path, endings: Collection[str]) -> dict[str, Path]:
    """The source files and the folders directly inside. A Python file goes by its stem."""
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        return {}
    return {
        path.stem if path.suffix.lower() == ".py" else path.name: path.resolve()
        for path in entries
        if not path.name.startswith("_") and (path.suffix.lower() in endings or path.is_dir()) and not is_clutter(path)
    }


def homes(name: str, folder: Path) -> list[Path]:
    """Where a problem keeps its own solutions: inside it, or in `solutions/NAME` beside `problems/`."""
    inside = folder / "solutions"
    return [inside / name if (inside / name).is_dir() else inside, folder.parent.parent / "solutions" / name]


def discover(problem: Problem, extensions: Extensions) -> list[Solution]:
    """Those that the spec lists, then all others. One whose name is taken goes by its path."""
    found = list(problem.solutions)
    roots = [*extensions.paths("judge_solution_folders"), Path("solutions")]
    folders = [homes(problem.name, problem.folder)[0], *(root / problem.name for root in roots)]
    others = [
        Solution(name, path) for folder in folders for name, path in solutions_in(folder, suffixes(extensions)).items()
    ]
    for solution in (*others, *_installed(problem.name, extensions)):
        if not any(_same(solution, known) for known in found):
            taken = any(known.name.casefold() == solution.name.casefold() for known in found)
            found.append(replace(solution, name=display_path(solution.path)) if taken else solution)
    return found


def _same(one: Solution, other: Solution) -> bool:
    if (one.path, one.module, one.attribute) == (other.path, other.module, other.attribute):
        return True
    # An installed judge that is run in a clone meets each bundled solution twice.
    paths = one.path, other.path
    twins = one.name == other.name and all(path.is_file() and os.access(path, os.R_OK) for path in paths)
    return twins and one.path.read_bytes() == other.path.read_bytes()


def _installed(problem: str, extensions: Extensions) -> Iterator[Solution]:
    for point in sorted(extensions.installed.select(group="judge.solutions"), key=lambda point: point.name):
        owner, _, name = point.name.partition(".")
        if owner == problem and name:
            if solution := _from_entry_point(name, point):
                yield solution
            else:
                extensions.notify(f"the solution '{point.name}' is left out: {point.value} cannot be found")


def _from_entry_point(name: str, point: EntryPoint) -> Solution | None:
    try:
        top, _, inner = point.module.partition(".")
        spec = find_spec(top)  # of a dotted name, this would import the parent
    except (AttributeError, AssertionError, ImportError, ValueError):
        return None
    if spec and spec.submodule_search_locations:
        folder = Path(next(iter(spec.submodule_search_locations))).resolve()
        stem = inner.replace(".", "/")
        for entry in (f"{stem}/__init__.py".lstrip("/"), f"{stem}.py"):
            if (folder / entry).is_file():
                return Solution(name, folder, entry, point.attr or "")
    elif spec and spec.origin and spec.has_location and not inner:
        return Solution(name, Path(spec.origin).resolve(), attribute=point.attr or "")
    return None


def find(problem: Problem, wanted: str, extensions: Extensions) -> Solution:
    """The solution that a user named: a file if there is one, or else a known name."""
    known = discover(problem, extensions)
    named = [solution for solution in known if wanted.casefold() in _names(solution)]
    path = find_ignoring_case(Path(os.path.expanduser(wanted))) if wanted else None
    if path and (not path.is_dir() or not named):
        # The spec's grants follow the file itself, never its name.
        listed = next((s for s in problem.solutions if s.path == path.resolve()), None)
        name = display_path(path)
        if path.is_dir() and any(name.casefold() in _names(solution) for solution in known):
            name = f"./{name}"  # so that a command with this name means the folder again
        return replace(listed, name=name) if listed else Solution(name, path.resolve())
    if len(named) > 1:
        paths = " and ".join(display_path(solution.path) for solution in named)
        raise InputError(f"'{wanted}' could mean {paths}", hint="Give the path of the one you want.")
    if named:
        return named[0]
    nearby = [
        display_path(path)
        for path in solutions_in(Path(wanted).parent, suffixes(extensions)).values()
        if path.is_file()
    ]
    if os.sep in wanted or Path(wanted).suffix.lower() in suffixes(extensions):
        error = unknown_name("file", wanted, nearby)
        raise InputError("there is no such file", hint=error.hint if nearby else "", place=wanted)
    raise unknown_name("solution", wanted, [*(solution.name for solution in known), *nearby])


def _names(solution: Solution) -> set[str]:
    return {
        solution.name.casefold(),
        *([] if solution.listed or solution.module else [solution.path.stem.casefold()]),
    }
