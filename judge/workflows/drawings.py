"""Pictures of failures and games, for reports."""

from judge.judging.context import Context
from judge.model.drawing import Drawing
from judge.model.errors import InputError, JudgeError
from judge.model.results import CaseResult, Evidence
from judge.specs.problem import Problem


def draw_failure(context: Context, problem: Problem, result: CaseResult) -> list[Drawing]:
    """A case as its problem draws it, or each move of a game."""
    never_ran = result.verdict in ("JE", "CE") and not result.played
    return draw(context, problem, result.evidence) if result.evidence and not never_ran else []


def draw(context: Context, problem: Problem, evidence: Evidence) -> list[Drawing]:
    """A fault in the problem's drawing code costs only the picture."""
    try:
        return context.code(problem).draw(evidence)
    except (InputError, JudgeError) as error:
        context.notify(f"a picture is left out: {error}")
        return []
