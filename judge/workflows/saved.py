"""Cases in files of their own: NAME.in in the problem's text form with NAME.ans, or a saved game."""

from pathlib import Path

from msgspec import UNSET

from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case, read_text, write_file
from judge.model.results import Evidence
from judge.model.signature import python_type
from judge.model.store import digest
from judge.specs import textform
from judge.specs.games import choose_options
from judge.specs.hooks import Hooks
from judge.specs.inputs import typed_input
from judge.specs.problem import Problem
from judge.workflows import replays
from judge.workflows.context import Context

SAVED = "saved-cases"


def save(folder: Path, hooks: Hooks, evidence: Evidence) -> Path:
    """The file is named after its content, so it never replaces another case."""
    text = longtext.whole(hooks.write_input(evidence.arguments)).encode(errors="surrogateescape")
    if evidence.expected is UNSET:  # a NAME.in without its answer would spoil the folder as a problem
        write_file(path := folder / f"{digest(text)[:8]}.txt", text)
        return path
    write_file(path := folder / f"{digest(text)[:8]}.in", text)
    answer = textform.write_answer(evidence.expected).rstrip("\n") + "\n"
    write_file(path.with_suffix(".ans"), answer.encode(errors="surrogateescape"))
    return path


def load(context: Context, problem: Problem, path: Path) -> Case:
    """The file beside it gives the answer, or if there is none, the reference."""
    hooks, place = context.worker.open(problem.digest), display_path(path)
    name = f"{SAVED}/{place}"
    if problem.definition.move:
        game = replays.load(path, context.notify)
        if game.problem != problem.name:
            context.notify(f"{place} is a game of {game.problem}, and is played here as one of {problem.name}")
        options = choose_options(problem.options, game.options, place)
        try:
            hooks.validate(options)
        except InputError as error:
            raise error.at(place) from None
        return Case(name, SAVED, options, seed=game.layout_seed, strict=game.strict)
    arguments = typed_input(hooks, read_text(path), place)
    if not (answer := find_ignoring_case(path.with_suffix(".ans"))):
        if problem.definition.reference:
            return Case(name, SAVED, arguments)
        raise InputError(
            f"has no answer, and {problem.name} has no reference", hint=f"Add {path.stem}.ans.", place=place
        )
    try:
        return Case(
            name, SAVED, arguments, textform.read_answer(python_type(hooks.signature.returns), read_text(answer))
        )
    except InputError as error:
        raise error.at(f"{display_path(answer)}:{error.place}") from None
