"""Counts a region's arrangements by the mines that they use, and each box's share of those mines."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from math import comb
from operator import add, mul

from ..rules.board import MAX_NEIGHBOURS
from .sweep import FINAL_STATE, FIRST_STATE, Layer, Plan, Tangled

SHORT_CELLS = 160
_WAYS_TO_FILL = [[comb(size, mines) for mines in range(size + 1)] for size in range(MAX_NEIGHBOURS + 1)]
_SPARE_BITS = 4  # a tally can be a count times the size of a box
_ANY_MINE_COUNT = -1  # every bit is set

# What a long region's counts are charged, in sweep states.
_BITS_PER_COST = 256
_COST_PER_STATE = 16


class Region:
    """`counts[i]` arrangements have `fewest + i` mines. The first and last count are not 0."""

    fewest: int
    counts: list[int]

    def __init__(self, plan: Plan, layers: list[Layer]) -> None:
        self.boxes = plan.boxes
        self.layers = layers
        self.size = sum(map(len, plan.boxes))

    @property
    def most(self) -> int:
        """The most mines that an arrangement has."""
        return self.fewest + len(self.counts) - 1

    def cells(self) -> list[int]:
        return [cell for box in self.boxes for cell in box]

    def tallies(self, weights: Sequence[int]) -> list[int]:
        """Each box's mines, summed over arrangements, when one with `fewest + i` mines weighs `weights[i]`."""
        raise NotImplementedError

    def arrangements(self, mine_counts: Collection[int] | None = None) -> Iterator[tuple[int, ...]]:
        """The mined cells of every arrangement, or of those whose number of mines is among `mine_counts`."""
        mines_to_come = self._mines_to_come()
        wanted = _ANY_MINE_COUNT if mine_counts is None else sum(1 << count for count in mine_counts)
        stack: list[tuple[int, int, tuple[int, ...]]] = [(0, FIRST_STATE, ())]
        while stack:
            depth, state, chosen = stack.pop()
            if depth == len(self.layers):
                yield chosen
                continue
            for mines, next_state in self.layers[depth][state]:
                possible = mines_to_come[depth + 1].get(next_state, 0) << (len(chosen) + mines)
                if possible & wanted:
                    fillings = combinations(self.boxes[depth], mines)
                    stack += [(depth + 1, next_state, chosen + cells) for cells in fillings]

    def _mines_to_come(self) -> list[dict[int, int]]:
        """For each layer and state, as bits: how many more mines the rest of the region can hold."""
        by_layer = [{FINAL_STATE: 1}]
        for layer in reversed(self.layers):
            later = by_layer[-1]
            current = dict.fromkeys(layer, 0)
            for state, moves in layer.items():
                for mines, next_state in moves:
                    current[state] |= later.get(next_state, 0) << mines
            by_layer.append(current)
        by_layer.reverse()
        return by_layer


Endings = dict[int, tuple[int, list[tuple[int, int]]]]
"""For each state before a box from which the sweep can finish: the box's tally over all ways to finish,
and each state that can follow, with the ways to fill the box that lead there."""


class ShortRegion(Region):
    """Keeps every box's tally for every mine count, so that new weights cost little.

    A polynomial in the mine count is one integer here, with `bits` bits for each coefficient.
    """

    def __init__(self, plan: Plan, layers: list[Layer]) -> None:
        super().__init__(plan, layers)
        bits = self.size + _SPARE_BITS
        ways, endings = _count_backward(plan, layers, bits)
        lowest_bit = ways & -ways
        self.fewest = (lowest_bit.bit_length() - 1) // bits
        shifts = range(self.fewest * bits, ways.bit_length(), bits)
        mask = (1 << bits) - 1
        self.counts = [(ways >> shift) & mask for shift in shifts]
        packed_tallies = _packed_tallies(endings)
        self.tallies_by_count = [[(tally >> shift) & mask for tally in packed_tallies] for shift in shifts]

    def tallies(self, weights: Sequence[int]) -> list[int]:
        totals = self.tallies_by_count[0]
        if weights[0] != 1:
            totals = [weights[0] * tally for tally in totals]
        for weight, tallies in zip(weights[1:], self.tallies_by_count[1:], strict=True):
            totals = [total + weight * tally for total, tally in zip(totals, tallies, strict=True)]
        return totals


def _packed_tallies(endings: list[Endings]) -> list[int]:
    """The forward pass, which gives each box's tally as a polynomial."""
    tallies = []
    reached = {FIRST_STATE: 1}
    for box_endings in endings:
        reached_next: dict[int, int] = {}
        tally = 0
        for state, ways in reached.items():
            tally_from_state, moves = box_endings[state]
            tally += ways * tally_from_state
            for next_state, fillings in moves:
                if next_state in reached_next:
                    reached_next[next_state] += ways * fillings
                else:
                    reached_next[next_state] = ways * fillings
        tallies.append(tally)
        reached = reached_next
    return tallies


