"""Whether a board can be a case: some layout fits it, and it can be counted exactly."""

from judge import InputError

from ..rules.board import BoardError, check_rows
from ..solver.analysis import analyse


def validate(board: list[str], total: int | None, density: float | None = None) -> None:
    try:
        check_rows(board)
        exact = analyse(board, total, density).exact
    except BoardError as error:
        path: tuple[str | int, ...] = ("board",) if error.row is None else ("board", error.row)
        raise InputError(str(error), hint=error.hint, path=path) from None
    if not exact:
        hint = "An estimate cannot be an answer; 'judge explain' gives one."
        raise InputError("the board is too tangled to count exactly", hint=hint, path=("board",))
