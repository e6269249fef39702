"""The result of `judge scale`."""

import math
from dataclasses import asdict
from typing import Any

from judge.model.text import printable
from judge.reports.failures import explain
from judge.reports.terminal import heading, table, verdict
from judge.workflows.growth import Fit
from judge.workflows.scale import Curve, Point, Scale, Stop

HEADERS = ["family", "exponent", "largest", "time", "memory", "its exponent", "stopped"]
SIZE_HEADERS = ["size", "time", "memory"]
MIN_PLOTTED_MS = 0.5
_PLOT_ROWS = 9
_PLOT_COLUMN_WIDTH = 7
_PLOT_MARGIN = 12


def conclusion(scale: Scale) -> str:
    verdicts = [curve.stopped.failure.verdict for curve in scale.curves if curve.stopped]
    if not verdicts:
        return _growth(scale)
    failures = f"It gets {'/'.join(sorted(set(verdicts)))} in {len(verdicts)} of {len(scale.curves)} families."
    return f"{_growth(scale)} {failures}"


def _growth(scale: Scale) -> str:
    worst = scale.ranked()[0]
    fit = scale.time_fit(worst)
    if fit.exponent is None:
        doubts = dict.fromkeys(scale.time_fit(curve).doubt.removesuffix(" to tell") for curve in scale.curves)
        sentence = f"There is no exponent to give: {' or '.join(doubts)}."
        if list(doubts) == ["too small"]:
            sentence += " Where the validator allows it, try more --cells."
        return sentence
    growth = f"size^{fit.exponent:.2f}, {_in_words(fit.exponent)}"
    sizes = f"sizes {fit.sizes[0]:,} to {fit.sizes[-1]:,}"
    return printable(f"Time grows as {growth}, in the worst family: {worst.family.name}, {sizes}.")


def _in_words(exponent: float) -> str:
    if exponent < 0.7:
        return "less than linear"
    if exponent <= 1.3:
        return "about linear"
    if exponent < 1.7:
        return "worse than linear"
    if exponent <= 2.4:
        return "about quadratic"
    return "worse than quadratic"


def caveats(scale: Scale) -> str:
    lines = []
    for curve in scale.curves:
        size = max(curve.refused, default=0)
        if size > min(curve.points, default=0):
            lines.append(f"{curve.family.name} made no case of size {size:,}: {curve.refused[size]}")
    fixed = scale.fixed
    if fixed.cpu_ms:
        cost = f"{fixed.cpu_ms:.1f} ms and {fixed.memory_kb / 1024:.0f} MB"
        lines.append(f"Time (CPU) and memory are less the fixed cost of {cost}. Answers are not checked.")
    return printable("\n".join(lines))


def family_row(scale: Scale, curve: Curve) -> list[str]:
    time = scale.time_fit(curve)
    memory = scale.memory_fit(curve)
    points = scale.net(curve)
    return [
        printable(curve.family.name),
        time.doubt if time.exponent is None else f"{time.exponent:.2f} +/-{time.error:.2f}",
        *(_point_cells(points[-1]) if points else ["-", "-", "-"]),
        "-" if memory.exponent is None else f"{memory.exponent:.2f}",
        f"{curve.stopped.failure.verdict} at {curve.stopped.size:,}" if curve.stopped else "",
    ]


def _point_cells(point: Point) -> list[str]:
    return [f"{point.size:,}", f"{point.cpu_ms:,.1f} ms", f"{point.memory_kb / 1024:,.1f} MB"]


def size_rows(scale: Scale, curve: Curve) -> list[list[str]]:
    return [_point_cells(point) for point in scale.net(curve)]


def smallest_crash(scale: Scale) -> Stop | None:
    """Running out of time or memory needs no explanation here."""
    stops = [curve.stopped for curve in scale.ranked() if curve.stopped]
    crashes = [stop for stop in stops if stop.failure.verdict not in ("TLE", "MLE")]
    return min(crashes, key=lambda stop: stop.size, default=None)


def as_text(scale: Scale) -> str:
    curves = scale.ranked()
    title = heading(f"{scale.problem.name}: {printable(scale.solution)}")
    rows = [family_row(scale, curve) for curve in curves]
    blocks = [f"{title}\n{table(HEADERS, rows, right=HEADERS[1:-1])}"]
    steepest = curves[0]
    if points := scale.net(steepest):
        sizes = table(SIZE_HEADERS, size_rows(scale, steepest), right=SIZE_HEADERS)
        blocks.append(f"{heading(printable(steepest.family.name))}\n{sizes}")
        blocks.append(_plot(points, scale.time_fit(steepest)))
    if crash := smallest_crash(scale):
        size, failure = crash
        blocks.append("\n".join([f"{verdict(failure.verdict)} at size {size:,}", *explain(failure)]))
    blocks.append(f"{caveats(scale)}\n{conclusion(scale)}".strip())
    return "\n\n".join(filter(None, blocks))


def _plot(points: list[Point], fit: Fit) -> str:
    """Log-log, with dots where linear growth through the first fitted point would lie."""
    if not fit.sizes:
        return ""
    points = [point for point in points if point.cpu_ms >= MIN_PLOTTED_MS]
    anchor = next(point for point in points if point.size == fit.sizes[0])
    linear = [math.log(anchor.cpu_ms * point.size / anchor.size) for point in points]
    measured = [math.log(point.cpu_ms) for point in points]
    bottom = min(linear + measured)
    row_height = (max(linear + measured) - bottom) / (_PLOT_ROWS - 1)
    cells = [[" "] * len(points) for _ in range(_PLOT_ROWS)]
    for symbol, series in {".": linear, "*": measured}.items():
        for column, value in enumerate(series):
            cells[round((value - bottom) / row_height)][column] = symbol
    lines = []
    for row in reversed(range(_PLOT_ROWS)):
        symbols = "".join(cell.rjust(_PLOT_COLUMN_WIDTH) for cell in cells[row])
        lines.append(f"{math.exp(bottom + row * row_height):8.1f} ms |{symbols}".rstrip())
    labels = "".join(_size_label(point.size).rjust(_PLOT_COLUMN_WIDTH) for point in points)
    lines.append(" " * _PLOT_MARGIN + "+" + "-" * len(labels))
    lines.append(f"{'size'.rjust(_PLOT_MARGIN)} {labels}")
    lines.append("* measured, . linear growth; both axes are logarithmic")
    return "\n".join(lines)


def _size_label(size: int) -> str:
    return str(size) if size < 10**6 else f"{size:.0e}"


def as_data(scale: Scale) -> dict[str, Any]:
    families = [_family_data(scale, curve) for curve in scale.ranked()]
    worst = families[0]
    return {
        "problem": scale.problem.name,
        "solution": scale.solution,
        "exponent": worst["exponent"],
        "worst_family": None if worst["exponent"] is None else worst["name"],
        "fixed_cpu_ms": scale.fixed.cpu_ms,
        "fixed_memory_kb": scale.fixed.memory_kb,
        "families": families,
    }


def _family_data(scale: Scale, curve: Curve) -> dict[str, Any]:
    fit = scale.time_fit(curve)
    stop = curve.stopped
    return {
        "name": curve.family.name,
        "exponent": fit.exponent,
        "standard_error": fit.error,
        "fitted_sizes": fit.sizes,
        "doubt": fit.doubt,
        "memory_exponent": scale.memory_fit(curve).exponent,
        "points": [asdict(point) for point in scale.net(curve)],
        "stopped": {"size": stop.size, "verdict": stop.failure.verdict} if stop else None,
    }
