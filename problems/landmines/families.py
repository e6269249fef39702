"""Families of grids with at most `cells` cells, in `rows` rows or else in a random shape.

On a large uniformly random grid every ray beeps and the answer is 1, so the others plant silent rays.
"""

import math

from judge import Random

from .kit import check_size

Case = dict[str, list[str]]


class Field:
    def __init__(self, random: Random, cells: int, rows: int, density: float = 0.0) -> None:
        check_size(cells)
        side = math.isqrt(cells)
        self.random = random
        self.rows = min(cells, rows or random.randint(max(1, side // 2), 2 * side))
        self.cols = cells // self.rows
        self.mined = [[random.random() < density for _ in range(self.cols)] for _ in range(self.rows)]

    def anywhere(self) -> tuple[int, int]:
        return self.random.randint(0, self.rows - 1), self.random.randint(0, self.cols - 1)

    def lay(self, row: int, col: int) -> None:
        self.mined[row][col] = True

    def clear_ray(self, row: int, col: int, down: int, right: int) -> list[tuple[int, int]]:
        """Remove the mines from a cell to the edge, and return the cells on the way."""
        ray = []
        while 0 <= row < self.rows and 0 <= col < self.cols:
            self.mined[row][col] = False
            ray.append((row, col))
            row, col = row + down, col + right
        return ray

    def along(self) -> tuple[int, int]:
        """The direction of the longer side."""
        return (0, 1) if self.cols >= self.rows else (1, 0)

    def case(self) -> Case:
        self.mined[0][0] = False
        return {"layout": ["".join("M" if mine else "-" for mine in row) for row in self.mined]}


def uniform(random: Random, cells: int, rows: int = 0) -> Case:
    """Independent mines. Useful only on small grids."""
    return Field(random, cells, rows, density=0.1 + 0.3 * random.random()).case()


def sparse(random: Random, cells: int, rows: int = 0) -> Case:
    """A few mines to a line, so that most of the field is open and some of it is shut in."""
    field = Field(random, cells, rows)
    for _ in range(random.randint(2, 6) * min(field.rows, field.cols) // 2 + cells // 200):
        field.lay(*field.anywhere())
    field.clear_ray(0, 0, *field.along())
    return field.case()


def corridors(random: Random, cells: int, rows: int = 0) -> Case:
    """Silent rays through a thick minefield. Each branches off an earlier one, in any direction."""
    field = Field(random, cells, rows, density=0.2 + 0.5 * random.random())
    down, right = field.along()
    rays = [(field.clear_ray(0, 0, down, right), down, right)]
    for _ in range(random.randint(1, 2) * min(field.rows, field.cols) // 2 + 1):
        ray, down, right = random.choice(rays[-3:])
        turn = random.choice([-1, 1])
        down, right = right * turn, down * turn
        rays.append((field.clear_ray(*random.choice(ray), down, right), down, right))
    return field.case()


def staircase(random: Random, cells: int, rows: int = 0) -> Case:
    """A way in that turns at every step, which defeats a fixed number of sweeps."""
    field = Field(random, cells, rows, density=0.5 + 0.4 * random.random())
    row = col = 0
    down, right = field.along()
    while row < field.rows and col < field.cols:
        field.clear_ray(row, col, down, right)
        step = random.randint(2, 3)
        row, col = row + down * step, col + right * step
        down, right = right, down
    return field.case()


def pockets(random: Random, cells: int, rows: int = 0) -> Case:
    """Dead ends off a clear edge. The detector is silent looking out of one, but beeps looking in."""
    field = Field(random, cells, rows)
    down, right = field.along()
    length, depth = max(field.rows, field.cols), min(field.rows, field.cols)
    # The far edge is mined too, or it would lead round to the back of the pockets.
    for along in range(length if depth > 1 else 0):
        if random.random() < 0.9:
            for across in {random.randint(min(2, depth - 1), depth - 1), depth - 1}:
                field.lay(*((along, across) if down else (across, along)))
    for across in range(1, depth):
        for along in (0, length - 1, random.randint(0, length - 1)):
            if random.random() < 0.9:
                field.lay(*((along, across) if down else (across, along)))
    field.clear_ray(0, 0, down, right)
    return field.case()


def deep(random: Random, cells: int, rows: int = 0) -> Case:
    """Almost no mines, so that a depth-first search winds through nearly every cell before it turns back."""
    field = Field(random, cells, rows)
    for _ in range(random.randint(3, 12) if cells > 100 else 1):
        row, col = field.rows - random.randint(1, 3), field.cols - random.randint(1, 30)
        field.lay(max(0, row), max(0, col))
    return field.case()


def thin(random: Random, cells: int, width: int = 1, upright: bool = False, blocked: bool = False) -> Case:
    """One long clear line, and perhaps mined ones beside it. If `blocked`, its last cell is a mine."""
    field = Field(random, cells, max(1, cells // width) if upright else width, density=0.3 * random.random())
    ray = field.clear_ray(0, 0, *field.along())
    if blocked:
        field.lay(*ray[-1])
    return field.case()


ALL = (uniform, sparse, corridors, staircase, pockets, deep, thin)
