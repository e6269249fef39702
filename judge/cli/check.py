"""`judge check`."""

from pathlib import Path

import click

from judge.cli import shared
from judge.judging.context import usual_jobs
from judge.model.files import display_path, find_ignoring_case
from judge.reports import lines
from judge.specs.formats.course import read_tests
from judge.workflows import check as workflow

_NOTICES_SHOWN = 5


@click.command()
@click.argument("tests", type=click.Path(path_type=Path), default="tests.sh")
@click.argument("answers", type=click.Path(path_type=Path), required=False)
@shared.option("--time-limit", type=shared.SECONDS, default=10, metavar="SECONDS", help="For each line; 10 by default.")
@shared.jobs_option
@shared.json_option
def check(tests: Path, answers: Path | None, time_limit: float, jobs: int | None, as_json: bool) -> int:
    """Run a tests.sh line by line against an answers.txt.

    Each line runs in its own shell, in the folder of TESTS, and is not confined. If any line
    redirects output to a file, the lines run one at a time unless --jobs says otherwise.

    \b
    Example:
      LANDMINES=mine.py judge check tests.sh answers.txt
    """
    if tests.is_dir():
        tests = tests / "tests.sh"
    answers = answers or tests.with_name("answers.txt")
    tests = find_ignoring_case(tests) or tests
    listed = read_tests(tests, find_ignoring_case(answers) or answers)
    shared.notify(f"running the lines of {display_path(tests)} as ordinary shell commands, unconfined")
    if jobs is None:
        jobs = 1 if workflow.may_share_files(listed) else usual_jobs()
    with shared.display().progress(len(listed), "test") as advance:
        results = workflow.check(listed, tests.parent, time_limit, jobs, advance)
    # A script may say on stderr whose solution it runs, and a pass means little without that.
    notices = dict.fromkeys(result.stderr for result in results if result.stderr and result.verdict == "AC")
    for notice in list(notices)[:_NOTICES_SHOWN]:
        shared.emit(notice, err=True)
    if as_json:
        shared.emit_json(tests=lines.as_data(results))
    else:
        shared.emit(lines.as_text(results))
    return int(any(result.verdict != "AC" for result in results))
