"""From an assignment to its problems, and from a student's files to a stored solution for each."""

from judge.grading.assignment import Assignment, Part
from judge.grading.files import archives
from judge.grading.files.finding import Finder, SolutionCriteria
from judge.grading.files.unpacking import unpack
from judge.grading.lms.download import looks_like_a_download
from judge.grading.lms.student import Student
from judge.grading.policy import Adjustments
from judge.model.definition import Source
from judge.model.errors import InputError, unknown_name
from judge.specs.problem import Problem
from judge.specs.sources import suffixes
from judge.workflows.context import Context
from judge.workflows.grading.grades import Grade, Mark
from judge.workflows.new import starters

_TROUBLES_KEPT = 5
_CROWDED = "this may be the work of several students, graded as one; SUBMISSIONS must hold each student directly"


def load_parts(context: Context, assignment: Assignment, seed: int) -> list[tuple[Part, Problem]]:
    loaded: list[tuple[Part, Problem]] = []
    for part in assignment.parts:
        try:
            problem = context.load(part.problem, seed)
        except InputError as error:
            raise (error if error.place or not part.place else error.at(part.place)) from None
        if any(problem.name == other.name for _, other in loaded):
            raise InputError(f"a second problem is called {problem.name}", hint="Rename one.", place=part.place)
        if part.points and not any(group.points for group in problem.groups):
            cause = f"no group of {problem.name} has points, so even a right solution would get 0 of {part.points:g}"
            raise InputError(cause, hint="Give its groups points.", place=part.place)
        context.vet(problem)
        for note in problem.notes:
            context.notify(note)
        loaded.append((part, problem))
    return loaded


def points_of(part: Part, problem: Problem) -> float:
    return sum(group.points for group in problem.groups) if part.points is None else part.points


def wanted_by(part: Part, problem: Problem) -> SolutionCriteria:
    words = [archives.stem(part.file) or problem.name, problem.name]
    signature = problem.definition.signature
    entry_points = [signature.function, *signature.aliases] if signature.function else []
    return SolutionCriteria(
        entry_points, problem.definition.languages, words, list(starters(problem).values()), bool(part.file)
    )


def check_overrides(assignment: Assignment, parts: list[tuple[Part, Problem]]) -> None:
    names = dict.fromkeys(name for part, problem in parts for name in (part.written, problem.name))
    for who, override in assignment.overrides.items():
        for field, given in ("problems", override.problems), ("files", override.files):
            for name in given.keys() - names:
                raise unknown_name("problem", name, names, assignment.root.find("overrides", who, field, name).place)
            for part, problem in parts:
                if given.get(part.written, given.get(problem.name)) != given.get(problem.name, given.get(part.written)):
                    raise assignment.root.find("overrides", who, field).error(
                        f"{problem.name} is given twice", "Keep one."
                    )


class Intake:
    def __init__(
        self, context: Context, parts: list[tuple[Part, Problem]], wanted: list[SolutionCriteria], languages: list[str]
    ) -> None:
        self.context, self.parts, self.wanted, self.languages = context, parts, wanted, languages
        self.endings = suffixes(context.extensions)

    def take(self, student: Student, terms: Adjustments, ledger: list[tuple[str, str, str]]) -> Grade:
        """Each file's fate is added to `ledger`."""
        unpacked, store, override = unpack(student.files, self.endings), self.context.store, terms.override
        finder = Finder(unpacked.files, self.context.extensions, self.wanted, self.languages)
        marks, used = [], dict[str, str]()
        crowded = student.layout == "plain" and looks_like_a_download([file.path for file in unpacked.files])
        for (part, problem), wanted in zip(self.parts, self.wanted, strict=True):
            files, scores = (override.files, override.problems) if override else ({}, {})
            name = files.get(part.written) or files.get(problem.name)
            if name and not finder.named(name):
                raise unknown_name(
                    f"file of {student.name}:", name, [code.file.path for code in finder.code], terms.place
                )
            choice = finder.find(wanted, finder.named(name) if name else [])
            note = "nothing was handed in" if student.row and not student.files else choice.note
            mark = Mark(problem, points_of(part, problem), note=note, spares=choice.spares)
            crowded = crowded or (choice.folders > 1 and student.layout == "plain")
            mark.override = scores.get(part.written, scores.get(problem.name))
            if choice.files:
                tree, package, entry = choice.layout()
                source = Source(store.put(tree), package * (len(tree) > 1), entry, language=choice.language)
                mark.file, mark.solution, mark.language = choice.files[0].path, store.put(source), choice.language
                used |= {file.origin: f"judged for {problem.name}" for file in choice.files}
            marks.append(mark)
        fates = [(file.origin, used.get(file.origin, "not used")) for file in unpacked.files]
        ledger.extend((origin, student.id, fate) for origin, fate in sorted([*fates, *unpacked.left_out]))
        troubles = unpacked.troubles + unpacked.unjudged * any(not mark.solution for mark in marks)
        more = [f"and {len(troubles) - _TROUBLES_KEPT:,} more files"] * (len(troubles) > _TROUBLES_KEPT)
        doubts = [_CROWDED] if crowded else []
        if student.doubt:
            doubts.append(f"no grade is entered for it: {student.doubt}")
        return Grade(student, terms, marks, troubles[:_TROUBLES_KEPT] + more, doubts=doubts)
