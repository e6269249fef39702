"""`judge list` and `judge show`: what there is, as plain data."""

from pathlib import Path
from typing import Any

from judge.model.errors import InputError
from judge.model.files import MB, display_path, find_ignoring_case, read_text
from judge.model.longtext import Text, preview
from judge.specs.loading import installed_problems
from judge.specs.problem import Problem
from judge.specs.solutions import discover
from judge.specs.textform import write_answer
from judge.workflows.context import Context

_EXAMPLES_SHOWN = 10


def list_problems(context: Context) -> list[dict[str, Any]]:
    listed = []
    for name in installed_problems(context.extensions):
        try:
            problem = context.load(name)
        except InputError as error:
            context.notify(f"{name} is left out: {error}")
            continue
        solutions = [
            {
                "name": found.name,
                "reference": found.reference,
                "expect": found.expect if isinstance(found.expect, dict) else str(found.expect),
                "path": display_path(found.path),
            }
            for found in discover(problem, context.extensions)
        ]
        listed.append({"name": name, "title": problem.title, "solutions": solutions})
    return listed


def describe(context: Context, problem: Problem) -> dict[str, Any]:
    context.vet(problem)
    statement = problem.statement and find_ignoring_case(problem.statement)
    signature, limits = problem.definition.signature, problem.limits()
    return {
        "name": problem.name,
        "title": problem.title,
        "statement": read_text(statement) if statement else "",
        "signature": str(signature) if signature.function else "",
        "move": problem.definition.move.as_method() if problem.definition.move else "",
        "aliases": signature.aliases,
        "imports": problem.definition.imports,
        "limits": {
            "time": limits.time,
            "move": limits.move,
            "memory_mb": limits.memory / MB,
            "output_mb": limits.output / MB,
        },
        "time_derived": bool(problem.derived_time),
        "language_times": {name: own.time for name, own in problem.language_limits.items()},
        "groups": [
            {
                "name": g.name,
                "points": g.points,
                "public": g.public,
                "scoring": g.scoring,
                "cases": len(g.cases),
                "ladder": list(g.ladder.items()),
            }
            for g in problem.groups
        ],
        "examples": [] if problem.definition.move else _examples(context, problem),
    }


def _examples(context: Context, problem: Problem) -> list[dict[str, str]]:
    """The cases of the first public group."""
    cases = next((group.cases for group in problem.groups if group.public), [])
    worker, examples = context.worker, []
    try:
        for case in cases[:_EXAMPLES_SHOWN]:
            arguments = worker.arguments(case)
            answer = worker.answer(case, arguments)
            examples.append(
                {
                    "name": case.name,
                    "input": _start(worker.hooks.write_input(arguments)),
                    "answer": _start(answer if isinstance(answer, Path) else write_answer(answer)),
                }
            )
    finally:
        worker.close()
    return examples


def _start(text: Text) -> str:
    return text if isinstance(text, str) else preview(text)
