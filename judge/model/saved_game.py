"""A saved game. The file holds the referee's whole record, so it needs neither the bot nor the seed."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from judge.model.cases import Case
from judge.model.errors import InputError
from judge.model.files import display_path, read_text, write_file
from judge.model.jobs import RecordedGame
from judge.model.results import Verdict

FORMAT = 1


class SavedGame(msgspec.Struct, frozen=True):
    format: int
    problem: str
    bot: str
    game: int
    seed: int  # of the run
    options: dict[str, str]
    verdict: Verdict
    score: Annotated[float, msgspec.Meta(ge=0, le=1)]
    ending: str
    record: dict[str, Any]
    layout_seed: int  # of this game
    strict: bool = False

    @classmethod
    def of(cls, problem: str, bot: str, seed: int, case: Case, recorded: RecordedGame) -> "SavedGame":
        """`case` has the game's options as its arguments."""
        result = recorded.result
        loss = result.played.loss if result.played else ""
        return cls(
            format=FORMAT,
            problem=problem,
            bot=bot,
            game=int(case.name.rpartition("/")[2]),
            seed=seed,
            options=case.arguments or {},
            verdict=result.verdict,
            score=result.score,
            ending=result.message or loss,
            record=recorded.record,
            layout_seed=case.seed,
            strict=case.strict,
        )

    def write(self, folder: Path, stem: str) -> Path:
        path = folder / f"{stem}-{self.game}.json"
        write_file(path, msgspec.json.encode(self) + b"\n")
        return path


class OpenedGame(NamedTuple):
    game: SavedGame
    notices: list[str]  # of fields that mean nothing here


def read_saved_game(path: Path) -> OpenedGame:
    place = display_path(path)
    hint = "'judge arena --save DIR' writes them."
    try:
        fields = json.loads(read_text(path))
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise InputError(f"has a format other than {FORMAT}", hint="Upgrade plugjudge.", place=place)
        game = msgspec.convert(fields, SavedGame)
    except json.JSONDecodeError as error:
        raise InputError(f"is not a saved game: {error.msg}", hint=hint, place=f"{place}:{error.lineno}") from None
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise InputError(f"is not a saved game: {error}", hint=hint, place=place) from None
    unknown_fields = [name for name in fields if name not in SavedGame.__struct_fields__]
    return OpenedGame(game, [f"{place}: the unknown field {name[:80]!r} is ignored" for name in unknown_fields])


def file_stem(bot: str) -> str:
    return re.sub(r"[^\w-]+", "_", bot.removesuffix(".py")).strip("_")


def file_stems(bots: Iterable[str]) -> dict[str, str]:
    """How each bot's files start. Names such as a/bot.py and a_bot.py must not replace each other's games."""
    stems: dict[str, str] = {}
    for bot in dict.fromkeys(bots):
        taken = {stem.casefold() for stem in stems.values()}
        stem = file_stem(bot)
        copy = 1
        while stem.casefold() in taken:
            copy += 1
            stem = f"{file_stem(bot)}_{copy}"
        stems[bot] = stem
    return stems
