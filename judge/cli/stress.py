"""`judge stress`."""

from typing import Any

import click

from judge.api import requests
from judge.api.operations.stress import perform
from judge.cli import shared

_CASES = click.IntRange(1, requests.MAX_SEARCH_CASES)
_SECONDS = shared.Amount("s", requests.MAX_SEARCH_SECONDS)


@click.command()
@shared.problem_argument("problem")
@shared.solution_argument("solution", required=False)
@click.option(
    "--against",
    metavar="SOLUTION",
    shell_complete=shared.completing("solutions"),
    help="What gives the right answers; the reference by default.",
)
@click.option(
    "--generator", type=click.Path(), metavar="PROGRAM", help="A program that prints an input, given a seed and a size."
)
@shared.cells_option
@shared.option(
    "--cases", type=_CASES, metavar="N", help=f"How many to try; {requests.USUAL_SEARCH_CASES:,} by default."
)
@shared.option("--seconds", type=_SECONDS, metavar="SECONDS", help="How long to search instead.")
@shared.option(
    "--save", type=click.Path(), default=requests.USUAL_SAVE_FOLDER, metavar="DIR", help="Where; failures/ by default."
)
@shared.families_option
@shared.move_limit_option
@shared.run_options
@shared.cluster_option
@shared.json_option
@shared.html_option
def stress(as_json: bool, **flags: Any) -> int:
    """Find an input on which a solution fails, shrink it and save it.

    Fresh cases grow from tiny to the largest size. With --generator and --against, PROBLEM may be left out.

    \b
    Example:
      judge stress landmines mine.py
      judge stress fast.cpp --generator gen.py --against brute.py
    """
    request = requests.StressRequest(**flags)
    context = shared.new_context(request.jobs, request.cluster)
    return shared.finish(perform(context, request), as_json)
