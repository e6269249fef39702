"""Finds the files of an allowed import, and of the packages that it needs, without importing any."""

import contextlib
import functools
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from judge.model.errors import JudgeError


def package_files(name: str) -> dict[str, str]:
    """Top-level files and folders, by import name, as they are installed now."""
    location = locate(name)
    if location is None:
        raise JudgeError(f"the problem allows {name}, but it is not installed: pip install {name}")
    return _distribution_files(name, _installation_stamp()) | {name: str(location)}


def distributions_for(imports: Iterable[str]) -> list[str]:
    """What pip must install for these imports."""
    distributions = []
    for name in sorted(set(imports) - sys.stdlib_module_names):
        providers = _providers_of(name)
        distributions.append(providers[0] if providers else name)
    return distributions


def locate(name: str) -> Path | None:
    """The file or folder of a top-level module."""
    location = _location(importlib.util.find_spec, name)
    if location is None:
        importlib.invalidate_caches()  # it may be in a folder that did not exist at the last look
        return _location(importlib.util.find_spec, name)
    if not location.exists():
        # For a module that this process has imported, Python answers from memory.
        return _location(PathFinder.find_spec, name)
    return location


def _location(find_spec: Callable[[str], ModuleSpec | None], name: str) -> Path | None:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return None
    if spec and spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations)))
    if spec and spec.origin and spec.has_location:
        return Path(spec.origin)
    return None


def _installation_stamp() -> object:
    """A value that changes when a package is installed, upgraded or removed, since that changes its parent folder."""
    modified = {}
    for folder in sys.path:
        with contextlib.suppress(OSError):
            modified[os.path.abspath(folder)] = os.stat(folder or os.curdir).st_mtime_ns
    return tuple(modified.items())


@functools.lru_cache(maxsize=64)
def _distribution_files(name: str, installation_stamp: object) -> dict[str, str]:
    """Reading the records is slow, so the answer is kept for as long as the stamp stays the same."""
    files: dict[str, str] = {}
    for distribution in _with_requirements(_providers_of(name)):
        for entry in _top_level_entries(distribution):
            is_module = entry.endswith((".py", ".so"))
            import_name = entry.partition(".")[0] if is_module else entry
            files.setdefault(import_name, str(distribution.locate_file(entry)))
    return files


def _providers_of(import_name: str) -> list[str]:
    """The names of the installed distributions that provide an import."""
    if _distribution(import_name):
        return [import_name]
    return list(metadata.packages_distributions().get(import_name, []))


def _with_requirements(names: list[str]) -> Iterator[metadata.Distribution]:
    """The named distributions, and those that they require at any remove."""
    seen = {"plugjudge"}  # it holds the references, so it is never granted
    pending = list(names)
    while pending:
        name = pending.pop()
        if name.lower() in seen:
            continue
        if distribution := _distribution(name):
            seen.add(name.lower())
            yield distribution
            pending += _required_names(distribution)


def _required_names(distribution: metadata.Distribution) -> Iterator[str]:
    for requirement in distribution.requires or ():
        condition = requirement.partition(";")[2]
        if "extra" not in condition:
            yield re.split(r"[^\w.-]", requirement, maxsplit=1)[0]


def _top_level_entries(distribution: metadata.Distribution) -> set[str]:
    record = distribution.read_text("RECORD") or ""  # each line is PATH,HASH,SIZE
    entries = {re.split("[/,]", line, maxsplit=1)[0] for line in record.splitlines()}
    return entries - {"", "..", "__pycache__"}


def _distribution(name: str) -> metadata.Distribution | None:
    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return None
