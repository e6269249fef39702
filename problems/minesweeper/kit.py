"""The referee, and the pictures of a saved game. Students get this file, so it uses no solver."""

from collections.abc import Iterator
from typing import Any

import msgspec

from judge import InputError, hookimpl
from mines.rules.board import BoardError, window
from mines.rules.field import MINE
from mines.rules.game import Game, IllegalMove, Rules

_WINDOW = 24, 30


class Record(msgspec.Struct):
    mines: list[tuple[int, int]]  # none until the first reveal
    moves: list[tuple[str, int, int]]


def rules_of(options: dict[str, str]) -> Rules:
    try:
        return Rules.parse(options["board"], options["first_click"], options["zeros"] == "open")
    except BoardError as error:
        raise InputError(str(error), hint=error.hint) from None


@hookimpl
def judge_validate(arguments: dict[str, str]) -> None:
    rules_of(arguments)


class Onlooker:
    """Is told of each reveal. This one makes nothing of it."""

    def __init__(self, game: Any, state: Game, total: int | None) -> None: ...

    def before(self, cell: int) -> None: ...

    def after(self, cell: int, opened: list[int]) -> None: ...


def play(game: Any, watching: type[Onlooker]) -> float:
    rules = rules_of(game.options)
    total = rules.mines if game.options["total"] == "shown" else None
    state = Game(rules, game.random)
    onlooker, moves = watching(game, state, total), list[tuple[str, int, int]]()
    game.record.update(mines=[], moves=moves)
    game.start(rows=rules.height, cols=rules.width, total_mines=total, first_click=rules.first_click)
    move = game.move(board=[["#"] * rules.width for _ in range(rules.height)])
    while True:
        try:
            cell = state.check(*move)
        except IllegalMove as error:
            game.forfeit(str(error))
        if move[0] == "reveal":
            onlooker.before(cell)
        moves.append(move)
        changed = state.play(move[0], cell)
        if state.mines and not game.record["mines"]:
            game.record["mines"] = sorted(map(state.position, state.mines))
        if move[0] == "reveal":
            onlooker.after(cell, changed)
        if state.over:
            return float(state.won)
        seen = state.field.seen
        move = game.move({"board": [(*state.position(cell), seen[cell]) for cell in changed]})


@hookimpl
def judge_play(game: Any) -> float:
    return play(game, Onlooker)


@hookimpl
def judge_write_turn(arguments: dict[str, Any], changes: dict[str, Any] | None) -> str:
    if changes is None:
        total = -1 if arguments["total_mines"] is None else arguments["total_mines"]
        return f"{arguments['rows']} {arguments['cols']} {total} {arguments['first_click']}\n"
    cells = changes.get("board", [])
    return " ".join([str(len(cells)), *(f"{row} {col} {symbol}" for row, col, symbol in cells)]) + "\n"


@hookimpl
def judge_draw_game(options: dict[str, str], record: dict[str, Any]) -> Iterator[str]:
    rules = rules_of(options)
    saved = _read_record(record)
    state = Game(rules, _mines_of(saved, rules))
    for number, (action, row, col) in enumerate(saved.moves, start=1):
        try:
            if state.over:
                raise IllegalMove("the game is over already")
            cell = state.check(action, row, col)
            is_first_reveal = action == "reveal" and state.mines is None
            state.play(action, cell)
            if is_first_reveal:
                _check_first_reveal(state, cell)
        except IllegalMove as error:
            raise InputError(f"move {number}: {error}") from None
        ending = ": a mine. The others are marked *" if state.exploded else ""
        yield f"{action} ({row},{col}){ending}\n{_draw(state, row, col)}"


def _read_record(record: dict[str, Any]) -> Record:
    try:
        return msgspec.convert(record, Record)
    except msgspec.ValidationError as error:
        raise InputError(f"in its record: {error}") from None


def _mines_of(saved: Record, rules: Rules) -> list[int]:
    unplayed = Game(rules, [])
    try:
        return [unplayed.check("reveal", row, col) for row, col in saved.mines]
    except IllegalMove as error:
        raise InputError(f"the mine at {error}") from None


def _check_first_reveal(state: Game, cell: int) -> None:
    """The mines are laid now, so this is when a record can contradict its options."""
    rules = state.rules
    if state.field.total != rules.mines:
        raise InputError(
            f"the number of mines is {state.field.total:,} in its record, but {rules.mines:,} on its board"
        )
    if rules.first_click != "unsafe" and state.exploded:
        raise IllegalMove(f"{state.name(cell)} is a mine, but the first click is to be {rules.first_click}")
    if rules.first_click == "zero" and state.field.truth[cell] != "0":
        raise IllegalMove(f"{state.name(cell)} is next to a mine, but the first click is to be zero")


def _draw(state: Game, at_row: int, at_col: int) -> str:
    """The board, or the part of a large one around the move, which is in brackets."""
    rows, cols = window((state.height, state.width), (at_row, at_col), _WINDOW)
    width = max(3, len(str(cols[-1])) + 1)

    def symbol(row: int, col: int) -> str:
        cell = state.cell(row, col)
        shown = MINE if state.exploded and state.field.truth[cell] == MINE else state.field.seen[cell].replace("0", ".")
        return f"[{shown}]" if (row, col) == (at_row, at_col) else f"{shown} "

    lines = [("", [f"{col} " for col in cols]), *((str(row), [symbol(row, col) for col in cols]) for row in rows)]
    label = len(str(rows[-1]))
    return "\n".join(f"{name:>{label}} {''.join(text.rjust(width) for text in line)}".rstrip() for name, line in lines)
