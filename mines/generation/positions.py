"""Positions from simulated play, and constructed ones. Each is a Field, so some layout always fits."""

import math
from collections.abc import Callable, Iterator

from judge import InputError, Random

from ..rules.board import MAX_CELLS, Grid
from ..rules.field import MINE, Field
from ..solver.analysis import Analysis, analyse
from ..solver.logic import Logic

FEW_HIDDEN, MANY_HIDDEN = 12, 30
"""Trying every layout is quick up to the first and hopeless from the second. Cases avoid the gap."""

_TRIES = 20_000
_TINY = 15  # a board this small has few positions, so the search gives up sooner


def search(positions: Iterator[Field], few: bool, wanted: Callable[[Analysis], bool]) -> Field:
    """The first position that is wanted and can be counted exactly."""
    for tries, field in zip(range(_TRIES), positions, strict=False):
        hidden, cells = field.seen.count("#"), field.height * field.width
        if cells < _TINY and tries > cells**3:
            break
        if hidden <= FEW_HIDDEN if few else hidden >= min(MANY_HIDDEN, cells // 3):
            analysis = analyse(field.rows(), field.total)
            if analysis.exact and wanted(analysis):
                return field
    raise InputError("no such position turns up on a board of this size", hint="Allow more cells.")


def _grid(random: Random, cells: int) -> Grid:
    if not 4 <= cells <= MAX_CELLS:
        raise InputError(f"a board of {cells:,} cells cannot be made", hint=f"Ask for 4 to {MAX_CELLS:,}.")
    side = math.isqrt(cells)
    height = random.randint(max(2, side * 3 // 4), side)
    return Grid(height, cells // height)


def played(random: Random, cells: int, few: bool = False, density: float = 0.2) -> Iterator[Field]:
    """Positions from game after game, each from some random point on. A third of the games use no flags."""
    while True:
        grid = _grid(random, cells)
        field = Field(grid.height, grid.width, random.sample(grid.cells(), max(1, round(density * cells))))
        start = FEW_HIDDEN if few else field.safe_left * (0.2 + 0.7 * random.random())
        flags = few or random.randint(0, 2) > 0
        for moves, _ in enumerate(play(random, field, flags)):
            if field.safe_left <= start and moves % (1 + cells // 2000) == 0:
                yield field


def play(random: Random, field: Field, flags: bool) -> Iterator[None]:
    """Play by simple rules, and with perfect luck when they fail. Pauses after each round of reveals."""
    logic, mines = Logic(), set[int]()
    lucky = [cell for cell in field.cells() if field.truth[cell] != MINE]
    random.shuffle(lucky)
    while field.safe_left:
        logic.apply_singles()
        if not logic.safe:
            logic.apply_all()
        mines.update(logic.mines)
        for cell in logic.mines if flags else ():
            field.seen[cell] = "F"
        if not logic.safe:
            yield
        while field.seen[lucky[-1]] != "#":
            lucky.pop()
        opened = [new for cell in logic.safe or lucky[-1:] if field.seen[cell] == "#" for new in field.reveal(cell)]
        logic.settle(opened, mine=False)
        for number in opened:
            around = [number + offset for offset in field.around if field.seen[number + offset] in "#F"]
            unsettled = [cell for cell in around if cell not in mines]
            logic.add(number, int(field.seen[number]) - len(around) + len(unsettled), unsettled)
        logic.safe.clear()
        logic.mines.clear()
        yield


def _hiding(field: Field, hidden: set[int]) -> Field:
    """Uncover or flag all but the given cells."""
    for cell in field.cells():
        if cell not in hidden:
            field.seen[cell] = "F" if field.truth[cell] == MINE else field.truth[cell]
    return field


def pockets(random: Random) -> Iterator[Field]:
    """Endgames of two walled-off pockets, each of which could hold more mines or fewer."""
    while True:
        grid, mines, hidden = Grid(4, 9), set(), set()
        for shift in (0, 5):
            pocket = _varying_pocket(random)
            for cell in pocket.cells():
                row, col = pocket.position(cell)
                if pocket.truth[cell] == MINE:
                    mines.add(grid.cell(row, col + shift))
                if pocket.seen[cell] == "#":
                    hidden.add(grid.cell(row, col + shift))
        wall = {grid.cell(row, 4) for row in range(grid.height)}
        yield _hiding(Field(grid.height, grid.width, mines | wall), hidden)


def _varying_pocket(random: Random) -> Field:
    grid = Grid(4, 4)
    while True:
        cells = random.sample(grid.cells(), 16)
        hidden, numbers = cells[: FEW_HIDDEN // 2], cells[-random.randint(2, 4) :]
        mines = [cell for cell in cells if cell not in numbers and (cell not in hidden or random.random() < 0.45)]
        field = _hiding(Field(4, 4, mines), set(hidden))
        odds = analyse(field.rows()).odds
        if not odds.outside and any(len(region.counts) > 1 for region in odds.regions):
            return field


def strip(random: Random, cells: int, step: int) -> Field:
    """One long frontier: a number in every `step`th column of a row that lies between two hidden rows."""
    grid = Grid(3, max(2, cells // 3))
    numbers = {grid.cell(1, col) for col in range(step - 1, grid.width, step)}
    mines = {cell for cell in grid.cells() if cell not in numbers and random.random() < 0.15}
    # A mine above or below each number keeps it from being a 0, which would cut the frontier.
    mines |= {number + random.choice([-grid.stride, grid.stride]) for number in sorted(numbers)}
    return _hiding(Field(grid.height, grid.width, mines), set(grid.cells()) - numbers)


def lone(random: Random) -> Field:
    """One number on a tiny board."""
    grid = Grid(3, random.randint(2, 4))
    number, *mines = random.sample(grid.cells(), random.randint(2, 5))
    return _hiding(Field(grid.height, grid.width, mines), set(grid.cells()) - {number})
