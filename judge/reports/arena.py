"""The results of `judge arena`."""

from collections.abc import Callable
from typing import Any

from judge.judging.statistics import mcnemar, paired_interval, wilson
from judge.model.results import CaseResult
from judge.model.text import count_of, printable
from judge.reports.failures import explain
from judge.reports.terminal import heading, labelled, table, verdict
from judge.workflows.arena import FAULT, Match, Standing, ranked

_SIGNIFICANCE_LEVEL = 0.05

SaveCommand = Callable[[str, int], str]
"""Given a bot and a game's number, the command that plays that game again and saves it."""

BotData = dict[str, Any]
"""One of the `bots` in `--json`. The table and the page are made from it too."""


def match_data(match: Match) -> dict[str, Any]:
    return {"problem": match.problem.name, "options": match.options, "seed": match.seed}


def as_data(standings: list[Standing], command: SaveCommand | None) -> list[BotData]:
    leader = ranked(standings)[0]
    # The leader is picked by these same games, so the level is shared among every pair of bots.
    pairs = max(1, len(standings) * (len(standings) - 1) // 2)
    return [_bot_data(standing, leader, _SIGNIFICANCE_LEVEL / pairs, command) for standing in standings]


def _bot_data(standing: Standing, leader: Standing, level: float, command: SaveCommand | None) -> BotData:
    games = len(standing.won)
    wins = sum(standing.won)
    first_losses = sorted(standing.first_loss.items())
    first_fault = None
    if fault := standing.first_fault:
        first_fault = {"game": standing.first_loss[FAULT], "verdict": fault.verdict, "message": fault.message}
    return {
        "name": standing.name,
        "games": games,
        "wins": wins,
        "win_rate": wins / games,
        "interval": list(wilson(wins, games)),
        "versus_leader": None if standing is leader else _comparison(standing, leader, level),
        "per_game": {name: total / games for name, total in sorted(standing.stats.items())},
        "cpu_ms_per_game": standing.cpu_ms / games,
        "slowest_move_ms": standing.slowest_move_ms,
        "losses": {how: {"games": standing.losses[how], "first": first} for how, first in first_losses},
        "save_commands": {how: command(standing.name, first) for how, first in first_losses} if command else {},
        "faults": dict(sorted(standing.faults.items())),
        "first_fault": first_fault,
    }


def _comparison(standing: Standing, leader: Standing, level: float) -> dict[str, Any]:
    games = len(standing.won)
    gained = sum(own > leaders for own, leaders in zip(standing.won, leader.won, strict=True))
    lost = gained + sum(leader.won) - sum(standing.won)
    p_value = mcnemar(gained, lost)
    return {
        "difference": (gained - lost) / games,
        "interval": list(paired_interval(gained, lost, games)),
        "p_value": p_value,
        "significant": p_value < level,
    }


def kinds_of_loss(bots: list[BotData]) -> list[str]:
    """Those of the first bot come first, and of each bot's the most frequent."""
    kinds: list[str] = []
    for bot in bots:
        games_by_kind = {how: loss["games"] for how, loss in bot["losses"].items()}
        kinds += sorted(games_by_kind, key=games_by_kind.__getitem__, reverse=True)
    return list(dict.fromkeys(kinds))


def options_of(match: Match) -> str:
    """Each comes after a comma."""
    return "".join(f", {name.replace('_', ' ')} {printable(value)}" for name, value in match.options.items())


def as_text(match: Match, standings: list[Standing], command: SaveCommand) -> str:
    standings = ranked(standings)
    bots = as_data(standings, command)
    title = f"{match.problem.name}: {count_of(len(match.numbers), 'game')} each, seed {match.seed}{options_of(match)}"
    blocks = [f"{heading(title)}\n{_rate_table(bots)}"]
    if any(bot["losses"] for bot in bots):
        blocks.append(_loss_table(bots))
    for standing in standings:
        if standing.first_fault:
            blocks.append(_fault_block(standing, standing.first_fault, command))
    leader = standings[0]
    if not leader.first_saved:
        example = min(leader.first_loss.values(), default=match.numbers[0])
        advice = f"To save a game and watch it: {command(leader.name, example)}"
        blocks.append("\n".join([advice, *_commands_for_losses(bots)]))
    return "\n\n".join(blocks)


def _fault_block(standing: Standing, fault: CaseResult, command: SaveCommand) -> str:
    counts = ", ".join(f"{count:,} {verdict(name)}" for name, count in sorted(standing.faults.items()))
    game = standing.first_loss[FAULT]
    title = f"{heading(printable(standing.name))} lost by a fault: {counts}. The first is game {game}:"
    return "\n".join([title, *explain(fault, with_input=False), *labelled("save", command(standing.name, game))])


def _commands_for_losses(bots: list[BotData]) -> list[str]:
    """A command for each kind of loss, from the best bot that lost in that way."""
    kinds = kinds_of_loss(bots)
    leaders_example_is_enough = len(kinds) == 1 and bots[0]["losses"]
    if not kinds or leaders_example_is_enough:
        return []
    width = max(len(printable(how)) for how in kinds) + 1
    lines = ["Give any bot and # from the table. For each kind of loss:"]
    for how in kinds:
        command = next(bot["save_commands"][how] for bot in bots if how in bot["losses"])
        lines.append(f"  {printable(how) + ':':<{width}}  {command}")
    return lines


def _rate_table(bots: list[BotData]) -> str:
    stat_names = sorted({name for bot in bots for name in bot["per_game"]})
    are_compared = len(bots) > 1
    rows = []
    for bot in bots:
        low, high = bot["interval"]
        row = [printable(bot["name"]), f"{bot['wins']:,}", f"{bot['win_rate']:.2%}"]
        row.append(f"{100 * low:.2f} to {100 * high:.2f}")
        if are_compared:
            row += _comparison_cells(bot["versus_leader"])
        row += [f"{bot['per_game'].get(name, 0):.2f}" for name in stat_names]
        row += [f"{bot['cpu_ms_per_game']:,.1f} ms", f"{bot['slowest_move_ms']:,.0f} ms"]
        rows.append(row)
    numeric = ["wins", "win rate", "95% interval"]
    if are_compared:
        numeric += ["vs leader", "significant"]
    numeric += [f"{name}/game" for name in stat_names]
    numeric += ["CPU/game", "slowest move"]
    return table(["bot", *numeric], rows, right=numeric)


def _comparison_cells(comparison: dict[str, Any] | None) -> list[str]:
    if comparison is None:
        return ["", ""]
    low, high = comparison["interval"]
    margin = (high - low) / 2
    return [
        f"{100 * comparison['difference']:+.2f} +/-{100 * margin:.2f}",
        "yes" if comparison["significant"] else "no",
    ]


def _loss_table(bots: list[BotData]) -> str:
    def cell(bot: BotData, how: str) -> str:
        loss = bot["losses"].get(how)
        return f"{loss['games']:,} (#{loss['first']})" if loss else "0"

    names = [printable(bot["name"]) for bot in bots]
    rows = [[printable(how), *(cell(bot, how) for bot in bots)] for how in kinds_of_loss(bots)]
    return table(["games lost by (#first of them)", *names], rows, right=names)
