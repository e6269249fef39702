"""Kattis problem packages, legacy and 2025-09. Real ones mix the two, so files count for more than versions."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from judge.model.errors import InputError
from judge.model.files import display_path, file_suffix, is_clutter, read_text
from judge.specs.formats import kattis_keys
from judge.specs.formats.kattis_data import Data
from judge.specs.formats.kattis_submissions import submissions
from judge.specs.formats.settings import Settings, unsupported
from judge.specs.names import as_name
from judge.specs.textform import FLOAT

_VERSIONS = ("legacy", "legacy-icpc", "2023-07", "2023-07-draft", "2025-09", "2025-09-draft")
_FLAGS = {"c": "-O2 -std=gnu17", "cpp": "-O2 -std=gnu++2b"}  # as problemtools; older compilers spell C++23 so
_REFUSED_FOLDERS = {"graders": "a custom grader", "static_validator": "a static validator", "include": "included code"}
_STATEMENTS = [
    f"{folder}/problem{language}.{kind}"
    for folder in ("statement", "problem_statement")
    for language in (".en", "")
    for kind in ("md", "tex")
]


def load(folder: Path) -> dict[str, Any]:
    meta = Settings(folder / "problem.yaml")
    version = meta.get(str, "problem_format_version", default="legacy")
    if version not in _VERSIONS:
        raise meta.refuse(f"the format version {version}", "problem_format_version")
    legacy, kinds = version.startswith("legacy"), {*meta.words("type"), *meta.words("validation")}
    notes = kattis_keys.of_problem(meta)
    _refuse_the_unsupported(folder, meta, kinds)
    validator = _validator(folder, meta, kinds, legacy)
    if not validator and (folder / "output_validators").is_dir():
        notes.append(
            f"{display_path(folder / 'output_validators')} is not used, since problem.yaml lacks 'validation: custom'"
        )
    data = Data(folder, meta.words("validator_flags"), "scoring" in kinds, bool(validator), legacy)
    groups = data.groups()
    time = _time(folder, meta, legacy)
    solutions, unchecked = submissions(folder, legacy, groups, sets_time=isinstance(time, dict))
    title = meta.get(str | dict[str, str], "name", default="")
    statement = next((name for name in _STATEMENTS if (folder / name).is_file()), "statement.md")
    return {
        "judge": 1,
        "name": as_name(folder.resolve().name),
        "title": title if isinstance(title, str) else title.get("en", next(iter(title.values()))),
        "statement": statement,
        "limits": {
            "time": time,
            "memory": meta.get(float, "limits", "memory", default=2048),
            "output": meta.get(float, "limits", "output", default=8),
        },
        **({"checker_program": validator} if validator else {"checker": "kattis"}),
        "languages": {name: {"flags": flags} for name, flags in _FLAGS.items()},
        "imports": ["numpy"],
        "groups": groups,
        "solutions": solutions,
        "notes": [*notes, *data.notes(), *unchecked],
    }


def _refuse_the_unsupported(folder: Path, meta: Settings, kinds: set[str]) -> None:
    for kind in sorted(kinds - {"pass-fail", "scoring", "interactive", "default", "custom"}):
        key = "type" if kind in meta.words("type") else "validation"
        raise meta.refuse(f"'{key}: {kind}'", key)
    if meta.node("constants"):
        raise meta.refuse("'constants'", "constants")
    for key in "grading", "scoring":
        if meta.get(str, key, "objective") == "min":
            raise meta.refuse("'objective: min'", key, "objective")
    for name, what in _REFUSED_FOLDERS.items():
        if (folder / name).is_dir() and any((folder / name).iterdir()):
            raise unsupported(what, display_path(folder / name))


def _validator(folder: Path, meta: Settings, kinds: set[str], legacy: bool) -> dict[str, str] | None:
    home = next((folder / name for name in ("output_validator", "output_validators") if (folder / name).is_dir()), None)
    wanted = bool(kinds & {"custom", "interactive"})
    if not wanted and (home is None or (legacy and home.name == "output_validators")):
        return None
    entries = [entry for entry in sorted(home.iterdir()) if not is_clutter(entry)] if home else []
    if not home or not entries:
        raise meta.root.error("the package needs an output validator, and has none")
    if home.name == "output_validators" and sum(entry.suffix != ".h" for entry in entries) > 1:
        raise unsupported("more than one output validator", display_path(home))
    program = entries[0] if len(entries) == 1 and entries[0].is_dir() else home
    if (program / "build").is_file() or (program / "run").is_file():
        raise unsupported("a validator with a build or run script", display_path(program))
    validator = {
        "path": str(program.relative_to(folder)),
        "protocol": "interactive" if "interactive" in kinds else "kattis",
    }
    endings = {file_suffix(path.name) for path in program.rglob("*")}
    if endings & {".cpp", ".cc", ".cxx", ".c++"}:
        return validator | {"flags": _FLAGS["cpp"]}
    return validator | {"flags": _FLAGS["c"]} if ".c" in endings else validator


def _time(folder: Path, meta: Settings, legacy: bool) -> Any:
    if given := meta.get(float, "limits", "time_limit"):
        return given
    if (folder / ".timelimit").is_file():
        written = read_text(folder / ".timelimit").strip()
        if not (FLOAT.fullmatch(written) and float(written) > 0):
            raise InputError(
                "must hold a number of seconds", hint="Write it like 1.5.", place=display_path(folder / ".timelimit")
            )
        return float(written)
    factor = meta.get(float, "limits", "time_multiplier") or meta.get(
        float, "limits", "time_multipliers", "ac_to_time_limit"
    )
    return {
        "factor": factor or (5 if legacy else 2),
        "step": meta.get(Annotated[float, Meta(ge=0.001)], "limits", "time_resolution", default=1),
    }
