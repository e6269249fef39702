"""The geometry of a log-log plot."""

import math
from dataclasses import dataclass

WIDTH, HEIGHT = 640, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 24, 14, 48
Points = list[tuple[float, float]]


@dataclass(frozen=True)
class Plot:
    lines: list[tuple[str, Points]]
    guides: list[tuple[str, Points]]  # linear and quadratic growth, through the first line's last point
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    frame: tuple[int, int, int, int] = _LEFT, _TOP, WIDTH - _RIGHT, HEIGHT - _BOTTOM
    size: tuple[int, int] = WIDTH, HEIGHT


def log_log(series: list[tuple[str, list[tuple[int, float]]]]) -> Plot | None:
    series = [(name, points) for name, points in series if len(points) > 1]
    if not series:
        return None
    xs, ys = zip(*(point for _, points in series for point in points), strict=True)
    (x_low, x_high), (y_low, y_high) = ((math.log10(min(v)) - 0.1, math.log10(max(v)) + 0.1) for v in (xs, ys))

    def place(x: float, y: float) -> tuple[float, float]:
        across, up = (math.log10(x) - x_low) / (x_high - x_low), (math.log10(y) - y_low) / (y_high - y_low)
        return round(_LEFT + across * (WIDTH - _LEFT - _RIGHT), 1), round(
            HEIGHT - _BOTTOM - up * (HEIGHT - _TOP - _BOTTOM), 1
        )

    last_x, last_y = series[0][1][-1]
    guides = []
    for name, power in ("linear", 1), ("quadratic", 2):
        first_x = max(10**x_low, last_x * (10**y_low / last_y) ** (1 / power))
        guides.append((name, [place(first_x, last_y * (first_x / last_x) ** power), place(last_x, last_y)]))
    return Plot(
        [(name, [place(*point) for point in points]) for name, points in series],
        guides,
        [(place(value, 1)[0], f"{value:,.0f}") for value in _ticks(x_low, x_high)],
        [(place(1, value)[1], f"{value:,g}") for value in _ticks(y_low, y_high)],
    )


def _ticks(low: float, high: float) -> list[float]:
    steps = (1, 2, 5) if high - low < 2 else (1,)
    values = (step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps)
    return [value for value in values if low <= math.log10(value) <= high]
