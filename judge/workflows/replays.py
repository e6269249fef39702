"""Saved games. A file holds the referee's whole record, so it needs neither the bot nor the seed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from judge.model.errors import InputError, unknown
from judge.model.files import read_text, shown, write_file
from judge.model.jobs import Case, CaseResult
from judge.specs.loading import installed_problems
from judge.workflows.context import Context

FORMAT = 1


class Replay(msgspec.Struct):
    format: int
    problem: str
    bot: str
    game: int
    seed: int
    options: dict[str, str]
    verdict: str
    score: float
    ending: str
    record: dict[str, Any]
    layout_seed: int
    strict: bool = False


def save(folder: Path, problem: str, bot: str, seed: int, case: Case, result: CaseResult) -> Path:
    """`seed` is the run's, and `case` has the game's options as its arguments."""
    record, loss = (result.played.record, result.played.loss) if result.played else ({}, "")
    number = int(case.name.rpartition("/")[2])
    about = FORMAT, problem, bot, number, seed, case.arguments or {}
    replay = Replay(*about, result.verdict, result.score, result.message or loss, record, case.seed, case.strict)
    path = folder / "{}-{}.json".format(re.sub(r"[^\w-]+", "_", bot.removesuffix(".py")).strip("_"), number)
    write_file(path, msgspec.json.encode(replay) + b"\n")
    return path


def load(path: Path) -> Replay:
    try:
        data = msgspec.json.decode(read_text(path))
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise InputError(f"has a format other than {FORMAT}", hint="Upgrade plugjudge.", place=shown(path))
        return msgspec.convert(data, Replay)
    except (msgspec.DecodeError, RecursionError) as error:
        hint = "'judge arena --save DIR' writes them."
        raise InputError(f"is not a saved game: {error}", hint=hint, place=shown(path)) from None


def frames(context: Context, replay: Replay, problem: str | None, place: str) -> Iterator[str]:
    """A picture of each move. A file cannot choose code to run: its problem must be installed, or be named."""
    if problem is None and replay.problem not in (installed := installed_problems(context.extensions)):
        error = unknown("problem", replay.problem, installed)
        raise InputError(error.cause, hint="Name its folder with --problem.", place=place)
    hooks = context.worker.open(context.load(problem or replay.problem).digest)
    try:
        yield from (frame.caption for frame in hooks.frames(replay.options, replay.record)) if replay.record else ()
    except InputError as error:
        raise InputError(f"is not a game of {replay.problem}: {error.cause}", place=place) from None
