"""An assignment: problems with their points, the languages allowed, a late policy and overrides."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from judge.extensions import Extensions
from judge.model.errors import InputError, unknown_name
from judge.model.files import display_path, find_ignoring_case, read_text
from judge.specs import nodes, typed
from judge.specs.loading import installed_problems
from judge.specs.nodes import Node
from judge.specs.schema import Points, Strict


class PartSpec(Strict):
    points: Points | None = None
    file: str = ""


class LateSpec(Strict):
    flat: str | None = None
    per_day: str | None = None
    most: str | None = None
    due: str | None = None
    timezone: str | None = None
    timestamps: str | None = None
    dates: Literal["day-first", "month-first"] | None = None
    extensions: dict[str, str] = {}


class OverrideSpec(Strict):
    score: Points | None = None
    problems: dict[str, Points] = {}
    files: dict[str, str] = {}
    reason: str = ""


class AssignmentSpec(Strict):
    assignment: Literal[1]
    problems: dict[str, Points | PartSpec | None] | list[str]
    title: str = ""
    languages: list[str] = []
    late: LateSpec | None = None
    overrides: dict[str, Points | OverrideSpec] = {}


@dataclass(frozen=True)
class Part:
    written: str
    problem: str  # a name or a path, as the loader takes it
    points: float | None = None  # the problem's own, if not given
    file: str = ""
    place: str = ""


@dataclass(frozen=True)
class Assignment:
    parts: list[Part]
    root: Node
    folder: Path
    title: str = ""
    languages: list[str] = field(default_factory=list)
    late: LateSpec | None = None
    overrides: dict[str, OverrideSpec] = field(default_factory=dict)


def load_assignment(wanted: str, extensions: Extensions) -> Assignment:
    """A YAML file, or else a bare problem."""
    path = find_ignoring_case(Path(os.path.expanduser(wanted))) if wanted else None
    if not (path and path.is_file() and path.suffix.lower() in (".yaml", ".yml") and path.stem.lower() != "problem"):
        if Path(wanted).suffix.lower() in (".yaml", ".yml") and not path:
            raise InputError("there is no such file", place=wanted)
        return Assignment([Part(wanted, wanted)], Node("", wanted), Path.cwd())
    root = nodes.parse(read_text(path), display_path(path), "assignment")
    if (version := root.find("assignment")) is root:
        raise root.error("this is not an assignment", "Start it with 'assignment: 1'.")
    if version.value != "1":
        raise version.error(
            "this judge reads only 'assignment: 1'", "Correct it, or upgrade plugjudge. The name goes in 'title'."
        )
    _refuse_signed_scores(root.find("overrides"), root)
    spec: AssignmentSpec = typed.read(root, AssignmentSpec, "the assignment")
    languages = ["cpp" if name.lower() == "c++" else name.lower() for name in spec.languages]
    for index, name in enumerate(languages):
        if name != "python" and name not in extensions.languages:
            raise unknown_name("language", name, ["python", *extensions.languages], root.find("languages", index).place)
    if not spec.problems:
        raise root.find("problems").error("there are no problems", "Write one as 'landmines: 100'.")
    installed, parts = {name.casefold() for name in installed_problems(extensions)}, []
    for written, given in (spec.problems if isinstance(spec.problems, dict) else dict.fromkeys(spec.problems)).items():
        own = given if isinstance(given, PartSpec) else PartSpec(given)
        beside = path.parent / Path(os.path.expanduser(written))
        is_name = written.casefold() in installed or not (find_ignoring_case(beside) or re.search(r"[/.]", written))
        place = root.find("problems", written).place
        parts.append(Part(written, written if is_name else str(beside.absolute()), own.points, own.file, place))
    overrides = {who: it if isinstance(it, OverrideSpec) else OverrideSpec(it) for who, it in spec.overrides.items()}
    return Assignment(parts, root, path.parent, spec.title, languages, spec.late, overrides)


def _refuse_signed_scores(overrides: Node, root: Node) -> None:
    """`+2` could be a bonus, or a final score of 2."""
    if overrides is root or not isinstance(overrides.value, dict):
        return
    for override in overrides.value.values():
        problems = override.find("problems")
        of_problems = problems.value.values() if problems is not override and isinstance(problems.value, dict) else ()
        for score in (override.find("score"), *of_problems):
            if isinstance(score.value, str) and re.match(r"[+-]\s*[\d.]", score.value):
                hint = "An override is the score itself, not a change to it. Write the new score, with no sign."
                raise score.error(f"the score {score.value} is ambiguous", hint)
