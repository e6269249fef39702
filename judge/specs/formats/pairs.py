"""A folder of NAME.in with NAME.ans or NAME.out, and perhaps a testlib checker."""

import math
import os
import re
from pathlib import Path
from typing import Any

from judge.model.errors import InputError
from judge.model.files import MB, display_path, is_clutter
from judge.specs.names import as_name

_ANSWERS = (".ans", ".out")
_DEPTH = 3


def plain_spec(folder: Path, cases: list[dict[str, Any]]) -> dict[str, Any]:
    """For a problem that says nothing of itself: every case counts alike."""
    longest = max((folder / case["answer_file"]).stat().st_size if "answer_file" in case else 0 for case in cases)
    return {
        "judge": 1,
        "name": as_name(folder.resolve().name),
        "limits": {"time": 2, "memory": 512, "output": 8 + math.ceil(2 * longest / MB)},
        "imports": ["numpy"],
        "groups": {"tests": {"points": 100, "scoring": "each", "cases": cases}},
    }


def files_under(folder: Path, depth: int) -> list[str]:
    """Relative paths, with links followed."""
    found = []
    for entry in os.scandir(folder):
        if entry.is_dir():
            if depth > 1 and entry.name != "solutions" and not is_clutter(Path(entry)):
                found += [f"{entry.name}/{name}" for name in files_under(Path(entry), depth - 1)]
        elif not entry.name.startswith("."):
            found.append(entry.name)
    return found


def load(folder: Path) -> dict[str, Any] | None:
    files = {name.casefold(): name for name in files_under(folder, _DEPTH)}
    stems = [name[:-3] for name in files if name.endswith(".in")]
    answers = {stem: next((files[stem + end] for end in _ANSWERS if stem + end in files), None) for stem in stems}
    if not any(answers.values()):
        return None
    cases = []
    for stem in sorted(
        stems, key=lambda stem: [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", stem)]
    ):
        given = files[f"{stem}.in"]
        if answers[stem] is None:
            raise InputError(
                "has no answer", hint=f"Add {given[:-3]}.ans or {given[:-3]}.out.", place=display_path(folder / given)
            )
        cases.append({"name": given[:-3], "input_file": given, "answer_file": answers[stem]})
    for name in files:
        if name.endswith(".ans") and name[:-4] not in answers:
            raise InputError(
                "has no input", hint=f"Add {files[name][:-4]}.in.", place=display_path(folder / files[name])
            )
    strays = [given for name, given in files.items() if name.endswith(".out") and name[:-4] not in (*answers, "a")]
    notes = [f"{display_path(folder / name)} has no .in file, and is no case" for name in strays]
    spec = plain_spec(folder, cases) | {"notes": notes}
    if checker := next((files[name] for name in ("check.cpp", "checker.cpp") if name in files), None):
        spec |= {
            "checker_program": {"path": checker, "protocol": "testlib"},
            "notes": [*notes, f"{checker} is used as a testlib checker"],
        }
    return spec
