"""The counting engine, against known values and brute force."""

import math
from fractions import Fraction

import pytest

from judge import Random
from mines.generation import positions
from mines.rules.board import BoardError, Grid
from mines.rules.field import MINE, Field
from mines.solver import analysis as analysis_module
from mines.solver import counting, weights
from mines.solver.analysis import analyse
from mines.solver.counting import RegionCounter
from tests.oracles import ARTICLE_BOARD, ARTICLE_CORNER, count_layouts, mark_certain


@pytest.mark.parametrize("total", [None, 2])
def test_the_one_two_one_wall(total):
    assert analyse(["#####", "11211", "00000"], total).deductions()[0] == "SMSMS"


@pytest.mark.parametrize("left", range(2, 13))
def test_the_articles_corner(left):
    analysis = analyse(ARTICLE_CORNER, left + 5, fractions=True)
    assert analysis.fraction(2, 4) == analysis.fraction(4, 2) == Fraction(12 - left, 10)
    assert analysis.fraction(2, 2) == analysis.fraction(2, 5) == analysis.fraction(5, 2) == Fraction(left - 2, 10)
    assert analysis.layouts == math.comb(10, left - 2)
    assert analysis.layouts == {4: 45, 5: 120}.get(left, analysis.layouts)


def test_the_articles_final_table():
    analysis = analyse(ARTICLE_BOARD, 29, fractions=True)
    assert analysis.layouts == 472
    assert analysis.fraction(5, 9) == analysis.fraction(7, 7) == Fraction(103, 118)
    outside = [analysis.board.position(cell) for cell in analysis.off_frontier()]
    assert (8, 10) in outside
    assert [analysis.fraction(*cell) for cell in outside] == [Fraction(15, 118)] * 12


def scattered(random, height, width, density, shown):
    """Numbers and flags strewn at random, which tangles regions far more than play does."""
    field = Field(height, width, [cell for cell in Grid(height, width).cells() if random.random() < density])
    for cell in field.cells():
        if random.random() < (shown / 3 if field.truth[cell] == MINE else shown):
            field.seen[cell] = field.truth[cell].replace(MINE, "F")
    return field


def small_boards(count):
    """Rows, total and density. One in four has a number or a total changed, and may be impossible."""
    random = Random(count)
    while count:
        field = scattered(random, random.randint(1, 5), random.randint(1, 7), 0.35, 0.3 + 0.5 * random.random())
        numbers = [cell for cell in field.cells() if field.seen[cell].isdigit()]
        if numbers and random.random() < 0.15:
            field.seen[random.choice(numbers)] = str(random.randint(0, 4))
        if field.seen.count("#") <= 11:
            count -= 1
            total = field.total + (random.randint(-3, 3) if random.random() < 0.2 else 0)
            yield (field.rows(), total, None) if count % 3 else (field.rows(), None, Fraction(random.randint(1, 9), 10))


@pytest.mark.parametrize("path", ["usual", "long regions", "floats", "pairs"])
def test_agreement_with_brute_force(monkeypatch, path):
    """Each path that only large boards take is forced on small ones too."""
    thresholds = {
        "long regions": (counting, "SHORT_CELLS"),
        "floats": (weights, "EXACT_SPREAD"),
        "pairs": (analysis_module, "_PAIRS_FROM"),
    }
    if path in thresholds:
        monkeypatch.setattr(*thresholds[path], 0)
    impossible = 0
    for rows, total, density in small_boards(1500):
        chances, layouts = count_layouts(rows, total, density)
        if not layouts:
            impossible += 1
            with pytest.raises(BoardError, match="no layout"):
                analyse(rows, total, density)
            continue
        analysis = analyse(rows, total, density)
        floats = analysis.probabilities()
        assert analysis.exact and analysis.deductions() == mark_certain(rows, chances), (rows, total)
        assert all(abs(floats[row][col] - chance) < 1e-12 for (row, col), chance in chances.items()), (rows, total)
        if path != "floats":
            assert {cell: analysis.fraction(*cell) for cell in chances} == chances
            assert analysis.layouts == (None if total is None else layouts)
        if total is not None:
            assert sum(map(sum, floats)) == pytest.approx(total, abs=1e-10)
    assert 100 < impossible < 500


@pytest.mark.parametrize("mines", [150, 151, 200, 299, 300, 340])
def test_many_regions_in_floats_match_a_closed_form(mines):
    # Each `#1#1#` holds one mine in the middle or two at the ends; forty more cells touch nothing.
    row = "#1#1#F" * 150 + "#" * 40
    analysis = analyse([row], mines + 150)
    ways = [math.comb(150, k) * math.comb(40, mines - 150 - k) if k <= mines - 150 else 0 for k in range(151)]
    ends = Fraction(sum(k * count for k, count in enumerate(ways)), 150 * sum(ways))
    assert analysis.probabilities()[0][0] == pytest.approx(float(ends), abs=1e-12)
    assert analysis.deductions()[0][0] == {0: "S", 1: "M"}.get(ends, "#")
    assert analysis.deductions()[0][-1] == {150: "S", 340: "M"}.get(mines, "#")
    assert analyse([row], mines + 150, fractions=True).fraction(0, 0) == ends


def test_a_chance_too_small_for_a_float_is_still_not_certain():
    analysis = analyse(["#1" * 1500 + "#"], density=1e-300)
    assert analysis.deductions() == ["#1" * 1500 + "#"]
    assert analysis.fraction(0, 0) > 0


def test_large_positions_sum_to_the_total_and_never_contradict_the_layout():
    random = Random(7)
    for field in (
        next(positions.from_play(random, 50_000)),
        positions.strip(random, 2400, 2),
        positions.strip(random, 15_000, 1),
    ):
        analysis = analyse(field.rows(), field.total)
        assert analysis.exact
        assert math.fsum(map(math.fsum, analysis.probabilities())) == pytest.approx(field.total, abs=1e-7)
        assert_sound(analysis, field)


def assert_sound(analysis, field):
    for mark, truth in zip(field.flatten(analysis.deductions()), field.truth, strict=True):
        assert mark not in "MS" or (mark == "M") == (truth == MINE)


def test_a_move_recounts_only_the_region_that_it_changes():
    counter = RegionCounter()
    before = analyse(["#1#1#F#1#1#F#1###"], 7, counter=counter).odds.regions
    after = analyse(["#1#1#F#1#1#F#1#1#"], 7, counter=counter).odds.regions
    assert sum(any(region is old for old in before) for region in after) == 2


def test_a_tangled_board_gets_a_labelled_estimate():
    field = scattered(Random(1), 60, 60, 0.3, 0.35)
    analysis = analyse(field.rows(), field.total)
    assert not analysis.exact and analysis.layouts is None
    assert_sound(analysis, field)
    for marks, chances in zip(analysis.deductions(), analysis.probabilities(), strict=True):
        assert all(0 < chance < 1 for mark, chance in zip(marks, chances, strict=True) if mark == "#")
    with pytest.raises(BoardError, match="needs at least"):
        analyse(field.rows(), 3)


def test_the_estimate_is_close_where_it_can_be_checked(monkeypatch):
    monkeypatch.setattr(counting, "_FREE_STATES_PER_BOX", 0)
    random, errors = Random(2), []
    for _ in range(10):
        field = scattered(random, 10, 10, 0.3, 0.3)
        true, rough = (analyse(field.rows(), field.total, counter=RegionCounter(budget)) for budget in (10**6, 0))
        assert true.exact and not rough.exact
        errors += [abs(rough.odds.risk[cell] - risk) for cell, risk in true.odds.risk.items()]
    assert sum(errors) / len(errors) < 0.05
