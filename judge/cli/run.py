"""`judge run`."""

from pathlib import Path

import click

from judge.cli import shared
from judge.judging.scoring import SolutionResult
from judge.model.errors import unknown
from judge.model.files import write_file
from judge.model.jobs import CaseResult
from judge.reports import results
from judge.workflows import run as workflow


@click.command()
@click.argument("problem", required=False)
@click.argument("solutions", nargs=-1, metavar="[SOLUTION]...")
@click.option("--group", "groups", multiple=True, metavar="NAME", help="Only this group. May be repeated.")
@click.option("--case", "cases", multiple=True, metavar="NAME", help="Only this case. May be repeated.")
@shared.seed_option
@shared.time_limit_option
@shared.move_limit_option
@shared.memory_limit_option
@click.option("--language", metavar="NAME", help="Of the named solutions, if not as their file names say.")
@shared.jobs_option
@shared.json_option
@click.option("--junit", type=click.Path(path_type=Path), metavar="FILE", help="Also write JUnit XML, for CI.")
@click.option("--report", metavar="NAME", help="Print in a format that an extension adds.")
def run(
    problem: str | None,
    solutions: tuple[str, ...],
    groups: tuple[str, ...],
    cases: tuple[str, ...],
    seed: int,
    time_limit: float | None,
    move_limit: float | None,
    memory_limit: float | None,
    language: str | None,
    jobs: int | None,
    as_json: bool,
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
    context = shared.new_context()
    formats = context.extensions.named("judge_reports") if report else {}
    if report and report not in formats:
        raise unknown("report", report, formats)
    options = workflow.RunOptions(
        shared.jobs_or_cores(jobs), seed, time_limit, memory_limit, move_limit, language, groups, cases
    )
    done = workflow.run(context, problem, solutions, options, shared.progress)

    def rerun(result: SolutionResult, case: CaseResult) -> str:
        limits = {"time_limit": time_limit, "move_limit": move_limit, "memory_limit": memory_limit}
        words = problem or result.problem.name, result.solution.name
        return shared.command_line("run", *words, case=case.name, seed=seed, language=language, **limits)

    if report or as_json:
        fields = {
            "seed": seed,
            "confinement": shared.confinement(context),
            "results": results.as_data(done.results),
        }
        if report:
            shared.emit(formats[report](shared.document(**fields)))
        else:
            shared.emit_json(**fields)
    elif done.results:
        shared.emit(results.as_text(done.results, bool(solutions) or len(done.results) == 1, rerun))
    if junit:
        from judge.reports.junit import as_xml

        write_file(junit, as_xml(done.results))
    return done.status
