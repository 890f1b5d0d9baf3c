"""What a section's own readings say: its condition without survey noise, and how fast that is changing.

Everything here is on the working scale, and relative to the last reading where it is a level.
"""

from dataclasses import dataclass

import numpy as np

from pavedesk.forecasting.features.history import History, taken
from pavedesk.forecasting.features.pace import Pace

_DEPTH = 8  # readings looked back on


@dataclass(frozen=True)
class Filter:
    """A local linear trend's variances, against that of survey noise."""

    first_rate: float  # of a section's rate about the network's, before any reading
    level_drift: float  # a year
    rate_drift: float


QUICK, SLOW = Filter(0.15, 0.3, 0.01), Filter(0.05, 0.02, 0.002)


@dataclass(frozen=True, eq=False)
class Recent:
    """[readings back, row]: a cycle's last readings and their times, against the latest. NaN before its first."""

    t: np.ndarray
    z: np.ndarray

    def filtered(self, settings: Filter, pace: Pace) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A Kalman filter's level, rate, and doubt in that rate. Each section's rate starts at the network's."""
        count = self.t.shape[1]
        level, rate = self.z[-1], np.full(count, pace.rate, dtype="float32")
        in_level, in_both, in_rate = (np.full(count, v, dtype="float32") for v in (1, 0, settings.first_rate))
        for back in range(len(self.t) - 2, -1, -1):
            follows = ~np.isnan(self.t[back + 1])
            gap = np.where(follows, self.t[back] - self.t[back + 1], 0)
            level = np.where(follows, level + rate * gap, self.z[back])
            in_level = in_level + gap * (2 * in_both + gap * in_rate + settings.level_drift)
            in_both, in_rate = in_both + gap * in_rate, in_rate + gap * settings.rate_drift
            surprise = np.where(follows, self.z[back] - level, 0)
            to_level, to_rate = follows * in_level / (in_level + 1), follows * in_both / (in_level + 1)
            level = level + to_level * surprise
            # One wild reading must not set the rate.
            rate = rate + to_rate * surprise.clip(-2 * pace.noise, 2 * pace.noise)
            in_level, in_both, in_rate = (
                in_level * (1 - to_level),
                in_both * (1 - to_level),
                in_rate - to_rate * in_both,
            )
        return level, rate, in_rate

    def slope(self, memory: float, pace: Pace) -> np.ndarray:
        """Least squares, with weights that fade over `memory` years, drawn a little towards the network's rate."""
        known = ~np.isnan(self.t)
        t, z = np.where(known, self.t, 0), np.where(known, self.z, 0)
        weight = known * np.exp(t / memory)
        t -= (weight * t).sum(axis=0) / weight.sum(axis=0)
        slope = ((weight * t * z).sum(axis=0) + 0.3 * pace.rate) / ((weight * t * t).sum(axis=0) + 0.3)
        return np.where(known[1], slope, np.nan)


def recent_of(history: History, z: np.ndarray, rows: np.ndarray) -> Recent:
    depth = int(np.clip((rows - history.cycle_start[rows]).max(initial=0) + 1, 2, _DEPTH))
    earlier = history.earlier(rows, np.arange(depth)[:, None])
    unknown = np.where(earlier < 0, np.float32(np.nan), np.float32(0))
    return Recent(*((values.take(earlier) - values[rows]).astype("float32") + unknown for values in (history.t, z)))


def yearly_steps(history: History, z: np.ndarray, rows: np.ndarray, pace: Pace) -> np.ndarray:
    """The change a year from the reading before, with wild ones cut back. NaN at a cycle's first."""
    before = history.earlier(rows, 1)
    step = (z[rows] - taken(z, before)) / np.maximum(history.t[rows] - history.t[before], 1)
    return np.asarray(step.clip(-2 * pace.noise, 2 * pace.noise + pace.rate))


# Name -> label. Those in CHANGES are differences or rates of the indicator, in its unit.
CHANGES = {
    "level": "Smoothed condition against the last reading ({unit})",
    "slow_level": "Long-run line against the last reading ({unit})",
    "rate": "Smoothed trend ({unit} a year)",
    "slow_rate": "Long-run trend ({unit} a year)",
    "latest_slope": "Trend of the last three years ({unit} a year)",
    "longer_slope": "Trend of the last eight years ({unit} a year)",
    "speeding": "Speeding up of the trend ({unit} a year)",
    "last_step": "Change at the last survey ({unit})",
    "to_mean": "Mean recent reading against the last ({unit})",
    "since_best": "Change since the best recent reading ({unit})",
    "to_worst": "Worst recent reading against the last ({unit})",
    "since_first": "Change since the first survey after works ({unit})",
    "scatter": "Usual step between its surveys ({unit})",
}
OTHERS = {
    "gap": "Years between the last two readings",
    "span": "Years surveyed since works",
    "doubt": "Doubt in its trend (1 is no history)",
}


def own_trend(history: History, z: np.ndarray, rows: np.ndarray, pace: Pace) -> dict[str, np.ndarray]:
    """A column for each name in CHANGES and OTHERS."""
    recent, first = recent_of(history, z, rows), history.cycle_start[rows]
    level, rate, doubt = recent.filtered(QUICK, pace)
    slow_level, slow_rate, _ = recent.filtered(SLOW, pace)
    latest, longer = recent.slope(3, pace), recent.slope(8, pace)
    steps = np.abs(np.diff(recent.z, axis=0))
    counted = (~np.isnan(steps)).sum(axis=0)
    return {
        "level": level,
        "slow_level": slow_level,
        "rate": rate,
        "slow_rate": slow_rate,
        "latest_slope": latest,
        "longer_slope": longer,
        "speeding": latest - longer,
        "last_step": -recent.z[1],
        "to_mean": np.nanmean(recent.z, axis=0),
        "since_best": -np.fmin.reduce(recent.z),
        "to_worst": np.fmax.reduce(recent.z),
        "since_first": z[rows] - z[first],
        "scatter": np.nansum(steps, axis=0) / np.where(counted, counted, np.nan),
        "gap": history.t[rows] - taken(history.t, history.earlier(rows, 1)),
        "span": history.t[rows] - history.t[first],
        "doubt": doubt / QUICK.first_rate,
    }
