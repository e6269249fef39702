"""Scores guesses by the chance of surviving this move and the next.

A cell is dead if it can show only one number, so that revealing it teaches nothing. Others are live.
"""

from collections.abc import Sequence
from itertools import islice

from ..solver.sweep import Tangled
from . import fifty_fifty
from .knowledge import Knowledge
from .lookahead import Lookahead, World, box_risks

# A candidate must have this share of the best safety.
_FRONTIER_CUTOFF = 0.90
_OUTSIDE_CUTOFF = 0.95
_MAX_CANDIDATES = 40
_FEW_OUTSIDE = 30  # with fewer cells off the frontier, all are candidates
_CORNER_BLOCK = 4  # the cells in the 3x3 block on a corner

_PROGRESS_BONUS = 0.001
_INFLUENCE_BONUS = 0.9
_BEST_MOVE_WEIGHT = 4  # in the safety of the next move, against 1 for the second best

BoxRisks = list[tuple[float, list[int]]]


class Scorer:
    def __init__(self, lookahead: Lookahead, with_influence: bool) -> None:
        self.lookahead = lookahead
        self.with_influence = with_influence
        self.knowledge = lookahead.knowledge
        self.odds = lookahead.odds
        self.safest_first = sorted(self.odds.risk, key=self.odds.risk.__getitem__)
        self.dead: dict[int, bool] = {}

    def safety(self, cell: int) -> float:
        return 1 - self.odds.risk_of(cell)

    def is_dead(self, cell: int) -> bool:
        if cell not in self.dead:
            self.dead[cell] = self._is_plainly_dead(cell)
        return self.dead[cell]

    def _is_plainly_dead(self, cell: int) -> bool:
        """A quick test: a number already says how many mines are around it. Scoring finds the other dead cells."""
        neighbours = set(self.knowledge.neighbours(cell))
        if not neighbours:
            return True
        logic = self.knowledge.logic
        numbers = logic.touching.get(min(neighbours), ())
        return any(logic.cells[number] - {cell} == neighbours for number in numbers)

    def candidates(self) -> list[int]:
        cells = self._frontier_candidates()
        if not self.odds.outside:
            return cells
        outside_safety = 1 - self.odds.outside_risk
        if not cells or outside_safety > _OUTSIDE_CUTOFF * self.safety(cells[0]):
            live_outside = [cell for cell in _promising_outside(self.knowledge) if not self.is_dead(cell)]
            cells += live_outside[:_MAX_CANDIDATES]
        return cells

    def _frontier_candidates(self) -> list[int]:
        cells: list[int] = []
        for cell in self.safest_first:
            if self.is_dead(cell):
                continue
            if len(cells) == _MAX_CANDIDATES:
                break
            if cells and self.safety(cell) < _FRONTIER_CUTOFF * self.safety(cells[0]):
                break
            cells.append(cell)
        return cells

    def best(self, cells: Sequence[int]) -> int | None:
        """None if all are dead. Out of budget, the best so far."""
        best_score = 0.0
        choice = None
        try:
            worth = {cell: self._worth(cell) for cell in cells}
            for cell in sorted(cells, key=worth.__getitem__, reverse=True):
                if worth[cell] * (1 + _PROGRESS_BONUS) <= best_score:
                    break
                bonus = worth[cell] / self.safety(cell)
                score = self._score(cell, bonus, best_score)
                if score > best_score:
                    best_score = score
                    choice = cell
        except Tangled:
            if choice is None:
                return max(cells, key=self.safety)
        return choice

    def _worth(self, cell: int) -> float:
        """What a cell would score if the next move were sure to be safe."""
        worth = self.safety(cell)
        if self.with_influence:
            worth += _INFLUENCE_BONUS * fifty_fifty.influence(self.lookahead, cell)
        return worth

    def _score(self, cell: int, bonus: float, to_beat: float) -> float:
        """0 for a dead cell, and for one that cannot beat `to_beat`."""
        worlds = self.lookahead.outcomes(cell)
        if len(worlds) < 2:
            self.dead[cell] = True
            return 0.0
        survival = self.safety(cell)
        progress = 0.0  # the chance that some cell is then known to be safe
        for world in worlds:
            best, second_best = self._next_safeties(cell, world)
            next_safety = (_BEST_MOVE_WEIGHT * best + second_best) / (_BEST_MOVE_WEIGHT + 1)
            survival -= world.chance * (1 - next_safety)
            if best == 1:
                progress += world.chance
            if survival * bonus * (1 + _PROGRESS_BONUS) <= to_beat:
                return 0.0
        return survival * bonus * (1 + _PROGRESS_BONUS * progress)

    def _next_safeties(self, played: int, world: World) -> tuple[float, float]:
        """The two best safeties among live cells, after `played` has shown its number."""
        boxes = sorted(box_risks(world))
        outside_risk = world.weighing.outside_numerator / world.weighing.outside_denominator
        risks = [outside_risk] * min(2, world.outside)
        if self.lookahead.layouts is None:  # then the world has only the regions that were recounted
            risks += self._two_least_unchanged_risks(played, boxes)
        risks += self._two_least_live_risks(played, boxes)
        if not risks:  # nothing is left to learn, so the rest is luck
            uncertain_risks = [risk for risk, _ in boxes if 0 < risk < 1]
            risks = [min(uncertain_risks, default=0.0)]
        risks.sort()
        second_least = risks[1] if len(risks) > 1 else risks[0]
        return 1 - risks[0], 1 - second_least

    def _two_least_unchanged_risks(self, played: int, boxes: BoxRisks) -> list[float]:
        recounted = {cell for _, box in boxes for cell in box}
        recounted.add(played)
        unchanged = (cell for cell in self.safest_first if cell not in recounted and not self.is_dead(cell))
        return [self.odds.risk[cell] for cell in islice(unchanged, 2)]

    def _two_least_live_risks(self, played: int, boxes: BoxRisks) -> list[float]:
        certain = {cell for risk, box in boxes if risk in (0, 1) for cell in box}
        certain.add(played)
        risks = []
        for risk, box in boxes:
            if risk == 1:
                break
            for cell in box:
                if not self.is_dead(cell) and not certain.issuperset(self.knowledge.neighbours(cell)):
                    risks.append(risk)
                    if len(risks) == 2:
                        return risks
        return risks


def _promising_outside(knowledge: Knowledge) -> list[int]:
    """Cells off the frontier that are likely to settle something: those with few neighbours, or near a number."""
    outside = knowledge.off_frontier()
    if len(outside) < _FEW_OUTSIDE:
        return outside
    block_size = knowledge.unsettled_per_block()
    two_steps = (2, -2, 2 * knowledge.stride, -2 * knowledge.stride)
    near_a_number = {number + step for number in knowledge.logic.cells for step in two_steps}
    cornered = [cell for cell in outside if block_size[cell] <= _CORNER_BLOCK]
    near = [cell for cell in outside if cell in near_a_number and block_size[cell] > _CORNER_BLOCK]
    return cornered + near
