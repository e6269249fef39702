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

from harness import JUDGE, Row, report

ROOT = Path(__file__).parent.parent
SEED = 20261225  # fixed before the first measurement, and never used for tuning
EXPERT_OPTIONS = {"board": "expert", "first_click": "safe", "zeros": "open", "total": "shown"}
TECHNIQUES = ["endgame", "fifty", "score"]
TECHNIQUE_GAMES = 10_000


def arena(*arguments: object) -> list[dict]:
    command = [JUDGE, "arena", *map(str, arguments), "--seed", str(SEED), "--json"]
    return json.loads(subprocess.check_output(command))["bots"]


def describe_win_rate(bot: dict) -> str:
    low, high = bot["interval"]
    faults = sum(bot["faults"].values())
    return f"{bot['win_rate']:.2%} ({100 * low:.2f} to {100 * high:.2f}) of {bot['games']:,}, {faults} faults"


def win_rates() -> list[Row]:
    [expert] = arena("champion", "--games", 50_000)
    low, _ = expert["interval"]
    rows = [Row("expert", describe_win_rate(expert), "interval above 40.06; aim 41", low > 0.4006)]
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


def thinking_seconds(games: int) -> float:
    """What the champion's own code takes in the arena's games, when it is called directly."""
    sys.path.insert(0, str(ROOT))
    from judge import Random
    from judge.specs.games import seeded_games
    from mines.rules.game import Game, Rules
    from solutions.minesweeper.champion import new_bot

    rules = Rules.parse("expert")
    seconds = 0.0
    for case in seeded_games(SEED, "minesweeper", "game", EXPERT_OPTIONS, range(1, games + 1)):
        game = Game(rules, Random(case.seed))
        bot = new_bot(rules.height, rules.width, rules.mines)
        board = [["#"] * rules.width for _ in range(rules.height)]
        while not game.over:
            started = time.perf_counter()
            action, row, col = bot.next_move(board)
            seconds += time.perf_counter() - started
            for cell in game.play(action, game.check(action, row, col)):
                row, col = game.position(cell)
                board[row][col] = game.field.seen[cell]
    return seconds


def cost_per_game(games: int = 500) -> list[Row]:
    """All the CPU time of the judge's processes; and that less the bot's own."""
    cpu_before = children_cpu_seconds()
    arena("champion", "--games", games, "--fresh")
    total_ms = 1000 * (children_cpu_seconds() - cpu_before) / games
    overhead_ms = total_ms - 1000 * thinking_seconds(games) / games
    return [
        Row("CPU per expert game", f"{total_ms:.0f} ms", "120 ms", total_ms <= 120),
        Row("of which referee and transport", f"{overhead_ms:.0f} ms", "35 ms", overhead_ms <= 35),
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


def compare_techniques(games: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # Only a listed solution may import the library, so the variants get a spec of their own.
        for folder in ("problems/minesweeper", "solutions/minesweeper", "mines"):
            shutil.copytree(ROOT / folder, Path(scratch, folder))
        problem = Path(scratch, "problems/minesweeper")
        champion = (ROOT / "solutions/minesweeper/champion.py").read_text()
        variants = []
        for technique in TECHNIQUES:
            variant = f"no-{technique}"
            source = champion.replace("strategy.TECHNIQUES", f"strategy.TECHNIQUES - {{{technique!r}}}")
            Path(scratch, f"solutions/minesweeper/{variant}.py").write_text(source)
            with open(problem / "problem.yaml", "a") as spec:
                spec.write(f"  {variant}: {{libraries: [../../mines]}}\n")
            variants.append(variant)
        bots = ["champion", *variants, "safest"]
        command = [JUDGE, "arena", *bots, "--problem", problem, "--games", str(games), "--seed", str(SEED)]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["techniques"]:
            compare_techniques(TECHNIQUE_GAMES)
        case ["techniques", games, *_]:
            compare_techniques(int(games))
        case ["times"]:
            report([*cost_per_game(), large_game()])
        case _:
            report([*cost_per_game(), large_game(), *win_rates()])
