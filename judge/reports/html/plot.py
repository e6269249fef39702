"""The geometry of a log-log plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

WIDTH = 640
HEIGHT = 400
_PADDING_DECADES = 0.1  # beyond the outermost points
_GUIDE_POWERS = {"linear": 1, "quadratic": 2}

Point = tuple[float, float]


class Frame(NamedTuple):
    """The edges of the area inside the axes, in pixels."""

    left: int
    top: int
    right: int
    bottom: int


_FRAME = Frame(left=64, top=14, right=WIDTH - 24, bottom=HEIGHT - 48)


class Line(NamedTuple):
    name: str
    points: list[Point]


class Tick(NamedTuple):
    pixel: float
    label: str


@dataclass(frozen=True)
class Plot:
    lines: list[Line]
    guides: list[Line]  # linear and quadratic growth, through the first line's last point
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    frame: Frame = _FRAME
    size: tuple[int, int] = (WIDTH, HEIGHT)


class _Axis:
    def __init__(self, values: Sequence[float], first_pixel: int, last_pixel: int) -> None:
        self.log_low = math.log10(min(values)) - _PADDING_DECADES
        self.log_high = math.log10(max(values)) + _PADDING_DECADES
        self.first_pixel = first_pixel
        self.last_pixel = last_pixel

    @property
    def low(self) -> float:
        return 10**self.log_low

    def pixel(self, value: float) -> float:
        share = (math.log10(value) - self.log_low) / (self.log_high - self.log_low)
        return round(self.first_pixel + share * (self.last_pixel - self.first_pixel), 1)

    def ticks(self, label_format: str) -> list[Tick]:
        decades = self.log_high - self.log_low
        multiples = (1, 2, 5) if decades < 2 else (1,)
        ticks = []
        for power in range(math.floor(self.log_low), math.ceil(self.log_high) + 1):
            for multiple in multiples:
                value = multiple * 10.0**power
                if self.log_low <= math.log10(value) <= self.log_high:
                    ticks.append(Tick(self.pixel(value), format(value, label_format)))
        return ticks


def log_log(series: list[tuple[str, list[tuple[int, float]]]]) -> Plot | None:
    series = [(name, points) for name, points in series if len(points) > 1]
    if not series:
        return None
    all_points = [point for _, points in series for point in points]
    x_axis = _Axis([x for x, _ in all_points], _FRAME.left, _FRAME.right)
    y_axis = _Axis([y for _, y in all_points], _FRAME.bottom, _FRAME.top)

    def line(name: str, points: Sequence[Point]) -> Line:
        return Line(name, [(x_axis.pixel(x), y_axis.pixel(y)) for x, y in points])

    _, first_points = series[0]
    end_x, end_y = first_points[-1]
    guides = []
    for name, power in _GUIDE_POWERS.items():
        # A guide starts where it enters the frame, at the left or at the bottom.
        x_at_bottom = end_x * (y_axis.low / end_y) ** (1 / power)
        start_x = max(x_axis.low, x_at_bottom)
        start_y = end_y * (start_x / end_x) ** power
        guides.append(line(name, [(start_x, start_y), (end_x, end_y)]))
    lines = [line(name, points) for name, points in series]
    return Plot(lines, guides, x_axis.ticks(",.0f"), y_axis.ticks(",g"))
