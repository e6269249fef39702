"""The `judge explain` command."""

import json
import re
import sys
from fractions import Fraction
from pathlib import Path

import click

from judge import InputError
from judge.cli import shared
from judge.model.files import find_ignoring_case, read_bytes, read_stream
from judge.model.text import decode

from ..rules.board import BoardError
from ..rules.notation import read_rows
from .findings import Findings, Position, Question, Supposition, investigate
from .render import render

_CELL = r"\(?\s*(?P<row>-?\d{1,9})\s*[,; ]\s*(?P<col>-?\d{1,9})\s*\)?"
_SUPPOSITION = _CELL + r"\s*=\s*(?P<state>mine|safe)"
_DENSITY = r"(?P<number>\d{0,9}[.,]?\d{1,18}|\d{1,9}/[1-9]\d{0,8})\s*(?P<percent>%?)"


def _parse_cells(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[Position, ...]:
    cells = []
    for value in values:
        match = re.fullmatch(_CELL, value.strip())
        if not match:
            raise click.BadParameter("write it as ROW,COL, such as 2,5.")
        cells.append((int(match["row"]), int(match["col"])))
    return tuple(cells)


def _parse_suppositions(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> tuple[Supposition, ...]:
    suppositions = []
    for value in values:
        match = re.fullmatch(_SUPPOSITION, value.strip().lower())
        if not match:
            raise click.BadParameter("write it as ROW,COL=mine or ROW,COL=safe.")
        suppositions.append(Supposition(int(match["row"]), int(match["col"]), is_mine=match["state"] == "mine"))
    return tuple(suppositions)


def _parse_density(context: click.Context, option: click.Parameter, value: str | None) -> Fraction | None:
    if value is None:
        return None
    if match := re.fullmatch(_DENSITY, value.strip()):
        density = Fraction(match["number"].replace(",", "."))
        if match["percent"]:
            density /= 100
        if 0 < density < 1:
            return density
    raise click.BadParameter("give a chance between 0 and 1, such as 0.2, 20% or 99/480.")


@click.command()
@click.argument("board", type=click.Path(allow_dash=True))
@click.option("--mines", type=click.IntRange(min=0), metavar="N", help="All the mines, flagged ones too.")
@click.option(
    "--density", callback=_parse_density, metavar="P", help="Each cell's prior chance, if the total is unknown."
)
@click.option(
    "--cell", "cells", multiple=True, callback=_parse_cells, metavar="ROW,COL", help="Ask about this cell only."
)
@click.option(
    "--given",
    "suppositions",
    multiple=True,
    callback=_parse_suppositions,
    metavar="ROW,COL=mine|safe",
    help="Suppose this is so.",
)
@click.option("--arrangements", is_flag=True, help="List each small region's arrangements, with their weights.")
@click.option("--exact", is_flag=True, help="Give fractions.")
@shared.json_option
@shared.html_option
def explain(
    board: str,
    mines: int | None,
    density: Fraction | None,
    cells: tuple[Position, ...],
    suppositions: tuple[Supposition, ...],
    arrangements: bool,
    exact: bool,
    as_json: bool,
    html: str | None,
) -> None:
    """Explain a Minesweeper position, with reasons.

    BOARD is a file, or - for stdin: # is hidden, F a flag, 0 to 8 revealed. Rows and columns
    count from 0. --cell and --given may be repeated.

    \b
    Example:
      echo '##### / 11211 / 00000' | judge explain - --mines 2
    """
    if mines is not None and density is not None:
        raise click.UsageError("Give --mines or --density, not both.")
    findings = _investigate_file(board, Question(mines, density, cells, suppositions, arrangements, exact))
    if as_json:
        shared.emit(json.dumps(shared.document(**findings)))
        for warning in findings["warnings"]:
            shared.notify(warning)
    else:
        shared.emit(render(findings))
    if html:
        from .page import as_page

        shared.write_page(html, as_page(findings))


def _investigate_file(path: str, question: Question) -> Findings:
    if path == "-":
        name = "stdin"
        data = read_stream(sys.stdin.buffer, name)
    else:
        name = path
        data = read_bytes(find_ignoring_case(Path(path)) or Path(path))

    def warn(line: int, message: str) -> None:
        shared.notify(f"{name}:{line}: {message}")

    try:
        board = read_rows(decode(data), warn)
    except BoardError as error:
        raise _input_error(error, name, line=error.row) from None
    try:
        return investigate(board.rows, question)
    except BoardError as error:
        line = None if error.row is None else board.lines[error.row]
        raise _input_error(error, name, line) from None


def _input_error(error: BoardError, name: str, line: int | None) -> InputError:
    place = name if line is None else f"{name}:{line}"
    return InputError(str(error), hint=error.hint, place=place)
