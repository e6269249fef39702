"""The check that the checker rejects solutions that do not try."""

from typing import Any, get_args, get_origin

from judge.judging.pool import Pool
from judge.model.definition import Source
from judge.model.jobs import Job
from judge.model.signature import python_type
from judge.specs.problem import Problem
from judge.specs.textform import write_answer
from judge.workflows.context import Context
from judge.workflows.verify.findings import Check, judged

_CASES_PER_GROUP = 2
_JUNK = {int: -987654321, float: -987654321.5, str: "junk -987654321"}


def check_checker(context: Context, problem: Problem, pool: Pool) -> Check:
    signature = problem.definition.signature
    cases = [case for group in problem.groups for case in group.cases[:_CASES_PER_GROUP]]
    answers = _answers(python_type(signature.returns))
    jobs = []
    for name, answer in answers.items():
        code = f"def {signature.function}(*_, **__):\n    return {answer!r}\n"
        tree = {"lazy.py": (code if signature.function else f"print(end={answer!r})\n").encode()}
        source = context.store.put(Source(context.store.put(tree), entry="lazy.py"))
        jobs.append((name, Job(problem.digest, source, cases, problem.limits())))
    faults, worker = [], context.worker
    for name, results in sorted(pool.map(jobs), key=lambda item: item[0]):
        for case, result in zip(cases, results, strict=True):
            if result.verdict == "JE":
                faults.append(f"{case.name}: on {name} output, {result.message}")
            elif result.verdict == "AC" and result.score:
                expected = worker.answer(case, worker.arguments(case))
                if problem.interactive or not _alike(expected, answers[name]):
                    faults.append(f"{case.name}: {name} output is accepted")
    worker.close()
    if not answers:
        return Check("checker", "skipped", "true and false are the only answers that reach it")
    good = f"it rejects {' and '.join(answers)} output on {len(cases):,} cases"
    return judged("checker", faults, good, "it does not reject all empty and junk output")


def _answers(kind: Any) -> dict[str, Any]:
    """Of the right type, since no other reaches the checker."""
    if get_origin(kind) is list:
        inner = _answers(get_args(kind)[0])
        return {"empty": [], **({"junk": [inner["junk"]]} if "junk" in inner else {})}
    if get_args(kind):
        return _answers(get_args(kind)[0])
    return {**({"empty": ""} if kind is str else {}), **({"junk": _JUNK[kind]} if kind in _JUNK else {})}


def _alike(expected: Any, given: Any) -> bool:
    return isinstance(expected, type(given)) and write_answer(expected).split() == write_answer(given).split()
