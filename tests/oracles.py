"""Answers worked out in the most literal way, sharing nothing with the bundled solutions."""

import functools
import itertools
from fractions import Fraction

# Built to the descriptions in Sean Barrett's article on Minesweeper probabilities (1999).
ARTICLE_CORNER = ["122100", "2FF321", "2F#F##", "13F###", "02####", "01####"]
ARTICLE_BOARD = [
    *["##F#2102F##", "##F#F202F31", "FF56F301110", "####F422100", "F4FFF4FF321"],
    *["343323F#F##", "FF10013F###", "#310002####", "#100001####"],
]


def simulate_landmines(layout):
    """Walk as the statement says, onto known cells only, and listen from everywhere that can be reached."""
    on_field = {(r, c) for r in range(len(layout)) for c in range(len(layout[0]))}
    directions = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    known, stood = {(0, 0)}, set()
    within_a_step = {(0, 0)}
    while options := (within_a_step & known) - stood:
        row, col = options.pop()
        assert layout[row][col] == "-", "stepped on a mine"
        stood.add((row, col))
        for down, right in directions:
            ray = []
            while (cell := (row + down * (len(ray) + 1), col + right * (len(ray) + 1))) in on_field:
                ray.append(cell)
            within_a_step.update(ray[:1])
            if all(layout[r][c] == "-" for r, c in ray):
                known.update(ray)
    return len(known)


def sweep_landmines(layout):
    """For large grids: clear each line's mine-free ends from what is known, until nothing changes."""
    rows = [[(r, c) for c in range(len(layout[0]))] for r in range(len(layout))]
    ends = []
    for line in [*rows, *zip(*rows, strict=True)]:
        text = "".join(layout[r][c] for r, c in line)
        ends += [line[text.rfind("M") + 1 :], line[: len(text.split("M")[0])][::-1]]
    known, before = {(0, 0)}, 0
    while len(known) > before:
        before = len(known)
        for end in ends:
            first = next((i for i, cell in enumerate(end) if cell in known), len(end))
            known.update(end[first:])
    return len(known)


def count_layouts(rows, total=None, density=None):
    """By trying them all: each hidden cell's chance of a mine as a fraction, and the number of layouts."""
    cells = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}
    hidden = [cell for cell, symbol in cells.items() if symbol == "#"]
    flags = {cell for cell, symbol in cells.items() if symbol == "F"}
    numbers = [
        (int(symbol), {(r + down, c + right) for down in (-1, 0, 1) for right in (-1, 0, 1)})
        for (r, c), symbol in cells.items()
        if symbol.isdigit()
    ]
    odds = Fraction(1) if density is None else density / (1 - density)
    weight_on, all_weight, layouts = dict.fromkeys(hidden, 0), 0, 0
    for count in range(len(hidden) + 1):
        for chosen in itertools.combinations(hidden, count) if total in (None, count + len(flags)) else ():
            mines = flags.union(chosen)
            if all(len(mines & around) == value for value, around in numbers):
                layouts, all_weight = layouts + 1, all_weight + odds**count
                for cell in chosen:
                    weight_on[cell] += odds**count
    return {cell: weight / all_weight for cell, weight in weight_on.items() if layouts}, layouts


def mark_certain(rows, chances):
    marks = {0: "S", 1: "M"}
    return ["".join(marks.get(chances.get((r, c)), old) for c, old in enumerate(row)) for r, row in enumerate(rows)]


def perfect_play(rows, total):
    """By searching every order of reveals: the layouts won after each first reveal, and all layouts."""
    cells = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}
    hidden = frozenset(cell for cell, symbol in cells.items() if symbol == "#")
    flags = {cell for cell, symbol in cells.items() if symbol == "F"}

    def after(cell, layouts, unopened):
        by_number = {}
        for mines in layouts:
            if cell not in mines:
                by_number.setdefault(mines_around(mines, cell), set()).add(mines)
        return sum(wins(frozenset(alike), unopened - {cell}) for alike in by_number.values())

    @functools.cache
    def wins(layouts, unopened):
        return 1 if len(layouts) == 1 else max(after(cell, layouts, unopened) for cell in unopened)

    every = (frozenset(flags.union(chosen)) for chosen in itertools.combinations(hidden, total - len(flags)))
    numbers = {cell: int(symbol) for cell, symbol in cells.items() if symbol.isdigit()}
    fitting = [mines for mines in every if all(mines_around(mines, cell) == numbers[cell] for cell in numbers)]
    return {cell: after(cell, fitting, hidden) for cell in hidden}, len(fitting)


def weighted_layouts(rows, total=None, density=None):
    """Each set of hidden cells that could be the mines, with its chance."""
    cells = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}
    hidden = [cell for cell, symbol in cells.items() if symbol == "#"]
    flags = {cell for cell, symbol in cells.items() if symbol == "F"}
    numbers = {cell: int(symbol) for cell, symbol in cells.items() if symbol.isdigit()}
    odds = Fraction(1) if density is None else density / (1 - density)
    weights = {}
    for count in range(len(hidden) + 1) if total is None else [total - len(flags)]:
        for mines in map(frozenset, itertools.combinations(hidden, count)):
            if all(mines_around(mines | flags, cell) == number for cell, number in numbers.items()):
                weights[mines] = odds**count
    return {mines: weight / sum(weights.values()) for mines, weight in weights.items()}


def mines_around(mines, cell):
    return sum((cell[0] + down, cell[1] + right) in mines for down in (-1, 0, 1) for right in (-1, 0, 1))
