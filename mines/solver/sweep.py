"""Splits constraints into regions, and sweeps each box by box.

A state holds what the numbers that are open (begun but not finished) still need, in five bits each.
Ways to fill the boxes so far that reach the same state are merged, so the cost of a region follows
its width and not its length.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .constraints import Constraint, Contradiction

Layer = dict[int, list[tuple[int, int]]]
"""For each state before a box: the mines that the box may hold, each with the state that follows."""


class Tangled(Exception):
    """Counting this region exactly would take more work than the budget allows."""


class Plan(NamedTuple):
    """One region, and the order in which to sweep it."""

    constraints: tuple[Constraint, ...]
    boxes: list[list[int]]
    # For each box: 1 in the field of each number that it touches, the needs of the numbers that it
    # opens, the cells that each open number has left afterwards, and one of its numbers.
    steps: list[tuple[int, int, int, int]]
    guards: int  # the top bit of every field


def plan_regions(constraints: Sequence[Constraint]) -> list[Plan]:
    """Each region's sweep starts at its first constraint, whose need is the lowest field of the state."""
    touching: dict[int, tuple[int, ...]] = {}
    for index, (_, _, cells) in enumerate(constraints):
        own = (index,)
        for cell in cells:
            touching[cell] = touching[cell] + own if cell in touching else own
    unswept: dict[tuple[int, ...], list[int]] = {}
    boxes_of: list[list[tuple[int, ...]]] = [[] for _ in constraints]
    for cell, owners in touching.items():
        if owners in unswept:
            unswept[owners].append(cell)
        else:
            unswept[owners] = [cell]
            for index in owners:
                boxes_of[index].append(owners)

    room = [len(cells) for _, _, cells in constraints]
    plans = []
    for current in range(len(constraints)):
        if not room[current]:
            continue
        members, boxes, steps = [constraints[current]], [], []
        fields, highest, guards = {current: 1}, 1, 16
        free: list[int] = []
        opened, capacity = constraints[current][1], room[current]
        while True:
            for owners in boxes_of[current]:
                box = unswept.pop(owners, None)
                if box is None:
                    continue
                unit, size = 0, len(box)
                for index in owners:
                    if index not in fields:
                        if not free:
                            highest <<= 5
                            guards |= highest << 4
                            free.append(highest)
                        field = fields[index] = free.pop()
                        members.append(constraints[index])
                        opened += constraints[index][1] * field
                        capacity += room[index] * field
                    unit += fields[index]
                for index in owners:
                    room[index] -= size
                    if not room[index]:
                        free.append(fields.pop(index))
                capacity -= size * unit
                boxes.append(box)
                steps.append((unit, opened, capacity, constraints[current][0]))
                opened = 0
            if not fields:
                break
            # Finishing the number that is nearest to done keeps few of them open.
            current = min(fields, key=room.__getitem__)
        plans.append(Plan(tuple(members), boxes, steps, guards))
    return plans


def sweep(plan: Plan, budget: int, extra_needs: Iterable[int] = (0,)) -> tuple[list[Layer], int]:
    """The graph of states, and the work that it took. It starts from each of `extra_needs`, added to the first need."""
    guards, work = plan.guards, 0
    cost = 1 + guards.bit_length() // 500
    layers: list[Layer] = []
    layer: Layer = {extra: [] for extra in extra_needs}
    for box, (unit, opened, capacity, number) in zip(plan.boxes, plan.steps, strict=True):
        following: Layer = {}
        counts, ceiling, opened = range(len(box) + 1), capacity + 2 * guards, opened + guards
        for state, moves in layer.items():
            # A field's guard bit is lost if its need falls below 0, or exceeds the cells that are left.
            guarded = state + opened
            for mines in counts:
                if guarded & guards != guards:
                    break
                if (ceiling - guarded) & guards == guards:
                    moves.append((mines, guarded - guards))
                    following[guarded - guards] = []
                guarded -= unit
        if not following:
            raise Contradiction(number)
        work += cost * len(following)
        if work > budget:
            raise Tangled
        layers.append(layer)
        layer = following
    return layers, work
