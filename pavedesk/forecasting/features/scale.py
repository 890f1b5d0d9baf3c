"""The working scale of an indicator: survey noise is about even on it, and higher is always worse."""

from functools import cache

import numpy as np

from pavedesk.domain.indicators import Indicator

_SMALLEST = 1e-3  # stands in for zero under a logarithm


def to_working(indicator: Indicator, values: np.ndarray | float) -> np.ndarray:
    """From stored units."""
    values = np.clip(values, indicator.minimum, indicator.maximum)
    if indicator.scale == "log":
        values = np.log(np.maximum(values, _SMALLEST))
    elif indicator.scale == "sqrt":
        values = np.sqrt(np.maximum(values, 0))
    return np.asarray(indicator.sign * values)


@cache
def working_range(indicator: Indicator) -> tuple[float, float]:
    """The best and the worst that a survey can read."""
    best, worst = np.sort(to_working(indicator, np.array([indicator.minimum, indicator.maximum])))
    return float(best), float(worst)


def from_working(indicator: Indicator, z: np.ndarray) -> np.ndarray:
    """Stored units, within the indicator's range."""
    values = np.asarray(np.clip(z, *working_range(indicator)))
    values *= indicator.sign
    if indicator.scale == "log":
        np.exp(values, out=values)
    elif indicator.scale == "sqrt":
        np.square(values, out=values)
    np.clip(values, indicator.minimum, indicator.maximum, out=values)
    values += 0.0  # no negative zero
    return values


def unit_size(indicator: Indicator, z: np.ndarray, within: float) -> np.ndarray:
    """The stored units that one working unit is worth `within` this much of `z`. Negative where lower is worse."""
    return np.asarray((from_working(indicator, z + within) - from_working(indicator, z - within)) / (2 * within))
