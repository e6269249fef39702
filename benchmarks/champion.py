"""The champion's win rate on expert boards. It takes about an hour on two cores, and resumes if stopped.

The arena's games are played directly, which is quicker. The first of them are then played through the real referee too.
"""

import hashlib
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import direct_play
import platformdirs
from bots import ROOT, arena, describe_win_rate
from harness import Row, report

from judge.judging.statistics import wilson

SEED = 20270101  # fixed before the first measurement, as was the number of games, and never used for tuning
GAMES = 500_000
REFEREED_GAMES = 20_000
CHUNK_GAMES = 1_000
PUBLISHED_RECORD = 0.4109  # David Hill's


class Chunk(NamedTuple):
    wins: int
    bot_seconds: float


def play_chunk(index: int) -> Chunk:
    first = index * CHUNK_GAMES + 1
    games = list(direct_play.champion_games(SEED, range(first, first + CHUNK_GAMES)))
    return Chunk(sum(game.is_won for game in games), sum(game.bot_seconds for game in games))


def progress_file() -> Path:
    """Its name depends on the code, so that a changed champion starts again."""
    patterns = ["solutions/minesweeper/champion.py", "mines/*/*.py", "mines/*/*.json", "benchmarks/direct_play.py"]
    files = sorted(file for pattern in patterns for file in ROOT.glob(pattern))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    name = f"champion-{SEED}-{GAMES}-{CHUNK_GAMES}-{digest[:16]}"
    return platformdirs.user_cache_path("plugjudge-benchmarks", ensure_exists=True) / name


def play_chunks() -> list[Chunk]:
    path = progress_file()
    path.touch()
    chunks = [Chunk(*json.loads(line)) for line in path.read_text().splitlines()]
    with ProcessPoolExecutor() as pool, open(path, "a") as progress:
        for chunk in pool.map(play_chunk, range(len(chunks), GAMES // CHUNK_GAMES)):
            chunks.append(chunk)
            print(json.dumps(chunk), file=progress, flush=True)
            print(f"{len(chunks) * CHUNK_GAMES:,} games", end="\r", file=sys.stderr)
    return chunks


def played_directly(chunks: list[Chunk]) -> list[Row]:
    wins = sum(chunk.wins for chunk in chunks)
    low, high = wilson(wins, GAMES)
    rate = f"{wins / GAMES:.2%} ({100 * low:.2f} to {100 * high:.2f}), {wins:,} of {GAMES:,}"
    bot_ms = 1000 * sum(chunk.bot_seconds for chunk in chunks) / GAMES
    return [
        Row("played directly", rate, f"interval above {PUBLISHED_RECORD:.2%}", low > PUBLISHED_RECORD),
        Row("the bot's CPU time for a game", f"{bot_ms:.1f} ms", "25 ms", bot_ms <= 25),
    ]


def refereed(chunks: list[Chunk]) -> Row:
    direct_wins = sum(chunk.wins for chunk in chunks[: REFEREED_GAMES // CHUNK_GAMES])
    [bot] = arena("champion", "--games", REFEREED_GAMES, seed=SEED)
    figure = f"{bot['wins']:,} wins, {describe_win_rate(bot)}"
    return Row("through the referee", figure, f"{direct_wins:,} wins, as in direct play", bot["wins"] == direct_wins)


if __name__ == "__main__":
    all_chunks = play_chunks()
    report([*played_directly(all_chunks), refereed(all_chunks)])
