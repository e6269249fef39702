"""`judge scale`."""

from pathlib import Path

import click

from judge.cli import shared
from judge.reports import scale as report
from judge.workflows import scale as workflow
from judge.workflows.options import RunOptions


@click.command()
@shared.problem_argument("problem")
@shared.solution_argument("solution")
@shared.cells_option
@shared.families_option
@shared.run_options
@shared.json_option
@shared.html_option
def scale(problem: str, solution: str, cells: int | None, options: RunOptions, as_json: bool, html: Path | None) -> int:
    """Measure how a solution's time and memory grow with size.

    Each family of cases doubles in size until it reaches its largest, or the solution fails.

    \b
    Example:
      judge scale landmines mine.py --group thin
    """
    context = shared.new_context()
    done = workflow.scale(context, context.load(problem), solution, cells, options, shared.progress)
    if as_json:
        shared.emit_json(seed=options.seed, confinement=shared.confinement(context), **report.as_data(done))
    else:
        shared.emit(report.as_text(done))
    if html:
        from judge.reports.html.pages import scale_page

        shared.write_page(html, scale_page(done))
    return int(any(curve.stopped for curve in done.curves))
