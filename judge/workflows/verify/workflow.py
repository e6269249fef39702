"""Runs the checks in order. Those that need sound cases are not run without them."""

from dataclasses import dataclass, field, replace

from judge.judging.pool import Pool
from judge.judging.scoring import SolutionResult
from judge.model.jobs import Job
from judge.specs.problem import Problem
from judge.specs.spec_checks import vet_calls
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import enter, with_time_limit
from judge.workflows.options import RunOptions
from judge.workflows.verify.checker import check_checker
from judge.workflows.verify.findings import Check, judged
from judge.workflows.verify.inputs import check_inputs, check_variety
from judge.workflows.verify.solutions import Trial, check_time_limits, check_verdicts, try_solutions
from judge.workflows.verify.survivors import Survivor, check_mutants, mutable_reference

GAMES = 10


@dataclass
class Verification:
    problem: Problem
    checks: list[Check]
    results: list[SolutionResult] = field(default_factory=list)
    suggested: dict[str, float] = field(default_factory=dict)  # a time limit for each language
    survivors: list[Survivor] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return any(check.status == "failed" for check in self.checks)


def verify(context: Context, problem: Problem, mutate: bool, options: RunOptions, progress: Progress) -> Verification:
    vet_calls(problem, context.worker.open(problem.digest))
    if mutate:
        mutable_reference(context, problem)
    context.warn_if_unconfined()
    done = Verification(problem, check_inputs(context, problem))
    if done.checks[0].status == "failed":
        return done
    if problem.definition.move:
        context.notify(f"each bot plays the first {GAMES} games of each group; 'judge run' plays them all")
        problem = replace(problem, groups=[replace(group, cases=group.cases[:GAMES]) for group in problem.groups])
    with context.pool(options.jobs) as pool:
        seconds = options.time_limit
        problem = with_time_limit(context, problem, pool, seconds)
        entrants, trouble = enter(context, problem, ())
        trials = try_solutions(problem, entrants, seconds, pool, progress)
        done.results = [trial.result for trial in trials]
        done.checks += check_verdicts(problem, trials)
        if trouble:
            done.checks.append(Check("readable", "failed", "a solution could not be read; the cause is on stderr"))
        timing, done.suggested = check_time_limits(problem, trials, pool)
        done.checks += timing
        if problem.definition.move:
            done.checks += _check_games(problem, trials, pool)
        elif not any(result.verdict == "JE" for result in done.results):
            done.checks += [check_checker(context, problem, pool), check_variety(context, problem)]
        if mutate and done.failed:
            done.checks.append(Check("mutants", "skipped", "mend what failed first"))
        elif mutate:
            check, done.survivors = check_mutants(context, problem, seconds, options.seed, pool, progress)
            done.checks.append(check)
    return done


def _check_games(problem: Problem, trials: list[Trial], pool: Pool) -> list[Check]:
    """The same bot on the same seed must play the same game."""
    sound = [trial for trial in trials if trial.result.verdict == "AC"]
    if not sound:
        return []
    trial, cases = sound[0], [case for group in problem.groups for case in group.cases[:2]]
    job = Job(problem.digest, trial.entrant.digest, cases, trial.limits, keep_records=True)
    first, second = (
        [(result.score, result.played and result.played.record) for result in results]
        for _, results in pool.map([(1, job), (2, job)])
    )
    differing = [case.name for case, one, other in zip(cases, first, second, strict=True) if one != other]
    name = trial.result.solution.name
    checks = [
        judged("repeatable", differing, f"{name} played {len(cases)} games alike twice", "a seed gives different games")
    ]
    if limit := problem.definition.limits.move:
        moves = [
            (case.played.slowest_move_ms / 1000, each.result.solution.name)
            for each in sound
            for case in each.result.cases
            if case.played
        ]
        slowest, bot = max(moves)
        clear = 2 * slowest <= limit
        summary = f"{limit:g} s for a move is " + ("well clear" if clear else "too close to a bot")
        checks.append(Check("time limit", "ok" if clear else "failed", summary, [f"slowest: {bot}, {slowest:.3f} s"]))
    return checks
