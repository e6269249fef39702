"""From the files of a submission to a stored solution for each problem."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.grading.files.choice import Choice
from judge.grading.files.finding import Finder
from judge.grading.files.shown import ShownFile, shown_files
from judge.grading.files.unpacking import FileFate, SubmittedFile, Unpacked, unpack
from judge.grading.lms.download import looks_like_a_download
from judge.grading.loaded_assignment import AssignedProblem, LoadedAssignment
from judge.grading.policy import Adjustments
from judge.judging.context import Context
from judge.model.definition import Source
from judge.model.errors import unknown_name
from judge.model.store import Store
from judge.specs.sources import suffixes

_MAX_TROUBLES = 5


@dataclass(frozen=True)
class SubmittedSolution:
    digest: str
    file: str  # its entry, as the student knows it
    language: str


@dataclass(frozen=True)
class Finding:
    """What a submission has for one problem."""

    solution: SubmittedSolution | None
    note: str  # why there is none, or why the choice is in doubt
    spares: list[str]  # other files that might be a solution


@dataclass(frozen=True)
class Intake:
    findings: list[Finding]  # one for each of the assignment's problems
    fates: list[FileFate]  # of every file
    files: list[ShownFile]
    troubles: list[str]  # with the files, for the student to read
    may_be_of_several: bool  # it looks like the work of several students


def take_in(
    context: Context,
    assignment: LoadedAssignment,
    files: Sequence[SubmittedFile],
    adjustments: Adjustments,
    owner: str = "the submission",
) -> Intake:
    """Raises InputError, which names the `owner`, if the instructor chose a file that is not there."""
    unpacked = unpack(files, suffixes(context.extensions))
    all_criteria = [assigned.criteria for assigned in assignment.problems]
    finder = Finder(unpacked.files, context.extensions, all_criteria, assignment.languages)
    choices = [_choose(finder, assigned, adjustments, owner) for assigned in assignment.problems]
    findings = [
        Finding(_store(context.store, choice), choice.note if files else "nothing was handed in", choice.spares)
        for choice in choices
    ]
    has_rival_folders = any(choice.folders > 1 for choice in choices)
    problems_by_origin = _problems_by_origin(assignment, choices)
    return Intake(
        findings=findings,
        fates=_fates(unpacked, problems_by_origin),
        files=shown_files(unpacked, problems_by_origin),
        troubles=_troubles(unpacked, lacks_a_solution=not all(choice.files for choice in choices)),
        may_be_of_several=has_rival_folders or looks_like_a_download([file.path for file in unpacked.files]),
    )


def _choose(finder: Finder, assigned: AssignedProblem, adjustments: Adjustments, owner: str) -> Choice:
    name = adjustments.file_for(assigned.names)
    picked = finder.named(name) if name else []
    if name and not picked:
        raise unknown_name(f"file of {owner}:", name, [code.file.path for code in finder.code], adjustments.place)
    return finder.find(assigned.criteria, picked)


def _store(store: Store, choice: Choice) -> SubmittedSolution | None:
    if not choice.files:
        return None
    layout = choice.layout()
    package = layout.package if len(layout.tree) > 1 else ""
    source = Source(store.put(layout.tree), package, layout.entry, language=choice.language)
    return SubmittedSolution(store.put(source), choice.files[0].path, choice.language)


def _problems_by_origin(assignment: LoadedAssignment, choices: list[Choice]) -> dict[str, list[str]]:
    """The names of the problems for which each file is judged."""
    problems_by_origin: dict[str, list[str]] = {}
    for assigned, choice in zip(assignment.problems, choices, strict=True):
        for file in choice.files:
            problems_by_origin.setdefault(file.origin, []).append(assigned.problem.name)
    return problems_by_origin


def _fates(unpacked: Unpacked, problems_by_origin: dict[str, list[str]]) -> list[FileFate]:
    fate_by_origin = {origin: f"judged for {' and '.join(names)}" for origin, names in problems_by_origin.items()}
    fates = [FileFate(file.origin, fate_by_origin.get(file.origin, "not used")) for file in unpacked.files]
    return sorted(fates + unpacked.left_out)


def _troubles(unpacked: Unpacked, lacks_a_solution: bool) -> list[str]:
    troubles = list(unpacked.troubles)
    if lacks_a_solution:
        troubles += unpacked.unjudged
    if len(troubles) <= _MAX_TROUBLES:
        return troubles
    return [*troubles[:_MAX_TROUBLES], f"and {len(troubles) - _MAX_TROUBLES:,} more files"]
