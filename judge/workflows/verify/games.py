"""The checks of a problem that has a referee in place of answers."""

from judge.judging.context import Context
from judge.judging.job_steps import run_jobs
from judge.model.jobs import RecordedGame, RecordJob
from judge.model.results import CaseResult
from judge.specs.problem import Problem
from judge.workflows.verify.findings import Check, check_from_faults
from judge.workflows.verify.solutions import TimedSolution
from judge.workflows.verify.time_limits import ROOM_BELOW, Timing

_GAMES_REPEATED = 2  # of each group


def check_games(context: Context, problem: Problem, bots: list[TimedSolution]) -> list[Check]:
    faultless = [bot for bot in bots if bot.result.verdict == "AC"]
    if not faultless:
        return []
    checks = [_check_repeatable(context, problem, faultless[0])]
    if move_limit := problem.definition.limits.move:
        checks.append(_check_move_limit(move_limit, faultless))
    return checks


def _check_repeatable(context: Context, problem: Problem, bot: TimedSolution) -> Check:
    """The same bot on the same seed must play the same game."""
    cases = [case for group in problem.groups for case in group.cases[:_GAMES_REPEATED]]
    job = RecordJob(problem.target(bot.stored.digest, bot.limits), cases)
    firsts, seconds = context.run(run_jobs([job, job]))
    differing = [
        case.name for case, first, second in zip(cases, firsts, seconds, strict=True) if not _alike(first, second)
    ]
    good = f"{bot.stored.name} played {len(cases)} games alike twice"
    return check_from_faults("repeatable", differing, good, "a seed gives different games")


def _alike(first: RecordedGame | CaseResult, second: RecordedGame | CaseResult) -> bool:
    if not (isinstance(first, RecordedGame) and isinstance(second, RecordedGame)):
        return False
    return first.result.score == second.result.score and first.record == second.record


def _check_move_limit(limit: float, bots: list[TimedSolution]) -> Check:
    slowest = max(
        Timing(case.played.slowest_move_ms / 1000, bot.stored.name)
        for bot in bots
        for case in bot.result.cases
        if case.played
    )
    notes = [f"slowest: {slowest.solution}, {slowest.seconds:.3f} s"]
    if ROOM_BELOW * slowest.seconds <= limit:
        return Check("time limit", "ok", f"{limit:g} s for a move is well clear", notes)
    return Check("time limit", "failed", f"{limit:g} s for a move is too close to a bot", notes)
