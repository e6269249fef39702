"""`judge arena`."""

from itertools import pairwise
from pathlib import Path

import click
from click.core import ParameterSource

from judge.cli import shared
from judge.model.errors import InputError
from judge.model.files import display_path
from judge.model.text import count_of
from judge.reports import arena as report
from judge.reports.command_lines import command_line
from judge.specs.games import choose_options
from judge.specs.problem import LimitOverrides
from judge.workflows import arena as workflow
from judge.workflows.highlights import highlights

MAX_GAMES = 10_000_000
_GAME_NUMBER = click.IntRange(1, MAX_GAMES)


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _named_problem(args: list[str]) -> str | None:
    """The last --problem. It is needed before click can parse the rest."""
    name = None
    for previous, word in pairwise(["", *args]):
        if previous == "--problem":
            name = word
        elif word.startswith("--problem="):
            name = word.removeprefix("--problem=")
    if name == "":
        raise click.BadParameter("it is empty.", param_hint="--problem")
    return name


class WithGameOptions(click.Command):
    """Adds the options that the chosen problem declares."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        problem = workflow.find_game(shared.new_context(), _named_problem(args))
        ctx.obj = problem
        taken = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}
        for name, option in problem.options.items():
            if _flag(name) in taken:
                place = problem.spec.find("game", "options", name).place
                raise InputError(f"arena has its own {_flag(name)}", hint="Rename the option.", place=place)
            text = f"{option.help} [default: {option.default}]".strip()
            metavar = "|".join(option.choices) or "TEXT"
            # The underscore keeps a game's option apart from the command's own parameters.
            self.params.append(click.Option([_flag(name), f"_{name}"], metavar=metavar, help=text))
        return super().parse_args(ctx, args)


@click.command(cls=WithGameOptions)
@shared.solution_argument("bots", nargs=-1, metavar="[BOT]...")
@shared.game_option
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
    html: str | None,
    **game_flags: str | None,
) -> None:
    """Compare bots on the same seeded games.

    BOT is a name or a path; with none, all that are found play. After Ctrl-C, the same
    command resumes.

    \b
    Example:
      judge arena champion safest mybot.py --games 1000
    """
    context = shared.new_context(jobs, cluster)
    loaded = ctx.obj
    given = {name.removeprefix("_"): value for name, value in game_flags.items() if value is not None}
    numbers = range(game, game + 1) if game else range(1, games + 1)
    limits = LimitOverrides(time_limit, memory_limit, move_limit)
    match = workflow.Match(loaded, choose_options(loaded.options, given), numbers, seed, limits)
    if game and ctx.get_parameter_source("games") is not ParameterSource.DEFAULT:
        shared.notify(f"--games is ignored, since --game plays only game {game}")

    def save_command(bot: str, number: int) -> str:
        flags = {"problem": problem, **given, "seed": seed, "time_limit": time_limit, "move_limit": move_limit}
        flags |= {"memory_limit": memory_limit, "game": number, "save": "games"}
        return command_line("arena", bot, **flags)

    standings = workflow.play_match(context, match, bots, fresh, save)
    if as_json:
        shared.emit_json(
            problem=loaded.name,
            options=match.options,
            seed=seed,
            confinement=context.confinement._asdict(),
            bots=report.as_data(standings, save_command),
        )
    else:
        shared.emit(report.as_text(match, standings, save_command))
    if html:
        from judge.reports.html.pages import arena_page  # slow to import

        shared.write_page(html, arena_page(match, standings, highlights(context, match, standings), save_command))
    if first_files := {standing.first_saved for standing in standings if standing.first_saved}:
        watch = command_line("replay", display_path(min(first_files)), problem=problem)
        shared.notify(f"saved {count_of(len(numbers) * len(first_files), 'game')} in {save}. To watch: {watch}")
