"""`judge arena` and `judge replay`."""

import sys
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import click
from click.core import ParameterSource

from judge.cli import shared
from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case
from judge.model.text import count_of, printable
from judge.reports import arena as report
from judge.specs.games import choose_options
from judge.workflows import arena as workflow
from judge.workflows import replays
from judge.workflows.highlights import highlights

MAX_GAMES = 10_000_000
_GAME_NUMBER = click.IntRange(1, MAX_GAMES)
_problem_option = click.option("--problem", metavar="PROBLEM", help="Which game, by name or folder.")


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


class WithGameOptions(click.Command):
    """Adds the options that the chosen problem declares."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [word for arg in args for word in (arg.split("=", 1) if arg.startswith("--problem=") else [arg])]
        named = [value for flag, value in pairwise(words) if flag == "--problem"]
        if named[-1:] == [""]:
            raise click.BadParameter("it is empty.", param_hint="--problem")
        problem = ctx.obj = workflow.find_game(shared.new_context(), named[-1] if named else None)
        taken = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}
        for name, option in problem.options.items():
            if _flag(name) in taken:
                place = problem.spec.find("game", "options", name).place
                raise InputError(f"arena has its own {_flag(name)}", hint="Rename the option.", place=place)
            text = f"{option.help} [default: {option.default}]".strip()
            self.params.append(
                click.Option([_flag(name), f"_{name}"], metavar="|".join(option.choices) or "TEXT", help=text)
            )
        return super().parse_args(ctx, args)


@click.command(cls=WithGameOptions)
@shared.solution_argument("bots", nargs=-1, metavar="[BOT]...")
@_problem_option
@shared.option("--games", type=_GAME_NUMBER, default=200, metavar="N", help="How many each bot plays; 200 by default.")
@shared.option("--game", type=_GAME_NUMBER, metavar="N", help="Play only the game with this number.")
@shared.option("--save", type=click.Path(path_type=Path), metavar="DIR", help="Save each game, for 'judge replay'.")
@shared.option("--fresh", is_flag=True, help="Play again the games that an earlier run finished.")
@shared.seed_option
@shared.time_limit_option
@shared.move_limit_option
@shared.memory_limit_option
@shared.jobs_option
@shared.cluster_option
@shared.json_option
@shared.html_option
@click.pass_context
def arena(
    ctx: click.Context,
    /,
    bots: tuple[str, ...],
    problem: str | None,
    games: int,
    game: int | None,
    save: Path | None,
    fresh: bool,
    seed: int,
    time_limit: float | None,
    move_limit: float | None,
    memory_limit: float | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
    html: Path | None,
    **own: str | None,
) -> None:
    """Compare bots on the same seeded games.

    BOT is a name or a path; with none, all that are found play. After Ctrl-C, the same
    command resumes.

    \b
    Example:
      judge arena champion safest mybot.py --games 1000
    """
    context, loaded = shared.new_context(cluster), ctx.obj
    given = {name[1:]: value for name, value in own.items() if value is not None}
    numbers = range(game, game + 1) if game else range(1, games + 1)
    limits = time_limit, memory_limit, move_limit
    match = workflow.Match(loaded, choose_options(loaded.options, given), numbers, seed, limits)
    if game and ctx.get_parameter_source("games") is not ParameterSource.DEFAULT:
        shared.notify(f"--games is ignored, since --game plays only game {game}")

    def command(bot: str, number: int) -> str:
        flags = {"problem": problem, **given, "seed": seed, "time_limit": time_limit, "move_limit": move_limit}
        flags |= {"memory_limit": memory_limit, "game": number, "save": "games"}
        return shared.command_line("arena", bot, **flags)

    workers = shared.jobs_or_cores(jobs)
    standings = workflow.play_match(context, match, bots, workers, lambda n: shared.progress(n, "game"), fresh, save)
    if as_json:
        about = {"problem": loaded.name, "options": match.options, "seed": seed}
        shared.emit_json(**about, confinement=shared.confinement(context), bots=report.as_data(standings, command))
    else:
        shared.emit(report.as_text(match, standings, command))
    if html:
        from judge.reports.html.pages import arena_page

        replayed = highlights(context, match, standings, workers)
        shared.write_page(html, arena_page(match, standings, replayed, command))
    if first_files := {standing.first_saved for standing in standings if standing.first_saved}:
        watch = shared.command_line("replay", display_path(min(first_files)), problem=problem)
        shared.notify(f"saved {count_of(len(numbers) * len(first_files), 'game')} in {save}. To watch: {watch}")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@shared.option("--move", type=click.IntRange(min=1), metavar="N", help="Show only this move.")
@shared.option("--last", is_flag=True, help="Show only the last move.")
@_problem_option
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
    saved = replays.load(file, shared.notify)
    title = printable(f"{saved.problem}: {saved.bot}, game {saved.game}")
    frames = replays.frames(shared.new_context(), saved, problem, display_path(file))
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


def _outcome(saved: replays.Replay) -> str:
    if saved.verdict != "AC":
        outcome = f"Lost ({saved.verdict})"
    elif saved.score == 1:
        outcome = "Won"
    elif saved.score == 0:
        outcome = "Lost"
    else:
        outcome = f"Scored {saved.score:g} of 1"
    return f"{outcome}: {saved.ending}." if saved.ending else f"{outcome}."
