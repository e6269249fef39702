"""50/50s: those that nothing can resolve, and those that may yet form.

The telling cells of a 50/50 are those whose number would tell its two arrangements apart.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .knowledge import RISK_TOLERANCE, Knowledge
from .lookahead import Lookahead

_MAX_MISSING = 2  # telling cells that are not yet known to be mines; with more, the pattern is too rare to matter


class Pattern(NamedTuple):
    """One of the two arrangements of a 50/50 that may form."""

    mines: tuple[int, ...]
    safe: tuple[int, ...]
    missing: list[int]  # the telling cells that are still unsettled

    def chance(self, lookahead: Lookahead) -> float:
        return lookahead.chance([*self.mines, *self.missing], self.safe)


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


def _pair_patterns(knowledge: Knowledge, cell: int, max_missing: int) -> list[Pattern]:
    """The pairs with a mine on `cell` that are 50/50s if all their telling cells are mines."""
    down = knowledge.stride
    patterns = []
    for along, across in (1, down), (-1, down), (down, 1), (-down, 1):
        if not knowledge.unsettled[cell + along]:
            continue
        before = cell - along
        beyond = cell + 2 * along
        telling = (before - across, before, before + across, beyond - across, beyond, beyond + across)
        missing = _missing_mines(knowledge, telling, max_missing)
        if missing is not None:
            patterns.append(Pattern((cell,), (cell + along,), missing))
    return patterns


def _block_patterns(knowledge: Knowledge, cell: int, max_missing: int) -> list[Pattern]:
    """The 2x2 blocks with a mine on `cell` that are 50/50s if all their telling cells are mines."""
    unsettled = knowledge.unsettled
    down = knowledge.stride
    patterns = []
    for col_step, row_step in (1, down), (1, -down), (-1, down), (-1, -down):
        opposite = cell + col_step + row_step
        if not (unsettled[cell + col_step] and unsettled[cell + row_step] and unsettled[opposite]):
            continue
        # The corners of the 4x4 square around the block.
        corner = cell - col_step - row_step
        telling = (corner, corner + 3 * col_step, corner + 3 * row_step, corner + 3 * (col_step + row_step))
        missing = _missing_mines(knowledge, telling, max_missing)
        if missing is not None:
            patterns.append(Pattern((cell, opposite), (cell + col_step, cell + row_step), missing))
    return patterns


def _missing_mines(knowledge: Knowledge, telling: tuple[int, ...], max_missing: int) -> list[int] | None:
    """The telling cells that are still unsettled. None if there are too many, or if one is safe."""
    missing: list[int] = []
    for cell in telling:
        if knowledge.can_show_number(cell):
            if not knowledge.unsettled[cell] or len(missing) == max_missing:
                return None
            missing.append(cell)
    return missing


def safe_or_fifty(lookahead: Lookahead) -> Iterator[int]:
    """Frontier cells that are mines only in layouts where they are part of a 50/50. Playing one costs nothing."""
    knowledge = lookahead.knowledge
    for cell, risk in lookahead.odds.risk.items():
        if risk > 0.5 + RISK_TOLERANCE:
            continue
        pairs = _pair_patterns(knowledge, cell, max_missing=1)
        blocks = _block_patterns(knowledge, cell, max_missing=1)
        for pattern in pairs + blocks:
            if _accounts_for(lookahead, pattern, risk):
                yield cell
                break


def _accounts_for(lookahead: Lookahead, pattern: Pattern, risk: float) -> bool:
    """Whether a pattern makes up the whole of a cell's risk."""
    # A quick test comes before the count: the cell's mine must imply each of the others.
    for cell in (*pattern.mines, *pattern.safe, *pattern.missing):
        if lookahead.odds.risk_of(cell) < risk - RISK_TOLERANCE:
            return False
    return pattern.chance(lookahead) >= risk * (1 - RISK_TOLERANCE)


def influence(lookahead: Lookahead, cell: int) -> float:
    """The chance that a cell is a mine in a 50/50 that would have to be guessed some time anyway."""
    knowledge = lookahead.knowledge
    pair_chances = [pair.chance(lookahead) for pair in _pair_patterns(knowledge, cell, _MAX_MISSING)]
    block_chances = [block.chance(lookahead) for block in _block_patterns(knowledge, cell, _MAX_MISSING)]
    risk = lookahead.odds.risk_of(cell)
    return min(sum(pair_chances) + max(block_chances, default=0), risk, 1 - risk)
