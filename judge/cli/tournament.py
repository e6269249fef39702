"""`judge arena --class`."""

from dataclasses import replace
from pathlib import Path

from judge.api.operations import base
from judge.cli import shared
from judge.grading.class_reading import ClassFiles
from judge.judging.context import Context
from judge.reports import arena as arena_report
from judge.reports import tournament as report
from judge.reports.tournament_files import class_page, write_files
from judge.workflows.arena import Match
from judge.workflows.tournament import TournamentOptions, play_tournament, private_seed


def hold(
    context: Context,
    match: Match,
    paths: ClassFiles,
    options: TournamentOptions,
    *,
    is_seed_given: bool,
    as_json: bool,
    html: str | None,
) -> int:
    """Returns the exit status."""
    if not is_seed_given:
        match = replace(match, seed=private_seed(context, paths.out))
    tournament = play_tournament(context, match, paths, options)
    write_files(context, tournament, paths.out)
    if as_json:
        confinement = context.confinement._asdict()
        shared.emit_json(**arena_report.match_data(match), confinement=confinement, **report.as_data(tournament))
    else:
        shared.emit(report.as_text(tournament, paths.out))
    if html:
        shared.write_page(html, class_page(tournament, paths.out, Path(html).parent))
    if options.save:
        shared.notify(f"saved the games in {options.save}. They hold the seed, so keep them from students.")
    has_judge_error = any(absentee.is_judges_fault for absentee in tournament.absentees)
    return base.JUDGE_ERROR if has_judge_error else base.SUCCESS
