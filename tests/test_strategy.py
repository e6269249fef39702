"""The champion's parts against brute force, and the bots in whole games."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from judge import Random
from mines.play import arrangements, endgame, fifty_fifty, patterns, strategy
from mines.play.knowledge import Knowledge
from mines.play.view import View
from mines.play.worlds import look_ahead
from mines.rules.game import Game, Rules
from solutions.minesweeper import champion
from tests.oracles import mines_around, perfect_play, weighted_layouts
from tests.test_engine import scattered


def stuck_positions(count, most_hidden, density=None):
    """Small boards on which nothing is safe, with what is certain flagged."""
    random = Random(count)
    while count:
        field = scattered(random, random.randint(2, 4), random.randint(2, 5), 0.3, 0.6)
        known = Knowledge(field.height, field.width, None if density else field.total, density)
        known.look(field.rows())
        if known.hidden.count(1) > 1 and not known.deduce() and 1 < known.unsettled.count(1) <= most_hidden:
            count -= 1
            text = (
                "#" if known.unsettled[cell] else "F" if known.hidden[cell] else seen
                for cell, seen in enumerate(field.seen)
            )
            yield known, field.unflatten("".join(text))


def test_the_endgame_search_and_the_fifty_rule_agree_with_perfect_play():
    chains = 0
    for known, rows in stuck_positions(250, 8):
        wins, layouts = perfect_play(rows, known.total)
        best = max(wins.values())
        found = strategy.endgame_search(known)
        assert found.wins == (best, layouts), rows
        assert wins[known.position(found.cell)] == wins[known.position(strategy.guess(known).cell)] == best, rows
        search = endgame.search_whole_board(known, 10**6)
        assert {cell: search.wins_with(known.cell(*cell)) for cell in wins} == wins, rows
        for chain in fifty_fifty.unavoidable(known):
            chains += 1
            assert {wins[known.position(cell)] for cell in chain} == {best}, rows
    assert chains >= 10


def chance_of(layouts, mines=(), safe=()):
    return float(sum(chance for layout, chance in layouts.items() if layout >= set(mines) and layout.isdisjoint(safe)))


def views_with_layouts(count, density):
    for known, rows in stuck_positions(count, 9, density):
        view = View(known)
        yield view, [known.position(cell) for cell in view.cells], weighted_layouts(rows, known.total, density)


@pytest.mark.parametrize("density", [None, Fraction(3, 10)])
def test_looking_ahead_agrees_with_brute_force(density):
    for view, cells, layouts in views_with_layouts(60, density):
        assert view.listed_risks == pytest.approx([chance_of(layouts, [cell]) for cell in cells], abs=1e-4)
        worlds = look_ahead(view, np.arange(view.option_count), least_chance=0)
        for column, guess in enumerate(cells[: view.option_count]):
            numbers = sorted({mines_around(layout, guess) for layout in layouts if guess not in layout})
            assert list(worlds.numbers[worlds.guesses == column]) == numbers
            assert len(numbers) == 1 or not view.is_dead[column]
        for column, number, chance, risks in zip(
            worlds.guesses, worlds.numbers, worlds.chances, worlds.risks, strict=True
        ):
            guess = cells[column]
            survived = {layout: chance for layout, chance in layouts.items() if guess not in layout}
            world = {layout: chance for layout, chance in survived.items() if mines_around(layout, guess) == number}
            assert chance == pytest.approx(chance_of(world) / chance_of(survived), abs=1e-4)
            assert risks == pytest.approx([chance_of(world, [cell]) / chance_of(world) for cell in cells], abs=1e-4)


def test_a_pattern_is_as_likely_as_the_layouts_in_which_its_two_arrangements_look_alike():
    met = Counter()
    for view, cells, layouts in views_with_layouts(150, None):
        found = patterns.find_patterns(view)
        for index, is_block in enumerate(found.is_block):
            [mine] = [cells[column] for column in np.flatnonzero(found.mine[index])]
            own = {cells[column] for column in np.flatnonzero(found.own[index])}
            mines = {cell for cell in own if cell == mine or (cell[0] != mine[0] and cell[1] != mine[1])}
            telling = {cells[column] for column in np.flatnonzero(found.telling[index])}
            assert found.chances[index] == pytest.approx(chance_of(layouts, mines | telling, own - mines))
            for layout in layouts:
                if layout >= mines | telling and layout & own == mines:
                    met[is_block] += 1
                    twin = layout ^ own
                    assert twin in layouts
                    safe = set(cells) - layout - own
                    assert all(mines_around(layout, cell) == mines_around(twin, cell) for cell in safe)
    assert min(met[True], met[False]) >= 10


def guesses_in_games(board, games):
    """What is known at each guess of a player that takes the safest cell."""
    rules = Rules.parse(board)
    for seed in range(games):
        game = Game(rules, Random(seed))
        known = Knowledge(rules.height, rules.width, rules.mines)
        while not game.over:
            if not known.deduce() and not known.untouched:
                yield known
            opened = game.play("reveal", next(iter(known.safe), None) or known.safest())
            known.learn([(cell, int(game.field.seen[cell])) for cell in opened])


def test_a_sample_of_the_arrangements_gives_nearly_the_true_risks():
    errors = []
    for known in guesses_in_games("expert", 60):
        view = View(known)
        if len(view.chances) == arrangements.MAX_ROWS:
            errors += list(view.listed_risks - view.risks)
        else:
            assert view.listed_risks == pytest.approx(view.risks)
    assert len(errors) > 500
    assert np.abs(errors).mean() < 0.01


def test_the_score_gives_away_less_than_half_of_what_the_safest_cell_does():
    """By the exact search, on positions that are mostly smaller than any in the training."""
    lost = Counter()
    for known in guesses_in_games("8x8x16", 1000):
        layouts = known.odds().count_layouts()
        scored = strategy.best_score(known) if 20 <= layouts <= 500 else None
        if scored:
            search = endgame.search_whole_board(known, 10**7)
            best = search.best_play().wins
            lost["score"] += (best - search.wins_with(scored.cell)) / layouts
            lost["safest"] += (best - search.wins_with(known.safest())) / layouts
    assert lost["score"] < lost["safest"] / 2


def test_a_dead_cell_is_passed_over_although_it_is_the_safest():
    # Whichever cell of the left pocket holds its mine, the others show the same number.
    known = Knowledge(2, 9, 8)
    known.settle([known.cell(row, 2) for row in (0, 1)], mine=True)
    known.look(["1########", "#########"])
    assert not known.deduce()
    cell = strategy.best_score(known).cell
    assert known.position(cell)[1] > 2


@pytest.mark.parametrize("density", [Fraction(1, 10**18), 1 - Fraction(1, 10**18)])
def test_the_score_bears_any_density(density):
    known = Knowledge(4, 5, None, density)
    known.look(["1####", "#####", "##2##", "#####"])
    assert not known.deduce()
    assert known.unsettled[strategy.best_score(known).cell]


def play(rules, seed, total_shown=True):
    game = Game(rules, Random(seed))
    bot = champion.new_bot(rules.height, rules.width, rules.mines if total_shown else None, rules.first_click)
    board, moves = [["#"] * rules.width for _ in range(rules.height)], []
    while not game.over:
        moves.append(turn := bot.next_move(board))
        cells = [game.check(*move) for move in turn]
        for cell in cells:
            if game.field.seen[cell] == "#" and not game.over:
                game.play("reveal", cell)
        board = game.field.rows()
    return game.won, moves


@pytest.mark.parametrize("board", ["1x1x0", "1x9x3", "7x1x2", "2x2x3", "5x5x0", "6x6x20", "8x8x30", "40x40x330"])
@pytest.mark.parametrize("total_shown", [True, False])
def test_the_champion_plays_legally_and_repeats_on_odd_boards(board, total_shown):
    for seed in range(3 if board.startswith("40") else 15):
        rules = Rules.parse(board, ["safe", "unsafe"][seed % 2], open_zeros=seed % 3 > 0)
        assert play(rules, seed, total_shown) == play(rules, seed, total_shown)


def test_the_champion_wins_most_games_with_the_total_hidden():
    assert sum(play(Rules.parse("intermediate"), seed, total_shown=False)[0] for seed in range(100)) >= 65


def test_the_opening_follows_the_rule():
    for rules, opening in (("expert",), (0, 0)), (("expert", "zero"), (3, 3)), (("beginner", "zero"), (2, 2)):
        _, turns = play(Rules.parse(*rules), 0)
        assert turns[0] == [("reveal", *opening)]
