"""An autograder for Gradescope. It carries the judge that made it, so the form of its bundle is private."""

import pickle
import secrets
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from judge.execution.packages import distributions_for
from judge.grading.assignment import Assignment, Part
from judge.grading.files.archives import in_folder
from judge.grading.files.finding import SolutionCriteria
from judge.grading.files.unpacking import SubmittedFile
from judge.grading.lms.student import Student
from judge.grading.policy import Adjustments
from judge.model import transfer
from judge.model.definition import Definition, Source
from judge.model.errors import InputError
from judge.model.files import display_path, write_file
from judge.model.limits import Limits
from judge.specs.nodes import Node
from judge.specs.problem import Group, Problem
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import with_time_limit
from judge.workflows.export import wheel
from judge.workflows.export.scripts import render
from judge.workflows.grading.grades import Grade
from judge.workflows.grading.intake import Intake, load_parts, wanted_by
from judge.workflows.grading.records import open_records
from judge.workflows.grading.sitting import Sitting, judge_class
from judge.workflows.options import RunOptions

BUNDLE = "bundle.pickle"
_PACKAGES = {
    "c": "gcc",
    "cpp": "g++",
    "java": "default-jdk-headless",
    "rust": "rustc",
    "javascript": "nodejs",
    "pypy": "pypy3",
}


@dataclass(frozen=True)
class _Packed:
    """A problem, with nothing that ties it to the instructor's disk."""

    part: Part
    wanted: SolutionCriteria
    digest: str
    title: str
    groups: list[Group]
    language_limits: dict[str, Limits]
    size_parameter: str | None


@dataclass(frozen=True)
class Bundle:
    problems: list[_Packed]
    languages: list[str]
    seed: int
    entries: dict[str, bytes]


def export_autograder(
    context: Context, assignment: Assignment, target: Path, seed: int | None, jobs: int, seconds: float
) -> Path:
    """`seconds` is how long it may take over one submission."""
    path = target if target.suffix.lower() == ".zip" else target / "autograder.zip"
    if path.exists():
        raise InputError("exists already", hint="Remove it, or choose another name.", place=display_path(path))
    if assignment.late or assignment.overrides:
        context.notify("the late policy and the overrides are left out: set those in Gradescope")
    seed = secrets.randbits(62) if seed is None else seed
    packed, names, imports = [], list[str](), set[str]()
    for part, problem in load_parts(context, assignment, seed):
        wheel.check_self_contained(context.worker.open(problem.digest))
        with context.pool(jobs) as pool:
            problem = with_time_limit(context, problem, pool)
        problem = problem.redefined(context.store, limits=problem.limits(language=""))
        wanted, part = wanted_by(part, problem), replace(part, written=problem.name, problem=problem.name, place="")
        about = problem.title, [_placeless(group) for group in problem.groups], problem.language_limits
        packed.append(_Packed(part, wanted, problem.digest, *about, problem.size_parameter))
        names += [*transfer.of_problem(context.store, problem.digest), *transfer.of_cases(problem.cases)]
        imports.update(problem.definition.imports)
    bundle = Bundle(packed, assignment.languages, seed, {name: transfer.load(context.store, name) for name in names})
    needed = {*(assignment.languages or _PACKAGES), *_own_languages(context, packed)}
    tools = {context.extensions.languages[name].tool: _PACKAGES[name] for name in sorted(needed) if name in _PACKAGES}
    scripts = {
        name: render(
            f"gradescope/{name}",
            wheel=wheel.NAME,
            tools=tools,
            distributions=distributions_for(imports),
            seconds=f"{seconds:g}",
        )
        for name in ("setup.sh", "run_autograder")
    }
    write_file(path, wheel.zipped(scripts | {BUNDLE: pickle.dumps(bundle, 4), wheel.NAME: wheel.core_wheel()}))
    return path


def _placeless(group: Group) -> Group:
    return replace(group, cases=[structs.replace(case, place="") for case in group.cases])


def _own_languages(context: Context, packed: list[_Packed]) -> set[str]:
    """Those of the references and the checkers."""
    definitions = [context.store.get(each.digest, Definition) for each in packed]
    programs = [d.reference for d in definitions] + [d.checker_program.source for d in definitions if d.checker_program]
    return {context.store.get(program, Source).language for program in programs if program}


def open_bundle(context: Context, source: Path) -> tuple[Bundle, list[Problem]]:
    bundle: Bundle = pickle.loads((source / BUNDLE).read_bytes())
    for name, data in bundle.entries.items():
        if not transfer.is_present(context.store, name):
            transfer.unload(context.store, name, data)
    return bundle, [
        Problem(
            context.store.get(each.digest, Definition),
            each.digest,
            each.title,
            source,
            each.groups,
            [],
            Node("", each.title),
            each.language_limits,
            size_parameter=each.size_parameter,
        )
        for each in bundle.problems
    ]


def prepare(context: Context, problems: list[Problem]) -> None:
    """Make every input and answer once, as the image is built."""
    try:
        for problem in (problem for problem in problems if not problem.definition.move):
            context.worker.open(problem.digest)
            for case in problem.cases:
                context.worker.answer(case, context.worker.arguments(case))
    finally:
        context.worker.close()


def grade_one(context: Context, bundle: Bundle, problems: list[Problem], submission: Path, progress: Progress) -> Grade:
    student = Student(
        "", "", "plain", files=[SubmittedFile(entry.path, entry) for entry in in_folder(submission, set())]
    )
    parts = [(each.part, problem) for each, problem in zip(bundle.problems, problems, strict=True)]
    intake = Intake(context, parts, [each.wanted for each in bundle.problems], bundle.languages)
    grade = intake.take(student, Adjustments(), [])
    with tempfile.TemporaryDirectory() as scratch, open_records(Path(scratch)) as records, context.pool(1) as pool:
        judge_class(Sitting(context, records, bundle.seed, RunOptions(jobs=1), pool, progress), problems, [grade])
    return grade
