"""`judge totals`."""

from pathlib import Path

import click

from judge.cli import shared
from judge.grading.output_folder import check_totals_lose_nothing
from judge.grading.totals import add_up, fill_gradebook
from judge.model.files import display_path, find_ignoring_case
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
    joined = add_up(list(folders), gradebook)
    filled = fill_gradebook(joined, gradebook, list(columns)) if gradebook else None
    if not gradebook and (out / "gradebook.csv").exists():
        shared.notify(f"{display_path(out / 'gradebook.csv')} is not from this run; --gradebook makes it anew")
    report.write_files(joined, filled, out)
    if as_json:
        shared.emit_json(**report.as_data(joined, filled))
    else:
        shared.emit(report.as_text(joined, filled, out))
