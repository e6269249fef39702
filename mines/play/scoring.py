"""Scores guesses by the chance of surviving this move and the next."""

from collections.abc import Sequence

from ..solver.sweep import Tangled
from . import fifty
from .knowledge import Knowledge
from .lookahead import Lookahead, World, box_risks

_FRONTIER_CUTOFF, _OUTSIDE_CUTOFF = 0.90, 0.95  # of the best safety
_ALL_OUTSIDE_BELOW = 30
_MAX_CANDIDATES = 40
_PROGRESS_BONUS, _INFLUENCE_BONUS = 0.001, 0.9


class Scorer:
    def __init__(self, lookahead: Lookahead, with_influence: bool) -> None:
        self.lookahead, self.with_influence = lookahead, with_influence
        self.knowledge, self.odds = lookahead.knowledge, lookahead.odds
        self.by_risk = sorted(self.odds.risk, key=self.odds.risk.__getitem__)
        self.dead: dict[int, bool] = {}

    def safety(self, cell: int) -> float:
        return 1 - self.odds.risk.get(cell, self.odds.off_risk)

    def is_dead(self, cell: int) -> bool:
        """A quick test: a number already says how many mines are around it. Scoring finds the other dead cells."""
        if cell not in self.dead:
            logic, around = self.knowledge.logic, set(self.knowledge.neighbours(cell))
            numbers = logic.touching.get(min(around), ()) if around else ()
            self.dead[cell] = not around or any(logic.cells[number] - {cell} == around for number in numbers)
        return self.dead[cell]

    def candidates(self) -> list[int]:
        live = (cell for cell in self.by_risk if not self.is_dead(cell))
        cells: list[int] = []
        for cell in live:
            if len(cells) == _MAX_CANDIDATES or (
                cells and self.safety(cell) < _FRONTIER_CUTOFF * self.safety(cells[0])
            ):
                break
            cells.append(cell)
        if self.odds.outside and (not cells or 1 - self.odds.off_risk > _OUTSIDE_CUTOFF * self.safety(cells[0])):
            cells += [cell for cell in _promising_outside(self.knowledge) if not self.is_dead(cell)][:_MAX_CANDIDATES]
        return cells

    def best(self, cells: Sequence[int]) -> int | None:
        """None if all are dead. Out of budget, the best so far."""
        top, choice = 0.0, None
        try:
            worth = {cell: self.safety(cell) for cell in cells}
            for cell in cells if self.with_influence else ():
                worth[cell] += _INFLUENCE_BONUS * fifty.influence(self.lookahead, cell)
            for cell in sorted(cells, key=lambda cell: -worth[cell]):
                if worth[cell] * (1 + _PROGRESS_BONUS) <= top:
                    break
                if (score := self._score(cell, worth[cell] / self.safety(cell), top)) > top:
                    top, choice = score, cell
        except Tangled:
            return max(cells, key=self.safety) if choice is None else choice
        return choice

    def _score(self, cell: int, bonus: float, to_beat: float) -> float:
        worlds = self.lookahead.outcomes(cell)
        if len(worlds) < 2:
            self.dead[cell] = True
            return 0.0
        score, progress = self.safety(cell), 0.0
        for world in worlds:
            first, second = self._next_safeties(cell, world)
            score -= world.chance * (1 - (4 * first + second) / 5)
            progress += world.chance * (first == 1)
            if score * bonus * (1 + _PROGRESS_BONUS) <= to_beat:
                return 0.0
        return score * bonus * (1 + _PROGRESS_BONUS * progress)

    def _next_safeties(self, played: int, world: World) -> tuple[float, float]:
        """The two best safeties among live cells, after `played` has shown its number."""
        boxes = sorted(box_risks(world))
        mined = {cell for risk, box in boxes if risk == 1 for cell in box}
        mine, every = world.weighing.off_frontier
        risks = [mine / every] * min(2, world.outside)
        if self.lookahead.layouts is None:
            recounted = {played, *(cell for _, box in boxes for cell in box)}
            unchanged = (cell for cell in self.by_risk if cell not in recounted and not self.is_dead(cell))
            risks += [self.odds.risk[cell] for _, cell in zip(range(2), unchanged, strict=False)]
        certain = {played, *mined, *(cell for risk, box in boxes if risk == 0 for cell in box)}
        live = 0
        for risk, cell in ((risk, cell) for risk, box in boxes if risk < 1 for cell in box):
            if not self.is_dead(cell) and not certain.issuperset(self.knowledge.neighbours(cell)):
                risks.append(risk)
                if (live := live + 1) == 2:
                    break
        if not risks:  # nothing is left to learn, so the rest is luck
            risks = [next((risk for risk, _ in boxes if 0 < risk < 1), 0.0)]
        risks.sort()
        return 1 - risks[0], 1 - risks[min(1, len(risks) - 1)]


def _promising_outside(knowledge: Knowledge) -> list[int]:
    """Cells off the frontier that are likely to settle something: those with few neighbours, or near a number."""
    outside, down = knowledge.off_frontier(), knowledge.stride
    if len(outside) < _ALL_OUTSIDE_BELOW:
        return outside
    block = knowledge.neighbour_counts()
    near = {number + step for number in knowledge.logic.cells for step in (2, -2, 2 * down, -2 * down)}
    return [cell for cell in outside if block[cell] <= 4] + [
        cell for cell in outside if cell in near and block[cell] > 4
    ]
