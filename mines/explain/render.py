"""The findings as text. Every colour repeats something that the characters say too."""

from typing import Any

import click
from tabulate import tabulate

from ..rules.board import window
from .findings import MAX_ARRANGEMENTS, MAX_REGIONS

MAP_ROWS, MAP_COLUMNS = 50, 36
_WINDOW = 16, 20
_FRACTION_WIDTH = 9
Findings = dict[str, Any]


def render(found: Findings) -> str:
    if found["cells"]:
        blocks = [premises(found), "\n".join(map(answer, found["cells"]))]
    else:
        blocks = [premises(found), _map(found), _long_fractions(found), _certain(found), best_move(found)]
    return "\n\n".join(filter(None, [*blocks, *regions(found)]))


def _at(position: list[int]) -> str:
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
    return "\n".join(lines)


def _map(found: Findings) -> str:
    board = found["board"]
    rows, cols, note = range(len(board)), range(len(board[0])), []
    if len(rows) > MAP_ROWS or len(cols) > MAP_COLUMNS:
        centre = found["best_move"][1:] if found["best_move"] else (0, 0)
        rows, cols = window((len(rows), len(cols)), centre, _WINDOW)
        note = [f"The board is large, so this is only the part around {_at(list(centre))}; --json has every cell."]
    cells = [[_cell(found, row, col) for col in cols] for row in rows]
    width = max(len(str(cols[-1])), *(len(text) for line in cells for text, _ in line))
    label = len(str(rows[-1]))
    lines = [
        " " * (label + 2) + "".join(f" {col:>{width}}" for col in cols),
        " " * (label + 1) + "+" + "-" * (len(cols) * (width + 1)),
    ]
    for row, line in zip(rows, cells, strict=True):
        lines.append(
            f"{row:>{label}} |" + "".join(" " + click.style(f"{text:>{width}}", **style) for text, style in line)
        )
    outside = found["off_frontier"]
    key = ["M: a certain mine. S: certainly safe. F: a flag. Other hidden cells show their chance of a mine."]
    if outside["cells"]:
        key.append(f"Cells that touch no number ({outside['cells']:,}): {_percent(outside['probability'])} each.")
    return "\n".join([*note, *lines, "", *key])


def _cell(found: Findings, row: int, col: int) -> tuple[str, dict[str, Any]]:
    state, chance = found["deductions"][row][col], found["probabilities"][row][col]
    if state != "#":
        styles: dict[str, dict[str, Any]] = {"M": {"fg": "red", "bold": True}, "S": {"fg": "green", "bold": True}}
        return state, styles.get(state, {"dim": True})
    fraction = found["fractions"][row][col] if found["fractions"] else ""
    text = fraction if 0 < len(fraction) <= _FRACTION_WIDTH else f"{min(max(round(100 * chance), 1), 99)}%"
    return text, {"fg": "green" if chance < 0.2 else "yellow" if chance < 0.5 else "red"}


def _long_fractions(found: Findings) -> str:
    cells: dict[str, list[str]] = {}
    for row, line in enumerate(found["fractions"] or ()):
        for col, fraction in enumerate(line):
            if len(fraction) > _FRACTION_WIDTH:
                cells.setdefault(fraction, []).append(_at([row, col]))
    lines = [f"  {_some(named)}: {fraction}" for fraction, named in cells.items()]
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
