"""`judge scale`: how a solution's time and memory grow with the size of its input."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from judge.judging.errands import Errand, run_all
from judge.model.cases import Case
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.model.results import FAILURES, CaseResult
from judge.model.store import seed_from
from judge.specs.families import Family, families
from judge.specs.problem import Problem
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import enter_one, with_time_limit
from judge.workflows.options import RunOptions
from judge.workflows.selection import check_names

_SIZES, _LEAST_SIZE, _LEAST_MOST = 11, 3, 64
_FITTED, _LEAST_FITTED = 4, 3
_LEAST_MS = 4
_RUNS, _RUNS_OF_THE_STEEPEST, _ROUNDS = 3, 9, 25
_REPEATED_BELOW_MS = 300
_NOISY = 0.2  # a standard error of the exponent


@dataclass(frozen=True)
class Point:
    size: int
    cpu_ms: float
    memory_kb: int


@dataclass(frozen=True)
class Fit:
    exponent: float | None
    error: float | None = None
    sizes: tuple[int, ...] = ()
    doubt: str = ""  # why there is no exponent


@dataclass
class Curve:
    family: Family
    points: dict[int, Point] = field(default_factory=dict)  # the least that each size took
    stopped: tuple[int, CaseResult] | None = None  # the size at which it failed

    runs: int = 0
    refused: dict[int, str] = field(default_factory=dict)  # why no case could be made at a size

    def add(self, size: int, result: CaseResult) -> None:
        if result.verdict == "AC":
            old = self.points.get(size, Point(size, math.inf, result.memory_kb))
            self.points[size] = Point(size, min(old.cpu_ms, result.cpu_ms), min(old.memory_kb, result.memory_kb))
        elif result.verdict in FAILURES and size not in self.points:
            self.stopped = size, result
        elif result.unusable:
            self.refused[size] = result.message


@dataclass(frozen=True)
class Scale:
    problem: Problem
    solution: str
    limits: Limits
    curves: list[Curve]

    @property
    def fixed(self) -> Point:
        """What a case costs whatever its size: the middle one of the families' cheapest cases."""
        own = [list(curve.points.values()) for curve in self.curves if curve.points] or [[Point(0, 0, 0)]]
        cpu = statistics.median_low(min(point.cpu_ms for point in points) for points in own)
        return Point(0, cpu, statistics.median_low(min(point.memory_kb for point in points) for points in own))

    def net(self, curve: Curve) -> list[Point]:
        fixed = self.fixed
        return [
            Point(size, round(max(0, p.cpu_ms - fixed.cpu_ms), 2), max(0, p.memory_kb - fixed.memory_kb))
            for size, p in sorted(curve.points.items())
        ]

    def time_fit(self, curve: Curve) -> Fit:
        return fit([(p.size, p.cpu_ms) for p in self.net(curve)], max(_LEAST_MS, self.fixed.cpu_ms / 2))

    def memory_fit(self, curve: Curve) -> Fit:
        return fit([(p.size, p.memory_kb) for p in self.net(curve)], max(512, self.fixed.memory_kb / 20))

    def ranked(self) -> list[Curve]:
        """The steepest first."""
        return sorted(self.curves, key=lambda curve: -(self.time_fit(curve).exponent or -math.inf))


def fit(points: list[tuple[int, float]], least: float) -> Fit:
    """The slope on log-log axes of the largest sizes, where lower-order terms matter least."""
    used = points[-_FITTED:]
    used = used[max((index + 1 for index, (_, value) in enumerate(used) if value < least), default=0) :]
    if len(used) < _LEAST_FITTED:
        return Fit(None, doubt="too small to tell" if len(points) >= _LEAST_FITTED else "too few sizes finish")
    xs, ys = [math.log(size) for size, _ in used], [math.log(value) for _, value in used]
    slope, intercept = statistics.linear_regression(xs, ys)
    scatter = sum((y - slope * x - intercept) ** 2 for x, y in zip(xs, ys, strict=True)) / (len(xs) - 2)
    error = math.sqrt(scatter / (len(xs) * statistics.pvariance(xs)))
    if error > _NOISY:
        return Fit(None, doubt="too noisy to tell")
    return Fit(round(slope, 2), round(error, 2), tuple(size for size, _ in used))


def scale(
    context: Context, problem: Problem, name: str, cells: int | None, options: RunOptions, progress: Progress
) -> Scale:
    if problem.definition.move or problem.interactive:
        hint = "'judge arena' gives a bot's CPU time on any board." if problem.definition.move else ""
        raise InputError(f"{problem.name} is a dialogue, whose length does not follow from its size", hint=hint)
    context.vet(problem)
    check_names("group", options.groups, [group.name for group in problem.groups])
    entrant = enter_one(context, problem, name, options.language)
    every = families(problem, context.worker.open(problem.digest), options.groups, cells)
    curves = [Curve(family) for family in every if family.most >= _LEAST_MOST]
    if not curves:
        raise InputError(f"no generator goes up to a size of {_LEAST_MOST}", hint="Raise --cells.")
    context.warn_if_unconfined()
    with context.pool(options.jobs) as pool, progress(None) as advance:
        seconds = options.time_limit
        problem = with_time_limit(context, problem, pool, seconds)
        limits = problem.limits(seconds, options.memory_limit, None, entrant.language)
        job = Job(problem.digest, entrant.digest, [], limits, FAILURES, check=False, probe=True)
        done = Scale(problem, entrant.solution.name, limits, curves)
        # Noise only adds time, so the least of several runs is kept. The steepest are the likeliest to be flukes.
        for _ in range(_ROUNDS):
            due = [curve for curve in curves if curve.runs < _RUNS]
            due = due or [curve for curve in done.ranked()[:2] if curve.runs < _RUNS_OF_THE_STEEPEST]
            run_all(pool, (_measure(job, curve, options.seed, advance) for curve in due))
    return done


def _sizes(family: Family) -> list[int]:
    return sorted(size for halvings in range(_SIZES) if (size := family.most >> halvings) >= _LEAST_SIZE)


def _measure(job: Job, curve: Curve, seed: int, advance: Callable[[int], object]) -> Errand[None]:
    curve.runs += 1
    if curve.runs > 1:
        sizes = sorted(curve.points)
        sizes = [size for size in sizes[:1] + sizes[1:][-_FITTED:] if curve.points[size].cpu_ms < _REPEATED_BELOW_MS]
    else:
        sizes = _sizes(curve.family)
    # One seed for all sizes, so that what a generator draws first, such as a shape or a density, stays alike.
    own = seed_from("scale", seed, curve.family.name)
    [results] = yield [replace(job, cases=[Case(str(n), "", generator=curve.family.at(n), seed=own) for n in sizes])]
    advance(len(results))
    for size, result in zip(sizes, results, strict=False):
        if result.verdict == "JE":
            raise JudgeError(result.message)
        curve.add(size, result)
