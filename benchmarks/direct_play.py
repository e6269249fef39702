"""Minesweeper games played in this process, with no referee and no confinement."""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the judge gives a solution
sys.path.insert(0, str(Path(__file__).parent.parent))
from judge import Random
from judge.specs.games import seeded_games
from mines.rules.game import Game, Rules
from solutions.minesweeper import champion

EXPERT_OPTIONS = {"board": "expert", "first_click": "safe", "zeros": "open", "total": "shown"}


class Played(NamedTuple):
    is_won: bool
    bot_seconds: float  # of CPU time
    reveals: list[int]


def play(bot, rules: Rules, seed: int) -> Played:
    """The bot gives a list of reveals at each turn, as the bundled `champion` and `safest` do."""
    game = Game(rules, Random(seed))
    board = [["#"] * rules.width for _ in range(rules.height)]
    bot_seconds = 0.0
    reveals = []
    while not game.over:
        started = time.process_time()
        moves = bot.next_move(board)
        bot_seconds += time.process_time() - started
        for action, row, col in moves:
            if board[row][col] == "#" and not game.over:
                reveals.append(game.check(action, row, col))
                for cell in game.play(action, reveals[-1]):
                    opened_row, opened_col = game.position(cell)
                    board[opened_row][opened_col] = game.field.seen[cell]
    return Played(game.won, bot_seconds, reveals)


def champion_games(seed: int, numbers: range) -> Iterator[Played]:
    """The expert games that `judge arena --seed` plays under these numbers."""
    rules = Rules.parse("expert")
    for case in seeded_games(seed, "minesweeper", "game", EXPERT_OPTIONS, numbers):
        yield play(champion.new_bot(rules.height, rules.width, rules.mines), rules, case.seed)
