"""Turns the lines that the rollouts print into what the network learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mines.play import features
from mines.play.knowledge import Knowledge
from mines.play.patterns import find_patterns
from mines.play.view import View
from mines.play.worlds import look_ahead


class Batch(NamedTuple):
    """Some positions. A position's candidates are side by side, and so are a candidate's worlds."""

    candidate_counts: np.ndarray  # for each position
    stands_for: np.ndarray  # how many positions of real games each stands for
    world_counts: np.ndarray  # for each candidate
    log_safeties: np.ndarray
    win_chances: np.ndarray  # as the rollouts found them
    chances: np.ndarray  # for each world
    features: np.ndarray


def join(batches: Sequence[Batch]) -> Batch:
    return Batch(*map(np.concatenate, zip(*batches, strict=True)))


def read_position(rows: list[str], total: int) -> Knowledge:
    knowledge = Knowledge(len(rows), len(rows[0]), total)
    marks = knowledge.flatten(rows)
    knowledge.settle([cell for cell, mark in enumerate(marks) if mark == "F"], mine=True)
    knowledge.learn([(cell, int(mark)) for cell, mark in enumerate(marks) if mark.isdigit()])
    return knowledge


def read_example(line: str) -> Batch | None:
    """None if it leaves nothing to choose between."""
    stands_for, total, board, *candidates = line.split()
    knowledge = read_position(board.split("/"), int(total))
    view = View(knowledge)
    win_chances = {}  # by column
    for candidate in candidates:
        row, col, win_chance = candidate.split(",")
        column = view.column_of[knowledge.cell(int(row), int(col))]
        if column < view.option_count and view.listed_risks[column] < 1:
            win_chances[column] = float(win_chance)
    if len(win_chances) < 2:
        return None
    columns = np.array(list(win_chances))
    worlds = look_ahead(view, columns)
    return Batch(
        candidate_counts=np.array([len(columns)]),
        stands_for=np.array([int(stands_for)]),
        world_counts=(worlds.guesses == columns[:, None]).sum(axis=1),
        log_safeties=np.log(1 - view.risks[columns]),
        win_chances=np.array(list(win_chances.values())),
        chances=worlds.chances.astype(np.float32),
        features=features.describe(view, find_patterns(view), worlds).astype(np.float32),
    )
