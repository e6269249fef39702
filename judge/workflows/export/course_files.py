"""A student kit's tests.sh and answers.txt."""

import shlex
from typing import Any

from judge.judging.loaded_problem import LoadedProblem
from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.files import Tree
from judge.model.signature import Arguments
from judge.specs.textform import for_diff

DECIMALS = 6
_MAX_ECHOED_CHARACTERS = 200


def suits_diff(case: Case) -> bool:
    """Whether a line of tests.sh can stand for it."""
    return not (case.args or _may_round_either_way(case.answer))


def course_files(problem: LoadedProblem, cases: list[Case]) -> Tree:
    files = {}
    tests = []
    answers = []
    for number, case in enumerate(cases, 1):
        assert case.arguments is not None
        text = longtext.whole(problem.write_input(case.arguments))
        if _survives_echo(problem, text, case.arguments):
            tests.append(f"echo {shlex.join(text.split())} | sh try\n")
        else:
            files[f"inputs/{number}.in"] = text.encode(errors="surrogateescape")
            tests.append(f"sh try < inputs/{number}.in\n")
        answer = longtext.whole(problem.write_answer(case.arguments, case.answer, DECIMALS))
        answers.append(f"{for_diff(answer)}\n")
    return files | {"tests.sh": "".join(tests).encode(), "answers.txt": "".join(answers).encode()}


def _survives_echo(problem: LoadedProblem, text: str, arguments: Arguments) -> bool:
    """Shells' echoes differ on backslashes and on what looks like an option."""
    if len(text) > _MAX_ECHOED_CHARACTERS or "\\" in text or not text.isascii() or text[:2] in ("-n", "-e", "-E"):
        return False
    try:
        return problem.read_input(" ".join(text.split()) + "\n") == arguments
    except InputError:
        return False


def _may_round_either_way(answer: Any) -> bool:
    if isinstance(answer, list):
        return any(map(_may_round_either_way, answer))
    return isinstance(answer, float) and abs(answer * 10**DECIMALS % 1 - 0.5) < 0.002
