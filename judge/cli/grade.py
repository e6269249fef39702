"""`judge grade`."""

from pathlib import Path

import click

from judge.cli import shared
from judge.grading.assignment import load_assignment
from judge.model.errors import InputError
from judge.model.files import display_path, find_ignoring_case
from judge.reports import grades as report
from judge.reports.grade_files import write_files
from judge.workflows.grading import workflow
from judge.workflows.options import RunOptions

_PATH = click.Path(path_type=Path)


@click.command()
@shared.problem_argument("assignment", metavar="PROBLEM-OR-ASSIGNMENT")
@click.argument("submissions", type=_PATH)
@click.option("--out", type=_PATH, required=True, metavar="DIR", help="For the results. Use the same one to resume.")
@click.option("--gradebook", type=_PATH, metavar="FILE", help="Your LMS's CSV export, to be copied with the grades in.")
@click.option("--column", metavar="TITLE", help="The gradebook's column, if the title does not tell.")
@click.option("--similarity", is_flag=True, help="Rank pairs of similar submissions, for you to review.")
@click.option("--unconfined", is_flag=True, help="Go on even if this machine cannot confine submissions.")
@shared.option("--seed", type=shared.SEED, metavar="N", help="In place of the private one that is drawn and stored.")
@shared.time_limit_option
@shared.move_limit_option
@shared.memory_limit_option
@shared.jobs_option
@shared.cluster_option
@shared.json_option
def grade(
    assignment: str,
    submissions: Path,
    out: Path,
    gradebook: Path | None,
    column: str | None,
    similarity: bool,
    unconfined: bool,
    seed: int | None,
    time_limit: float | None,
    move_limit: float | None,
    memory_limit: float | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> int:
    """Grade a class.

    SUBMISSIONS is a Canvas, Moodle or Blackboard zip, or a folder with a file, folder or
    archive for each student. Run it again to resume, or to judge only what has changed.

    \b
    Example:
      judge grade landmines submissions.zip --out graded --gradebook export.csv
    """
    if column and not gradebook:
        raise click.UsageError("--column needs --gradebook.")
    ours = {(out / name).resolve() for name in ("grades.csv", "gradebook.csv", "files.csv")}
    if gradebook and (gradebook := find_ignoring_case(gradebook) or gradebook).resolve() in ours:
        raise InputError("would be overwritten", hint="Keep your export outside --out.", place=display_path(gradebook))
    context = shared.new_context(cluster)
    loaded = load_assignment(assignment, context.extensions)
    request = workflow.Request(loaded, submissions, out, seed, gradebook, column, similarity, unconfined)
    options = RunOptions(shared.jobs_or_cores(jobs), 0, time_limit, memory_limit, move_limit)
    done = workflow.grade(context, request, options, lambda total: shared.progress(total, "submission"))
    write_files(done, out)
    if as_json:
        shared.emit_json(confinement=shared.confinement(context), **report.as_data(done))
    else:
        shared.emit(report.as_text(done, out))
    return 3 * any(each.verdict == "JE" for each in done.grades)
