"""Families of grids with at most `cells` cells, in `rows` rows or else in a random shape.

On a large uniformly random grid every ray beeps and the answer is 1, so the others plant silent rays.
"""

import math
from typing import NamedTuple

from judge import Random

from .kit import check_size

Case = dict[str, list[str]]
Cell = tuple[int, int]

_CELLS_PER_EXTRA_MINE = 200  # in a sparse field
_RECENT_RAYS = 3  # a corridor branches off one of the last so many
_POCKET_MINE_CHANCE = 0.9
_SMALL_FIELD = 100


class Direction(NamedTuple):
    down: int
    right: int


EAST = Direction(0, 1)
SOUTH = Direction(1, 0)


class Ray(NamedTuple):
    cells: list[Cell]
    direction: Direction


class Field:
    def __init__(self, random: Random, cells: int, rows: int, density: float = 0.0) -> None:
        check_size(cells)
        if not rows:
            side = math.isqrt(cells)
            rows = random.randint(max(1, side // 2), 2 * side)
        self.rows = min(cells, rows)
        self.cols = cells // self.rows
        self.mined = [[random.random() < density for _ in range(self.cols)] for _ in range(self.rows)]
        self.long_side = max(self.rows, self.cols)
        self.short_side = min(self.rows, self.cols)
        self.lengthwise = EAST if self.cols >= self.rows else SOUTH

    def lay_mine(self, row: int, col: int) -> None:
        self.mined[row][col] = True

    def lay_mine_lengthwise(self, along: int, across: int) -> None:
        """By its place along the longer side, and across it."""
        if self.lengthwise == EAST:
            self.lay_mine(across, along)
        else:
            self.lay_mine(along, across)

    def clear_ray(self, start: Cell, direction: Direction) -> Ray:
        """Remove the mines from a cell to the edge."""
        row, col = start
        down, right = direction
        cells = []
        while 0 <= row < self.rows and 0 <= col < self.cols:
            self.mined[row][col] = False
            cells.append((row, col))
            row, col = row + down, col + right
        return Ray(cells, direction)

    def clear_long_edge(self) -> Ray:
        return self.clear_ray((0, 0), self.lengthwise)

    def case(self) -> Case:
        self.mined[0][0] = False
        return {"layout": ["".join("M" if mine else "-" for mine in row) for row in self.mined]}


def uniform(random: Random, cells: int, rows: int = 0) -> Case:
    """Independent mines. Useful only on small grids."""
    return Field(random, cells, rows, density=0.1 + 0.3 * random.random()).case()


def sparse(random: Random, cells: int, rows: int = 0) -> Case:
    """A few mines to a line, so that most of the field is open and some of it is shut in."""
    field = Field(random, cells, rows)
    mines = random.randint(2, 6) * field.short_side // 2 + cells // _CELLS_PER_EXTRA_MINE
    for _ in range(mines):
        row = random.randint(0, field.rows - 1)
        col = random.randint(0, field.cols - 1)
        field.lay_mine(row, col)
    field.clear_long_edge()
    return field.case()


def corridors(random: Random, cells: int, rows: int = 0) -> Case:
    """Silent rays through a thick minefield. Each branches off an earlier one, in any direction."""
    field = Field(random, cells, rows, density=0.2 + 0.5 * random.random())
    rays = [field.clear_long_edge()]
    branches = random.randint(1, 2) * field.short_side // 2 + 1
    for _ in range(branches):
        parent = random.choice(rays[-_RECENT_RAYS:])
        turn = random.choice([-1, 1])
        direction = Direction(down=parent.direction.right * turn, right=parent.direction.down * turn)
        rays.append(field.clear_ray(random.choice(parent.cells), direction))
    return field.case()


def staircase(random: Random, cells: int, rows: int = 0) -> Case:
    """A way in that turns at every step, which defeats a fixed number of sweeps."""
    field = Field(random, cells, rows, density=0.5 + 0.4 * random.random())
    row, col = 0, 0
    direction = field.lengthwise
    while row < field.rows and col < field.cols:
        field.clear_ray((row, col), direction)
        step = random.randint(2, 3)
        row += direction.down * step
        col += direction.right * step
        direction = SOUTH if direction == EAST else EAST
    return field.case()


def pockets(random: Random, cells: int, rows: int = 0) -> Case:
    """Dead ends off a clear edge. The detector is silent looking out of one, but beeps looking in."""
    field = Field(random, cells, rows)
    far_end = field.long_side - 1
    far_edge = field.short_side - 1
    if far_edge > 0:
        for along in range(field.long_side):
            if random.random() < _POCKET_MINE_CHANCE:
                field.lay_mine_lengthwise(along, random.randint(min(2, far_edge), far_edge))
                # The far edge is mined too, or it would lead round to the back of the pockets.
                field.lay_mine_lengthwise(along, far_edge)
    for across in range(1, field.short_side):
        for along in (0, far_end, random.randint(0, far_end)):
            if random.random() < _POCKET_MINE_CHANCE:
                field.lay_mine_lengthwise(along, across)
    field.clear_long_edge()
    return field.case()


def deep(random: Random, cells: int, rows: int = 0) -> Case:
    """Almost no mines, so that a depth-first search winds through nearly every cell before it turns back."""
    field = Field(random, cells, rows)
    mines = random.randint(3, 12) if cells > _SMALL_FIELD else 1
    for _ in range(mines):
        row = field.rows - random.randint(1, 3)
        col = field.cols - random.randint(1, 30)
        field.lay_mine(max(0, row), max(0, col))
    return field.case()


def thin(random: Random, cells: int, width: int = 1, upright: bool = False, blocked: bool = False) -> Case:
    """One long clear line, and perhaps mined ones beside it. If `blocked`, its last cell is a mine."""
    rows = max(1, cells // width) if upright else width
    field = Field(random, cells, rows, density=0.3 * random.random())
    line = field.clear_long_edge()
    if blocked:
        field.lay_mine(*line.cells[-1])
    return field.case()


ALL = (uniform, sparse, corridors, staircase, pockets, deep, thin)
