"""Splits constraints into regions, and sweeps each box by box.

A state holds what the numbers that are open (begun but not finished) still need, in a field of five
bits each. Ways to fill the boxes so far that reach the same state are merged, so the cost of a region
follows its width and not its length.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .constraints import Constraint, Contradiction

FIRST_STATE = 0  # no number is open yet
FINAL_STATE = 0  # no number needs anything
_FIELD_BITS = 5
_GUARD = 1 << (_FIELD_BITS - 1)  # a field's top bit
_STATE_BITS_PER_COST = 500  # a wide state is charged as several

Layer = dict[int, list[tuple[int, int]]]
"""For each state before a box: the mines that the box may hold, each with the state that follows."""

Step = tuple[int, int, int, int]
"""For a box: 1 in the field of each number that it touches, the needs of the numbers that it opens, the
cells that each open number has left afterwards, and one of its numbers."""

Owners = tuple[int, ...]
"""The indexes of the constraints that a cell is in. Cells with the same owners make a box."""


class Tangled(Exception):
    """Counting this region exactly would take more work than the budget allows."""


class Plan(NamedTuple):
    """One region, and the order in which to sweep it."""

    constraints: tuple[Constraint, ...]
    boxes: list[list[int]]
    steps: list[Step]
    guards: int  # the top bit of every field


def plan_regions(constraints: Sequence[Constraint]) -> list[Plan]:
    """Each region's sweep starts at its first constraint, whose need is the lowest field of the state."""
    unswept, boxes_of = _group_into_boxes(constraints)
    cells_left = [len(cells) for _, _, cells in constraints]
    plans = []
    for first in range(len(constraints)):
        if cells_left[first]:
            plans.append(_plan_region(first, constraints, boxes_of, unswept, cells_left))
    return plans


def _group_into_boxes(constraints: Sequence[Constraint]) -> tuple[dict[Owners, list[int]], list[list[Owners]]]:
    """The cells of each box, and the boxes of each constraint. A box is known by its owners."""
    owners_of: dict[int, Owners] = {}
    for index, (_, _, cells) in enumerate(constraints):
        owner = (index,)
        for cell in cells:
            owners_of[cell] = owners_of[cell] + owner if cell in owners_of else owner
    boxes: dict[Owners, list[int]] = {}
    boxes_of: list[list[Owners]] = [[] for _ in constraints]
    for cell, owners in owners_of.items():
        if owners in boxes:
            boxes[owners].append(cell)
        else:
            boxes[owners] = [cell]
            for index in owners:
                boxes_of[index].append(owners)
    return boxes, boxes_of


def _plan_region(
    first: int,
    constraints: Sequence[Constraint],
    boxes_of: list[list[Owners]],
    unswept: dict[Owners, list[int]],
    cells_left: list[int],
) -> Plan:
    """The region of the constraint at `first`. Its cells are taken out of `unswept` and `cells_left`."""
    members = [constraints[first]]
    boxes = []
    steps = []
    # A field is known by its lowest bit.
    open_fields = {first: 1}
    free_fields: list[int] = []
    highest_field = 1
    guards = _GUARD
    _, new_needs, _ = constraints[first]
    capacity = cells_left[first]
    current = first
    while True:
        number, _, _ = constraints[current]
        for owners in boxes_of[current]:
            box = unswept.pop(owners, None)
            if box is None:
                continue
            one_mine = 0
            for index in owners:
                if index not in open_fields:
                    if free_fields:
                        field = free_fields.pop()
                    else:
                        highest_field <<= _FIELD_BITS
                        field = highest_field
                        guards |= field * _GUARD
                    open_fields[index] = field
                    constraint = constraints[index]
                    members.append(constraint)
                    _, need, _ = constraint
                    new_needs += need * field
                    capacity += cells_left[index] * field
                one_mine += open_fields[index]
            box_size = len(box)
            for index in owners:
                cells_left[index] -= box_size
                if not cells_left[index]:
                    free_fields.append(open_fields.pop(index))
            capacity -= box_size * one_mine
            boxes.append(box)
            steps.append((one_mine, new_needs, capacity, number))
            new_needs = 0
        if not open_fields:
            return Plan(tuple(members), boxes, steps, guards)
        # Finishing the number that has the fewest cells left keeps few of them open.
        current = min(open_fields, key=cells_left.__getitem__)


def sweep(plan: Plan, budget: int) -> tuple[list[Layer], int]:
    """The graph of states, and the work that it took."""
    guards = plan.guards
    cost_per_state = 1 + guards.bit_length() // _STATE_BITS_PER_COST
    work = 0
    layers: list[Layer] = []
    layer: Layer = {FIRST_STATE: []}
    for box, (one_mine, new_needs, capacity, number) in zip(plan.boxes, plan.steps, strict=True):
        next_layer: Layer = {}
        mine_counts = range(len(box) + 1)
        ceiling = capacity + 2 * guards
        guarded_new_needs = new_needs + guards
        for state, moves in layer.items():
            # A field's guard bit is lost if its need falls below 0, or exceeds the cells that are left.
            guarded = state + guarded_new_needs
            for mines in mine_counts:
                if guarded & guards != guards:
                    break
                if (ceiling - guarded) & guards == guards:
                    next_state = guarded - guards
                    moves.append((mines, next_state))
                    next_layer[next_state] = []
                guarded -= one_mine
        if not next_layer:
            raise Contradiction(number)
        work += cost_per_state * len(next_layer)
        if work > budget:
            raise Tangled
        layers.append(layer)
        layer = next_layer
    return layers, work
