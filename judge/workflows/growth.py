"""Fits an exponent to how a cost grows with size."""

import math
import statistics
from dataclasses import dataclass

FITTED_SIZES = 4
_MIN_FITTED_SIZES = 3
_MAX_STANDARD_ERROR = 0.2


@dataclass(frozen=True)
class Fit:
    exponent: float | None
    error: float | None = None
    sizes: tuple[int, ...] = ()
    doubt: str = ""  # why there is no exponent


def fit(costs: list[tuple[int, float]], noise_floor: float) -> Fit:
    """The slope on log-log axes of the largest sizes, where lower-order terms matter least.

    `costs` are pairs of a size and its cost, in order of size.
    """
    fitted: dict[int, float] = {}
    for size, cost in costs[-FITTED_SIZES:]:
        if cost < noise_floor:
            fitted.clear()
        else:
            fitted[size] = cost
    if len(fitted) < _MIN_FITTED_SIZES:
        return Fit(None, doubt="too small to tell" if len(costs) >= _MIN_FITTED_SIZES else "too few sizes finish")
    xs = [math.log(size) for size in fitted]
    ys = [math.log(cost) for cost in fitted.values()]
    slope, intercept = statistics.linear_regression(xs, ys)
    scatter = sum((y - slope * x - intercept) ** 2 for x, y in zip(xs, ys, strict=True)) / (len(xs) - 2)
    error = math.sqrt(scatter / (len(xs) * statistics.pvariance(xs)))
    if error > _MAX_STANDARD_ERROR:
        return Fit(None, doubt="too noisy to tell")
    return Fit(round(slope, 2), round(error, 2), tuple(fitted))
