"""Counts a region's arrangements by the mines that they use, and each box's share of those mines."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from math import comb
from operator import add, mul

from .sweep import Layer, Plan, Tangled

SHORT_CELLS = 160
_WAYS = [[comb(size, mines) for mines in range(size + 1)] for size in range(9)]


class Region:
    """`counts[i]` arrangements have `fewest + i` mines. The first and last count are not 0."""

    fewest: int
    counts: list[int]

    def __init__(self, plan: Plan, layers: list[Layer], start: int = 0) -> None:
        self.plan, self.boxes, self.layers, self.start = plan, plan.boxes, layers, start
        self.size = sum(map(len, plan.boxes))

    def tallies(self, weights: Sequence[int]) -> list[int]:
        """Each box's mines, summed over arrangements, when one with `fewest + i` mines weighs `weights[i]`."""
        raise NotImplementedError

    def arrangements(self, counts: Collection[int] | None = None) -> Iterator[tuple[int, ...]]:
        """The mined cells of every arrangement, or of those whose number of mines is among `counts`."""
        # For each state, as bits: how many more mines the rest of the region can hold.
        onward = [{0: 1}]
        for layer in reversed(self.layers):
            onward.append(dict.fromkeys(layer, 0))
            for state, moves in layer.items():
                for mines, to in moves:
                    onward[-1][state] |= onward[-2].get(to, 0) << mines
        onward.reverse()
        wanted = -1 if counts is None else sum(1 << count for count in counts)
        stack: list[tuple[int, int, tuple[int, ...]]] = [(0, self.start, ())]
        while stack:
            depth, state, chosen = stack.pop()
            if depth == len(self.layers):
                yield chosen
                continue
            for mines, to in self.layers[depth][state]:
                if onward[depth + 1].get(to, 0) << len(chosen) + mines & wanted:
                    stack += [(depth + 1, to, chosen + cells) for cells in combinations(self.boxes[depth], mines)]


Endings = list[dict[int, tuple[int, list[tuple[int, int]]]]]


class ShortRegion(Region):
    """Keeps every box's tally for every mine count, so that new weights cost little.

    A polynomial in the mine count is one integer here, with `bits` bits for each coefficient.
    """

    def __init__(self, plan: Plan, layers: list[Layer], start: int, ways: int, endings: Endings, bits: int) -> None:
        super().__init__(plan, layers, start)
        self.fewest = ((ways & -ways).bit_length() - 1) // bits
        shifts, mask = range(self.fewest * bits, ways.bit_length(), bits), (1 << bits) - 1
        self.counts = [ways >> shift & mask for shift in shifts]
        packed = []
        reached = {start: 1}
        for ending in endings:
            following: dict[int, int] = {}
            tally = 0
            for state, before in reached.items():
                mines_after, moves = ending[state]
                tally += before * mines_after
                for to, factor in moves:
                    following[to] = following[to] + before * factor if to in following else before * factor
            packed.append(tally)
            reached = following
        self.table = [[tally >> shift & mask for tally in packed] for shift in shifts]

    def tallies(self, weights: Sequence[int]) -> list[int]:
        total = self.table[0] if weights[0] == 1 else [weights[0] * tally for tally in self.table[0]]
        for weight, row in zip(weights[1:], self.table[1:], strict=True):
            total = [so_far + weight * tally for so_far, tally in zip(total, row, strict=True)]
        return total


def short_regions(plan: Plan, layers: list[Layer]) -> dict[int, Region]:
    """The region for each starting state that has an arrangement. They share one backward pass."""
    bits = sum(map(len, plan.boxes)) + 4
    endings: Endings = []
    ways = {0: 1}
    for box, layer in zip(reversed(plan.boxes), reversed(layers), strict=True):
        factors = [count << bits * mines for mines, count in enumerate(_WAYS[len(box)])]
        ending, ways_before = {}, {}
        for state, moves in layer.items():
            total = weighted = 0
            live = []
            for mines, to in moves:
                if to in ways:
                    onward = ways[to] * factors[mines]
                    total += onward
                    weighted += mines * onward
                    live.append((to, factors[mines]))
            if live:
                ways_before[state], ending[state] = total, (weighted, live)
        endings.append(ending)
        ways = ways_before
    endings.reverse()
    return {start: ShortRegion(plan, layers, start, total, endings, bits) for start, total in ways.items()}


class LongRegion(Region):
    """Keeps only the forward pass, since a table of every box by every count would be too large."""

    def __init__(self, plan: Plan, layers: list[Layer], budget: int, start: int = 0) -> None:
        super().__init__(plan, layers, start)
        self.work = 0
        # For each state: the fewest mines that reach it, and the ways to reach it with that many and more.
        self.reached: list[dict[int, tuple[int, list[int]]]] = [{start: (0, [1])}]
        for box, layer in zip(plan.boxes, layers, strict=True):
            following: dict[int, tuple[int, list[int]]] = {}
            for state, (fewest, counts) in self.reached[-1].items():
                for mines, to in layer[state]:
                    factor = _WAYS[len(box)][mines]
                    term = fewest + mines, counts if factor == 1 else [factor * count for count in counts]
                    following[to] = _sum(following[to], term) if to in following else term
                self.work += 1 + len(counts) * (2 + counts[len(counts) // 2].bit_length() // 256) // 16
            if self.work > budget:
                raise Tangled
            self.reached.append(following)
        self.fewest, self.counts = self.reached[-1].get(0, (0, []))
        self._last: tuple[list[int], list[int]] = [], []

    def tallies(self, weights: Sequence[int]) -> list[int]:
        if self._last[0] == list(weights):
            return self._last[1]
        tallies = []
        # For each state, lined up with its forward counts: the total weight of all ways to finish.
        onward = {0: list(weights)}
        for index in reversed(range(len(self.layers))):
            earlier: dict[int, list[int]] = {}
            tally = 0
            for state, (fewest, counts) in self.reached[index].items():
                for mines, to in self.layers[index][state]:
                    if to in onward:
                        offset = fewest + mines - self.reached[index + 1][to][0]
                        factor = _WAYS[len(self.boxes[index])][mines]
                        term = [factor * weight for weight in onward[to][offset : offset + len(counts)]]
                        earlier[state] = list(map(add, earlier[state], term)) if state in earlier else term
                        if mines:
                            tally += mines * sum(map(mul, counts, term))
            tallies.append(tally)
            onward = earlier
        self._last = list(weights), tallies[::-1]
        return self._last[1]


def _sum(one: tuple[int, list[int]], other: tuple[int, list[int]]) -> tuple[int, list[int]]:
    (low, first), (high, second) = (one, other) if one[0] <= other[0] else (other, one)
    offset = high - low
    total = first + [0] * (offset + len(second) - len(first))
    total[offset : offset + len(second)] = map(add, total[offset:], second)
    return low, total
