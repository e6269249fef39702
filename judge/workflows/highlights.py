"""The games of a match that are worth watching: each bot's first win, and its first loss of each kind."""

import itertools
from dataclasses import dataclass

from judge.model.drawing import Drawing
from judge.model.jobs import Job
from judge.model.results import CaseResult
from judge.workflows.arena import Match, Standing, how_lost, ranked
from judge.workflows.context import Context

MAX_HIGHLIGHTS = 12


@dataclass(frozen=True)
class Highlight:
    bot: str
    number: int
    ending: str
    drawings: list[Drawing]


@dataclass(frozen=True)
class _NotableGame:
    standing: Standing
    number: int
    loss: str | None  # its kind; None for a win


def highlights(context: Context, match: Match, standings: list[Standing], jobs: int) -> list[Highlight]:
    """They are played again for their records, which a long match does not keep."""
    chosen = _choose([_notable(match, standing) for standing in ranked(standings)])
    with context.pool(jobs) as pool:
        results = dict(pool.map((index, _job(match, game)) for index, game in enumerate(chosen)))
    found = []
    for index, game in enumerate(chosen):
        [result] = results[index]
        bot = game.standing.name
        if _loss(result) != game.loss:
            context.notify(f"{bot} played game {game.number} differently the second time, so it is not shown")
        elif drawings := context.drawings(match.problem.digest, result, match.options):
            found.append(Highlight(bot, game.number, _ending(result), drawings))
    return found


def _notable(match: Match, standing: Standing) -> list[_NotableGame]:
    losses = [_NotableGame(standing, number, loss) for loss, number in standing.first_loss.items()]
    losses.sort(key=lambda game: game.number)
    if 1 not in standing.won:
        return losses
    return [_NotableGame(standing, match.numbers[standing.won.index(1)], None), *losses]


def _choose(by_bot: list[list[_NotableGame]]) -> list[_NotableGame]:
    """One game for each way to end, and then the bots' other games in turn, as many as a page takes."""
    in_turn = [game for turn in itertools.zip_longest(*by_bot) for game in turn if game]
    first_of_kind: dict[str | None, _NotableGame] = {}
    for game in in_turn:
        first_of_kind.setdefault(game.loss, game)
    others = [game for game in in_turn if game is not first_of_kind[game.loss]]
    chosen = [*first_of_kind.values(), *others][:MAX_HIGHLIGHTS]
    return [game for games in by_bot for game in games if any(game is other for other in chosen)]


def _job(match: Match, game: _NotableGame) -> Job:
    cases = match.cases(match.numbers.index(game.number), 1)
    return Job(match.problem.digest, game.standing.solution, cases, game.standing.limits, keep_records=True)


def _loss(result: CaseResult) -> str | None:
    return None if result.score == 1 else how_lost(result)


def _ending(result: CaseResult) -> str:
    if result.score == 1:
        return "won"
    return f"{how_lost(result)}: {result.message}" if result.message else how_lost(result)
