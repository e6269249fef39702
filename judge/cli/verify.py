"""`judge verify`."""

import click

from judge.cli import shared
from judge.reports import verify as report
from judge.workflows.options import RunOptions
from judge.workflows.verify import workflow


@click.command()
@shared.problem_argument("problem")
@click.option("--mutate", is_flag=True, help="Also see which small mistakes in the reference the cases miss.")
@shared.seed_option
@shared.time_limit_option
@shared.jobs_option
@shared.json_option
def verify(problem: str, mutate: bool, seed: int, time_limit: float | None, jobs: int | None, as_json: bool) -> int:
    """Check that a problem is sound, and that its cases are strong.

    \b
    Example:
      judge verify ./my-problem --mutate
    """
    context, options = shared.new_context(), RunOptions(shared.jobs_or_cores(jobs), seed, time_limit)
    done = workflow.verify(context, context.load(problem, seed), mutate, options, shared.progress)
    if as_json:
        shared.emit_json(seed=seed, confinement=shared.confinement(context), **report.as_data(done))
    else:
        shared.emit(report.as_text(done))
    return 3 if any(result.verdict == "JE" for result in done.results) else int(done.failed)
