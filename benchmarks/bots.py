"""Win rates and times through the real referee. It takes about 40 minutes on two cores, and resumes if stopped.

`bots.py techniques` instead plays the champion against itself with one technique left out.
"""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import JUDGE, report

ROOT = Path(__file__).parent.parent
SEED = 20261225  # fixed before the first measurement, and never used for tuning


def arena(*arguments: object) -> list[dict]:
    command = [JUDGE, "arena", *map(str, arguments), "--seed", str(SEED), "--json"]
    return json.loads(subprocess.check_output(command))["bots"]


def rate(bot: dict) -> str:
    low, high = bot["interval"]
    faults = sum(bot["faults"].values())
    return f"{bot['win_rate']:.2%} ({100 * low:.2f} to {100 * high:.2f}) of {bot['games']:,}, {faults} faults"


def win_rates() -> list[tuple[str, str, str, bool]]:
    [expert] = arena("champion", "--games", 50_000)
    rows = [("expert", rate(expert), "interval above 40.06; aim 41", expert["interval"][0] > 0.4006)]
    for name, options, target in (
        ("expert, zero first click", ["--first-click", "zero"], 0.535),
        ("beginner", ["--board", "beginner"], 0.912),
        ("intermediate", ["--board", "intermediate"], 0.776),
    ):
        [bot] = arena("champion", "--games", 20_000, *options)
        rows.append((name, rate(bot), f"{target:.1%}", bot["win_rate"] >= target))
    return rows


def cost_per_game(games: int = 500) -> list[tuple[str, str, str, bool]]:
    """All the CPU time of the judge's processes; and that less what the bot's own code takes when called directly."""
    sys.path.insert(0, str(ROOT))
    from judge import Random
    from judge.specs.games import games as seeded
    from mines.rules.game import Game, Rules
    from solutions.minesweeper.champion import new_bot

    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    arena("champion", "--games", games, "--fresh")
    whole = 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / games
    thinking, options = 0.0, {"board": "expert", "first_click": "safe", "zeros": "open", "total": "shown"}
    for case in seeded(SEED, "minesweeper", "game", options, range(1, games + 1)):
        game, bot = Game(Rules.parse("expert"), Random(case.seed)), new_bot(16, 30, 99)
        board = [["#"] * 30 for _ in range(16)]
        while not game.over:
            started = time.perf_counter()
            move = bot.next_move(board)
            thinking += 1000 * (time.perf_counter() - started) / games
            for cell in game.play(move[0], game.check(*move)):
                row, col = game.position(cell)
                board[row][col] = game.field.seen[cell]
    return [
        ("CPU per expert game", f"{whole:.0f} ms", "120 ms", whole <= 120),
        ("of which referee and transport", f"{whole - thinking:.0f} ms", "35 ms", whole - thinking <= 35),
    ]


def large_game() -> tuple[str, str, str, bool]:
    for number in range(1, 30):
        started = time.perf_counter()
        [bot] = arena("champion", "--board", "200x250x6000", "--game", number, "--fresh")
        if bot["wins"]:
            taken = time.perf_counter() - started
            return (
                "won 200x250 game",
                f"{taken:.1f} s, slowest move {bot['slowest_move_ms']:.0f} ms",
                "30 s",
                taken < 30,
            )
    return "won 200x250 game", "none won", "30 s", False


def techniques(games: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        # Only a listed solution may import the library, so the variants get a spec of their own.
        for folder in ("problems/minesweeper", "solutions/minesweeper", "mines"):
            shutil.copytree(ROOT / folder, Path(name, folder))
        source, variants = (
            (ROOT / "solutions/minesweeper/champion.py").read_text(),
            ["no-endgame", "no-fifty", "no-score"],
        )
        for variant in variants:
            changed = source.replace("strategy.TECHNIQUES", f"strategy.TECHNIQUES - {{{variant[3:]!r}}}")
            Path(name, f"solutions/minesweeper/{variant}.py").write_text(changed)
            with open(Path(name, "problems/minesweeper/problem.yaml"), "a") as spec:
                spec.write(f"  {variant}: {{libraries: [../../mines]}}\n")
        bots = ["champion", *variants, "safest"]
        problem = Path(name, "problems/minesweeper")
        subprocess.run(
            [JUDGE, "arena", *bots, "--problem", problem, "--games", str(games), "--seed", str(SEED)], check=True
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["techniques"]:
        techniques(int(sys.argv[2]) if sys.argv[2:] else 10_000)
    elif sys.argv[1:] == ["times"]:
        report([*cost_per_game(), large_game()])
    else:
        report([*cost_per_game(), large_game(), *win_rates()])
