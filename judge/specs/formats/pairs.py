"""A folder of NAME.in with NAME.ans or NAME.out, and perhaps a testlib checker."""

import math
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from judge.model.errors import InputError
from judge.model.files import MB, display_path, is_clutter
from judge.specs.names import as_name

_MAX_DEPTH = 3
_NUMBER_WIDTH = 20

_Files = dict[str, str]
"""Relative paths as they are spelled, by their lower-case form."""


def plain_spec(folder: Path, cases: list[dict[str, Any]]) -> dict[str, Any]:
    """The spec of a problem that says nothing of itself. Every case counts alike."""
    answer_sizes = [(folder / case["answer_file"]).stat().st_size for case in cases if "answer_file" in case]
    output_mb = 8 + math.ceil(2 * max(answer_sizes, default=0) / MB)
    return {
        "judge": 1,
        "name": as_name(folder.resolve().name),
        "limits": {"time": 2, "memory": 512, "output": output_mb},
        "imports": ["numpy"],
        "groups": {"tests": {"points": 100, "scoring": "each", "cases": cases}},
    }


def load(folder: Path) -> dict[str, Any] | None:
    files = {name.casefold(): name for name in _files_under(folder, _MAX_DEPTH)}
    stems = [name.removesuffix(".in") for name in files if name.endswith(".in")]
    if not any(_answer_file(stem, files) for stem in stems):
        return None
    cases = [_case(folder, stem, files) for stem in sorted(stems, key=_natural_order)]
    for answer_file in _without_input(".ans", files):
        hint = f"Add {_without_ending(answer_file)}.in."
        raise InputError("has no input", hint=hint, place=display_path(folder / answer_file))
    stray_outputs = [name for name in _without_input(".out", files) if name.casefold() != "a.out"]
    notes = [f"{display_path(folder / name)} has no .in file, and is no case" for name in stray_outputs]
    spec = plain_spec(folder, cases)
    spec["notes"] = notes
    if checker := _first_present(["check.cpp", "checker.cpp"], files):
        spec["checker_program"] = {"path": checker, "protocol": "testlib"}
        notes.append(f"{checker} is used as a testlib checker")
    return spec


def _files_under(folder: Path, depth: int) -> list[str]:
    """Relative paths, with links followed."""
    names = []
    for entry in os.scandir(folder):
        if entry.is_dir():
            if depth > 1 and entry.name != "solutions" and not is_clutter(Path(entry)):
                names += [f"{entry.name}/{name}" for name in _files_under(Path(entry), depth - 1)]
        elif not entry.name.startswith("."):
            names.append(entry.name)
    return names


def _case(folder: Path, stem: str, files: _Files) -> dict[str, Any]:
    input_file = files[f"{stem}.in"]
    name = _without_ending(input_file)
    answer_file = _answer_file(stem, files)
    if answer_file is None:
        hint = f"Add {name}.ans or {name}.out."
        raise InputError("has no answer", hint=hint, place=display_path(folder / input_file))
    return {"name": name, "input_file": input_file, "answer_file": answer_file}


def _answer_file(stem: str, files: _Files) -> str | None:
    return _first_present([f"{stem}.ans", f"{stem}.out"], files)


def _first_present(names: Iterable[str], files: _Files) -> str | None:
    return next((files[name] for name in names if name in files), None)


def _without_input(ending: str, files: _Files) -> list[str]:
    """The files with this ending that have no .in file beside them."""
    names = [name for name in files if name.endswith(ending)]
    return [files[name] for name in names if f"{_without_ending(name)}.in" not in files]


def _without_ending(name: str) -> str:
    return name.rpartition(".")[0]


def _natural_order(name: str) -> list[str]:
    """A sort key by which 2 comes before 10."""
    return [part.zfill(_NUMBER_WIDTH) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
