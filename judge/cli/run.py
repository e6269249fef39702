"""`judge run`."""

from typing import Any

import click

from judge.api.operations.run import perform
from judge.api.requests import RunRequest
from judge.cli import shared
from judge.model.errors import unknown_name


@click.command()
@shared.problem_argument("problem", required=False)
@shared.solution_argument("solutions", nargs=-1, metavar="[SOLUTION]...")
@click.option("--group", "groups", multiple=True, metavar="NAME", help="Only this group. May be repeated.")
@click.option(
    "--case", "cases", multiple=True, metavar="NAME", help="Only this case, or a saved one's file. May be repeated."
)
@shared.move_limit_option
@shared.run_options
@shared.cluster_option
@shared.json_option
@shared.html_option
@click.option("--junit", type=click.Path(readable=False), metavar="FILE", help="Also write JUnit XML, for CI.")
@click.option("--report", metavar="NAME", help="Print in a format that an extension adds.")
def run(as_json: bool, report: str | None, **flags: Any) -> int:
    """Judge solutions and print a table.

    PROBLEM is a name or a folder, and SOLUTION a name or a path. Named solutions must be
    accepted, and get a row per group. With none named, all that are found are judged, and
    each must get its expected verdict.

    \b
    Example:
      judge run landmines mine.py --group small
    """
    request = RunRequest(**flags)
    context = shared.new_context(request.jobs, request.cluster)
    if not report:
        return shared.finish(perform(context, request), as_json)
    formats = context.extensions.named("judge_reports")
    if report not in formats:
        raise unknown_name("report", report, formats)
    if as_json:
        shared.notify("--json has no effect with --report")
    outcome = perform(context, request)
    shared.emit(formats[report](shared.document(**outcome.as_data())))
    outcome.write_reports()
    return outcome.exit_status()
