"""`--mutate`: which small mistakes in the reference do the cases miss?"""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from judge.judging.context import Advance, Context
from judge.judging.failure_search import Effort, search_for_failure, small_families_of
from judge.judging.job_steps import Steps, run_job
from judge.judging.kinds import kind_of
from judge.judging.shrinking.search import Budget, can_shrink, shrink
from judge.model.definition import Source
from judge.model.errors import InputError, JudgeError
from judge.model.files import Tree
from judge.model.jobs import JudgeJob, Target
from judge.model.results import FAILURES, CaseResult
from judge.model.text import count_of, decode
from judge.specs.problem import Problem
from judge.workflows.options import RunOptions
from judge.workflows.verify.findings import Check
from judge.workflows.verify.mutations import Mutant, mutants

_FRESH_CASES = 600
_FRESH_SIZE = 2000
_SHRINK_BUDGET = Budget(runs=1000, seconds=10)


@dataclass(frozen=True)
class Survivor:
    file: str
    mutant: Mutant
    cases_tried: int
    failure: CaseResult | None  # on a case worth adding


class MutationCheck(NamedTuple):
    check: Check
    survivors: list[Survivor]


def mutable_reference(context: Context, problem: Problem) -> Source:
    reference = problem.definition.reference
    source = context.store.get(reference, Source) if reference else None
    if source is None or source.language != "python" or kind_of(problem).is_dialogue:
        raise InputError(f"--mutate needs a reference in Python, and {problem.name} has none")
    return source


def check_mutants(context: Context, problem: Problem, options: RunOptions) -> MutationCheck:
    store = context.store
    source = mutable_reference(context, problem)
    files = store.get(source.files, Tree)
    mutated = [(name, mutant) for name in files if name.endswith(".py") for mutant in mutants(decode(files[name]))]
    if not mutated:
        return MutationCheck(Check("mutants", "skipped", "the reference has nothing that can be mutated"), [])

    def try_mutant(file: str, mutant: Mutant, advance: Advance) -> Steps[Survivor | None]:
        solution = store.put(structs.replace(source, files=store.put(files | {file: mutant.source.encode()})))
        target = problem.target(solution, problem.limits(overrides=options.limits))
        survivor = None
        if (yield from _passes_every_case(problem, target)):
            survivor = yield from _examine(context, problem, target, file, mutant, options.seed)
        advance(1)
        return survivor

    with context.progress(len(mutated)) as advance:
        outcomes = context.run_side_by_side(try_mutant(file, mutant, advance) for file, mutant in mutated)
    survivors = [survivor for survivor in outcomes if survivor]
    return MutationCheck(_check(len(mutated), survivors, context.code(problem).outline.has_validator), survivors)


def _passes_every_case(problem: Problem, target: Target) -> Steps[bool]:
    for group in problem.groups:
        job = JudgeJob(structs.replace(target, kind=group.kind), group.cases, FAILURES)
        *_, last = yield from run_job(job)
        if last.verdict == "JE" and not group.suite:  # a mutant's value may make a test hang, which catches it too
            raise JudgeError(f"{last.name}: {last.message}")
        if last.verdict != "AC":
            return False
    return True


def _examine(
    context: Context, problem: Problem, target: Target, file: str, mutant: Mutant, seed: int
) -> Steps[Survivor]:
    """Looks for a fresh case that the mutant fails."""
    families = small_families_of(context, problem, _FRESH_SIZE)
    if not families:
        return Survivor(file, mutant, 0, None)
    search = yield from search_for_failure(target, families, Effort(_FRESH_CASES, None, seed), workers=1)
    failure = search.found.result if search.found else None
    if failure and can_shrink(failure):
        shrunk = yield from shrink(problem, context.code(problem), target, failure, _SHRINK_BUDGET)
        failure = shrunk.result if shrunk else failure
    return Survivor(file, mutant, search.tried, failure)


def _check(total: int, survivors: list[Survivor], has_validator: bool) -> Check:
    summary = f"the cases catch {total - len(survivors):,} of {count_of(total, 'mutant')}"
    if proved_wrong := sum(bool(survivor.failure) for survivor in survivors):
        notes = [] if has_validator else ["with no validator, check that each case below obeys the statement"]
        return Check("mutants", "failed", f"{summary}; {proved_wrong:,} that they miss proved wrong", notes)
    if survivors:
        return Check("mutants", "warning", f"{summary}; read the rest")
    return Check("mutants", "ok", summary)
