"""`judge arena`: bots play the same seeded games."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

import judge
from judge.model.cases import Case
from judge.model.errors import InputError, JudgeError
from judge.model.jobs import Job
from judge.model.limits import Limits
from judge.model.results import CaseResult
from judge.model.store import cache_key
from judge.specs.games import games
from judge.specs.loading import installed_problems
from judge.specs.problem import Problem
from judge.workflows import replays
from judge.workflows.context import Context, Progress
from judge.workflows.entrants import enter

FAULT = "a fault"
_GROUP = "game"
_CHUNK = 20


@dataclass(frozen=True)
class Match:
    problem: Problem
    options: dict[str, str]
    numbers: range
    seed: int
    limits: tuple[float | None, float | None, float | None]  # time, memory and move, where the user gave them

    def cases(self, start: int, count: int) -> list[Case]:
        return games(self.seed, self.problem.name, _GROUP, self.options, self.numbers[start : start + count])


@dataclass
class Standing:
    """One bot's games, summed as they arrive in any order."""

    name: str
    solution: str
    limits: Limits
    won: bytearray  # for each game
    cpu_ms: float = 0
    slowest_move_ms: float = 0
    stats: dict[str, float] = field(default_factory=dict)
    losses: Counter[str] = field(default_factory=Counter)
    first_loss: dict[str, int] = field(default_factory=dict)  # the earliest game lost in each way
    faults: Counter[str] = field(default_factory=Counter)
    first_fault: CaseResult | None = None
    first_saved: Path | None = None

    def add(self, index: int, number: int, result: CaseResult) -> None:
        self.won[index] = result.score == 1
        self.cpu_ms += result.cpu_ms
        if result.played:
            self.slowest_move_ms = max(self.slowest_move_ms, result.played.slowest_move_ms)
            for name, value in result.played.stats.items():
                self.stats[name] = self.stats.get(name, 0) + value
        if result.score == 1:
            return
        how = how_lost(result)
        self.losses[how] += 1
        earliest = self.first_loss[how] = min(self.first_loss.get(how, number), number)
        if how == FAULT:
            self.faults[result.verdict] += 1
            self.first_fault = result if earliest == number else self.first_fault


def ranked(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda standing: -sum(standing.won))


def how_lost(result: CaseResult) -> str:
    return FAULT if result.verdict != "AC" else (result.played and result.played.loss) or "lost"


def find_game(context: Context, wanted: str | None) -> Problem:
    """The named problem, or else the first installed one that is a game."""
    for name in [wanted] if wanted else installed_problems(context.extensions):
        try:
            problem = context.load(name)
        except InputError:
            if wanted:
                raise
            continue
        if problem.definition.move:
            return problem
    raise InputError(f"{wanted} is not a game" if wanted else "no game is installed", hint="Name one with --problem.")


def play_match(
    context: Context,
    match: Match,
    bots: tuple[str, ...],
    jobs: int,
    progress: Progress,
    fresh: bool = False,
    save: Path | None = None,
) -> list[Standing]:
    """Finished games are kept in the cache, so the same command resumes. Each is written to the folder `save`."""
    problem, store, total = match.problem, context.store, len(match.numbers)
    context.worker.open(problem.digest).validate(match.options)
    entrants, trouble = enter(context, problem, bots)
    if trouble and bots:
        raise InputError("not every named bot can play")
    standings = [
        Standing(each.solution.name, each.digest, problem.limits(*match.limits, each.language), bytearray(total))
        for each in entrants
    ]
    stems = replays.file_stems(standing.name for standing in standings)
    size = _CHUNK if total >= 5 * _CHUNK else 1
    context.warn_if_unconfined()
    reused = 0

    def record(standing: Standing, start: int, results: list[CaseResult]) -> None:
        for index, result in enumerate(results, start):
            standing.add(index, match.numbers[index], result)
            if save:
                [case] = match.cases(index, 1)
                path = replays.save(save, problem.name, standing.name, match.seed, case, result, stems[standing.name])
                if index == 0:
                    standing.first_saved = path
        advance(len(results))

    def unplayed() -> Iterator[tuple[tuple[Standing, int, str], Job]]:
        nonlocal reused
        for entrant, standing in zip(entrants, standings, strict=True):
            limits, toolchain = standing.limits, entrant.toolchain(context)
            for start in range(0, total, size):
                cases = match.cases(start, size)
                job = Job(problem.digest, entrant.digest, cases, limits, keep_records=bool(save))
                name = cache_key("games", judge.__version__, toolchain, context.confinement, job)
                if not fresh and (kept := store.recall(name)):
                    reused += len(cases)
                    record(standing, start, msgspec.msgpack.decode(kept, type=list[CaseResult]))
                else:
                    yield (standing, start, name), job

    try:
        with context.pool(jobs) as pool, progress(total * len(standings)) as advance:
            for (standing, start, name), results in pool.map(unplayed()):
                if broken := next((result for result in results if result.verdict == "JE"), None):
                    raise JudgeError(f"{standing.name}, {broken.name}: {broken.message}")
                store.remember(name, msgspec.msgpack.encode(results))
                record(standing, start, results)
    except KeyboardInterrupt:
        context.notify("the games played so far are kept: the same command resumes, without --fresh")
        raise
    if reused:
        context.notify(f"{reused:,} of the games were played earlier; --fresh plays them again")
    return standings
