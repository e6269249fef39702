"""Saved games. A file holds the referee's whole record, so it needs neither the bot nor the seed."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec

from judge.model.cases import Case
from judge.model.errors import InputError, unknown_name
from judge.model.files import display_path, read_text, write_file
from judge.model.results import CaseResult, Verdict
from judge.specs.games import choose_options
from judge.specs.loading import installed_problems
from judge.specs.problem import Problem
from judge.workflows.context import Context

FORMAT = 1


class Replay(msgspec.Struct):
    format: int
    problem: str
    bot: str
    game: int
    seed: int
    options: dict[str, str]
    verdict: Verdict
    score: Annotated[float, msgspec.Meta(ge=0, le=1)]
    ending: str
    record: dict[str, Any]
    layout_seed: int
    strict: bool = False


def _file_stem(bot: str) -> str:
    return re.sub(r"[^\w-]+", "_", bot.removesuffix(".py")).strip("_")


def file_stems(bots: Iterable[str]) -> dict[str, str]:
    """How each bot's files start. Names such as a/bot.py and a_bot.py must not replace each other's games."""
    stems: dict[str, str] = {}
    for bot in dict.fromkeys(bots):
        taken = {stem.casefold() for stem in stems.values()}
        stem = _file_stem(bot)
        copy = 1
        while stem.casefold() in taken:
            copy += 1
            stem = f"{_file_stem(bot)}_{copy}"
        stems[bot] = stem
    return stems


def save(folder: Path, problem: str, bot: str, seed: int, case: Case, result: CaseResult, stem: str = "") -> Path:
    """`seed` is the run's, and `case` has the game's options as its arguments."""
    replay = Replay(
        format=FORMAT,
        problem=problem,
        bot=bot,
        game=int(case.name.rpartition("/")[2]),
        seed=seed,
        options=case.arguments or {},
        verdict=result.verdict,
        score=result.score,
        ending=result.message or (result.played.loss if result.played else ""),
        record=result.played.record if result.played else {},
        layout_seed=case.seed,
        strict=case.strict,
    )
    path = folder / f"{stem or _file_stem(bot)}-{replay.game}.json"
    write_file(path, msgspec.json.encode(replay) + b"\n")
    return path


def load(path: Path, notify: Callable[[str], None] | None = None) -> Replay:
    """`notify` hears of fields that mean nothing here."""
    place = display_path(path)
    hint = "'judge arena --save DIR' writes them."
    try:
        data = json.loads(read_text(path))
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise InputError(f"has a format other than {FORMAT}", hint="Upgrade plugjudge.", place=place)
        replay = msgspec.convert(data, Replay)
    except json.JSONDecodeError as error:
        raise InputError(f"is not a saved game: {error.msg}", hint=hint, place=f"{place}:{error.lineno}") from None
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise InputError(f"is not a saved game: {error}", hint=hint, place=place) from None
    for field in data:
        if notify and field not in Replay.__struct_fields__:
            notify(f"{place}: the unknown field {field[:80]!r} is ignored")
    return replay


def frames(context: Context, replay: Replay, problem: str | None, place: str) -> Iterator[str]:
    """A picture of each move."""
    game = _game_of(context, replay, problem, place)
    options = _options_of(context, replay, game, place)
    hooks = context.worker.open(game.digest)
    try:
        hooks.validate(options)
        if replay.record:
            yield from (frame.caption for frame in hooks.frames(options, replay.record))
    except InputError as error:
        raise InputError(f"is not a game of {game.name}: {error.cause}", hint=error.hint, place=place) from None


def _game_of(context: Context, replay: Replay, named: str | None, place: str) -> Problem:
    """A file cannot choose code to run: its problem must be installed, or be named."""
    if not named and replay.problem not in (installed := installed_problems(context.extensions)):
        error = unknown_name("problem", replay.problem, installed)
        raise InputError(error.cause, hint="Name its folder with --problem.", place=place)
    game = context.load(named or replay.problem)
    if not game.definition.move:
        raise InputError(f"{game.name} is not a game", hint="Name one with --problem.", place=place)
    if game.name != replay.problem:
        context.notify(f"{place} was saved from {replay.problem}, and is shown as a game of {game.name}")
    return game


def _options_of(context: Context, replay: Replay, game: Problem, place: str) -> dict[str, str]:
    """A game may have gained or lost an option since the file was saved."""
    for name in replay.options:
        if name not in game.options:
            context.notify(f"{place}: {game.name} has no option {name[:80]!r}, so it is ignored")
    for name, option in game.options.items():
        if name not in replay.options:
            context.notify(f"{place}: the option {name!r} is missing, so it is taken to be {option.default}")
    known = {name: value for name, value in replay.options.items() if name in game.options}
    return choose_options(game.options, known, place)
