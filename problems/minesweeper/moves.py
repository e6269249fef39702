"""A saved game as a picture of each move, with the chances that the player could have known."""

from collections.abc import Iterator
from typing import Any

from mines.rules.board import Grid
from mines.rules.field import MINE
from mines.rules.game import Game, Rules
from mines.solver.analysis import Analysis, analyse
from mines.solver.estimate import keep_uncertain

_MAX_CELLS_DRAWN = 300_000  # in all the pictures of a game
_MIN_MOVES_DRAWN = 6
_LEGEND = {"%": "the chance of a mine", "*": "the move", "F": "a flag, which may be wrong", "x": "a mine"}
_WITH_HIDDEN_TOTAL = {"%": "the chance of a mine, from the board's density and not from its hidden total"}


def pictures(rules: Rules, total: int | None, record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each position just before its move, and then the end. Of a long game on a large board, only the last."""
    grid = Grid(rules.height, rules.width)
    mines = [grid.cell(row, col) for row, col in record["mines"]]
    state = Game(rules, mines)
    moves = record["moves"]
    legend = _LEGEND if total is not None else _LEGEND | _WITH_HIDDEN_TOTAL
    moves_drawn = max(_MIN_MOVES_DRAWN, _MAX_CELLS_DRAWN // (rules.height * rules.width))
    for number, (action, row, col) in enumerate(moves, start=1):
        cell = state.cell(row, col)
        if number > len(moves) - moves_drawn:
            analysis = _analyse(state, total)
            caption = f"Move {number:,} of {len(moves):,}: {_describe(state, action, cell, analysis)}"
            marks = {flag: "F" for flag, symbol in enumerate(state.field.seen) if symbol == "F"}
            marks[cell] = "*"
            yield _picture(state, marks, legend, caption) | {"chances": _chances(analysis)}
        state.play(action, cell)
    yield _final_picture(state, mines, legend)


def _final_picture(state: Game, mines: list[int], legend: dict[str, str]) -> dict[str, Any]:
    marks = dict.fromkeys(mines, "x")
    for cell in mines:
        state.field.seen[cell] = MINE
    if state.exploded:
        marks[state.exploded] = "*"
        caption = "Lost, on a mine."
    elif state.won:
        caption = "Won."
    else:
        caption = "The bot failed here."
    return _picture(state, marks, legend, caption)


def _analyse(state: Game, total: int | None) -> Analysis:
    """A flagged cell counts as any hidden one, since a bot's flags may be wrong."""
    rules = state.rules
    density = None if total is not None else keep_uncertain(rules.mines / (rules.height * rules.width))
    return analyse([row.replace("F", "#") for row in state.field.rows()], total, density)


def _chances(analysis: Analysis) -> list[list[float | None]]:
    return [
        [chance if seen == "#" else None for seen, chance in zip(row, chances, strict=True)]
        for row, chances in zip(analysis.board.rows, analysis.probabilities(), strict=True)
    ]


def _describe(state: Game, action: str, cell: int, analysis: Analysis) -> str:
    move = f"{action} {state.name(cell)}"
    if state.field.seen[cell] == "F":
        move += " despite its flag"
    if state.mines is None and state.rules.first_click != "unsafe":
        return f"{move}, which the rules make safe" if action == "reveal" else move
    row, col = state.position(cell)
    risk = analysis.probabilities()[row][col]
    move += f", with a {_percent(risk)} chance of a mine"
    if not analysis.exact:
        move += ", by an estimate"
    return move


def _percent(chance: float) -> str:
    """Only certainty rounds to 0 or 100."""
    if chance not in (0, 1):
        chance = keep_uncertain(chance)
    return f"{chance:.1%}"


def _picture(state: Game, marks: dict[int, str], legend: dict[str, str], caption: str) -> dict[str, Any]:
    marked = state.unflatten("".join(marks.get(cell, " ") for cell in range(state.size)))
    cells = [row.replace("0", ".") for row in state.field.rows()]
    return {"cells": cells, "marks": marked, "legend": legend, "caption": caption}
