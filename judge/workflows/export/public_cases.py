"""The cases of a student kit, each with its input and answer written out."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from judge.judging.cases import dumps, fingerprint
from judge.judging.pool import Pool
from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Job
from judge.model.signature import Arguments
from judge.model.store import seed_from
from judge.specs.families import small_families
from judge.specs.hooks import Hooks
from judge.specs.problem import Group, Problem
from judge.workflows.context import Context

TINY_CASES = 300
_TINY_SIZE, _TRIES, _BARREN = 100, 5000, 20
_TINY_CHARACTERS = 400
_CHUNK = 50


def public_groups(context: Context, problem: Problem) -> list[Group]:
    groups, worker = [group for group in problem.groups if group.public], context.worker
    worker.open(problem.digest)

    def written_out(case: Case) -> Case:
        arguments = worker.arguments(case)
        return structs.replace(case, arguments=arguments, answer=worker.answer(case, arguments), generator=None)

    try:
        return (
            groups if problem.definition.move else [replace(g, cases=list(map(written_out, g.cases))) for g in groups]
        )
    finally:
        worker.close()


def tiny_group(context: Context, problem: Problem, pool: Pool) -> Group | None:
    """In order of size, so that the first failure is a smallest one. None equals one of the problem's own cases."""
    hooks, reference = context.worker.open(problem.digest), problem.definition.reference
    if not (reference and hooks.generators) or problem.definition.move or problem.interactive:
        return None
    taken = {fingerprint(context.worker.arguments(case)) for case in problem.cases}
    inputs = list(itertools.islice(_tiny_inputs(problem, hooks, taken), TINY_CASES))
    inputs.sort(key=lambda arguments: (longtext.size(hooks.write_input(arguments)), dumps(arguments)))
    name = next(
        name for name in ("tiny" + "_" * n for n in itertools.count()) if all(g.name != name for g in problem.groups)
    )
    cases = [Case(f"{name}/{number}", name, arguments) for number, arguments in enumerate(inputs, 1)]
    starts = range(0, len(cases), _CHUNK)
    jobs = (
        (at, Job(problem.digest, reference, cases[at : at + _CHUNK], problem.limits(), check=False)) for at in starts
    )
    for start, results in pool.map(jobs):
        for index, result in enumerate(results, start):
            if result.verdict != "AC":
                raise JudgeError(f"the reference gets {result.verdict} on a tiny case: {result.message}")
            cases[index] = structs.replace(cases[index], answer=result.answer)
    return Group(name, 0, True, "all", cases) if cases else None


def _tiny_inputs(problem: Problem, hooks: Hooks, taken: set[str]) -> Iterator[Arguments]:
    """Each size is kept to until it has given its share or runs dry."""
    every, numbers = small_families(problem, hooks, _TINY_SIZE), iter(range(_TRIES))
    for size in range(1, _TINY_SIZE + 1):
        fitting, found, barren = [f for f in every if size <= f.most or not f.parameter], 0, 0
        while fitting and found < TINY_CASES // 12 and barren < max(_BARREN, 2 * len(every)):
            if (number := next(numbers, None)) is None:
                return
            family, barren = fitting[number % len(fitting)], barren + 1
            try:
                arguments = hooks.generate(family.at(size), seed_from("tiny", problem.name, number))
                hooks.validate(arguments)
            except (InputError, JudgeError):
                fitting.remove(family)
                continue
            if not family.parameter:
                fitting.remove(family)  # or those of one size would crowd out the smaller ones
            if (name := fingerprint(arguments)) not in taken and len(dumps(arguments)) <= _TINY_CHARACTERS:
                taken.add(name)
                found, barren = found + 1, 0
                yield arguments
