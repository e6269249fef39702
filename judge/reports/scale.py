"""The result of `judge scale`."""

import math
from dataclasses import asdict
from typing import Any

from judge.model.text import printable
from judge.reports.results import explain
from judge.reports.terminal import heading, table, verdict
from judge.workflows.scale import Curve, Fit, Point, Scale

_PLOT_ROWS, _PLOT_STEP = 9, 7
LEAST_PLOTTED_MS = 0.5


def conclusion(done: Scale) -> str:
    stops = [curve.stopped[1].verdict for curve in done.curves if curve.stopped]
    failed = f" It gets {'/'.join(sorted(set(stops)))} in {len(stops)} of {len(done.curves)} families."
    return _growth(done) + failed * bool(stops)


def _growth(done: Scale) -> str:
    worst = done.ranked()[0]
    fit = done.time_fit(worst)
    if fit.exponent is None:
        doubts = " or ".join(
            dict.fromkeys(done.time_fit(curve).doubt.removesuffix(" to tell") for curve in done.curves)
        )
        advice = " Where the validator allows it, try more --cells." * (doubts == "too small")
        return f"There is no exponent to give: {doubts}.{advice}"
    words = "about linear" if fit.exponent <= 1.3 else "worse than linear" if fit.exponent < 1.7 else "about quadratic"
    words = "less than linear" if fit.exponent < 0.7 else "worse than quadratic" if fit.exponent > 2.4 else words
    span = f"sizes {fit.sizes[0]:,} to {fit.sizes[-1]:,}"
    return printable(
        f"Time grows as size^{fit.exponent:.2f}, {words}, in the worst family: {worst.family.name}, {span}."
    )


def caveats(done: Scale) -> str:
    fixed = f"{done.fixed.cpu_ms:.1f} ms and {done.fixed.memory_kb / 1024:.0f} MB"
    notes = [
        f"{curve.family.name} made no case of size {size:,}: {why}"
        for curve in done.curves
        for size, why in sorted(curve.refused.items())[-1:]
        if size > min(curve.points, default=0)
    ]
    notes += [f"Time (CPU) and memory are less the fixed cost of {fixed}. Answers are not checked."] * bool(
        done.fixed.cpu_ms
    )
    return printable("\n".join(notes))


def family_row(done: Scale, curve: Curve) -> list[str]:
    def exponent(fit: Fit) -> str:
        return fit.doubt if fit.exponent is None else f"{fit.exponent:.2f} +/-{fit.error:.2f}"

    points, memory = done.net(curve), done.memory_fit(curve)
    last = [f"{points[-1].size:,}", *_usage(points[-1])] if points else ["-"] * 3
    stop = f"{curve.stopped[1].verdict} at {curve.stopped[0]:,}" if curve.stopped else ""
    grows = "-" if memory.exponent is None else f"{memory.exponent:.2f}"
    return [printable(curve.family.name), exponent(done.time_fit(curve)), *last, grows, stop]


HEADERS = ["family", "exponent", "largest", "time", "memory", "its exponent", "stopped"]


def as_text(done: Scale) -> str:
    curves = done.ranked()
    title = heading(f"{done.problem.name}: {printable(done.solution)}")
    blocks = [f"{title}\n{table(HEADERS, [family_row(done, curve) for curve in curves], right=HEADERS[1:6])}"]
    if points := done.net(curves[0]):
        sizes = table(
            ["size", "time", "memory"], [[f"{p.size:,}", *_usage(p)] for p in points], ["size", "time", "memory"]
        )
        blocks += [f"{heading(printable(curves[0].family.name))}\n{sizes}", _plot(points, done.time_fit(curves[0]))]
    stops = [curve.stopped for curve in curves if curve.stopped and curve.stopped[1].verdict not in ("TLE", "MLE")]
    for size, result in sorted(stops, key=lambda stop: stop[0])[:1]:
        blocks.append("\n".join([f"{verdict(result.verdict)} at size {size:,}", *explain(result)]))
    return "\n\n".join(filter(None, [*blocks, f"{caveats(done)}\n{conclusion(done)}".strip()]))


def _usage(point: Point) -> list[str]:
    return [f"{point.cpu_ms:,.1f} ms", f"{point.memory_kb / 1024:,.1f} MB"]


def _plot(points: list[Point], fit: Fit) -> str:
    """Log-log, with dots where linear growth through the first fitted point would lie."""
    points = [point for point in points if point.cpu_ms >= LEAST_PLOTTED_MS]
    if not fit.sizes:
        return ""
    anchor = next(point for point in points if point.size == fit.sizes[0])
    linear = [anchor.cpu_ms * point.size / anchor.size for point in points]
    values = [*linear, *(point.cpu_ms for point in points)]
    low, high = math.log(min(values)), math.log(max(values))
    cells = [[" "] * len(points) for _ in range(_PLOT_ROWS)]
    for symbol, series in (".", linear), ("*", [point.cpu_ms for point in points]):
        for column, value in enumerate(series):
            cells[round((math.log(value) - low) / (high - low) * (_PLOT_ROWS - 1))][column] = symbol
    lines = [
        f"{math.exp(low + (high - low) * row / (_PLOT_ROWS - 1)):8.1f} ms |"
        + "".join(c.rjust(_PLOT_STEP) for c in cells[row])
        for row in reversed(range(_PLOT_ROWS))
    ]
    labels = "".join(f"{p.size:>{_PLOT_STEP}}" if p.size < 10**6 else f"{p.size:>{_PLOT_STEP}.0e}" for p in points)
    axis = [
        " " * 12 + "+" + "-" * len(labels),
        f"{'size':>12} {labels}",
        "* measured, . linear growth; both axes are logarithmic",
    ]
    return "\n".join(line.rstrip() for line in (*lines, *axis))


def as_data(done: Scale) -> dict[str, Any]:
    families = [
        {
            "name": curve.family.name,
            "exponent": (fit := done.time_fit(curve)).exponent,
            "standard_error": fit.error,
            "fitted_sizes": fit.sizes,
            "doubt": fit.doubt,
            "memory_exponent": done.memory_fit(curve).exponent,
            "points": list(map(asdict, done.net(curve))),
            "stopped": curve.stopped and {"size": curve.stopped[0], "verdict": curve.stopped[1].verdict},
        }
        for curve in done.ranked()
    ]
    worst = families[0]
    return {
        "problem": done.problem.name,
        "solution": done.solution,
        "exponent": worst["exponent"],
        "worst_family": None if worst["exponent"] is None else worst["name"],
        "fixed_cpu_ms": done.fixed.cpu_ms,
        "fixed_memory_kb": done.fixed.memory_kb,
        "families": families,
    }
