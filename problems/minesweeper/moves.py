"""A saved game as a picture of each move, with the chances that the player could have known."""

from collections.abc import Iterator
from typing import Any

from mines.rules.field import MINE
from mines.rules.game import Game, Rules
from mines.solver.analysis import analyse

_CELLS_IN_ALL, _LEAST_MOVES = 300_000, 6
_LEGEND = {"%": "the chance of a mine", "*": "the move", "x": "a mine"}


def pictures(rules: Rules, total: int | None, record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each position just before its move, and then the end. Of a long game on a large board, only the last."""
    mines: list[int] = []
    state, moves = Game(rules, mines), record["moves"]
    mines += [state.cell(row, col) for row, col in record["mines"]]
    first = len(moves) - max(_LEAST_MOVES, _CELLS_IN_ALL // (rules.height * rules.width))
    for number, (action, row, col) in enumerate(moves):
        if number >= first:
            chances = _chances(state, total)
            spared = state.mines is None and rules.first_click != "unsafe"
            risk = "which the rules make safe" if spared else f"with a {chances[row][col] or 0:.1%} chance of a mine"
            caption = f"Move {number + 1:,} of {len(moves):,}: {action} ({row},{col})" + f", {risk}" * (
                action == "reveal" or not spared
            )
            yield _picture(state, {state.cell(row, col): "*"}, caption) | {"chances": chances}
        state.play(action, state.cell(row, col))
    marks = dict.fromkeys(mines, "x") | ({state.exploded: "*"} if state.exploded else {})
    for cell in mines:
        state.field.seen[cell] = MINE
    yield _picture(
        state, marks, "Won." if state.won else "Lost, on a mine." if state.exploded else "The bot failed here."
    )


def _chances(state: Game, total: int | None) -> list[list[float | None]]:
    """Flags are ignored, since a bot's may be wrong."""
    rows, rules = state.field.rows(), state.rules
    density = None if total is not None else min(max(rules.mines / (rules.height * rules.width), 0.001), 0.999)
    known = analyse([row.replace("F", "#") for row in rows], total, density).probabilities()
    return [
        [chance if seen == "#" else None for seen, chance in zip(*pair, strict=True)]
        for pair in zip(rows, known, strict=True)
    ]


def _picture(state: Game, marks: dict[int, str], caption: str) -> dict[str, Any]:
    marked = state.unflatten("".join(marks.get(cell, " ") for cell in range(state.size)))
    cells = [row.replace("0", ".") for row in state.field.rows()]
    return {"cells": cells, "marks": marked, "legend": _LEGEND, "caption": caption}
