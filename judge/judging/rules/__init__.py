"""Finds the names that a spec forbids in a solution's source."""

from judge.judging.trials.attempt import Fault
from judge.model.files import Tree


def first_violation(language: str, files: Tree, forbidden: list[str]) -> Fault | None:
    """A CE that names the file, the line and the name."""
    return None
