"""Positions from simulated play, and constructed ones. Each is a Field, so some layout always fits."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

from judge import InputError, Random

from ..rules.board import MAX_CELLS, Grid
from ..rules.field import MINE, Field
from ..solver.analysis import Analysis, analyse
from ..solver.logic import Logic

# Trying every layout is quick up to the first and hopeless from the second. Cases avoid the gap.
FEW_HIDDEN = 12
MANY_HIDDEN = 30

_MAX_TRIES = 20_000
_MIN_CELLS = 4
_TINY_CELLS = 15  # a board this small has few positions, so the search gives up sooner
_CELLS_PER_SKIPPED_POSITION = 2000  # a large board changes little from one position to the next
_POCKET_SIDE = 4
_POCKET_DENSITY = 0.45
_STRIP_DENSITY = 0.15


def search(positions: Iterator[Field], is_wanted: Callable[[Analysis], bool], *, few: bool) -> Field:
    """The first position that is wanted and can be counted exactly. It has `few` hidden cells, or else many."""
    for tries, field in enumerate(islice(positions, _MAX_TRIES)):
        cells = field.height * field.width
        if cells < _TINY_CELLS and tries > cells**3:
            break
        hidden = field.seen.count("#")
        if few and hidden > FEW_HIDDEN:
            continue
        if not few and hidden < min(MANY_HIDDEN, cells // 3):
            continue
        analysis = analyse(field.rows(), field.total)
        if analysis.exact and is_wanted(analysis):
            return field
    raise InputError("no such position turns up on a board of this size", hint="Allow more cells.")


def _random_grid(random: Random, cells: int) -> Grid:
    if not _MIN_CELLS <= cells <= MAX_CELLS:
        hint = f"Ask for {_MIN_CELLS} to {MAX_CELLS:,}."
        raise InputError(f"a board of {cells:,} cells cannot be made", hint=hint)
    side = math.isqrt(cells)
    height = random.randint(max(2, side * 3 // 4), side)
    return Grid(height, cells // height)


def from_play(random: Random, cells: int, few: bool = False, density: float = 0.2) -> Iterator[Field]:
    """Positions from game after game, each from some random point on. A third of the games use no flags."""
    mine_count = max(1, round(density * cells))
    interval = 1 + cells // _CELLS_PER_SKIPPED_POSITION
    while True:
        grid = _random_grid(random, cells)
        field = Field(grid.height, grid.width, random.sample(grid.cells(), mine_count))
        max_safe_left: float = FEW_HIDDEN
        flags = True
        if not few:
            max_safe_left = field.safe_left * (0.2 + 0.7 * random.random())
            flags = random.randint(0, 2) > 0
        for pause, _ in enumerate(play(random, field, flags)):
            if field.safe_left <= max_safe_left and pause % interval == 0:
                yield field


def play(random: Random, field: Field, flags: bool) -> Iterator[None]:
    """Play by simple rules, and with perfect luck when they fail. Pauses after each round of reveals."""
    logic = Logic()
    known_mines: set[int] = set()
    lucky_guesses = [cell for cell in field.cells() if field.truth[cell] != MINE]
    random.shuffle(lucky_guesses)
    while field.safe_left:
        logic.apply_singles()
        if not logic.safe:
            logic.apply_all()
        known_mines.update(logic.mines)
        if flags:
            for cell in logic.mines:
                field.seen[cell] = "F"
        if not logic.safe:
            yield
        while field.seen[lucky_guesses[-1]] != "#":
            lucky_guesses.pop()
        opened = []
        for cell in logic.safe or lucky_guesses[-1:]:
            if field.seen[cell] == "#":
                opened += field.reveal(cell)
        _learn_numbers(logic, field, opened, known_mines)
        logic.safe.clear()
        logic.mines.clear()
        yield


def _learn_numbers(logic: Logic, field: Field, numbers: list[int], known_mines: set[int]) -> None:
    logic.settle(numbers, mine=False)
    for number in numbers:
        covered = [number + offset for offset in field.neighbour_offsets if field.seen[number + offset] in "#F"]
        unsettled = [cell for cell in covered if cell not in known_mines]
        mines_found = len(covered) - len(unsettled)
        logic.add(number, int(field.seen[number]) - mines_found, unsettled)


def _position(grid: Grid, mines: set[int], hidden: set[int]) -> Field:
    """Every cell that is not hidden is uncovered or flagged."""
    field = Field(grid.height, grid.width, mines)
    for cell in field.cells():
        if cell not in hidden:
            field.seen[cell] = "F" if cell in mines else field.truth[cell]
    return field


def pockets(random: Random) -> Iterator[Field]:
    """Endgames of two walled-off pockets, each of which could hold more mines or fewer."""
    grid = Grid(_POCKET_SIDE, 2 * _POCKET_SIDE + 1)
    wall = {grid.cell(row, _POCKET_SIDE) for row in range(grid.height)}
    while True:
        mines = set(wall)
        hidden = set()
        for first_col in (0, _POCKET_SIDE + 1):
            pocket = _varying_pocket(random)
            for pocket_cell in pocket.cells():
                row, col = pocket.position(pocket_cell)
                cell = grid.cell(row, first_col + col)
                if pocket.truth[pocket_cell] == MINE:
                    mines.add(cell)
                if pocket.seen[pocket_cell] == "#":
                    hidden.add(cell)
        yield _position(grid, mines, hidden)


def _varying_pocket(random: Random) -> Field:
    grid = Grid(_POCKET_SIDE, _POCKET_SIDE)
    while True:
        cells = random.sample(grid.cells(), _POCKET_SIDE**2)
        hidden = cells[: FEW_HIDDEN // 2]
        numbers = cells[-random.randint(2, 4) :]
        flagged = set(cells).difference(hidden, numbers)
        hidden_mines = {cell for cell in hidden if random.random() < _POCKET_DENSITY}
        field = _position(grid, flagged | hidden_mines, set(hidden))
        odds = analyse(field.rows()).odds
        if not odds.outside and any(len(region.counts) > 1 for region in odds.regions):
            return field


def strip(random: Random, cells: int, step: int) -> Field:
    """One long frontier: a number in every `step`th column of a row that lies between two hidden rows."""
    grid = Grid(3, max(2, cells // 3))
    numbers = {grid.cell(1, col) for col in range(step - 1, grid.width, step)}
    hidden = [cell for cell in grid.cells() if cell not in numbers]
    mines = {cell for cell in hidden if random.random() < _STRIP_DENSITY}
    # A mine above or below each number keeps it from being a 0, which would cut the frontier.
    for number in sorted(numbers):
        mines.add(number + random.choice([-grid.stride, grid.stride]))
    return _position(grid, mines, set(hidden))


def lone_number(random: Random) -> Field:
    """One number on a tiny board."""
    grid = Grid(3, random.randint(2, 4))
    number, *mines = random.sample(grid.cells(), random.randint(2, 5))
    return _position(grid, set(mines), hidden=set(grid.cells()) - {number})
