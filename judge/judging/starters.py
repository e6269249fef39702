"""The files from which a student starts."""

import re

from judge.judging.kinds import kind_of
from judge.model.files import read_text
from judge.specs.problem import Problem


def starters(problem: Problem) -> dict[str, str]:
    """By file name: those in the problem's `starters` folder, and one for Python if that has none."""
    paths = sorted((problem.folder / "starters").glob("[!.]*.*"))
    texts = {path.name: read_text(path) for path in paths}
    if any(name.endswith(".py") for name in texts):
        return texts
    title = re.sub(r'["\\\s]+', " ", problem.title)
    body = kind_of(problem).python_starter(problem.definition)
    return {"starter.py": f'"""My solution to {title}."""\n\n{body}\n'} | texts
