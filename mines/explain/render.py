"""The findings as text. Every colour repeats something that the characters say too."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import click
from tabulate import tabulate

from ..rules.board import Window, window
from .findings import MAX_ARRANGEMENTS, MAX_REGIONS, Findings, Position

BEST_MARK = "*"
SAFEST_MARK = "+"

# A larger board is drawn only in part: so many rows and columns around the best move, and around the safest cell.
MAX_MAP_ROWS = 50
MAX_MAP_COLUMNS = 36
_BEST_WINDOW = (16, 20)
_SAFEST_WINDOW = (7, 20)

_MAX_FRACTION_WIDTH = 9
_MAX_CELLS_NAMED = 8
_MAX_REGION_CELLS_NAMED = 12
_MANY_LAYOUTS = 10**15  # too many to print in full
_LOW_RISK = 0.2
_HIGH_RISK = 0.5

Style = dict[str, Any]
_CERTAIN_STYLES: dict[str, Style] = {"M": {"fg": "red", "bold": True}, "S": {"fg": "green", "bold": True}}
_STATE_PHRASES = {"M": "is a mine", "S": "is safe", "F": "is flagged"}


class Step(NamedTuple):
    """Cells that are certain for the same reason."""

    state: str  # "mine" or "safe"
    cells: str
    why: str


class _MapCell(NamedTuple):
    text: str
    style: Style


def render(findings: Findings) -> str:
    blocks = [premises(findings)]
    if findings["cells"]:
        blocks.append("\n".join(map(answer, findings["cells"])))
    else:
        blocks += [_map(findings), _long_fractions(findings), _certain_cells(findings), best_move(findings)]
    blocks += regions(findings)
    return "\n\n".join(block for block in blocks if block)


def _cell_name(position: Sequence[int]) -> str:
    row, col = position
    return f"({row},{col})"


def _cell_names(positions: Sequence[Sequence[int]], limit: int = _MAX_CELLS_NAMED) -> str:
    names = " ".join(map(_cell_name, positions[:limit]))
    if len(positions) > limit:
        names += f" and {len(positions) - limit:,} more"
    return names


def _percent(chance: float) -> str:
    """A chance that is nearly certain gets more digits, so that it does not look certain."""
    if chance in (0, 1) or 0.0001 < chance < 0.9999:
        return f"{chance:.2%}"
    return f"{100 * chance:.10g}%"


def _chance(item: dict[str, Any]) -> str:
    percent = _percent(item["probability"])
    return f"{item['fraction']} = {percent}" if item["fraction"] else percent


def premises(findings: Findings) -> str:
    lines = [_board_summary(findings)]
    if findings["density_assumed"]:
        lines.append("That prior is an assumption: give --mines N or --density P if you know better.")
    if findings["given"]:
        suppositions = [_supposition(row, col, state) for row, col, state in findings["given"]]
        lines.append(f"Given: {', '.join(suppositions)}.")
    if findings["layouts"] is not None:
        lines.append(f"Layouts that fit: {_layout_count(findings['layouts'])}.")
    if not findings["exact"]:
        warning = "ESTIMATE: part of the board is too tangled to count. M and S are certain, but others may be too."
        lines.append(click.style(warning, fg="yellow", bold=True))
    lines += findings["warnings"]
    return "\n".join(lines)


def _board_summary(findings: Findings) -> str:
    board = findings["board"]
    hidden = sum(row.count("#") for row in board)
    size = f"{len(board)}x{len(board[0])}, {hidden:,} hidden"
    if findings["total_mines"] is None:
        return f"{size}. Each cell is taken to hold a mine with prior chance {findings['density']:g}."
    return f"{size}, and the mine total is {findings['total_mines']:,}."


def _supposition(row: int, col: int, state: str) -> str:
    phrase = "a mine" if state == "mine" else "safe"
    return f"{_cell_name((row, col))} is {phrase}"


def _layout_count(layouts: int) -> str:
    if layouts < _MANY_LAYOUTS:
        return f"{layouts:,}"
    return f"about 10^{len(str(layouts)) - 1}"


def best_cell(findings: Findings) -> Position | None:
    if not findings["best_move"]:
        return None
    _, row, col = findings["best_move"]
    return row, col


def safer_cell(findings: Findings) -> Position | None:
    """The safest cell, if the best move is another."""
    if findings["safest"] is None:
        return None
    row, col = findings["safest"]["cell"]
    if (row, col) == best_cell(findings):
        return None
    return row, col


def _map(findings: Findings) -> str:
    best = best_cell(findings) or (0, 0)
    safer = safer_cell(findings)
    marks = {best: BEST_MARK, safer: SAFEST_MARK} if safer else {}
    height = len(findings["board"])
    width = len(findings["board"][0])
    if height <= MAX_MAP_ROWS and width <= MAX_MAP_COLUMNS:
        lines = _grid(findings, Window(range(height), range(width)), marks)
    else:
        around_best = window((height, width), best, _BEST_WINDOW)
        lines = [f"The board is large, so this is only the part around {_cell_name(best)}; --json has every cell."]
        lines += _grid(findings, around_best, marks)
        if safer and not around_best.has_cell(*safer):
            lines += ["", f"The part around the safest cell, {_cell_name(safer)}:"]
            lines += _grid(findings, window((height, width), safer, _SAFEST_WINDOW), marks)
    return "\n".join([*lines, "", *_map_key(findings, has_marks=bool(marks))])


def _map_key(findings: Findings, has_marks: bool) -> list[str]:
    lines = ["M: a certain mine. S: certainly safe. F: a flag. Other hidden cells show their chance of a mine."]
    if has_marks:
        lines.append(f"{BEST_MARK} marks the best move, and {SAFEST_MARK} the safest cell.")
    outside = findings["off_frontier"]
    if outside["cells"]:
        lines.append(f"Cells that touch no number ({outside['cells']:,}): {_percent(outside['probability'])} each.")
    return lines


def _grid(findings: Findings, part: Window, marks: dict[Position, str]) -> list[str]:
    rows, cols = part
    cells = {(row, col): _map_cell(findings, row, col) for row in rows for col in cols}
    widest_cell = max(len(cell.text) for cell in cells.values())
    width = max(widest_cell, len(str(cols[-1])))
    marked_cols = {col for row, col in marks if row in rows}
    widths = {col: width + 1 if col in marked_cols else width for col in cols}
    label_width = len(str(rows[-1]))
    margin = " " * label_width
    header = "".join(f" {col:>{widths[col]}}" for col in cols)
    lines = [f"{margin}  {header}", f"{margin} +{'-' * len(header)}"]
    for row in rows:
        line = f"{row:>{label_width}} |"
        for col in cols:
            text, style = cells[row, col]
            if mark := marks.get((row, col)):
                text = mark + text
                style = style | {"reverse": True}
            line += " " + click.style(text.rjust(widths[col]), **style)
        lines.append(line)
    return lines


def _map_cell(findings: Findings, row: int, col: int) -> _MapCell:
    state = findings["deductions"][row][col]
    if state != "#":
        return _MapCell(state, _CERTAIN_STYLES.get(state, {"dim": True}))
    chance = findings["probabilities"][row][col]
    style = {"fg": _risk_colour(chance)}
    if findings["fractions"]:
        fraction = findings["fractions"][row][col]
        if len(fraction) <= _MAX_FRACTION_WIDTH:
            return _MapCell(fraction, style)
    percent = min(max(round(100 * chance), 1), 99)  # it must not look certain
    return _MapCell(f"{percent}%", style)


def _risk_colour(chance: float) -> str:
    if chance < _LOW_RISK:
        return "green"
    if chance < _HIGH_RISK:
        return "yellow"
    return "red"


def cells_by_fraction(findings: Findings) -> dict[str, str]:
    """Each fraction that --exact found, with the uncertain cells that have it."""
    positions: dict[str, list[Position]] = {}
    for row, fractions in enumerate(findings["fractions"] or ()):
        for col, fraction in enumerate(fractions):
            if findings["deductions"][row][col] == "#":
                positions.setdefault(fraction, []).append((row, col))
    return {fraction: _cell_names(cells) for fraction, cells in positions.items()}


def _long_fractions(findings: Findings) -> str:
    fractions = cells_by_fraction(findings)
    lines = [f"  {cells}: {fraction}" for fraction, cells in fractions.items() if len(fraction) > _MAX_FRACTION_WIDTH]
    if not lines:
        return ""
    return "\n".join(["Fractions too long for the map:", *lines])


def steps(findings: Findings) -> list[Step]:
    by_reason: dict[tuple[str, str], list[Position]] = {}
    for item in findings["certain"]:
        state = "mine" if item["state"] == "M" else "safe"
        by_reason.setdefault((state, item["reason"]), []).append(item["cell"])
    return [Step(state, _cell_names(cells), why) for (state, why), cells in by_reason.items()]


def _certain_cells(findings: Findings) -> str:
    if not findings["certain"]:
        return "No hidden cell is certain." if findings["exact"] else ""
    lines = [click.style("Certain cells", bold=True) + " (each step may use those above it)"]
    lines += [f"  {step.state} {step.cells}: {step.why}" for step in steps(findings)]
    if unlisted := findings["certain_count"] - len(findings["certain"]):
        lines.append(f"  ... and {unlisted:,} more. --cell ROW,COL gives the reason for any one.")
    return "\n".join(lines)


def best_move(findings: Findings) -> str:
    if not findings["best_move"]:
        return "There is nothing left to reveal."
    action, row, col = findings["best_move"]
    risk = findings["probabilities"][row][col]
    move = f"{action} {_cell_name((row, col))}"
    if findings["deductions"][row][col] != "S":
        move += f", with a {_percent(risk)} chance of a mine"
    lines = [f"{click.style('Best move:', bold=True)} {move}: {findings['why']}."]
    if safer := safer_cell(findings):
        least_risk = findings["safest"]["probability"]
        safest = f"Safest cell: {_cell_name(safer)}, with a {_percent(least_risk)} chance of a mine"
        if _percent(least_risk) == _percent(risk):
            safest += f", which is less by {100 * (risk - least_risk):.1g} of a point"
        lines.append(f"{safest}.")
    if findings["win"]:
        lines.append(f"With perfect play, the chance of winning is {_chance(findings['win'])}.")
    return "\n".join(lines)


def answer(item: dict[str, Any]) -> str:
    """About a cell that --cell asked for."""
    name = _cell_name(item["cell"])
    state = item["state"]
    if state == "#":
        return f"{name} is a mine with chance {_chance(item)}."
    phrase = _STATE_PHRASES.get(state, f"is revealed, and shows {state}")
    if item["reason"]:
        return f"{name} {phrase}: {item['reason']}."
    return f"{name} {phrase}."


def regions(findings: Findings) -> list[str]:
    if findings["regions"] is None:
        return []
    if not findings["regions"]:
        return ["There are no regions whose arrangements could be listed."]
    with_layouts = findings["layouts"] is not None and findings["layouts"] < _MANY_LAYOUTS
    blocks = []
    for number, region in enumerate(findings["regions"][:MAX_REGIONS], start=1):
        title = click.style(f"Region {number}:", bold=True)
        cells = _cell_names(region["cells"], _MAX_REGION_CELLS_NAMED)
        blocks.append(f"{title} {cells}\n{_arrangement_table(region['arrangements'], with_layouts)}")
    if len(findings["regions"]) > MAX_REGIONS:
        blocks.append(f"... and {len(findings['regions']) - MAX_REGIONS:,} more regions; --json lists them all.")
    return blocks


def _arrangement_table(arrangements: list[dict[str, Any]] | None, with_layouts: bool) -> str:
    if not arrangements:
        return f"It has more than {MAX_ARRANGEMENTS} arrangements, too many to list."
    rows = []
    for arrangement in arrangements:
        mines = arrangement["mines"]
        row = {"mines at": _cell_names(mines, _MAX_REGION_CELLS_NAMED), "mines": len(mines)}
        if with_layouts:
            row["layouts"] = arrangement["layouts"]
        row["chance"] = _chance(arrangement)
        rows.append(row)
    return tabulate(rows, headers="keys", intfmt=",")
