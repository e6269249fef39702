"""`judge run`."""

from dataclasses import replace
from pathlib import Path

import click

from judge.cli import shared
from judge.judging.scoring import SolutionResult
from judge.model.errors import unknown_name
from judge.model.files import write_file
from judge.model.results import CaseResult
from judge.reports import results
from judge.workflows import run as workflow
from judge.workflows.options import RunOptions
from judge.workflows.saved import SAVED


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
@click.option("--junit", type=shared.ReportFile("JUnit report"), metavar="FILE", help="Also write JUnit XML, for CI.")
@click.option("--report", metavar="NAME", help="Print in a format that an extension adds.")
def run(
    problem: str | None,
    solutions: tuple[str, ...],
    cases: tuple[str, ...],
    options: RunOptions,
    cluster: str | None,
    as_json: bool,
    html: Path | None,
    junit: Path | None,
    report: str | None,
) -> int:
    """Judge solutions and print a table.

    PROBLEM is a name or a folder, and SOLUTION a name or a path. Named solutions must be
    accepted, and get a row per group. With none named, all that are found are judged, and
    each must get its expected verdict.

    \b
    Example:
      judge run landmines mine.py --group small
    """
    context = shared.new_context(cluster)
    formats = context.extensions.named("judge_reports") if report else {}
    if report and report not in formats:
        raise unknown_name("report", report, formats)
    if report and as_json:
        shared.notify("--json has no effect with --report")
    done = workflow.run(context, problem, solutions, replace(options, cases=cases), shared.progress)

    def rerun(result: SolutionResult, case: CaseResult) -> str:
        name = case.name.removeprefix(f"{SAVED}/")
        return shared.rerun_line(
            options, problem or result.problem.name, result.solution.name, case=name, seed=options.seed
        )

    if report or as_json:
        fields = {
            "seed": options.seed,
            "confinement": shared.confinement(context),
            "results": results.as_data(done.results),
        }
        if report:
            shared.emit(formats[report](shared.document(**fields)))
        else:
            shared.emit_json(**fields)
    elif done.results:
        shared.emit(results.as_text(done.results, bool(solutions) or len(done.results) == 1, rerun))
    if html and done.results:
        from judge.reports.html.pages import run_page

        shared.write_page(html, run_page(done.results, context.drawings))
    if junit:
        from judge.reports.junit import as_xml

        write_file(junit, as_xml(done.results))
    return done.status
