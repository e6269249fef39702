"""The check that the checker rejects solutions that do not try."""

from typing import Any, get_args, get_origin

from judge.judging.context import Context
from judge.judging.job_steps import run_job
from judge.judging.kinds import kind_of
from judge.judging.loaded_problem import LoadedProblem
from judge.model.cases import Case
from judge.model.definition import Source
from judge.model.jobs import JudgeJob
from judge.model.signature import python_type
from judge.specs.problem import Problem
from judge.specs.textform import write_answer
from judge.workflows.verify.findings import Check, check_from_faults

_CASES_PER_GROUP = 2
_JUNK = {int: -987654321, float: -987654321.5, str: "junk -987654321"}


def check_checker(context: Context, problem: Problem) -> Check:
    answers = _lazy_answers(python_type(problem.definition.signature.returns))
    if not answers:
        return Check("checker", "skipped", "true and false are the only answers that reach it")
    cases = [case for group in problem.groups for case in group.cases[:_CASES_PER_GROUP]]
    faults = [fault for label, answer in answers.items() for fault in _faults(context, problem, cases, label, answer)]
    good = f"it rejects {' and '.join(answers)} output on {len(cases):,} cases"
    return check_from_faults("checker", faults, good, "it does not reject all empty and junk output")


def _faults(context: Context, problem: Problem, cases: list[Case], label: str, answer: Any) -> list[str]:
    kind = kind_of(problem)
    files = {"lazy.py": kind.constant_solution(problem.definition, answer).encode()}
    solution = context.store.put(Source(context.store.put(files), entry="lazy.py"))
    results = context.run(run_job(JudgeJob(problem.target(solution, problem.limits()), cases)))
    faults = []
    for case, result in zip(cases, results, strict=True):
        if result.verdict == "JE":
            faults.append(f"{case.name}: on {label} output, {result.message}")
        elif result.verdict == "AC" and result.score:
            is_right_by_chance = not kind.is_dialogue and context.code(problem).ask(_is_expected, case, answer)
            if not is_right_by_chance:
                faults.append(f"{case.name}: {label} output is accepted")
    return faults


def _lazy_answers(answer_type: Any) -> dict[str, Any]:
    """An empty answer and a junk one, where the type has them. No answer of another type reaches the checker."""
    answers: dict[str, Any] = {}
    if get_origin(answer_type) is list:
        answers["empty"] = []
        items = _lazy_answers(get_args(answer_type)[0])
        if "junk" in items:
            answers["junk"] = [items["junk"]]
        return answers
    if get_args(answer_type):  # it may be None
        return _lazy_answers(get_args(answer_type)[0])
    if answer_type is str:
        answers["empty"] = ""
    if answer_type in _JUNK:
        answers["junk"] = _JUNK[answer_type]
    return answers


def _is_expected(problem: LoadedProblem, case: Case, answer: Any) -> bool:
    expected = problem.answer(case, problem.arguments(case))
    return isinstance(expected, type(answer)) and write_answer(expected).split() == write_answer(answer).split()
