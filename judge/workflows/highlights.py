"""The games of a match that are worth watching: each bot's first win, and its first loss of each kind."""

import itertools
from dataclasses import dataclass

from judge.model.jobs import Drawing, Job
from judge.workflows.arena import Match, Standing, how_lost
from judge.workflows.context import Context

_GAMES = 12


@dataclass(frozen=True)
class Highlight:
    bot: str
    number: int
    ending: str
    drawings: list[Drawing]


def highlights(context: Context, match: Match, standings: list[Standing], jobs: int) -> list[Highlight]:
    """They are played again for their records, which a long match does not keep."""
    problem, ranked = match.problem, sorted(standings, key=lambda standing: -sum(standing.won))
    wanted = [[(standing, number) for number in _notable(match, standing)] for standing in ranked]
    chosen = [game for turn in itertools.zip_longest(*wanted) for game in turn if game][:_GAMES]
    chosen.sort(key=lambda game: ranked.index(game[0]))
    replayed = (
        (
            index,
            Job(
                problem.digest,
                standing.solution,
                match.cases(match.numbers.index(number), 1),
                standing.limits,
                keep_records=True,
            ),
        )
        for index, (standing, number) in enumerate(chosen)
    )
    with context.pool(jobs) as pool:
        results = dict(pool.map(replayed))
    found = []
    for index, (standing, number) in enumerate(chosen):
        [result] = results[index]
        won = standing.won[match.numbers.index(number)]
        if not (won if result.score == 1 else standing.first_loss.get(how_lost(result)) == number):
            context.notify(f"{standing.name} played game {number} differently the second time, so it is not shown")
            continue
        ending = "won" if result.score == 1 else result.message or how_lost(result)
        found.append(Highlight(standing.name, number, ending, context.drawings(problem.digest, result, match.options)))
    return found


def _notable(match: Match, standing: Standing) -> list[int]:
    win = standing.won.find(1)
    return [match.numbers[win]] * (win >= 0) + sorted(standing.first_loss.values())
