"""How fast a network's roads typically deteriorate, and how widely readings scatter around that."""

from dataclasses import dataclass

import numpy as np

from pavedesk.forecasting.features.defaults import default_curve
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.weights import weight_of_roads

_LEAST_NOISE = 0.15  # of the assumed scatter


@dataclass(frozen=True)
class Pace:
    """On the working scale."""

    rate: float  # a year; never negative
    noise: float  # half the width of the 80% band of a reading one year after another
    reach: float  # the years over which deterioration has been seen; 0 with one survey

    def spread(self, ahead: np.ndarray | float) -> np.ndarray:
        """Half the width of the 80% band, so many years after a reading."""
        return np.asarray(self.noise * widening(ahead))


def widening(ahead: np.ndarray | float) -> np.ndarray:
    """How bands grow against their width at one year: survey noise, then chance events, then an unknown rate."""
    years = np.minimum(ahead, 10) + 2 * (np.sqrt(10 * np.maximum(ahead, 10)) - 10)
    return np.asarray(np.sqrt(0.6 + 0.3 * years + 0.1 * years**2))


def combined(one: np.ndarray | float, other: np.ndarray) -> np.ndarray:
    """The half band of two independent errors together. `np.hypot` guards against overflow, at five times the cost."""
    return np.asarray(np.sqrt(one * one + other * other))


def pace_of(history: History, z: np.ndarray | None = None) -> Pace:
    """Of the history's readings, or of `z` in their place."""
    z, assumed = history.z if z is None else z, default_curve(history.indicator).noise
    earlier, later = history.pairs(50_000)
    if not len(earlier):
        return Pace(0.0, assumed, 0.0)
    ahead, change = history.t[later] - history.t[earlier], z[later] - z[earlier]
    rates = change / ahead
    # A trimmed mean, since the median is zero wherever most sections have not begun to crack.
    rate = max(float(np.average(rates.clip(*np.quantile(rates, (0.1, 0.9))), weights=ahead)), 0.0)
    scatter = float(np.quantile(np.abs(change - rate * ahead) / widening(ahead), 0.8))
    own = weight_of_roads(history)
    # Readings that have never moved, such as a young network's cracking, do not show that they never will.
    least = _LEAST_NOISE * assumed
    return Pace(rate, max(own * scatter + (1 - own) * assumed, least), float(np.quantile(ahead, 0.97)))