def _count_backward(plan: Plan, layers: list[Layer], bits: int) -> tuple[int, list[Endings]]:
    """The region's arrangements as a polynomial, and each box's endings."""
    endings: list[Endings] = []
    ways_after = {FINAL_STATE: 1}
    for box, layer in zip(reversed(plan.boxes), reversed(layers), strict=True):
        fillings = [count << (bits * mines) for mines, count in enumerate(_WAYS_TO_FILL[len(box)])]
        box_endings = {}
        ways_before = {}
        for state, moves in layer.items():
            ways = 0
            tally = 0
            live_moves = []
            for mines, next_state in moves:
                if next_state in ways_after:
                    ways_by_move = ways_after[next_state] * fillings[mines]
                    ways += ways_by_move
                    tally += mines * ways_by_move
                    live_moves.append((next_state, fillings[mines]))
            if live_moves:
                ways_before[state] = ways
                box_endings[state] = (tally, live_moves)
        endings.append(box_endings)
        ways_after = ways_before
    endings.reverse()
    return ways_after[FIRST_STATE], endings


Ways = tuple[int, list[int]]
"""The fewest mines that reach a state, and the ways to reach it with that many, one more, and so on."""


class LongRegion(Region):
    """Keeps only the forward pass, since a table of every box by every count would be too large."""

    def __init__(self, plan: Plan, layers: list[Layer], budget: int) -> None:
        super().__init__(plan, layers)
        self.work = 0
        self.reached: list[dict[int, Ways]] = [{FIRST_STATE: (0, [1])}]
        for box, layer in zip(plan.boxes, layers, strict=True):
            self._advance(box, layer)
            if self.work > budget:
                raise Tangled
        self.fewest, self.counts = self.reached[-1][FINAL_STATE]
        self._last_weights: list[int] = []
        self._last_tallies: list[int] = []

    def _advance(self, box: list[int], layer: Layer) -> None:
        """Take the forward pass over one more box."""
        ways_to_fill = _WAYS_TO_FILL[len(box)]
        reached_next: dict[int, Ways] = {}
        for state, (fewest, counts) in self.reached[-1].items():
            for mines, next_state in layer[state]:
                fillings = ways_to_fill[mines]
                next_counts = counts if fillings == 1 else [fillings * count for count in counts]
                ways = (fewest + mines, next_counts)
                if next_state in reached_next:
                    ways = _add_ways(reached_next[next_state], ways)
                reached_next[next_state] = ways
            middle_count = counts[len(counts) // 2]
            cost_per_count = 2 + middle_count.bit_length() // _BITS_PER_COST
            self.work += 1 + len(counts) * cost_per_count // _COST_PER_STATE
        self.reached.append(reached_next)

    def tallies(self, weights: Sequence[int]) -> list[int]:
        if self._last_weights != list(weights):
            self._last_tallies = self._backward_pass(weights)
            self._last_weights = list(weights)
        return self._last_tallies

    def _backward_pass(self, weights: Sequence[int]) -> list[int]:
        tallies = []
        # For each state, lined up with its forward counts: the total weight of all ways to finish.
        weights_after = {FINAL_STATE: list(weights)}
        for index in reversed(range(len(self.layers))):
            ways_to_fill = _WAYS_TO_FILL[len(self.boxes[index])]
            weights_before: dict[int, list[int]] = {}
            tally = 0
            for state, (fewest, counts) in self.reached[index].items():
                for mines, next_state in self.layers[index][state]:
                    if next_state not in weights_after:
                        continue
                    next_fewest, _ = self.reached[index + 1][next_state]
                    offset = fewest + mines - next_fewest
                    fillings = ways_to_fill[mines]
                    lined_up = weights_after[next_state][offset : offset + len(counts)]
                    move_weights = [fillings * weight for weight in lined_up]
                    if state in weights_before:
                        weights_before[state] = list(map(add, weights_before[state], move_weights))
                    else:
                        weights_before[state] = move_weights
                    if mines:
                        tally += mines * sum(map(mul, counts, move_weights))
            tallies.append(tally)
            weights_after = weights_before
        tallies.reverse()
        return tallies


def _add_ways(one: Ways, other: Ways) -> Ways:
    fewest, counts = one
    other_fewest, other_counts = other
    if other_fewest < fewest:
        fewest, other_fewest = other_fewest, fewest
        counts, other_counts = other_counts, counts
    start = other_fewest - fewest
    end = start + len(other_counts)
    total = counts + [0] * (end - len(counts))
    total[start:end] = map(add, total[start:], other_counts)
    return fewest, total
