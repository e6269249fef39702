"""Judges a class: every solution, then the close times alone, then a failing input for each who needs one."""

import contextlib
from dataclasses import dataclass

from msgspec import UNSET

from judge.judging.errands import run_all, run_one
from judge.judging.pool import Pool
from judge.model.errors import JudgeError
from judge.model.jobs import Job
from judge.model.results import CaseResult
from judge.specs.problem import Problem
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import toolchain_of, with_time_limit
from judge.workflows.grading.examples import Examples
from judge.workflows.grading.grades import Grade, Mark
from judge.workflows.grading.marking import Marking, case_keys
from judge.workflows.grading.records import Records
from judge.workflows.options import RunOptions

_ANSWERS_TRIED = 200


@dataclass(frozen=True)
class Sitting:
    context: Context
    records: Records
    seed: int
    options: RunOptions
    pool: Pool
    progress: Progress


def judge_class(sitting: Sitting, problems: list[Problem], grades: list[Grade]) -> int:
    """Fills in the marks, and returns how many cases had to be judged. Equal solutions are judged once."""
    return sum(
        _judge_problem(sitting, problem, [each.marks[index] for each in grades if each.marks[index].solution])
        for index, problem in enumerate(problems)
    )


def doubtful_answers(problems: list[Problem], pool: Pool) -> list[str]:
    """A mistyped answer would cost the whole class, so the reference is tried on those that are listed."""
    jobs = [
        (problem.name, Job(problem.digest, reference, listed, problem.limits(), frozenset({"WA"})))
        for problem in problems
        if (reference := problem.definition.reference)
        if (listed := [case for case in problem.cases if case.answer is not UNSET][:_ANSWERS_TRIED])
    ]
    last = sorted((name, results[-1]) for name, results in pool.map(jobs))
    return [
        f"is the answer to {name}'s {result.name} right? For the reference: {result.message}"
        for name, result in last
        if result.verdict == "WA"
    ]


def _judge_problem(sitting: Sitting, problem: Problem, marks: list[Mark]) -> int:
    context, options, pool = sitting.context, sitting.options, sitting.pool
    problem = with_time_limit(context, problem, pool, options.time_limit)
    keys = case_keys(problem)
    markings: dict[str, Marking] = {}
    for mark in marks:
        limits = problem.limits(options.time_limit, options.memory_limit, options.move_limit, mark.language)
        toolchain = None
        with contextlib.suppress(JudgeError):  # the worker then gives the JE
            toolchain = toolchain_of(context, mark.language)
        markings[mark.solution] = Marking(problem, keys, mark.solution, limits, toolchain, sitting.records)
    with sitting.progress(len(markings)) as advance:
        run_all(pool, (each.mark(len(markings) < 2 * pool.size, advance) for each in markings.values()))
    for each in markings.values():
        run_one(pool, each.look_again())
    shown_to = _examples(sitting, problem, markings)
    for mark in marks:
        marking = markings[mark.solution]
        mark.problem, mark.groups, mark.near = problem, marking.groups(), marking.closest()
        mark.example = shown_to.get(mark.solution)
    return sum(each.judged for each in markings.values())


def _examples(sitting: Sitting, problem: Problem, markings: dict[str, Marking]) -> dict[str, CaseResult | None]:
    try:
        examples = Examples(sitting.context, problem, sitting.seed)
    except JudgeError:  # the problem is broken, and everyone has a JE already
        return {}
    return dict(zip(markings, run_all(sitting.pool, map(examples.find, markings.values())), strict=True))
