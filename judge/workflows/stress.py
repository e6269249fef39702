"""`judge stress`: find an input on which a solution fails, and shrink it."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from judge.judging.errands import Errand, run_one
from judge.judging.hunt import Effort, Found, Hunt, hunt
from judge.judging.shrinking.search import Barred, Budget, Shrunk, can_shrink, evidence_of, shrink
from judge.model import longtext
from judge.model.cases import Call
from judge.model.definition import Definition
from judge.model.drawing import Drawing
from judge.model.errors import InputError, JudgeError
from judge.model.files import MB
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.model.results import CaseResult
from judge.model.signature import RAW_TEXT, Arguments
from judge.specs.families import Family, families
from judge.specs.hooks import Hooks
from judge.specs.names import as_name
from judge.specs.nodes import Node
from judge.specs.problem import Problem
from judge.workflows import replays, saved
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import enter_one, with_time_limit
from judge.workflows.options import RunOptions
from judge.workflows.selection import check_names

SHRINK_BUDGET = Budget(runs=5000, seconds=30)
PROGRAM_SIZE = 1000
_SMALLER_CASES, _SMALLER_ROUNDS = 200, 3


@dataclass(frozen=True)
class Search:
    effort: Effort
    cells: int | None = None
    against: str | None = None
    generator: str | None = None
    folder: Path = Path("failures")


@dataclass(frozen=True)
class Failure:
    found: Found
    result: CaseResult  # after shrinking
    shrunk: Shrunk | None
    file: Path | None
    unshrunk_file: Path | None  # kept where no validator vouches for the shrunk input
    drawings: list[Drawing]
    position: str  # in a game, the picture before the faulty move


@dataclass(frozen=True)
class Stress:
    problem: Problem
    solution: str
    against: str
    hunt: Hunt
    seconds: float
    failure: Failure | None


def has_no_spec(context: Context, wanted: str) -> bool:
    folder = Path(wanted)
    return folder.is_dir() and context.extensions.first("judge_load_spec", folder=folder) is None


def without_spec(context: Context, solution: str) -> Problem:
    """Programs that read a text and print one, compared token by token."""
    name = as_name(Path(solution).stem)
    definition = Definition(name, RAW_TEXT, Call("tokens"), ["numpy"], None, {}, None, Limits(2, 512 * MB))
    return Problem(definition, context.store.put(definition), name, Path.cwd(), [], [], Node("", name))


def stress(
    context: Context, problem: Problem, name: str, search: Search, options: RunOptions, progress: Progress
) -> Stress:
    started = time.monotonic()
    context.vet(problem)
    check_names("group", options.groups, [group.name for group in problem.groups])
    entrant = enter_one(context, problem, name, options.language)
    context.warn_if_unconfined()
    with context.pool(options.jobs) as pool:
        seconds = options.time_limit
        problem = with_time_limit(context, problem, pool, seconds)
        limits = problem.limits(seconds, options.memory_limit, options.move_limit, entrant.language)
        problem, against = _opposed(context, problem, search, seconds)
        hooks, job = context.worker.open(problem.digest), Job(problem.digest, entrant.digest, [], limits)
        if search.generator:
            chosen = [Family(Call(Path(search.generator).name), "size", search.cells or PROGRAM_SIZE)]
        else:
            chosen = families(problem, hooks, options.groups, search.cells)
        with progress(search.effort.cases) as advance:
            done = run_one(pool, hunt(job, chosen, search.effort, pool.size, advance))
        found, shrunk = done.found, None
        if not done.tried:
            hint = "Try more --cells." if search.cells else ""
            raise InputError(f"no case could be tried: {done.ranges[0].trouble}", hint=hint)
        if found and problem.definition.move:
            found = run_one(pool, _smaller_case(job, chosen, found, search.effort, pool.size))
        elif found and can_shrink(found.result):
            context.notify(f"shrinking a case that gets {found.result.verdict}")
            if not hooks.has_validator:
                found = run_one(pool, _smaller_case(job, chosen, found, search.effort, pool.size))
            barred = _unsavable(hooks, evidence_of(found.result).arguments)
            shrunk = run_one(pool, shrink(hooks, job, found.result, SHRINK_BUDGET, pool.size, barred))
    failure = _failure(context, job, entrant.solution.name, found, shrunk, search) if found else None
    return Stress(problem, entrant.solution.name, against, done, time.monotonic() - started, failure)


def _opposed(context: Context, problem: Problem, search: Search, seconds: float | None) -> tuple[Problem, str]:
    """The problem with the reference and the generator that are to be used, and that reference's name."""
    if problem.interactive:
        raise InputError(f"{problem.name} is interactive, so no solution can give its answers", hint="Use run.")
    if problem.definition.move:
        if search.against or search.generator:
            raise InputError("a game is judged by its referee", hint="Leave out --against and --generator.")
        return problem, "the referee"
    if search.generator:
        problem = problem.redefined(
            context.store, generator_program=enter_one(context, problem, search.generator).digest
        )
    if search.against:
        other = enter_one(context, problem, search.against)
        limits = problem.limits(seconds)
        return problem.redefined(context.store, reference=other.digest, limits=limits), other.solution.name
    if not problem.reference:
        raise InputError(f"{problem.name} has no reference", hint="Name a solution that is right with --against.")
    return problem, problem.reference.name


def _smaller_case(job: Job, chosen: list[Family], found: Found, effort: Effort, workers: int) -> Errand[Found]:
    """Look harder among smaller sizes: for a game, which cannot be edited, and where no validator vouches for edits."""
    for _ in range(_SMALLER_ROUNDS):
        if found.size <= 1 or found.result.verdict not in ("WA", "RTE"):
            break
        smaller = [replace(family, most=found.size - 1) for family in chosen if family.parameter]
        again = Effort(_SMALLER_CASES, None, effort.seed + found.size)
        other = (yield from hunt(job, smaller, again, workers)).found
        if not other or other.result.verdict != found.result.verdict or not other.result.evidence:
            break
        found = other
    return found


def _unsavable(hooks: Hooks, original: Arguments) -> Barred:
    """An input that reads back as another could not be replayed from its file."""

    def changes(arguments: Arguments) -> bool:
        try:
            return hooks.read_input(longtext.whole(hooks.write_input(arguments))) != arguments
        except (InputError, JudgeError):
            return True

    return (lambda arguments: False) if changes(original) else changes


def _failure(context: Context, job: Job, name: str, found: Found, shrunk: Shrunk | None, search: Search) -> Failure:
    hooks = context.worker.open(job.problem)
    result, problem = shrunk.result if shrunk else found.result, hooks.definition
    folder, evidence = search.folder / problem.name, result.evidence
    if not evidence or result.verdict == "CE" or "gets CE" in result.message or (problem.move and not result.played):
        return Failure(found, result, shrunk, None, None, [], "")
    drawings = context.drawings(job.problem, result)
    if result.played:
        case = structs.replace(found.case, arguments=evidence.arguments)
        file = replays.save(folder, problem.name, Path(name).name, search.effort.seed, case, result)
        frames = list(hooks.frames(evidence.arguments, result.played.record)) if result.played.record else []
        return Failure(found, result, None, file, None, drawings, frames[-1].caption if frames else "")
    doubtful = result is not found.result and not hooks.has_validator
    unshrunk = saved.save(folder, hooks, found.result.evidence) if doubtful and found.result.evidence else None
    return Failure(found, result, shrunk, saved.save(folder, hooks, evidence), unshrunk, drawings, "")
