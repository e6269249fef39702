"""The 50/50s that nothing can resolve.

The telling cells of a 50/50 are those whose number would tell its two arrangements apart.
"""

from collections.abc import Iterator

from .knowledge import Knowledge


def unavoidable(knowledge: Knowledge) -> Iterator[list[int]]:
    """Chains of pairs with one mine each, whose two arrangements look the same from every other cell."""
    partners = _partners(knowledge)
    visited: set[int] = set()
    for first in partners:
        if first in visited:
            continue
        sides = _chain_sides(first, partners)
        visited.update(sides)
        total_tells_apart = sum(sides.values()) != 0
        if not total_tells_apart and not _has_telling_cell(knowledge, sides):
            yield sorted(sides)


def _partners(knowledge: Knowledge) -> dict[int, list[int]]:
    """For each cell, those with which it shares exactly one mine."""
    logic = knowledge.logic
    partners: dict[int, list[int]] = {}
    for number, cells in logic.cells.items():
        if len(cells) == 2 and logic.need[number] == 1:
            one, other = sorted(cells)
            partners.setdefault(one, []).append(other)
            partners.setdefault(other, []).append(one)
    return partners


def _chain_sides(first: int, partners: dict[int, list[int]]) -> dict[int, int]:
    """For each cell of a chain: 1 if it is a mine when `first` is, and -1 if it is safe then."""
    chain = [first]
    sides = {first: 1}
    for cell in chain:  # which grows as partners are found
        for partner in partners[cell]:
            if partner not in sides:
                sides[partner] = -sides[cell]
                chain.append(partner)
    return sides


def _has_telling_cell(knowledge: Knowledge, sides: dict[int, int]) -> bool:
    differences: dict[int, int] = {}  # between the numbers that a cell would show in the two arrangements
    for cell, side in sides.items():
        for offset in knowledge.neighbour_offsets:
            differences[cell + offset] = differences.get(cell + offset, 0) + side
    return any(
        difference and cell not in sides and knowledge.can_show_number(cell) for cell, difference in differences.items()
    )
