"""`judge replay`."""

import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import click

from judge.cli import shared
from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case
from judge.model.saved_game import SavedGame, read_saved_game
from judge.model.text import count_of, printable
from judge.workflows.replays import pictures_of


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@shared.option("--move", type=click.IntRange(min=1), metavar="N", help="Show only this move.")
@shared.option("--last", is_flag=True, help="Show only the last move.")
@shared.game_option
def replay(file: Path, move: int | None, last: bool, problem: str | None) -> None:
    """Watch a game that 'judge arena --save' wrote.

    On a terminal, any key shows the next move, e jumps to the end, and q quits.

    \b
    Example:
      judge replay games/champion-3.json
    """
    if move and last:
        shared.notify(f"--last is ignored, since --move shows only move {move}")
    file = find_ignoring_case(file) or file
    saved, notices = read_saved_game(file)
    for notice in notices:
        shared.notify(notice)
    title = printable(f"{saved.problem}: {saved.bot}, game {saved.game}")
    frames = pictures_of(shared.new_context(), saved, problem, display_path(file))
    pictures = (f"{title}, move {number}\n{printable(frame)}\n" for number, frame in enumerate(frames, start=1))
    if move:
        shared.emit(_picture_of(move, pictures, display_path(file)))
        return
    if last:
        _show_last(pictures)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        if not _step_through(pictures):
            return
    else:
        for picture in pictures:
            shared.emit(picture)
    shared.emit(printable(_outcome(saved)))


def _picture_of(move: int, pictures: Iterator[str], place: str) -> str:
    number = 0
    for number, picture in enumerate(pictures, start=1):
        if number == move:
            return picture
    raise InputError(f"the game has only {count_of(number, 'move')}", place=place)


def _show_last(pictures: Iterator[str]) -> None:
    for picture in deque(pictures, maxlen=1):
        shared.emit(picture)


def _step_through(pictures: Iterator[str]) -> bool:
    """False if the viewer quits before the end."""
    for picture in pictures:
        click.clear()
        shared.emit(f"{picture}Any key: next move. e: the end. q: quit.")
        key = click.getchar().lower()
        if key == "q":
            return False
        if key == "e":
            _show_last(pictures)
    return True


def _outcome(saved: SavedGame) -> str:
    if saved.verdict != "AC":
        outcome = f"Lost ({saved.verdict})"
    elif saved.score == 1:
        outcome = "Won"
    elif saved.score == 0:
        outcome = "Lost"
    else:
        outcome = f"Scored {saved.score:g} of 1"
    return f"{outcome}: {saved.ending}." if saved.ending else f"{outcome}."
