"""`judge arena --class`: each student's bot plays the same games, and is ranked."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from judge.grading import output_folder, result_store
from judge.grading.class_reading import ClassFiles
from judge.grading.class_run import new_seed
from judge.judging.context import Advance, Context
from judge.judging.job_steps import Steps
from judge.judging.ranking import Rank, ranks_of
from judge.model.errors import InputError, JudgeError
from judge.model.files import display_path
from judge.model.saved_game import file_stems
from judge.workflows import arena
from judge.workflows.arena import Bot, Match, Series, Standing
from judge.workflows.tournament_entries import Entry, read_entries

TRIAL_GAMES = 10
"""A bot that runs out of time in each of its first games forfeits the rest, which would take hours."""


@dataclass(frozen=True)
class TournamentOptions:
    guests: tuple[str, ...] = ()  # bots that are no student's, by name or path
    fresh: bool = False
    save: Path | None = None
    unconfined: bool = False


@dataclass(frozen=True)
class Player:
    entry: Entry | None  # None for a guest
    standing: Standing
    forfeited: int  # games, which count as lost
    rank: Rank

    @property
    def name(self) -> str:
        return self.standing.name


class Absentee(NamedTuple):
    """A student whose bot has no rank."""

    entry: Entry
    reason: str
    is_judges_fault: bool = False


@dataclass(frozen=True)
class Tournament:
    match: Match
    players: list[Player]  # the best first
    absentees: list[Absentee]


class _Outcome(NamedTuple):
    series: Series | None  # None after a JE
    forfeited: int = 0
    judge_error: str = ""


def private_seed(context: Context, out: Path) -> int:
    """The one that an earlier tournament kept there, or else a new secret."""
    stored_seed = result_store.stored_seed(out)
    if stored_seed is not None:
        return stored_seed
    if (out / output_folder.TOURNAMENT_TABLE).exists():
        place = display_path(out / result_store.FILE_NAME)
        context.notify(f"{place} has lost its seed; a new one was drawn, so ranks may change")
    return new_seed()


def play_tournament(context: Context, match: Match, paths: ClassFiles, options: TournamentOptions) -> Tournament:
    context.require_confinement(options.unconfined)
    output_folder.check_tournament_loses_nothing(paths.out)
    context.code(match.problem).ask(arena.validate_options, match.options)
    guests = arena.stored_bots(context, match.problem, options.guests) if options.guests else []
    entries = read_entries(context, match, paths)
    entrants: list[tuple[Bot, Entry | None]] = [(entry.bot, entry) for entry in entries if entry.bot]
    if not entrants:
        cause = f"no student has a bot for {match.problem.name}"
        raise InputError(cause, hint="Name another game with --problem.", place=display_path(paths.submissions))
    entrants += [(guest, None) for guest in guests]
    with result_store.open_store(paths.out) as store:
        store.keep_seed(match.seed)
        outcomes = _play_all(context, match, [bot for bot, _ in entrants], options)
    absentees = [Absentee(entry, "; ".join(entry.notes)) for entry in entries if not entry.bot]
    finishers = []
    for (bot, entry), outcome in zip(entrants, outcomes, strict=True):
        if outcome.series:
            standing = replace(outcome.series.standing, name=entry.student.name if entry else bot.name)
            finishers.append(_Finisher(entry, standing, outcome.forfeited))
        elif entry:
            absentees.append(Absentee(entry, f"JE: {outcome.judge_error}", is_judges_fault=True))
        else:
            raise JudgeError(outcome.judge_error)
    if not finishers:
        raise JudgeError(outcomes[0].judge_error)
    return Tournament(match, _ranked(finishers), absentees)


class _Finisher(NamedTuple):
    entry: Entry | None
    standing: Standing
    forfeited: int


def _ranked(finishers: list[_Finisher]) -> list[Player]:
    ranks = ranks_of([finisher.standing.won for finisher in finishers])
    players = [
        Player(finisher.entry, finisher.standing, finisher.forfeited, rank)
        for finisher, rank in zip(finishers, ranks, strict=True)
    ]
    return sorted(players, key=lambda player: player.rank.place)


def _play_all(context: Context, match: Match, bots: list[Bot], options: TournamentOptions) -> list[_Outcome]:
    """Equal bots play once, unless each one's games are to be saved."""
    keys = [bot if options.save else bot.digest for bot in bots]
    distinct_bots = dict(zip(keys, bots, strict=True))
    stems = file_stems(bot.name for bot in bots)
    try:
        with context.progress(len(match.numbers) * len(distinct_bots), "game") as advance:
            outcomes = context.run_side_by_side(
                _play(context, match, bot, options, stems[bot.name], advance) for bot in distinct_bots.values()
            )
    except KeyboardInterrupt:
        context.notify(arena.GAMES_ARE_KEPT)
        raise
    arena.notify_of_reuse(context, [outcome.series for outcome in outcomes if outcome.series])
    outcome_by_key = dict(zip(distinct_bots, outcomes, strict=True))
    return [outcome_by_key[key] for key in keys]


def _play(
    context: Context, match: Match, bot: Bot, options: TournamentOptions, file_stem: str, advance: Advance
) -> Steps[_Outcome]:
    games = len(match.numbers)
    try:
        series = Series(context, match, bot, options.fresh, options.save, file_stem, advance)
        yield from series.play(0, min(TRIAL_GAMES, games))
        if series.standing.faults["TLE"] == TRIAL_GAMES:
            advance(games - TRIAL_GAMES)
            return _Outcome(series, forfeited=games - TRIAL_GAMES)
        yield from series.play(TRIAL_GAMES, games)
    except JudgeError as error:
        # Others may have the same code, so the message must not name its owner.
        return _Outcome(None, judge_error=str(error).removeprefix(f"{bot.name}, "))
    return _Outcome(series)
