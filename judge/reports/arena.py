"""The results of `judge arena`."""

from collections.abc import Callable
from typing import Any

from judge.judging.statistics import mcnemar, paired_interval, wilson
from judge.model.text import count_of, printable
from judge.reports.results import explain
from judge.reports.terminal import heading, labelled, table, verdict
from judge.workflows.arena import FAULT, Match, Standing, ranked

_LEVEL = 0.05

SaveCommand = Callable[[str, int], str]
"""Given a bot and a game's number, the command that plays that game again and saves it."""


def as_data(standings: list[Standing], command: SaveCommand) -> list[dict[str, Any]]:
    leader = ranked(standings)[0]
    # The leader is picked by these same games, so the level is shared among every pair of bots.
    pairs = max(1, len(standings) * (len(standings) - 1) // 2)
    return [_bot(standing, None if standing is leader else leader, pairs, command) for standing in standings]


def _bot(standing: Standing, leader: Standing | None, pairs: int, command: SaveCommand) -> dict[str, Any]:
    games, wins, behind = len(standing.won), sum(standing.won), None
    if leader:
        gained = sum(own > best for own, best in zip(standing.won, leader.won, strict=True))
        lost = gained + sum(leader.won) - wins
        behind = {
            "difference": (gained - lost) / games,
            "interval": list(paired_interval(gained, lost, games)),
            "p_value": (p_value := mcnemar(gained, lost)),
            "significant": p_value < _LEVEL / pairs,
        }
    fault = standing.first_fault
    return {
        "name": standing.name,
        "games": games,
        "wins": wins,
        "win_rate": wins / games,
        "interval": list(wilson(wins, games)),
        "versus_leader": behind,
        "per_game": {name: total / games for name, total in sorted(standing.stats.items())},
        "cpu_ms_per_game": standing.cpu_ms / games,
        "slowest_move_ms": standing.slowest_move_ms,
        "losses": {how: {"games": n, "first": standing.first_loss[how]} for how, n in sorted(standing.losses.items())},
        "save_commands": {how: command(standing.name, first) for how, first in sorted(standing.first_loss.items())},
        "faults": dict(sorted(standing.faults.items())),
        "first_fault": fault
        and {"game": standing.first_loss[FAULT], "verdict": fault.verdict, "message": fault.message},
    }


def as_text(match: Match, standings: list[Standing], command: SaveCommand) -> str:
    standings = ranked(standings)
    bots = as_data(standings, command)
    options = "".join(f", {name.replace('_', ' ')} {printable(value)}" for name, value in match.options.items())
    title = f"{match.problem.name}: {count_of(len(match.numbers), 'game')} each, seed {match.seed}{options}"
    blocks = [f"{heading(title)}\n{_rates(bots)}"]
    if any(bot["losses"] for bot in bots):
        blocks.append(_losses(bots))
    for standing in standings:
        if fault := standing.first_fault:
            kinds = ", ".join(f"{n:,} {verdict(name)}" for name, n in sorted(standing.faults.items()))
            first = standing.first_loss[FAULT]
            lines = [f"{heading(printable(standing.name))} lost by a fault: {kinds}. The first is game {first}:"]
            blocks.append(
                "\n".join([*lines, *explain(fault, with_input=False), *labelled("save", command(standing.name, first))])
            )
    leader = standings[0]
    if not leader.first_saved:
        example = min(leader.first_loss.values(), default=match.numbers[0])
        blocks.append("\n".join([f"To save a game and watch it: {command(leader.name, example)}", *_each_kind(bots)]))
    return "\n\n".join(blocks)


def _each_kind(bots: list[dict[str, Any]]) -> list[str]:
    """A command for each kind of loss, from the best bot that lost in that way."""
    kinds = kinds_of_loss(bots)
    if not kinds or (len(kinds) == 1 and bots[0]["losses"]):  # the leader's example is enough
        return []
    width = max(len(printable(how)) for how in kinds) + 1
    lines = ["Give any bot and # from the table. For each kind of loss:"]
    for how in kinds:
        command = next(bot["save_commands"][how] for bot in bots if how in bot["losses"])
        lines.append(f"  {printable(how) + ':':<{width}}  {command}")
    return lines


def _rates(bots: list[dict[str, Any]]) -> str:
    stats = sorted({name for bot in bots for name in bot["per_game"]})
    compared = ["vs leader", "significant"] * (len(bots) > 1)
    rows = []
    for bot in bots:
        (low, high), versus = bot["interval"], ["", ""] if compared else []
        if behind := bot["versus_leader"]:
            margin = 50 * (behind["interval"][1] - behind["interval"][0])
            versus = [f"{100 * behind['difference']:+.2f} +/-{margin:.2f}", "yes" if behind["significant"] else "no"]
        rates = [f"{bot['wins']:,}", f"{bot['win_rate']:.2%}", f"{100 * low:.2f} to {100 * high:.2f}"]
        times = [f"{bot['cpu_ms_per_game']:,.1f} ms", f"{bot['slowest_move_ms']:,.0f} ms"]
        rows.append(
            [printable(bot["name"]), *rates, *versus, *(f"{bot['per_game'].get(n, 0):.2f}" for n in stats), *times]
        )
    numbers = [
        "wins",
        "win rate",
        "95% interval",
        *compared,
        *(f"{name}/game" for name in stats),
        "CPU/game",
        "slowest move",
    ]
    return table(["bot", *numbers], rows, right=numbers)


def kinds_of_loss(bots: list[dict[str, Any]]) -> list[str]:
    return list(
        dict.fromkeys(
            how for bot in bots for how in sorted(bot["losses"], key=lambda how: -bot["losses"][how]["games"])
        )
    )


def _losses(bots: list[dict[str, Any]]) -> str:
    kinds = kinds_of_loss(bots)
    names = [printable(bot["name"]) for bot in bots]
    cell = "{games:,} (#{first})".format_map
    rows = [
        [printable(how), *(cell(bot["losses"][how]) if how in bot["losses"] else "0" for bot in bots)] for how in kinds
    ]
    return table(["games lost by (#first of them)", *names], rows, right=names)
