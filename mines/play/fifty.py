"""50/50s: those that nothing can resolve, and those that may yet form."""

from collections.abc import Iterator

from .knowledge import Knowledge
from .lookahead import Lookahead

_MOST_MISSING = 2  # telling cells that are not yet known to be mines; with more, the pattern is too rare to matter

Pattern = tuple[tuple[int, ...], tuple[int, ...], list[int]]
"""Cells that are mines in one orientation, those that are safe in it, and the telling cells still unsettled."""


def unavoidable(knowledge: Knowledge) -> Iterator[list[int]]:
    """Chains of pairs with one mine each, whose two arrangements look the same from every other cell."""
    logic, partners = knowledge.logic, dict[int, list[int]]()
    for number, cells in logic.cells.items():
        if len(cells) == 2:
            one, other = sorted(cells)
            if logic.need[number] == 1:
                partners.setdefault(one, []).append(other)
                partners.setdefault(other, []).append(one)
    done: set[int] = set()
    for first in partners:
        if first in done:
            continue
        chain, side = [first], {first: 1}
        for cell in chain:
            for partner in partners[cell]:
                if partner not in side:
                    side[partner] = -side[cell]
                    chain.append(partner)
        done.update(chain)
        if sum(side.values()):
            continue  # the total tells the two apart
        difference: dict[int, int] = {}
        for cell, sign in side.items():
            for offset in knowledge.around:
                difference[cell + offset] = difference.get(cell + offset, 0) + sign
        if not any(amount and cell not in side and knowledge.can_tell(cell) for cell, amount in difference.items()):
            yield sorted(chain)


def _patterns(knowledge: Knowledge, cell: int, most: int) -> tuple[list[Pattern], list[Pattern]]:
    """The pairs and the 2x2 blocks with a mine on `cell` that are 50/50s if all their telling cells are mines."""
    unsettled, down = knowledge.unsettled, knowledge.stride

    def missing(telling: tuple[int, ...]) -> list[int] | None:
        found: list[int] = []
        for other in telling:
            if knowledge.can_tell(other):
                if not unsettled[other] or len(found) == most:
                    return None
                found.append(other)
        return found

    pairs: list[Pattern] = []
    blocks: list[Pattern] = []
    for along, across in (1, down), (-1, down), (down, 1), (-down, 1):
        if unsettled[cell + along]:
            near, far = cell - along, cell + 2 * along
            cells = missing((near - across, near, near + across, far - across, far, far + across))
            if cells is not None:
                pairs.append(((cell,), (cell + along,), cells))
    for right, below in (1, down), (1, -down), (-1, down), (-1, -down):
        if unsettled[cell + right] and unsettled[cell + below] and unsettled[cell + right + below]:
            corner = cell - right - below
            cells = missing((corner, corner + 3 * right, corner + 3 * below, corner + 3 * right + 3 * below))
            if cells is not None:
                blocks.append(((cell, cell + right + below), (cell + right, cell + below), cells))
    return pairs, blocks


def safe_or_fifty(lookahead: Lookahead) -> Iterator[int]:
    """Frontier cells that are mines only in layouts where they are part of a 50/50. Playing one costs nothing."""
    odds = lookahead.odds
    for cell, risk in odds.risk.items():
        if risk > 0.5 + 1e-9:
            continue
        pairs, blocks = _patterns(lookahead.knowledge, cell, 1)
        for mines, safe, missing in pairs + blocks:
            # Without counting: the cell's mine must imply each of the others.
            plausible = all(odds.risk.get(other, odds.off_risk) >= risk - 1e-9 for other in (*mines, *safe, *missing))
            if plausible and lookahead.chance([*mines, *missing], safe) >= risk * (1 - 1e-9):
                yield cell
                break


def influence(lookahead: Lookahead, cell: int) -> float:
    """The chance that a cell is a mine in a 50/50 that would have to be guessed some time anyway."""
    pairs, blocks = (
        [lookahead.chance([*mines, *missing], safe) for mines, safe, missing in patterns]
        for patterns in _patterns(lookahead.knowledge, cell, _MOST_MISSING)
    )
    risk = lookahead.odds.risk.get(cell, lookahead.odds.off_risk)
    return min(sum(pairs) + max(blocks, default=0), risk, 1 - risk)
