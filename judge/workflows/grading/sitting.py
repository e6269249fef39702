"""Judges a class: every solution, then the close times alone, then a failing input for each who needs one."""

import contextlib

from msgspec import UNSET

from judge.judging.errands import run_all, run_one
from judge.judging.pool import Pool
from judge.model.errors import JudgeError
from judge.model.jobs import CaseResult, Job
from judge.specs.problem import Problem
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import derived_time, toolchain_of
from judge.workflows.grading.examples import Examples
from judge.workflows.grading.grades import Grade, Mark
from judge.workflows.grading.marking import Marking, case_keys
from judge.workflows.grading.records import Records
from judge.workflows.options import RunOptions

_ANSWERS_TRIED = 200


def judge_class(
    context: Context,
    problems: list[Problem],
    grades: list[Grade],
    records: Records,
    seed: int,
    options: RunOptions,
    progress: Progress,
) -> int:
    """Fills in the marks, and returns how many cases had to be judged. Equal solutions are judged once."""
    judged = 0
    with context.pool(options.jobs) as pool:
        for index, problem in enumerate(problems):
            marks = [each.marks[index] for each in grades if each.marks[index].solution]
            judged += _judge_problem(context, problem, marks, records, seed, options, pool, progress)
    return judged


def doubtful_answers(context: Context, problems: list[Problem], options: RunOptions) -> list[str]:
    """A mistyped answer would cost the whole class, so the reference is tried on those that are listed."""
    jobs = [
        (problem.name, Job(problem.digest, reference, listed, problem.limits(), frozenset({"WA"})))
        for problem in problems
        if (reference := problem.definition.reference)
        if (listed := [case for case in problem.cases if case.answer is not UNSET][:_ANSWERS_TRIED])
    ]
    with context.pool(options.jobs) as pool:
        last = sorted((name, results[-1]) for name, results in pool.map(jobs))
    return [
        f"is the answer to {name}'s {result.name} right? For the reference: {result.message}"
        for name, result in last
        if result.verdict == "WA"
    ]


def _judge_problem(
    context: Context,
    problem: Problem,
    marks: list[Mark],
    records: Records,
    seed: int,
    options: RunOptions,
    pool: Pool,
    progress: Progress,
) -> int:
    seconds, keys = options.time_limit or derived_time(context, problem, pool), case_keys(problem)
    markings: dict[str, Marking] = {}
    for mark in marks:
        limits = problem.limits(seconds, options.memory_limit, options.move_limit, mark.language)
        toolchain = None
        with contextlib.suppress(JudgeError):  # the worker then gives the JE
            toolchain = toolchain_of(context, mark.language)
        markings[mark.solution] = Marking(problem, keys, mark.solution, limits, toolchain, records)
    with progress(len(markings)) as advance:
        run_all(pool, (each.mark(len(markings) < 2 * pool.size, advance) for each in markings.values()))
    for each in markings.values():
        run_one(pool, each.look_again())
    shown_to = _examples(context, problem, markings, seed, pool)
    for mark in marks:
        marking = markings[mark.solution]
        mark.problem, mark.groups, mark.near = problem, marking.groups(), marking.closest()
        mark.example = shown_to.get(mark.solution)
    return sum(each.judged for each in markings.values())


def _examples(
    context: Context, problem: Problem, markings: dict[str, Marking], seed: int, pool: Pool
) -> dict[str, CaseResult | None]:
    try:
        examples = Examples(context, problem, seed)
    except JudgeError:  # the problem is broken, and everyone has a JE already
        return {}
    return dict(zip(markings, run_all(pool, map(examples.find, markings.values())), strict=True))
