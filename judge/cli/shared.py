"""Options and output that several commands share."""

import contextlib
import functools
import importlib
import json
import math
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from judge.cli.progress import Display
from judge.execution.system import cores
from judge.extensions import Extensions
from judge.model.files import display_path, write_file
from judge.model.report_files import ReportKind, check_report_path
from judge.model.text import printable
from judge.specs.loading import MAX_MB, MAX_SECONDS
from judge.workflows.context import Context
from judge.workflows.options import RunOptions

JSON_FORMAT = 1
MAX_JOBS = 256


class Amount(click.FloatRange):
    """A positive number, with or without its unit."""

    def __init__(self, unit: str, most: float) -> None:
        super().__init__(0, most, min_open=True)
        self.name, self.unit = "number", unit

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        bare: Any = str(value).lower().removesuffix(self.unit)
        amount = super().convert(bare, param, ctx)
        return self.fail("nan is not a number.", param, ctx) if math.isnan(amount) else amount


class ReportFile(click.Path):
    def __init__(self, kind: ReportKind = "page") -> None:
        super().__init__()
        self.kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        check_report_path(Path(value), self.kind)
        return Path(value)


class _Option(click.Option):
    def get_help_extra(self, ctx: click.Context) -> Any:
        return {}  # the range of a number is noise until it is broken


option = functools.partial(click.option, cls=_Option)
SEED = click.IntRange(-(2**63), 2**63 - 1)
SECONDS = Amount("s", MAX_SECONDS)
json_option = option("--json", "as_json", is_flag=True, help="Print JSON instead.")
jobs_option = option(
    "--jobs",
    "-j",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="How many to run at once; all cores by default.",
)
time_limit_option = option("--time-limit", type=SECONDS, metavar="SECONDS", help="CPU time for each case or game.")
memory_limit_option = option("--memory-limit", type=Amount("mb", MAX_MB), metavar="MB", help="Memory for each case.")


seed_option = option("--seed", type=SEED, default=0, metavar="N", help="Other cases; 0 by default.")
language_option = option("--language", metavar="NAME", help="Of the named solutions, if not as their file names say.")
families_option = option(
    "--group", "groups", multiple=True, metavar="NAME", help="Only this group's generators. May be repeated."
)
cells_option = option(
    "--cells", type=click.IntRange(1, 10**18), metavar="N", help="The largest size; the spec's by default."
)
cluster_option = option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
html_option = option("--html", type=ReportFile(), metavar="FILE", help="Also write a page.")
move_limit_option = option("--move-limit", type=SECONDS, metavar="SECONDS", help="CPU time for each move of a game.")


def run_options(command: Callable[..., int]) -> Callable[..., int]:
    """Adds the flags for running solutions, and hands them over as `options` with any `--group` and `--move-limit`."""

    @functools.wraps(command)
    def with_options(**given: Any) -> int:
        names = "seed", "time_limit", "memory_limit", "move_limit", "language", "groups"
        options = RunOptions(jobs_or_cores(given.pop("jobs")), *(given.pop(name, None) for name in names))
        return command(**given, options=options)

    for add in jobs_option, language_option, memory_limit_option, time_limit_option, seed_option:
        add(with_options)
    return with_options


def rerun_line(options: RunOptions, problem: str, solution: str, **flags: object) -> str:
    """The `judge run` that repeats a case under the same limits."""
    limits = {name: getattr(options, name) for name in ("language", "time_limit", "move_limit", "memory_limit")}
    return command_line("run", problem, solution, **flags, **limits)


def completing(kind: str) -> Callable[..., Any]:
    """Completion is rare, so its code is loaded late."""
    return lambda *given: getattr(importlib.import_module("judge.cli.completion"), kind)(*given)


problem_argument = functools.partial(click.argument, shell_complete=completing("problems"))
solution_argument = functools.partial(click.argument, shell_complete=completing("solutions"))


def jobs_or_cores(jobs: int | None) -> int:
    return jobs or min(cores(), MAX_JOBS)


@functools.cache  # each is said once
def notify(notice: str) -> None:
    click.echo(f"judge: {printable(notice)}", err=True)


@functools.cache
def extensions() -> Extensions:
    return Extensions(notify)


def new_context(cluster: str | None = None) -> Context:
    if cluster is not None and not cluster.strip():  # dask would start one of its own
        raise click.BadParameter("it is empty.", param_hint="--cluster")
    given = click.get_current_context(silent=True)
    if cluster and given and given.params.get("jobs"):
        notify("--jobs has no effect with --cluster, whose workers decide how many run at once")
    return Context(notify, extensions(), cluster, _display().heartbeat)


def command_line(*words: str, **flags: object) -> str:
    """A command for the user to type, with the flags that are set. A launcher names itself in JUDGE_COMMAND."""
    command, *arguments = words
    options = []
    for name, value in flags.items():
        if value:
            options += [f"--{name.replace('_', '-')}", f"{value:.10g}" if isinstance(value, float) else str(value)]
    # A name such as -x, of a solution that is no path, would be taken for a flag.
    rest = [*options, "--", *arguments] if any(each.startswith("-") for each in arguments) else [*arguments, *options]
    return " ".join(map(shell_word, [os.environ.get("JUDGE_COMMAND", "judge"), command, *rest]))


def shell_word(text: str) -> str:
    """Quoted so that it is safe to show, and is the same text again when pasted."""
    if text.isprintable():
        return shlex.quote(text)
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(text)) + "'"


def emit(text: str, err: bool = False) -> None:
    """Print a report. click strips its colour unless it goes to a terminal."""
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def document(**fields: Any) -> dict[str, Any]:
    return {"format": JSON_FORMAT, **fields}


def emit_json(**fields: Any) -> None:
    json.dump(document(**fields), sys.stdout, indent=2, allow_nan=False)
    print(flush=True)


def write_page(path: Path, page: bytes) -> None:
    write_file(path, page)
    notify(f"wrote {display_path(path)}")


def confinement(context: Context) -> dict[str, list[str]]:
    return dict(zip(("layers", "missing"), context.confinement, strict=True))


@functools.cache
def _display() -> Display:
    return Display()


def progress(total: int | None, unit: str = "case") -> contextlib.AbstractContextManager[Callable[[int], object]]:
    return _display().counting(total, unit)
