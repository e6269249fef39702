"""The pages of `run`, `stress`, `scale` and `arena`."""

from collections.abc import Callable
from typing import NamedTuple

from judge.judging.expectations import SolutionResult
from judge.model.drawing import Drawing
from judge.model.results import CaseResult
from judge.reports import arena as arena_report
from judge.reports import run as run_report
from judge.reports import scale as scale_report
from judge.reports import stress as stress_report
from judge.reports.html import scenes
from judge.reports.html.page import render
from judge.reports.html.plot import log_log
from judge.specs.problem import Problem
from judge.workflows.arena import Match, Standing, ranked
from judge.workflows.highlights import Highlight
from judge.workflows.scale import Scale
from judge.workflows.stress import Stress

DrawFailure = Callable[[Problem, CaseResult], list[Drawing]]


class _DrawnFailure(NamedTuple):
    case: CaseResult
    scene: scenes.Scene | None


class _SolutionRow(NamedTuple):
    number: int  # on the page
    result: SolutionResult
    failures: list[_DrawnFailure]


def run_page(results: list[SolutionResult], draw: DrawFailure, rerun: run_report.Rerun) -> bytes:
    rows_by_problem: dict[str, list[_SolutionRow]] = {}
    for number, result in enumerate(results):
        cases = [case for case in (result.failure, result.shrunk) if case]
        failures = [_DrawnFailure(case, scenes.of_failure(draw(result.problem, case), case)) for case in cases]
        rows_by_problem.setdefault(result.problem.digest, []).append(_SolutionRow(number, result, failures))
    return render("run.html", tables=list(rows_by_problem.values()), results=results, report=run_report, rerun=rerun)


def stress_page(stress: Stress, commands: dict[str, str]) -> bytes:
    failure = stress.failure
    size_lengths = {digits for coverage in stress.search.coverage for digits in coverage.tried_by_digits}
    return render(
        "stress.html",
        stress=stress,
        failure=failure,
        size_lengths=sorted(size_lengths),
        scene=scenes.of_failure(failure.drawings, failure.result) if failure else None,
        commands=commands,
        headline=stress_report.headline(stress),
        notes=stress_report.notes(stress),
    )


def scale_page(scale: Scale) -> bytes:
    curves = scale.ranked()
    series = []
    for curve in curves:
        points = [point for point in scale.net(curve) if point.cpu_ms >= scale_report.MIN_PLOTTED_MS]
        series.append((curve.family.name, [(point.size, point.cpu_ms) for point in points]))
    return render(
        "scale.html",
        scale=scale,
        plot=log_log(series),
        headers=scale_report.HEADERS,
        rows=[scale_report.family_row(scale, curve) for curve in curves],
        conclusion=scale_report.conclusion(scale),
        steepest=curves[0].family.name,
        size_headers=scale_report.SIZE_HEADERS,
        size_rows=scale_report.size_rows(scale, curves[0]),
        crash=scale_report.smallest_crash(scale),
        caveats=scale_report.caveats(scale),
    )


def arena_page(
    match: Match, standings: list[Standing], highlights: list[Highlight], command: arena_report.SaveCommand
) -> bytes:
    bots = arena_report.as_data(ranked(standings), command)
    return render(
        "arena.html",
        match=match,
        bots=bots,
        kinds=arena_report.kinds_of_loss(bots),
        games=[(game, scenes.of_game(game.drawings)) for game in highlights],
        menu_index={(game.bot, game.number): index for index, game in enumerate(highlights)},
    )
