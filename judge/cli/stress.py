"""`judge stress`."""

from pathlib import Path

import click

from judge.cli import shared
from judge.judging.hunt import Effort
from judge.model.files import display_path
from judge.model.text import printable
from judge.reports import stress as report
from judge.workflows import stress as workflow
from judge.workflows.options import RunOptions

CASES = 1000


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
@shared.option("--cases", type=click.IntRange(1, 10**9), metavar="N", help=f"How many to try; {CASES:,} by default.")
@shared.option("--seconds", type=shared.Amount("s", 10**7), metavar="SECONDS", help="How long to search instead.")
@shared.option(
    "--save", type=click.Path(path_type=Path), default="failures", metavar="DIR", help="Where; failures/ by default."
)
@shared.families_option
@shared.move_limit_option
@shared.run_options
@shared.cluster_option
@shared.json_option
@shared.html_option
def stress(
    problem: str,
    solution: str | None,
    against: str | None,
    generator: str | None,
    cells: int | None,
    cases: int | None,
    seconds: float | None,
    save: Path,
    options: RunOptions,
    cluster: str | None,
    as_json: bool,
    html: Path | None,
) -> int:
    """Find an input on which a solution fails, shrink it and save it.

    Fresh cases grow from tiny to the largest size. With --generator and --against, PROBLEM may be left out.

    \b
    Example:
      judge stress landmines mine.py
      judge stress fast.cpp --generator gen.py --against brute.py
    """
    context, bare = shared.new_context(cluster), solution is None
    if bare and not (generator and against):
        raise click.UsageError("Give PROBLEM and SOLUTION, or a SOLUTION with --generator and --against.")
    name = problem if solution is None else solution
    if generator and against and (bare or workflow.has_no_spec(context, problem)):
        loaded, bare = workflow.without_spec(context, name), True
    else:
        loaded = context.load(problem)
    context.check_options([loaded], options)
    effort = Effort(cases or (None if seconds else CASES), seconds, options.seed)
    search = workflow.Search(effort, cells, against, generator, save)
    done = workflow.stress(context, loaded, name, search, options, shared.progress)
    commands = _commands(done, options, None if bare else problem)
    if as_json:
        shared.emit_json(seed=options.seed, confinement=shared.confinement(context), **report.as_data(done))
    else:
        shared.emit(report.as_text(done, commands))
    if html:
        from judge.reports.html.pages import stress_page

        shared.write_page(html, stress_page(done, commands))
    return 0 if not done.failure else 3 if done.failure.result.verdict == "JE" else 1


def _commands(done: workflow.Stress, options: RunOptions, problem: str | None) -> dict[str, str]:
    """How to replay the failure. Without a `problem`, the folder of saved cases serves as one."""
    if not (done.failure and (file := done.failure.file)):
        return {}
    home, saved = problem or display_path(file.parent), {"saved": printable(display_path(file))}
    if done.failure.result.verdict == "JE":
        return saved
    saved["rerun"] = shared.rerun_line(options, home, done.solution, case=display_path(file))
    if done.problem.definition.move:
        return saved | {
            "watch": shared.command_line("replay", display_path(file), problem=home * (home != done.problem.name))
        }
    solve = shared.command_line("solve", home, done.solution)
    return saved | {"debug": f"{solve} < {shared.shell_word(display_path(file))}"}
