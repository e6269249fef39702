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
from .findings import Position, Question, investigate
from .render import render

_CELL = r"\(?\s*(-?\d{1,9})\s*[,; ]\s*(-?\d{1,9})\s*\)?"


def _cells(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[Position, ...]:
    matches = [re.fullmatch(_CELL, value.strip()) for value in values]
    if not all(matches):
        raise click.BadParameter("write it as ROW,COL, such as 2,5.")
    return tuple((int(match[1]), int(match[2])) for match in matches if match)


def _given(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> tuple[tuple[Position, bool], ...]:
    matches = [re.fullmatch(_CELL + r"\s*=\s*(mine|safe)", value.strip().lower()) for value in values]
    if not all(matches):
        raise click.BadParameter("write it as ROW,COL=mine or ROW,COL=safe.")
    return tuple(((int(match[1]), int(match[2])), match[3] == "mine") for match in matches if match)


def _density(context: click.Context, option: click.Parameter, value: str | None) -> Fraction | None:
    if value is None:
        return None
    match = re.fullmatch(r"(\d{0,9}[.,]?\d{1,18}|\d{1,9}/[1-9]\d{0,8})\s*(%?)", value.strip())
    density = Fraction(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else 0
    if not 0 < density < 1:
        raise click.BadParameter("give a chance between 0 and 1, such as 0.2, 20% or 99/480.")
    return Fraction(density)


@click.command()
@click.argument("board", type=click.Path(allow_dash=True))
@click.option("--mines", type=click.IntRange(min=0), metavar="N", help="All the mines, flagged ones too.")
@click.option("--density", callback=_density, metavar="P", help="Each cell's prior chance, if the total is unknown.")
@click.option("--cell", "cells", multiple=True, callback=_cells, metavar="ROW,COL", help="Ask about this cell only.")
@click.option("--given", multiple=True, callback=_given, metavar="ROW,COL=mine|safe", help="Suppose this is so.")
@click.option("--arrangements", is_flag=True, help="List each small region's arrangements, with their weights.")
@click.option("--exact", is_flag=True, help="Give fractions.")
@shared.json_option
@shared.html_option
def explain(
    board: str,
    mines: int | None,
    density: Fraction | None,
    cells: tuple[Position, ...],
    given: tuple[tuple[Position, bool], ...],
    arrangements: bool,
    exact: bool,
    as_json: bool,
    html: Path | None,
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
    name = "stdin" if board == "-" else board
    data = (
        read_stream(sys.stdin.buffer, name)
        if board == "-"
        else read_bytes(find_ignoring_case(Path(board)) or Path(board))
    )

    def warn(line: int, message: str) -> None:
        shared.notify(f"{name}:{line}: {message}")

    lines: list[int] = []
    try:
        rows, lines = read_rows(decode(data), warn)
        found = investigate(rows, Question(mines, density, cells, given, arrangements, exact))
    except BoardError as error:
        place = name if error.row is None else f"{name}:{lines[error.row] if lines else error.row}"
        raise InputError(str(error), hint=error.hint, place=place) from None
    if as_json:
        shared.emit(json.dumps(shared.document(**found)))
        for warning in found["warnings"]:
            shared.notify(warning)
    else:
        shared.emit(render(found))
    if html:
        from .page import as_page

        shared.write_page(html, as_page(found))
