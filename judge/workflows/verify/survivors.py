"""`--mutate`: which small mistakes in the reference do the cases miss?"""

from dataclasses import dataclass

from msgspec.structs import replace

from judge.judging.errands import Errand, run_all
from judge.judging.hunt import Effort, hunt
from judge.judging.pool import Pool
from judge.judging.shrinking.search import Budget, can_shrink, shrink
from judge.model.definition import Source
from judge.model.errors import InputError, JudgeError
from judge.model.files import Tree
from judge.model.jobs import Job
from judge.model.results import FAILURES, CaseResult
from judge.model.text import count_of, decode
from judge.specs.families import small_families
from judge.specs.problem import Problem
from judge.workflows.context import Context, Progress
from judge.workflows.verify.findings import Check
from judge.workflows.verify.mutations import Mutant, mutants

STRESS_CASES, STRESS_SIZE = 600, 2000
_BUDGET = Budget(runs=1000, seconds=10)


@dataclass(frozen=True)
class Survivor:
    file: str
    mutant: Mutant
    cases_tried: int
    failure: CaseResult | None  # on a case worth adding


def mutable_reference(context: Context, problem: Problem) -> Source:
    source = context.store.get(problem.definition.reference, Source) if problem.definition.reference else None
    if source is None or source.language != "python" or problem.definition.move or problem.interactive:
        raise InputError(f"--mutate needs a reference in Python, and {problem.name} has none")
    return source


def check_mutants(
    context: Context, problem: Problem, seconds: float | None, seed: int, pool: Pool, progress: Progress
) -> tuple[Check, list[Survivor]]:
    source, store, hooks = mutable_reference(context, problem), context.store, context.worker.open(problem.digest)
    tree = store.get(source.files, Tree)
    made = [(name, each) for name in tree if name.endswith(".py") for each in mutants(decode(tree[name]))]
    chosen = small_families(problem, hooks, STRESS_SIZE)

    def trial(file: str, mutant: Mutant) -> Errand[Survivor | None]:
        mutated = store.put(replace(source, files=store.put(tree | {file: mutant.source.encode()})))
        job = Job(problem.digest, mutated, problem.cases, problem.limits(seconds), FAILURES)
        [results] = yield [job]
        if results[-1].verdict == "JE":
            raise JudgeError(f"{results[-1].name}: {results[-1].message}")
        survivor = None
        if results[-1].verdict == "AC":
            done = (yield from hunt(job, chosen, Effort(STRESS_CASES, None, seed), 1)) if chosen else None
            failure = done.found.result if done and done.found else None
            if failure and can_shrink(failure):
                failure = (yield from shrink(hooks, job, failure, _BUDGET)).result
            survivor = Survivor(file, mutant, done.tried if done else 0, failure)
        advance(1)
        return survivor

    with progress(len(made)) as advance:
        survivors = list(filter(None, run_all(pool, (trial(*each) for each in made))))
    if not made:
        return Check("mutants", "skipped", "the reference has nothing that can be mutated"), []
    caveat = ["with no validator, check that each case below obeys the statement"] * (not hooks.has_validator)
    summary = f"the cases catch {len(made) - len(survivors):,} of {count_of(len(made), 'mutant')}"
    if wrong := sum(bool(survivor.failure) for survivor in survivors):
        return Check("mutants", "failed", f"{summary}; {wrong:,} that they miss proved wrong", caveat), survivors
    return Check("mutants", "warning" if survivors else "ok", summary + "; read the rest" * bool(survivors)), survivors
