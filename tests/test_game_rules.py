"""The referee's rules, and its account of a loss."""

import itertools
from collections import Counter

import pytest

from judge import Random
from mines.play.review import Review
from mines.rules.board import BoardError, Grid
from mines.rules.game import Game, IllegalMove, Rules


def game_on(rows, **rules):
    """A game whose mines are the stars."""
    grid = Grid(len(rows), len(rows[0]))
    mines = [cell for cell, symbol in enumerate(grid.flatten(rows)) if symbol == "*"]
    return Game(Rules(grid.height, grid.width, len(mines), **rules), mines)


def play(game, *moves):
    for move in moves:
        game.play(move[0], game.check(*move))
    return game.field.rows()


@pytest.mark.parametrize(
    ("first_click", "spared", "limit"),  # the limit is chi-squared at p = 0.001
    [("unsafe", [], 106.0), ("safe", [(0, 1)], 91.9), ("zero", list(itertools.product((0, 1), (0, 1, 2))), 36.1)],
)
def test_layouts_are_uniform_given_the_first_click(first_click, spared, limit):
    rules, grid = Rules.parse("3x4x2", first_click), Grid(3, 4)
    allowed = [cell for cell in grid.cells() if grid.position(cell) not in spared]
    layouts = list(map(frozenset, itertools.combinations(allowed, 2)))
    seen = Counter(frozenset(rules.lay_mines(Random(seed), grid.cell(0, 1))) for seed in range(100 * len(layouts)))
    assert set(seen) == set(layouts)
    assert sum((times - 100) ** 2 / 100 for times in seen.values()) < limit


def test_numbers_count_neighbours_and_do_not_wrap_round():
    for seed in range(50):
        game = Game(Rules.parse("4x5x8", open_zeros=False), Random(seed))
        play(game, ("reveal", 0, 0))
        mines = set(map(game.position, game.mines))
        safe = [cell for cell in itertools.product(range(4), range(5)) if cell not in mines]
        rows = play(game, *(("reveal", *cell) for cell in safe[1:]))
        assert game.won
        for row, col in safe:
            assert int(rows[row][col]) == sum(abs(row - r) <= 1 and abs(col - c) <= 1 for r, c in mines)


def test_zeros_open_their_neighbours_only_if_the_rules_say():
    layout = ["....", "...*"]
    assert play(game_on(layout), ("flag", 1, 1), ("reveal", 0, 0)) == ["001#", "001#"]
    assert play(game_on(layout, open_zeros=False), ("flag", 1, 1), ("reveal", 0, 0)) == ["0###", "#F##"]


def test_a_flag_is_only_a_marker():
    game = game_on([".*"])
    assert play(game, ("flag", 0, 0), ("reveal", 0, 0)) == ["1#"] and game.won
    game = game_on([".*"])
    play(game, ("flag", 0, 1), ("reveal", 0, 1))
    assert game.over and not game.won


@pytest.mark.parametrize(
    "move", [("reveal", 0, 0), ("flag", 0, 0), ("flag", 0, 1), ("reveal", -1, 2), ("reveal", 0, 3), ("open", 0, 2)]
)
def test_illegal_moves(move):
    game = game_on([".*."])
    play(game, ("reveal", 0, 0), ("flag", 0, 1))
    with pytest.raises(IllegalMove):
        game.check(*move)


@pytest.mark.parametrize("board", ["huge", "0x5x1", "250x201x10", "3x3x9", "9x9"])
def test_a_bad_board(board):
    with pytest.raises(BoardError):
        Rules.parse(board)


def test_board_names_and_sizes():
    assert Rules.parse("Expert") == Rules.parse("16 X 30 x 99") == Rules(16, 30, 99)
    assert Rules.parse("200x250x49999").mines == 49_999
    with pytest.raises(BoardError, match="no room"):
        Rules.parse("4x4x8", "zero")


@pytest.mark.parametrize(
    ("layout", "clicks", "loss", "guesses"),
    [
        ([".*.", "...", "..*"], [(0, 0), (0, 1)], "the opening", 1),
        (["..*..*"], [(0, 0), (0, 2)], "a certain mine", 1),
        ([".*.*.", ".....", "....."], [(2, 2), (0, 1)], "a certain mine", 1),
        (["..*..", "....*", "...*."], [(0, 0), (1, 4)], "a guess while a safe cell existed", 1),
        (["*.", "..", ".."], [(2, 0), (0, 0)], "an unavoidable 50/50", 1),
        (["..*..*"], [(0, 0), (0, 5)], "the safest guess failed", 1),
        (["..**.*", "...***"], [(0, 0), (0, 3)], "a riskier guess than needed", 1),
    ],
)
def test_each_kind_of_loss(layout, clicks, loss, guesses):
    game = game_on(layout)
    review = Review(game, game.rules.mines)
    for click in clicks:
        review.before_reveal(cell := game.check("reveal", *click))
        review.after_reveal(game.play("reveal", cell))
    assert (review.cause_of_loss(game.exploded), review.guesses) == (loss, guesses)
