"""Finds the names that a spec forbids in a solution's source.

A solution is accused only of what its source shows. Where a name could be the student's own, it is taken to be.
"""

import importlib

from judge.judging.rules.sources import source_texts
from judge.judging.rules.violation import Violation
from judge.judging.trials import feedback
from judge.judging.trials.attempt import Fault
from judge.model.files import Tree
from judge.model.text import clip

_MAX_RULES_CHARACTERS = 300


def first_violation(language: str, files: Tree, forbidden: list[str]) -> Fault | None:
    """A CE that names the file, the line and the name."""
    if not forbidden:
        return None
    if language == "pypy":
        language = "python"
    # Each language has a file here, and only the parser that is needed is loaded.
    checker = importlib.import_module(f"{__name__}.{language}")
    violation = min(checker.violations(source_texts(language, files), forbidden), default=None)
    return _fault(violation, files, forbidden) if violation else None


def _fault(violation: Violation, files: Tree, forbidden: list[str]) -> Fault:
    cause = f"it uses {violation.name}, which this problem forbids"
    hint = f"Solve it without: {clip(', '.join(forbidden), _MAX_RULES_CHARACTERS)}."
    frames = [(violation.file, violation.line, "")]
    place = feedback.place_of(frames)
    trace = feedback.traceback(files, frames)
    return Fault("CE", feedback.with_place(cause, place), hint, trace, error=cause, error_place=place)
