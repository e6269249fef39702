"""The pages of `run`, `stress`, `scale` and `arena`."""

from collections.abc import Callable

from judge.judging.scoring import SolutionResult
from judge.model.drawing import Drawing
from judge.model.results import CaseResult
from judge.reports import arena as arena_report
from judge.reports import results, scale, stress
from judge.reports.html import scenes
from judge.reports.html.page import render
from judge.reports.html.plot import log_log
from judge.workflows.arena import Match, Standing, ranked
from judge.workflows.highlights import Highlight
from judge.workflows.scale import Scale
from judge.workflows.stress import Stress


def run_page(judged: list[SolutionResult], draw: Callable[[str, CaseResult], list[Drawing]]) -> bytes:
    """`draw` takes a problem's digest and a failure."""
    problems: dict[str, list[tuple[int, SolutionResult]]] = {}
    for index, result in enumerate(judged):
        problems.setdefault(result.problem.digest, []).append((index, result))
    failures = [
        [
            (case, scenes.of_failure(draw(each.problem.digest, case), case))
            for case in (each.failure, each.shrunk)
            if case
        ]
        for each in judged
    ]
    return render("run.html", problems=list(problems.values()), failures=failures, summary=results.summary(judged))


def stress_page(done: Stress, commands: dict[str, str]) -> bytes:
    failure = done.failure
    digits = sorted({length for each in done.hunt.ranges for length in each.by_digits})
    digits = sorted({*digits, failure.found.digits}) if failure else digits
    scene = scenes.of_failure(failure.drawings, failure.result) if failure else None
    told = {"headline": stress.headline(done), "story": stress.story(done)}
    return render("stress.html", done=done, failure=failure, digits=digits, scene=scene, commands=commands, **told)


def scale_page(done: Scale) -> bytes:
    curves = done.ranked()
    series = [
        (curve.family.name, [(p.size, p.cpu_ms) for p in done.net(curve) if p.cpu_ms >= scale.LEAST_PLOTTED_MS])
        for curve in curves
    ]
    rows = [scale.family_row(done, curve) for curve in curves]
    told = {"conclusion": scale.conclusion(done), "caveats": scale.caveats(done)}
    return render("scale.html", done=done, plot=log_log(series), headers=scale.HEADERS, rows=rows, **told)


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
