"""The check that the checker rejects solutions that do not try."""

from typing import Any

from judge.judging.context import Context
from judge.judging.job_steps import run_job
from judge.judging.kinds import kind_of
from judge.judging.loaded_problem import LoadedProblem
from judge.model import longtext
from judge.model.cases import Case
from judge.model.definition import Source
from judge.model.jobs import JudgeJob
from judge.model.signature import CALLS
from judge.model.types.codec import blank_value
from judge.model.types.tree import NOTHING, Type
from judge.specs.problem import Problem
from judge.workflows.verify.findings import Check, check_from_faults

_CASES_PER_GROUP = 2
_JUNK = {"int": -987654321, "float": -987654321.5, "str": "junk -987654321", "bool": False}

Answers = dict[str, Any]
"""A constant answer for each method of a class. Any other problem has one answer, under the name ""."""


def check_checker(context: Context, problem: Problem) -> Check:
    signature = problem.definition.signature
    types = dict(zip(signature.methods or [""], signature.answer_types, strict=True))
    answers_by_label = {}
    if any(_can_be_empty(answer_type) for answer_type in types.values()):
        answers_by_label["empty"] = {name: _empty(answer_type) for name, answer_type in types.items()}
    if any(part.is_scalar and part.name != "bool" for answer_type in types.values() for part in answer_type.walk()):
        answers_by_label["junk"] = {name: _junk(answer_type) for name, answer_type in types.items()}
    if not answers_by_label:
        return Check("checker", "skipped", "true and false are the only answers that reach it")
    groups = [group for group in problem.groups if group.kind == problem.definition.kind]
    cases = [case for group in groups for case in group.cases[:_CASES_PER_GROUP]]
    faults = []
    for label, answers in answers_by_label.items():
        faults += _faults(context, problem, cases, label, answers)
    good = f"it rejects {' and '.join(answers_by_label)} output on {len(cases):,} cases"
    return check_from_faults("checker", faults, good, "it does not reject all empty and junk output")


def _faults(context: Context, problem: Problem, cases: list[Case], label: str, answers: Answers) -> list[str]:
    kind = kind_of(problem)
    files = {"lazy.py": kind.constant_solution(problem.definition, answers).encode()}
    solution = context.store.put(Source(context.store.put(files), entry="lazy.py"))
    results = context.run(run_job(JudgeJob(problem.target(solution, problem.limits()), cases)))
    faults = []
    for case, result in zip(cases, results, strict=True):
        if result.verdict == "JE":
            faults.append(f"{case.name}: on {label} output, {result.message}")
        elif result.verdict == "AC" and result.score:
            is_right_by_chance = not kind.is_dialogue and context.code(problem).ask(_is_expected, case, answers)
            if not is_right_by_chance:
                faults.append(f"{case.name}: {label} output is accepted")
    return faults


def _can_be_empty(answer_type: Type) -> bool:
    return answer_type.without_none.name not in ("int", "float", "bool", "tuple", "None")


def _empty(answer_type: Type) -> Any:
    return blank_value(answer_type.without_none)


def _junk(answer_type: Type) -> Any:
    """Of the right type, since no other answer reaches the checker."""
    answer_type = answer_type.without_none
    if answer_type.is_scalar or answer_type is NOTHING:
        return _JUNK.get(answer_type.name)
    parts = [_junk(part) for part in answer_type.parts]
    return [parts] if answer_type.name == "dict" else parts


def _is_expected(problem: LoadedProblem, case: Case, answers: Answers) -> bool:
    arguments = problem.arguments(case)
    answer = answers[""] if "" in answers else [answers[call[0]] for call in arguments[CALLS]]
    expected = problem.answer(case, arguments)
    expected_text, text = (longtext.whole(problem.write_answer(arguments, each)) for each in (expected, answer))
    return expected_text.split() == text.split()
