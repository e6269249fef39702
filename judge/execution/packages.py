"""Finds the files of an allowed import, and of the packages that it needs, without importing any."""

import functools
import importlib.util
import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from judge.model.errors import JudgeError


@functools.cache
def package_files(name: str) -> dict[str, str]:
    """Top-level files and folders, by import name."""
    location = locate(name)
    if location is None:
        raise JudgeError(f"the problem allows {name}, but it is not installed: pip install {name}")
    files = {name: str(location)}
    seen = {"plugjudge"}  # it holds the references
    pending = [name] if _distribution(name) else list(metadata.packages_distributions().get(name, []))
    while pending:
        wanted = pending.pop()
        if wanted.lower() in seen or not (distribution := _distribution(wanted)):
            continue
        seen.add(wanted.lower())
        record = distribution.read_text("RECORD") or ""
        tops = {re.split("[/,]", line, maxsplit=1)[0] for line in record.splitlines()}
        for top in tops - {"", "..", "__pycache__"}:
            is_module = top.endswith((".py", ".so"))
            files.setdefault(top.partition(".")[0] if is_module else top, str(distribution.locate_file(top)))
        needed = (line for line in distribution.requires or () if "extra" not in line.partition(";")[2])
        pending += (re.split(r"[^\w.-]", line, maxsplit=1)[0] for line in needed)
    return files


def distributions_for(imports: Iterable[str]) -> list[str]:
    """What pip must install for these imports."""
    outside = sorted(set(imports) - sys.stdlib_module_names)
    return [name if _distribution(name) else metadata.packages_distributions().get(name, [name])[0] for name in outside]


def locate(name: str) -> Path | None:
    """The file or folder of a top-level module."""
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None
    if spec and spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations)))
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def _distribution(name: str) -> metadata.Distribution | None:
    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return None
