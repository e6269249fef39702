"""The findings as text. Every colour repeats something that the characters say too."""

from collections.abc import Sequence
from typing import Any

import click
from tabulate import tabulate

from ..rules.board import window
from .findings import MAX_ARRANGEMENTS, MAX_REGIONS, Position

MAP_ROWS, MAP_COLUMNS = 50, 36
BEST_MARK = "*"
SAFEST_MARK = "+"
_WINDOW = 16, 20
_SAFEST_WINDOW = 7, 20
_FRACTION_WIDTH = 9
Findings = dict[str, Any]


def render(found: Findings) -> str:
    if found["cells"]:
        blocks = [premises(found), "\n".join(map(answer, found["cells"]))]
    else:
        blocks = [premises(found), _map(found), _long_fractions(found), _certain(found), best_move(found)]
    return "\n\n".join(filter(None, [*blocks, *regions(found)]))


def _at(position: Sequence[int]) -> str:
    return f"({position[0]},{position[1]})"


def _percent(chance: float) -> str:
    return f"{chance:.2%}" if chance in (0, 1) or 0.0001 < chance < 0.9999 else f"{100 * chance:.10g}%"


def _chance(item: dict[str, Any]) -> str:
    return (f"{item['fraction']} = " if item["fraction"] else "") + _percent(item["probability"])


def premises(found: Findings) -> str:
    board, layouts = found["board"], found["layouts"]
    line = f"{len(board)}x{len(board[0])}, {sum(row.count('#') for row in board):,} hidden"
    if found["total_mines"] is None:
        lines = [f"{line}. Each cell is taken to hold a mine with prior chance {found['density']:g}."]
    else:
        lines = [f"{line}, and the mine total is {found['total_mines']:,}."]
    if found["density_assumed"]:
        lines.append("That prior is an assumption: give --mines N or --density P if you know better.")
    if found["given"]:
        lines.append(
            "Given: "
            + ", ".join(f"{_at(given)} is {given[2].replace('mine', 'a mine')}" for given in found["given"])
            + "."
        )
    if layouts is not None:
        lines.append(
            f"Layouts that fit: {layouts:,}."
            if layouts < 10**15
            else f"Layouts that fit: about 10^{len(str(layouts)) - 1}."
        )
    if not found["exact"]:
        warning = "ESTIMATE: part of the board is too tangled to count. M and S are certain, but others may be too."
        lines.append(click.style(warning, fg="yellow", bold=True))
    return "\n".join([*lines, *found["warnings"]])


def safer_cell(found: Findings) -> Position | None:
    """The safest cell, if the best move is another."""
    if found["safest"] is None or found["safest"]["cell"] == found["best_move"][1:]:
        return None
    row, col = found["safest"]["cell"]
    return row, col


def _map(found: Findings) -> str:
    best = (found["best_move"][1], found["best_move"][2]) if found["best_move"] else (0, 0)
    safer = safer_cell(found)
    marks = {best: BEST_MARK, safer: SAFEST_MARK} if safer else {}
    shape = len(found["board"]), len(found["board"][0])
    if shape[0] <= MAP_ROWS and shape[1] <= MAP_COLUMNS:
        lines = _grid(found, range(shape[0]), range(shape[1]), marks)
    else:
        rows, cols = window(shape, best, _WINDOW)
        lines = [f"The board is large, so this is only the part around {_at(best)}; --json has every cell."]
        lines += _grid(found, rows, cols, marks)
        if safer and not (safer[0] in rows and safer[1] in cols):
            rows, cols = window(shape, safer, _SAFEST_WINDOW)
            lines += ["", f"The part around the safest cell, {_at(safer)}:", *_grid(found, rows, cols, marks)]
    key = ["M: a certain mine. S: certainly safe. F: a flag. Other hidden cells show their chance of a mine."]
    if marks:
        key.append(f"{BEST_MARK} marks the best move, and {SAFEST_MARK} the safest cell.")
    outside = found["off_frontier"]
    if outside["cells"]:
        key.append(f"Cells that touch no number ({outside['cells']:,}): {_percent(outside['probability'])} each.")
    return "\n".join([*lines, "", *key])


def _grid(found: Findings, rows: range, cols: range, marks: dict[Position, str]) -> list[str]:
    cells = {(row, col): _cell(found, row, col) for row in rows for col in cols}
    width = max(len(str(cols[-1])), *(len(text) for text, _ in cells.values()))
    marked_cols = {col for row, col in marks if row in rows}
    widths = {col: width + 1 if col in marked_cols else width for col in cols}
    label = len(str(rows[-1]))
    header = "".join(f" {col:>{widths[col]}}" for col in cols)
    lines = [" " * (label + 2) + header, " " * (label + 1) + "+" + "-" * len(header)]
    for row in rows:
        line = f"{row:>{label}} |"
        for col in cols:
            text, style = cells[row, col]
            if mark := marks.get((row, col)):
                text = mark + text
                style = style | {"reverse": True}
            line += " " + click.style(f"{text:>{widths[col]}}", **style)
        lines.append(line)
    return lines


