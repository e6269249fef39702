"""What `judge arena --class` leaves in its folder."""

import io
import os
import statistics
import zipfile
from collections.abc import Iterator
from pathlib import Path

from judge.grading.output_folder import TOURNAMENT_TABLE
from judge.judging.context import Context
from judge.model.files import write_file
from judge.reports import arena as arena_report
from judge.reports import tournament as report
from judge.reports.html import scenes
from judge.reports.html.page import render
from judge.workflows.highlights import first_losses
from judge.workflows.tournament import Tournament
from judge.workflows.tournament_entries import Entry

_NAME_IN_AN_LMS = "tournament.html"


def write_files(context: Context, tournament: Tournament, out: Path) -> None:
    """The table comes first, since the students' pages take a while."""
    write_file(out / TOURNAMENT_TABLE, report.as_table(tournament))
    write_file(out / "index.html", class_page(tournament, out, page_folder=out))
    stale_pages = set(out.glob("feedback/*.html"))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry, page in _student_pages(context, tournament):
            path = out / report.page_of(entry)
            write_file(path, page)
            stale_pages.discard(path)
            prefix = entry.student.prefix
            archive.writestr(prefix + _NAME_IN_AN_LMS if prefix else path.name, page)
    write_file(out / "feedback.zip", packed.getvalue())
    for path in stale_pages:
        path.unlink()


def class_page(tournament: Tournament, out: Path, page_folder: Path) -> bytes:
    """Its links lead from `page_folder` to the students' pages in `out`."""

    def link_to(entry: Entry) -> str:
        return os.path.relpath(out / report.page_of(entry), page_folder)

    bots = report.bots_data(tournament)
    return render(
        "tournament.html",
        tournament=tournament,
        rows=list(zip(tournament.players, bots, strict=True)),
        link_to=link_to,
        report=report,
    )


def _student_pages(context: Context, tournament: Tournament) -> Iterator[tuple[Entry, bytes]]:
    """One at a time, since the pictures of a whole class's games would fill the memory."""
    bots = report.bots_data(tournament)
    median_rate = statistics.median(bot["win_rate"] for bot in bots)
    with context.progress(len(bots), "page") as advance:
        for player, bot in zip(tournament.players, bots, strict=True):
            if player.entry:
                losses = first_losses(context, tournament.match, player.standing)
                page = render(
                    "tournament_student.html",
                    tournament=tournament,
                    player=player,
                    bot=bot,
                    median_rate=median_rate,
                    options=arena_report.options_of(tournament.match),
                    kinds=arena_report.kinds_of_loss([bot]),
                    games=[(game, scenes.of_game(game.drawings)) for game in losses],
                    report=report,
                )
                yield player.entry, page
            advance(1)
    for absentee in tournament.absentees:
        yield absentee.entry, render("tournament_absentee.html", tournament=tournament, absentee=absentee)
