"""A package's problem.yaml and validator, and the spec that is put together from all its parts."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from judge.model.errors import InputError
from judge.model.files import display_path, file_suffix, is_clutter, read_text
from judge.specs.formats.kattis import keys
from judge.specs.formats.kattis.data import DataFolder
from judge.specs.formats.kattis.groups import read_groups
from judge.specs.formats.kattis.submissions import read_submissions
from judge.specs.formats.settings import Settings, unsupported
from judge.specs.names import as_name
from judge.specs.textform import FLOAT

_VERSIONS = ("legacy", "legacy-icpc", "2023-07", "2023-07-draft", "2025-09", "2025-09-draft")
_SUPPORTED_TYPES = {"pass-fail", "scoring", "interactive", "default", "custom"}
# These are the flags of problemtools. Older compilers spell C++23 as 2b.
_COMPILER_FLAGS = {"c": "-O2 -std=gnu17", "cpp": "-O2 -std=gnu++2b"}
_CPP_ENDINGS = {".cpp", ".cc", ".cxx", ".c++"}
_REFUSED_FOLDERS = {"graders": "a custom grader", "static_validator": "a static validator", "include": "included code"}
_VALIDATOR_FOLDER = "output_validator"
_LEGACY_VALIDATOR_FOLDER = "output_validators"
_STATEMENTS = [
    f"{folder}/problem{language}.{ending}"
    for folder in ("statement", "problem_statement")
    for language in (".en", "")
    for ending in ("md", "tex")
]


def load(folder: Path) -> dict[str, Any]:
    problem = Settings(folder / "problem.yaml")
    is_legacy = _version(problem).startswith("legacy")
    problem_types = {*problem.words("type"), *problem.words("validation")}
    notes = keys.check_problem_keys(problem)
    _refuse_unsupported_features(folder, problem, problem_types)

    validator = _validator(folder, problem, problem_types, is_legacy)
    if not validator and (folder / _LEGACY_VALIDATOR_FOLDER).is_dir():
        unused = display_path(folder / _LEGACY_VALIDATOR_FOLDER)
        notes.append(f"{unused} is not used, since problem.yaml lacks 'validation: custom'")
    checker = {"checker_program": validator} if validator else {"checker": "kattis"}

    data = DataFolder(
        folder,
        validator_flags=problem.words("validator_flags"),
        is_scoring="scoring" in problem_types,
        has_validator=bool(validator),
        is_legacy=is_legacy,
    )
    groups = read_groups(data)
    fixed_time = _fixed_time_limit(folder, problem)
    time_limit = fixed_time or _time_limit_rule(problem, is_legacy)
    solutions, submission_notes = read_submissions(folder, is_legacy, groups, derives_time=not fixed_time)
    return {
        "judge": 1,
        "name": as_name(folder.resolve().name),
        "title": _title(problem),
        "statement": _statement(folder),
        "limits": {
            "time": time_limit,
            "memory": problem.get(float, "limits", "memory", default=2048),
            "output": problem.get(float, "limits", "output", default=8),
        },
        **checker,
        "languages": {name: {"flags": flags} for name, flags in _COMPILER_FLAGS.items()},
        "imports": ["numpy"],
        "groups": groups,
        "solutions": solutions,
        "notes": [*notes, *data.notes(), *submission_notes],
    }


def _version(problem: Settings) -> str:
    version: str = problem.get(str, "problem_format_version", default="legacy")
    if version not in _VERSIONS:
        raise problem.unsupported(f"the format version {version}", "problem_format_version")
    return version


def _title(problem: Settings) -> str:
    """Of a name in several languages, the English one or else the first."""
    name: str | dict[str, str] = problem.get(str | dict[str, str], "name", default="")
    if isinstance(name, str):
        return name
    return name.get("en", next(iter(name.values())))


def _statement(folder: Path) -> str:
    return next((name for name in _STATEMENTS if (folder / name).is_file()), "statement.md")


def _refuse_unsupported_features(folder: Path, problem: Settings, problem_types: set[str]) -> None:
    if unsupported_types := problem_types - _SUPPORTED_TYPES:
        problem_type = min(unsupported_types)
        key = "type" if problem_type in problem.words("type") else "validation"
        raise problem.unsupported(f"'{key}: {problem_type}'", key)
    if problem.node("constants"):
        raise problem.unsupported("'constants'", "constants")
    for key in "grading", "scoring":
        if problem.get(str, key, "objective") == "min":
            raise problem.unsupported("'objective: min'", key, "objective")
    for name, feature in _REFUSED_FOLDERS.items():
        if (folder / name).is_dir() and any((folder / name).iterdir()):
            raise unsupported(feature, display_path(folder / name))


def _validator(folder: Path, problem: Settings, problem_types: set[str], is_legacy: bool) -> dict[str, str] | None:
    """The spec's `checker_program`, or None if the default validator serves."""
    candidates = [folder / _VALIDATOR_FOLDER, folder / _LEGACY_VALIDATOR_FOLDER]
    home = next(filter(Path.is_dir, candidates), None)
    is_asked_for = "custom" in problem_types or "interactive" in problem_types
    is_implied = home is not None and not (is_legacy and home.name == _LEGACY_VALIDATOR_FOLDER)
    if not (is_asked_for or is_implied):
        return None
    program = _validator_program(home) if home else None
    if program is None:
        raise problem.root.error("the package needs an output validator, and has none")
    validator = {
        "path": str(program.relative_to(folder)),
        "protocol": "interactive" if "interactive" in problem_types else "kattis",
    }
    endings = {file_suffix(path.name) for path in program.rglob("*")}
    if endings & _CPP_ENDINGS:
        validator["flags"] = _COMPILER_FLAGS["cpp"]
    elif ".c" in endings:
        validator["flags"] = _COMPILER_FLAGS["c"]
    return validator


def _validator_program(home: Path) -> Path | None:
    """The folder with the validator's sources, which is `home` or the one folder in it."""
    entries = [entry for entry in sorted(home.iterdir()) if not is_clutter(entry)]
    if not entries:
        return None
    programs = [entry for entry in entries if entry.suffix != ".h"]
    if home.name == _LEGACY_VALIDATOR_FOLDER and len(programs) > 1:
        raise unsupported("more than one output validator", display_path(home))
    program = entries[0] if len(entries) == 1 and entries[0].is_dir() else home
    if (program / "build").is_file() or (program / "run").is_file():
        raise unsupported("a validator with a build or run script", display_path(program))
    return program


def _fixed_time_limit(folder: Path, problem: Settings) -> float | None:
    seconds: float | None = problem.get(float, "limits", "time_limit")
    if seconds:
        return seconds
    file = folder / ".timelimit"
    if not file.is_file():
        return None
    text = read_text(file).strip()
    if not (FLOAT.fullmatch(text) and float(text) > 0):
        raise InputError("must hold a number of seconds", hint="Write it like 1.5.", place=display_path(file))
    return float(text)


def _time_limit_rule(problem: Settings, is_legacy: bool) -> dict[str, float]:
    """How the limit is derived from the times of the submissions."""
    usual_factor = 5 if is_legacy else 2
    factor = (
        problem.get(float, "limits", "time_multiplier")
        or problem.get(float, "limits", "time_multipliers", "ac_to_time_limit")
        or usual_factor
    )
    step = problem.get(Annotated[float, Meta(ge=0.001)], "limits", "time_resolution", default=1)
    return {"factor": factor, "step": step}