def _cell(found: Findings, row: int, col: int) -> tuple[str, dict[str, Any]]:
    state, chance = found["deductions"][row][col], found["probabilities"][row][col]
    if state != "#":
        styles: dict[str, dict[str, Any]] = {"M": {"fg": "red", "bold": True}, "S": {"fg": "green", "bold": True}}
        return state, styles.get(state, {"dim": True})
    fraction = found["fractions"][row][col] if found["fractions"] else ""
    text = fraction if 0 < len(fraction) <= _FRACTION_WIDTH else f"{min(max(round(100 * chance), 1), 99)}%"
    return text, {"fg": "green" if chance < 0.2 else "yellow" if chance < 0.5 else "red"}


def cells_by_fraction(found: Findings) -> dict[str, str]:
    """Each fraction that --exact found, with the uncertain cells that have it."""
    cells: dict[str, list[str]] = {}
    for row, line in enumerate(found["fractions"] or ()):
        for col, fraction in enumerate(line):
            if found["deductions"][row][col] == "#":
                cells.setdefault(fraction, []).append(_at([row, col]))
    return {fraction: _some(names) for fraction, names in cells.items()}


def _long_fractions(found: Findings) -> str:
    fractions = cells_by_fraction(found)
    lines = [f"  {cells}: {fraction}" for fraction, cells in fractions.items() if len(fraction) > _FRACTION_WIDTH]
    return "\n".join(["Fractions too long for the map:", *lines]) if lines else ""


def _some(names: list[str], most: int = 8) -> str:
    return " ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def steps(found: Findings) -> list[tuple[str, str, str]]:
    """The certain cells by their reason: what they are, which they are, and why."""
    alike: dict[tuple[str, str], list[str]] = {}
    for item in found["certain"]:
        alike.setdefault((item["state"], item["reason"]), []).append(_at(item["cell"]))
    return [("mine" if state == "M" else "safe", _some(cells), why) for (state, why), cells in alike.items()]


def _certain(found: Findings) -> str:
    if not found["certain"]:
        return "No hidden cell is certain." if found["exact"] else ""
    lines = [click.style("Certain cells", bold=True) + " (each step may use those above it)"]
    lines += [f"  {state} {cells}: {why}" for state, cells, why in steps(found)]
    if more := found["certain_count"] - len(found["certain"]):
        lines.append(f"  ... and {more:,} more. --cell ROW,COL gives the reason for any one.")
    return "\n".join(lines)


def best_move(found: Findings) -> str:
    if not found["best_move"]:
        return "There is nothing left to reveal."
    action, row, col = found["best_move"]
    chance = found["probabilities"][row][col]
    risk = "" if found["deductions"][row][col] == "S" else f", with a {_percent(chance)} chance of a mine"
    lines = [f"{click.style('Best move:', bold=True)} {action} {_at([row, col])}{risk}: {found['why']}."]
    if safer := safer_cell(found):
        least = found["safest"]["probability"]
        safest = f"Safest cell: {_at(safer)}, with a {_percent(least)} chance of a mine"
        if _percent(least) == _percent(chance):
            safest += f", which is less by {100 * (chance - least):.1g} of a point"
        lines.append(f"{safest}.")
    if found["win"]:
        lines.append(f"With perfect play, the chance of winning is {_chance(found['win'])}.")
    return "\n".join(lines)


def answer(item: dict[str, Any]) -> str:
    fixed = {"M": "is a mine", "S": "is safe", "F": "is flagged"}
    if item["state"] == "#":
        return f"{_at(item['cell'])} is a mine with chance {_chance(item)}."
    said = fixed.get(item["state"], f"is revealed, and shows {item['state']}")
    return f"{_at(item['cell'])} {said}" + (f": {item['reason']}." if item["reason"] else ".")


def regions(found: Findings) -> list[str]:
    if found["regions"] is None:
        return []
    blocks = []
    for number, region in enumerate(found["regions"][:MAX_REGIONS], start=1):
        title = f"{click.style(f'Region {number}:', bold=True)} {_some([_at(cell) for cell in region['cells']], 12)}"
        if not region["arrangements"]:
            blocks.append(f"{title}\nIt has more than {MAX_ARRANGEMENTS} arrangements, too many to list.")
            continue
        counted = found["layouts"] is not None and found["layouts"] < 10**15
        rows = [
            [
                _some([*map(_at, item["mines"])], 12),
                len(item["mines"]),
                *([item["layouts"]] if counted else []),
                _chance(item),
            ]
            for item in region["arrangements"]
        ]
        blocks.append(f"{title}\n{tabulate(rows, ['mines at', 'mines', *['layouts'] * counted, 'chance'], intfmt=',')}")
    if len(found["regions"]) > MAX_REGIONS:
        blocks.append(f"... and {len(found['regions']) - MAX_REGIONS:,} more regions; --json lists them all.")
    return blocks or ["There are no regions whose arrangements could be listed."]
