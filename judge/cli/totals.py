"""`judge totals`."""

from pathlib import Path

import click

from judge.cli import shared
from judge.grading.output_folder import check_totals_lose_nothing, outdated_gradebook
from judge.grading.totals import add_up, fill_gradebook
from judge.model.files import find_ignoring_case
from judge.model.tables import read_table
from judge.reports import totals as report

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("folders", type=_PATH, nargs=-1, required=True, metavar="DIR...")
@click.option("--out", type=_PATH, default="totals", metavar="DIR", help="For the results; totals by default.")
@click.option("--gradebook", type=_PATH, metavar="FILE", help="Your LMS's CSV export, to be copied with the grades in.")
@click.option(
    "--column", "columns", multiple=True, metavar="TITLE", help="Once for each DIR, or once for the total alone."
)
@shared.json_option
def totals(
    folders: tuple[Path, ...], out: Path, gradebook: Path | None, columns: tuple[str, ...], as_json: bool
) -> None:
    """Add up several graded assignments.

    Each DIR is the --out of a 'judge grade'. Nothing is judged, and nothing there changes.

    \b
    Example:
      judge totals hw1 hw2 hw3 --gradebook export.csv
    """
    if columns and not gradebook:
        raise click.UsageError("--column needs --gradebook.")
    if gradebook:
        gradebook = find_ignoring_case(gradebook) or gradebook
    check_totals_lose_nothing(out, gradebook)
    table = read_table(gradebook) if gradebook else None
    joined = add_up(list(folders), table)
    filled = fill_gradebook(joined, table, list(columns)) if table else None
    for warning in outdated_gradebook(out, gradebook):
        shared.notify(warning)
    report.write_files(joined, filled, out)
    if as_json:
        shared.emit_json(**report.as_data(joined, filled))
    else:
        shared.emit(report.as_text(joined, filled, out))
