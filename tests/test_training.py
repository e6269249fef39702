"""What the champion is trained and measured with, against exact values."""

import importlib
import json
import math
import statistics
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from judge import Random
from mines.play import endgame, network, strategy
from mines.rules.game import Rules
from tests.conftest import ROOT
from tests.oracles import perfect_play, weighted_layouts
from tests.test_strategy import stuck_positions
from training import examples, fitting


@pytest.fixture(scope="module")
def rollouts(tmp_path_factory):
    """Runs the program, on a board that is small enough to solve."""
    program = tmp_path_factory.mktemp("training") / "rollouts"
    sizes = ["-DHEIGHT=4", "-DWIDTH=4", "-DMINES=4"]
    source = ROOT / "training/rollouts/rollouts.cpp"
    subprocess.run(["g++", "-std=c++20", "-O1", "-Wno-psabi", *sizes, source, "-o", program], check=True)

    def run(games, layouts):
        return subprocess.check_output([program, "1", str(games), str(layouts)], text=True).splitlines()

    return run


def test_rollouts_find_the_chance_of_winning_after_each_candidate(rollouts):
    errors = []
    for line in rollouts(games=60, layouts=3000)[:3]:
        _, total, board, *candidates = line.split()
        known = examples.read_position(board.split("/"), int(total))
        search = endgame.search_whole_board(known, 10**8)
        for candidate in candidates:
            row, col, win_chance = candidate.split(",")
            exact = search.wins_with(known.cell(int(row), int(col))) / known.odds().count_layouts()
            errors.append(float(win_chance) - exact)
    assert len(errors) > 10
    assert max(map(abs, errors)) < 0.015


def test_the_gradients_are_those_of_the_loss(rollouts):
    batch = examples.join([examples.read_example(line) for line in rollouts(games=200, layouts=2)])
    batch = batch._replace(features=batch.features.astype(float))
    random = np.random.default_rng(0)
    model = fitting.untrained(batch.features, random)
    for name, gradient in fitting.gradients(model, batch).items():
        step = random.normal(0, 1e-5, gradient.shape)
        above = fitting.loss(model._replace(**{name: getattr(model, name) + step}), batch)
        below = fitting.loss(model._replace(**{name: getattr(model, name) - step}), batch)
        assert (above - below) / 2 == pytest.approx((gradient * step).sum(), rel=1e-3), name


def test_training_writes_weights_that_the_champion_can_use(rollouts, tmp_path):
    lines = rollouts(games=8000, layouts=10)
    (tmp_path / "rollouts.txt").write_text("\n".join(lines))
    command = [sys.executable, "-m", "training.train", tmp_path / "weights.json", tmp_path / "rollouts.txt"]
    assert "points for each guess" in subprocess.check_output(command, cwd=ROOT, text=True)
    weights = json.loads((tmp_path / "weights.json").read_text())
    trained = network.Network(**{name: np.array(values) for name, values in weights.items()})
    assert [array.shape for array in trained] == [array.shape for array in network.load()]
    batch = examples.join([examples.read_example(line) for line in lines[:100]])
    blank = trained._replace(from_hidden=0 * trained.from_hidden, direct=0 * trained.direct)
    assert fitting.loss(trained, batch) < fitting.loss(blank, batch)


@pytest.fixture
def paired_games(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("paired_games")


def test_moving_a_mine_away_leaves_every_other_layout_as_likely(paired_games):
    random = Random(1)
    chi_square = 0
    freedom = 0
    for known, rows in stuck_positions(25, 8):
        flags = {known.cell(row, col) for row, text in enumerate(rows) for col, mark in enumerate(text) if mark == "F"}
        layouts = [flags | {known.cell(*cell) for cell in layout} for layout in weighted_layouts(rows, known.total)]
        guess = known.safest()
        fatal = [layout for layout in layouts if guess in layout]
        survived = {frozenset(layout) for layout in layouts if guess not in layout}
        moved = [paired_games.move_mine(known, random.choice(fatal), guess, random) for _ in range(60 * len(survived))]
        counts = Counter(map(frozenset, moved))
        assert counts.keys() == survived, rows
        chi_square += sum((count - 60) ** 2 / 60 for count in counts.values())
        freedom += len(survived) - 1
    assert chi_square < freedom + 3 * math.sqrt(2 * freedom)


def test_the_mean_worth_of_games_without_deaths_is_the_win_rate(paired_games):
    def search_without_its_result(known):
        return strategy.endgame_search(known)._replace(wins=None)

    wins, _ = perfect_play(["###"] * 3, 3)
    win_rate = wins[0, 0] / math.comb(8, 3)  # the first click is safe
    players = [[strategy.endgame_search], [search_without_its_result], []]
    games = [paired_games.worths(players, Rules.parse("3x3x3"), seed) for seed in range(1500)]
    known_exactly, played_out, safest = map(statistics.fmean, zip(*games, strict=True))
    assert known_exactly == pytest.approx(win_rate, abs=0.02)
    assert played_out == pytest.approx(win_rate, abs=0.02)
    assert safest < played_out
