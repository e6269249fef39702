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
_PATH = click.Path(path_type=Path)
_TOURNAMENT_FLAGS = {"--class", "--out", "--unconfined"}
_TOURNAMENT_FOLDER = Path("tournament")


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
        # A game that was written before tournaments may have an option of such a name, and keeps it.
        ceded_flags = _TOURNAMENT_FLAGS & {_flag(name) for name in problem.options}
        self.params = [parameter for parameter in self.params if ceded_flags.isdisjoint(parameter.opts)]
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
@shared.option("--save", type=_PATH, metavar="DIR", help="Save each game, for 'judge replay'.")
@shared.option("--fresh", is_flag=True, help="Play again the games that an earlier run finished.")
@shared.option("--class", "submissions", type=_PATH, metavar="SUBMISSIONS", help="Enter each student's bot.")
@shared.option("--out", type=_PATH, metavar="DIR", help=f"For a class's results; {_TOURNAMENT_FOLDER} by default.")
@shared.option("--unconfined", is_flag=True, help="Let a class play even if this machine cannot confine it.")
@shared.option("--seed", type=shared.SEED, metavar="N", help="Other games; 0 by default, or for a class a private one.")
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
    seed: int | None,
    time_limit: float | None,
    move_limit: float | None,
    memory_limit: float | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
    html: str | None,
    submissions: Path | None = None,
    out: Path | None = None,
    unconfined: bool = False,
    **game_flags: str | None,
) -> int:
    """Compare bots on the same seeded games.

    BOT is a name or a path; with none, all that are found play. After Ctrl-C, the same
    command resumes.

    With --class, each student's bot plays, and so does each BOT that is named. SUBMISSIONS is
    what 'judge grade' takes.

    \b
    Example:
      judge arena champion safest mybot.py --games 1000
      judge arena --class submissions.zip --out round1
    """
    context = shared.new_context(jobs, cluster)
    loaded = ctx.obj
    given = {name.removeprefix("_"): value for name, value in game_flags.items() if value is not None}
    numbers = range(game, game + 1) if game else range(1, games + 1)
    limits = LimitOverrides(time_limit, memory_limit, move_limit)
    match = workflow.Match(loaded, choose_options(loaded.options, given), numbers, seed or 0, limits)
    if submissions is not None:
        # These are slow to import.
        from judge.cli.tournament import hold
        from judge.grading.class_reading import ClassFiles
        from judge.workflows.tournament import TournamentOptions

        if game:
            raise click.UsageError("--game cannot be used with --class, whose ranks need many games.")
        paths = ClassFiles(submissions, out or _TOURNAMENT_FOLDER)
        options = TournamentOptions(bots, fresh, save, unconfined)
        return hold(context, match, paths, options, is_seed_given=seed is not None, as_json=as_json, html=html)
    if out or unconfined:
        raise click.UsageError(f"{'--out' if out else '--unconfined'} needs --class.")
    if game and ctx.get_parameter_source("games") is not ParameterSource.DEFAULT:
        shared.notify(f"--games is ignored, since --game plays only game {game}")

    def save_command(bot: str, number: int) -> str:
        flags = {"problem": problem, **given, "seed": match.seed, "time_limit": time_limit, "move_limit": move_limit}
        flags |= {"memory_limit": memory_limit, "game": number, "save": "games"}
        return command_line("arena", bot, **flags)

    standings = workflow.play_match(context, match, bots, fresh, save)
    if as_json:
        bots_data = report.as_data(standings, save_command)
        shared.emit_json(**report.match_data(match), confinement=context.confinement._asdict(), bots=bots_data)
    else:
        shared.emit(report.as_text(match, standings, save_command))
    if html:
        from judge.reports.html.pages import arena_page  # slow to import

        shared.write_page(html, arena_page(match, standings, highlights(context, match, standings), save_command))
    if first_files := {standing.first_saved for standing in standings if standing.first_saved}:
        watch = command_line("replay", display_path(min(first_files)), problem=problem)
        shared.notify(f"saved {count_of(len(numbers) * len(first_files), 'game')} in {save}. To watch: {watch}")
    return 0
