"""The champion's times, and its win rates on other boards, through the real referee.

It takes about 15 minutes on two cores, and resumes if stopped. `bots.py times` measures only the times.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import direct_play
from harness import JUDGE, Row, report

ROOT = Path(__file__).parent.parent
SEED = 20261225  # fixed before the first measurement, and never used for tuning


def arena(*arguments: object, seed: int = SEED) -> list[dict]:
    command = [JUDGE, "arena", *map(str, arguments), "--seed", str(seed), "--json"]
    return json.loads(subprocess.check_output(command))["bots"]


def describe_win_rate(bot: dict) -> str:
    low, high = bot["interval"]
    faults = sum(bot["faults"].values())
    return f"{bot['win_rate']:.2%} ({100 * low:.2f} to {100 * high:.2f}) of {bot['games']:,}, {faults} faults"


def win_rates() -> list[Row]:
    rows = []
    for name, options, target in (
        ("expert, zero first click", ["--first-click", "zero"], 0.535),
        ("beginner", ["--board", "beginner"], 0.912),
        ("intermediate", ["--board", "intermediate"], 0.776),
    ):
        [bot] = arena("champion", "--games", 20_000, *options)
        rows.append(Row(name, describe_win_rate(bot), f"{target:.1%}", bot["win_rate"] >= target))
    return rows


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def direct_seconds(games: int) -> tuple[float, float]:
    """The CPU time of the arena's games when they are played in this process: all of it, and the bot's part."""
    started = time.process_time()
    bot_seconds = sum(game.bot_seconds for game in direct_play.champion_games(SEED, range(1, games + 1)))
    return time.process_time() - started, bot_seconds


def cost_per_game(games: int = 500) -> list[Row]:
    cpu_before = children_cpu_seconds()
    arena("champion", "--games", games, "--fresh")
    arena_ms = 1000 * (children_cpu_seconds() - cpu_before) / games
    direct_ms, bot_ms = (1000 * seconds / games for seconds in direct_seconds(games))
    ratio = arena_ms / direct_ms
    figure = f"{ratio:.2f}x ({arena_ms:.1f} ms against {direct_ms:.1f})"
    return [
        Row("an expert game in the arena, against direct play", figure, "1.6x", ratio <= 1.6),
        Row("the bot's CPU time in direct play", f"{bot_ms:.1f} ms", "25 ms", bot_ms <= 25),
    ]


def large_game() -> Row:
    for number in range(1, 30):
        started = time.perf_counter()
        [bot] = arena("champion", "--board", "200x250x6000", "--game", number, "--fresh")
        if bot["wins"]:
            seconds = time.perf_counter() - started
            figure = f"{seconds:.1f} s, slowest move {bot['slowest_move_ms']:.0f} ms"
            return Row("won 200x250 game", figure, "30 s", seconds < 30)
    return Row("won 200x250 game", "none won", "30 s", is_met=False)


if __name__ == "__main__":
    rows = [*cost_per_game(), large_game()]
    if sys.argv[1:] != ["times"]:
        rows += win_rates()
    report(rows)
